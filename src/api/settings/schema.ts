import * as z from 'zod';
import { asBoolean, asJson } from '../../core/options/coerce.js';
import { isModulePath, isProviderName, PROVIDER_NAMES } from '../../search/choice.js';
import { type Group, schemaOf } from './group.js';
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
export const providerNameSchema = (): z.ZodType<string> =>
  z
    .string(A_PROVIDER)
    .trim()
    .refine((names) => names.split(',').every((name) => isProviderName(name) || isModulePath(name)), A_PROVIDER);

export const PROVIDER_SETTINGS = {
  settings: {
    provider: [providerNameSchema, "A provider's name, or the path of a module"],
    apiKey: [value.text, 'The key itself'],
    apiKeyEnv: [value.text, 'The variable that holds the key'],
    baseUrl: [value.text, "The provider's path is appended to it"],
    apiUrl: [value.text, 'The whole endpoint'],
    country: [value.text, 'A two-letter country code'],
    language: [value.text, 'A language tag'],
    safesearch: [() => value.word('off', 'moderate', 'strict'), 'How strictly to filter adult results'],
    timeout: [() => value.seconds(0.01, 3600), 'Seconds that the provider has to answer'],
    headers: [value.headerFields, 'Sent with every request to the provider'],
    keyless: [value.flag, 'With no key, use the free, rate-limited endpoint of Parallel, Keenable, Exa or Tavily'],
  },
} satisfies Group;

export const CACHE_SETTINGS = {
  settings: {
    dir: [() => value.text().min(1, 'name a folder'), "Its folder; `webtrawl` in the user's cache folder by default"],
    maxBytes: [() => value.bytes(1e13), 'The most that it takes on disk'],
    ttl: [() => value.seconds(0, YEAR), 'TTL in seconds for a response with no Cache-Control or Expires'],
  },
} satisfies Group;

export const INDEX_SETTINGS = {
  settings: {
    dir: [() => value.text().min(1, 'name a folder'), "Its folder; `webtrawl` in the user's data folder by default"],
    maxBytes: [() => value.bytes(1e13), 'The size past which pages that were merely read are evicted, oldest first'],
    shareReads: [value.flag, 'On the HTTP service, also index what clients read, for all of them to recall'],
  },
} satisfies Group;

export const SITE_SETTINGS = {
  must: 'be false or { url, apiUrl, tokenEnv }',
  settings: {
    url: [
      () => value.serverUrl(['https', 'http'], 'https://github.example.com'),
      'A further origin that the reader serves',
    ],
    apiUrl: [
      () => value.serverUrl(['https', 'http'], 'https://github.example.com/api/v3'),
      "The base of that origin's API",
    ],
    docsUrl: [
      () => value.serverUrl(['https', 'http'], 'https://docs.example.com'),
      'For `crates` and `go`: a server in place of docs.rs or pkg.go.dev',
    ],
    tokenEnv: [value.envName, 'The variable that holds a token for the API'],
  },
} satisfies Group;

export const sitesSchema = (): z.ZodObject =>
  z.strictObject(
    Object.fromEntries(SITE_NAMES.map((name) => [name, z.unknown().optional()])),
    'be an object, such as { "github": false }',
  );

export const CRAWL_SETTINGS = {
  must: 'be an object',
  settings: {
    concurrency: [() => value.whole(1, 256), 'Requests at once to one host, across all calls'],
    delay: [() => value.seconds(0, 3600), 'Seconds between requests to one host; a crawl delay overrides it'],
  },
} satisfies Group;

export const LOGIN_SETTINGS = {
  must: 'be an object, such as { "cookies": "cookies.txt" }',
  settings: {
    cookies: [() => value.text().min(1, 'name a file'), "The path of a cookies.txt file, in Netscape's format"],
    allowClicks: [value.flag, 'Let `click` and `load_more` press controls while signed in'],
  },
} satisfies Group;

/** A provider's options, of which only `provider` must be given. */
export const providerSchema = (): z.ZodObject =>
  schemaOf(PROVIDER_SETTINGS).extend({
    provider: providerNameSchema().describe(PROVIDER_SETTINGS.settings.provider[1]),
  });

/** One source of settings: the options, the file or the environment. It also feeds the flags, the docs and the JSON Schema. */
export const SETTINGS = {
  settings: {
    search: [z.unknown, 'A provider, `free`, a module path, `{ provider, …options }`, or a list to fail over in order'],
    offerSearch: [() => value.word('when-usable', 'always'), '`always` lists web_search even with no provider'],
    allowPrivate: [value.allowRules, 'Exceptions to the address rule: `host`, `host:port` or a CIDR range'],
    allowDomains: [value.domains, 'If not empty, only these domains and their subdomains are opened'],
    denyDomains: [value.domains, 'These domains and their subdomains are never opened'],
    headers: [
      () => value.byOrigin(value.headerFields(), 'headers'),
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it shows the syntax
      'Request headers by origin; `${NAME}` in a value reads a variable',
    ],
    logins: [
      () => value.byOrigin(schemaOf(LOGIN_SETTINGS), '{ cookies, allowClicks }'),
      'Signed-in reading by origin: `{ cookies, allowClicks }`',
    ],
    proxy: [
      () =>
        z.preprocess(
          asBoolean,
          z.union(
            [z.literal(false), value.serverUrl(['http', 'https'], 'http://proxy:3128')],
            'be an http URL or false',
          ),
        ),
      'An HTTP proxy, or `false` for none; by default from HTTPS_PROXY, HTTP_PROXY and NO_PROXY',
    ],
    trustProxy: [value.flag, 'Let the proxy resolve names, which makes it the guard'],
    timeout: [() => value.seconds(0.01, 3600), 'Seconds for one page or search, redirects and conversion included'],
    maxBytes: [() => value.bytes(500e6), 'The largest body, after decompression'],
    maxLength: [() => value.whole(1, 100e6), 'Characters in a tool result, unless the call gives max_length'],
    userAgent: [value.headerText, 'Its first word is the robots.txt token'],
    contact: [
      () => value.headerText().regex(/^[^()]{1,200}$/, 'be a URL or an e-mail address'),
      'A URL or e-mail address to add to the user agent, as Wikimedia asks',
    ],
    robots: [() => value.word('crawl', 'always', 'never'), 'When robots.txt is obeyed: `crawl`, `always` or `never`'],
    cache: [z.unknown, '`{ dir, maxBytes, ttl }`, or `false` for no cache'],
    index: [
      z.unknown,
      '`{ dir, maxBytes, shareReads }`, or `false` for no index; off by default if `cache` is `false`',
    ],
    sites: [z.unknown, 'Site readers by name: `false`, or `{ url, apiUrl, tokenEnv }`'],
    render: [
      () => value.word('auto', 'never'),
      '`auto` loads empty single-page apps (SPAs) in a browser; `never` does not',
    ],
    browserPath: [value.text, 'Chrome, Chromium or Edge; by default looked for in the usual places'],
    ocr: [
      () => value.word('auto', 'never'),
      '`auto` reads scanned PDF pages with `tesseract`, if installed; `never` does not',
    ],
    ocrLanguages: [
      value.ocrLanguages,
      "Tesseract's codes, such as `deu`; by default the document's language, or else English",
    ],
    crawl: [() => z.preprocess(asJson, schemaOf(CRAWL_SETTINGS)), '`{ concurrency, delay }`, for each host'],
    token: [value.headerText, 'The bearer token that the HTTP service requires'],
    publicHosts: [value.hostNames, 'Host names that the HTTP service accepts besides loopback'],
    maxCalls: [() => value.whole(1, 100_000), 'Calls that the HTTP service works on at once; more are refused'],
    redisUrl: [
      () => value.serverUrl(['redis', 'rediss'], 'redis://host:6379'),
      'Redis, for crawls on workers and for state shared by replicas',
    ],
  },
} satisfies Group;

const GROUPS: Record<string, Group> = { cache: CACHE_SETTINGS, index: INDEX_SETTINGS, crawl: CRAWL_SETTINGS };

/** Every setting's path, such as `['timeout']` and `['cache', 'dir']`. A group comes before its members. */
export function settingPaths(): string[][] {
  return Object.keys(SETTINGS.settings).flatMap((name) => {
    const members = Object.keys(GROUPS[name]?.settings ?? {});
    return [[name], ...members.map((member) => [name, member])];
  });
}

export function descriptionOf([name = '', member]: string[]): string {
  const group: Group | undefined = member ? GROUPS[name] : SETTINGS;
  return group?.settings[member ?? name]?.[1] ?? '';
}
