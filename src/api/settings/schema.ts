import * as z from 'zod';
import { asBoolean, asJson } from '../../core/options/coerce.js';
import { isModulePath, isProviderName, PROVIDER_NAMES } from '../../search/choice.js';
import type { SiteName } from './types.js';
import * as value from './values.js';

export const SETTINGS_FORMAT = 1;

const SITE_NAMES = [
  'github',
  'stackexchange',
  'hackernews',
  'discourse',
  'googledocs',
  'wayback',
  'npm',
  'pypi',
  'crates',
  'go',
] satisfies SiteName[];

const YEAR = 365 * 86_400;

const A_PROVIDER = `be one of ${PROVIDER_NAMES.join(', ')}, or the path of a module`;
export const providerNameSchema = z
  .string(A_PROVIDER)
  .trim()
  .refine((names) => names.split(',').every((name) => isProviderName(name) || isModulePath(name)), A_PROVIDER);

export const providerOptions = z.strictObject({
  provider: providerNameSchema.describe("A provider's name, or the path of a module"),
  apiKey: value.text.optional().describe('The key itself'),
  apiKeyEnv: value.text.optional().describe('The variable that holds the key'),
  baseUrl: value.text.optional().describe("The provider's path is appended to it"),
  apiUrl: value.text.optional().describe('The whole endpoint'),
  country: value.text.optional().describe('A two-letter country code'),
  language: value.text.optional().describe('A language tag'),
  safesearch: value.word('off', 'moderate', 'strict').optional().describe('How strictly to filter adult results'),
  timeout: value.seconds(0.01, 3600).optional().describe('Seconds that the provider has to answer'),
  headers: value.headerFields.optional().describe('Sent with every request to the provider'),
  keyless: value.flag
    .optional()
    .describe('With no key, use the free, rate-limited endpoint of Parallel, Keenable, Exa or Tavily'),
});

export const cacheSchema = z
  .strictObject({
    dir: value.text.min(1, 'name a folder').describe("Its folder; `webtrawl` in the user's cache folder by default"),
    maxBytes: value.bytes(1e13).describe('The most that it takes on disk'),
    ttl: value.seconds(0, YEAR).describe('TTL in seconds for a response with no Cache-Control or Expires'),
  })
  .partial();

export const indexSchema = z
  .strictObject({
    dir: value.text.min(1, 'name a folder').describe("Its folder; `webtrawl` in the user's data folder by default"),
    maxBytes: value.bytes(1e13).describe('The size past which pages that were merely read are evicted, oldest first'),
    shareReads: value.flag.describe('On the HTTP service, also index what clients read, for all of them to recall'),
  })
  .partial();

export const siteSchema = z
  .strictObject(
    {
      url: value
        .serverUrl(['https', 'http'], 'https://github.example.com')
        .describe('A further origin that the reader serves'),
      apiUrl: value
        .serverUrl(['https', 'http'], 'https://github.example.com/api/v3')
        .describe("The base of that origin's API"),
      docsUrl: value
        .serverUrl(['https', 'http'], 'https://docs.example.com')
        .describe('For `crates` and `go`: a server in place of docs.rs or pkg.go.dev'),
      tokenEnv: value.envName.describe('The variable that holds a token for the API'),
    },
    'be false or { url, apiUrl, tokenEnv }',
  )
  .partial();

export const sitesSchema = z.strictObject(
  Object.fromEntries(SITE_NAMES.map((name) => [name, z.unknown().optional()])),
  'be an object, such as { "github": false }',
);

export const crawlSchema = z
  .strictObject(
    {
      concurrency: value.whole(1, 256).describe('Requests at once to one host, across all calls'),
      delay: value.seconds(0, 3600).describe('Seconds between requests to one host; a crawl delay overrides it'),
    },
    'be an object',
  )
  .partial();

const headersByOrigin = value.byOrigin(value.headerFields, 'headers');

export const loginSchema = z
  .strictObject(
    {
      cookies: value.text.min(1, 'name a file').describe("The path of a cookies.txt file, in Netscape's format"),
      allowClicks: value.flag.describe('Let `click` and `load_more` press controls while signed in'),
    },
    'be an object, such as { "cookies": "cookies.txt" }',
  )
  .partial();

/** One source of settings: the options, the file or the environment. It also feeds the flags, the docs and the JSON Schema. */
export const settingsSchema = z
  .strictObject({
    search: z
      .unknown()
      .describe('A provider, `free`, a module path, `{ provider, …options }`, or a list to fail over in order'),
    offerSearch: value.word('when-usable', 'always').describe('`always` lists web_search even with no provider'),
    allowPrivate: value.allowRules.describe('Exceptions to the address rule: `host`, `host:port` or a CIDR range'),
    allowDomains: value.domains.describe('If not empty, only these domains and their subdomains are opened'),
    denyDomains: value.domains.describe('These domains and their subdomains are never opened'),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it shows the syntax
    headers: headersByOrigin.describe('Request headers by origin; `${NAME}` in a value reads a variable'),
    logins: value
      .byOrigin(loginSchema, '{ cookies, allowClicks }')
      .describe('Signed-in reading by origin: `{ cookies, allowClicks }`'),
    proxy: z
      .preprocess(
        asBoolean,
        z.union([z.literal(false), value.serverUrl(['http', 'https'], 'http://proxy:3128')], 'be an http URL or false'),
      )
      .describe('An HTTP proxy, or `false` for none; by default from HTTPS_PROXY, HTTP_PROXY and NO_PROXY'),
    trustProxy: value.flag.describe('Let the proxy resolve names, which makes it the guard'),
    timeout: value.seconds(0.01, 3600).describe('Seconds for one page or search, redirects and conversion included'),
    maxBytes: value.bytes(500e6).describe('The largest body, after decompression'),
    maxLength: value.whole(1, 100e6).describe('Characters in a tool result, unless the call gives max_length'),
    userAgent: value.headerText.describe('Its first word is the robots.txt token'),
    contact: value.headerText
      .regex(/^[^()]{1,200}$/, 'be a URL or an e-mail address')
      .describe('A URL or e-mail address to add to the user agent, as Wikimedia asks'),
    robots: value.word('crawl', 'always', 'never').describe('When robots.txt is obeyed: `crawl`, `always` or `never`'),
    cache: z.unknown().describe('`{ dir, maxBytes, ttl }`, or `false` for no cache'),
    index: z
      .unknown()
      .describe('`{ dir, maxBytes, shareReads }`, or `false` for no index; off by default if `cache` is `false`'),
    sites: z.unknown().describe('Site readers by name: `false`, or `{ url, apiUrl, tokenEnv }`'),
    render: value
      .word('auto', 'never')
      .describe('`auto` loads empty single-page apps (SPAs) in a browser; `never` does not'),
    browserPath: value.text.describe('Chrome, Chromium or Edge; by default looked for in the usual places'),
    ocr: value
      .word('auto', 'never')
      .describe('`auto` reads scanned PDF pages with `tesseract`, if installed; `never` does not'),
    ocrLanguages: value.ocrLanguages.describe(
      "Tesseract's codes, such as `deu`; by default the document's language, or else English",
    ),
    crawl: z.preprocess(asJson, crawlSchema).describe('`{ concurrency, delay }`, for each host'),
    token: value.headerText.describe('The bearer token that the HTTP service requires'),
    publicHosts: value.hostNames.describe('Host names that the HTTP service accepts besides loopback'),
    maxCalls: value.whole(1, 100_000).describe('Calls that the HTTP service works on at once; more are refused'),
    redisUrl: value
      .serverUrl(['redis', 'rediss'], 'redis://host:6379')
      .describe('Redis, for crawls on workers and for state shared by replicas'),
  })
  .partial();

const GROUPS: Record<string, z.ZodObject> = { cache: cacheSchema, index: indexSchema, crawl: crawlSchema };

/** Every setting's path, such as `['timeout']` and `['cache', 'dir']`. A group comes before its members. */
export function settingPaths(): string[][] {
  return Object.keys(settingsSchema.shape).flatMap((name) => {
    const members = Object.keys(GROUPS[name]?.shape ?? {});
    return [[name], ...members.map((member) => [name, member])];
  });
}

export function descriptionOf([name = '', member]: string[]): string {
  const shape: z.ZodRawShape = (member ? GROUPS[name] : settingsSchema)?.shape ?? {};
  return (shape[member ?? name] as z.ZodOptional<z.ZodType>).unwrap().description ?? '';
}
