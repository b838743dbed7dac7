import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeIndex } from '../../api/recall/doctor.js';
import { RedisBackend } from '../../api/redis/backend.js';
import { PERSISTENCE_WARNING } from '../../api/redis/store.js';
import { Runtime } from '../../api/runtime.js';
import { usualSettingsPath } from '../../api/settings/file.js';
import { variableName } from '../../api/settings/resolve.js';
import { settingPaths } from '../../api/settings/schema.js';
import type { Settings, SiteName } from '../../api/settings/types.js';
import { describeWeb } from '../../api/web.js';
import { messageOf, systemCode, toWebError } from '../../core/errors.js';
import { byteSize, pluralize } from '../../core/text.js';
import { VERSION } from '../../core/version.js';
import { findBrowser } from '../../fetch/browser/find-browser.js';
import { Logins } from '../../fetch/logins/logins.js';
import { listSavedLogins } from '../../fetch/logins/saved-logins.js';
import { chooseLanguages } from '../../fetch/scans/languages.js';
import { findTesseract, INSTALL_TESSERACT, inspectTesseract } from '../../fetch/scans/tesseract.js';
import type { SiteReader } from '../../fetch/site-reader.js';
import { TimeBudget } from '../../fetch/time-budget.js';
import { proxyFor } from '../../net/proxy.js';
import { URL_VARIABLES } from '../../search/catalog.js';
import { checkProviders } from '../../search/check.js';
import { missingTokenMessage, readToken } from '../../sites/token.js';
import { type CommandContext, EXIT, print, printJson } from '../context.js';
import { lostUnderClients } from '../settings-sources.js';

type Finding = [status: Check['status'], detail: string];

const PROBE_BYTES = 1_000_000;

const CHECKS: Record<string, (context: CommandContext) => Finding | Promise<Finding>> = {
  version: () => ['ok', `webtrawl ${VERSION} on Node ${process.versions.node}`],
  settings: ({ settingsFile }) => ['ok', settingsFile ?? `no file; one would be read from ${usualSettingsPath()}`],
  variables: checkVariables,
  search({ web }) {
    const { search } = describeWeb(web);
    return search.usable ? ['ok', `${search.provider} (configured; --online tries it)`] : ['missing', search.reason];
  },
  clients({ settingsFile }) {
    const lost = lostUnderClients(settingsFile);
    if (lost.length === 0) return ['ok', 'an MCP client will see the same settings as this shell'];
    const file = lost.includes('XDG_CONFIG_HOME')
      ? `, so the settings file will not be read unless you pass --config ${settingsFile}`
      : '';
    return [
      'warning',
      `MCP clients pass on almost none of this shell's environment${file}. Repeat these in the client's env block: ${lost.join(', ')}.`,
    ];
  },
  guard: ({ settings }) => ['ok', describeGuard(settings)],
  proxy({ settings }) {
    const proxy = proxyFor(new URL('https://example.com'), settings.proxy);
    const role = settings.trustProxy ? 'trusted, so it is the guard for names' : 'given checked addresses only';
    return ['ok', proxy ? `${proxy.host}, ${role}` : 'none'];
  },
  cache: ({ settings }) => checkStore('cache', settings.cache),
  async index({ settings: { index } }) {
    const [status, detail] = checkStore('index', index);
    const contents = index && status === 'ok' && (await describeIndex(index));
    return [status, contents ? `${detail}; ${contents}` : detail];
  },
  browser({ settings: { render, browserPath } }) {
    try {
      return ['ok', render === 'never' ? 'not used: render is "never"' : findBrowser(browserPath)];
    } catch (error) {
      return [browserPath ? 'broken' : 'missing', `${messageOf(error)} Only pages that scripts build need it.`];
    }
  },
  ocr: checkOcr,
  logins: ({ settings }) => checkLogins(settings),
  redis: ({ settings }) => checkRedis(settings),
};

export async function run(context: CommandContext): Promise<number> {
  const checks: Check[] = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    const attempt = async (): Promise<Finding> => check(context);
    const [status, detail] = await attempt().catch((error: unknown): Finding => ['broken', messageOf(error)]);
    checks.push({ name, status, detail });
  }
  if (context.flags.online) checks.push(...(await checkOnline(context)));
  if (context.flags.json) await printJson({ checks });
  else {
    const width = Math.max(...checks.map(({ name }) => name.length));
    await print(
      checks.map(({ name, status, detail }) => `${status.padEnd(8)}${name.padEnd(width)} ${detail}`).join('\n'),
    );
  }
  return checks.some(({ status }) => status === 'broken') ? EXIT.failure : EXIT.success;
}

function checkVariables(): Finding {
  const known = new Set([...settingPaths().map(variableName), ...URL_VARIABLES, 'WEBTRAWL_CONFIG']);
  const set = Object.keys(process.env).filter((name) => /^WEBTRAWL_/i.test(name));
  const unknown = set.filter((name) => !known.has(name));
  if (unknown.length === 0) return ['ok', set.join(', ') || 'none set'];
  return ['missing', `No setting is called ${unknown.join(', ')}. Check the spelling against docs/settings.md.`];
}

async function checkOcr({ settings: { ocr, ocrLanguages, timeout }, signal }: CommandContext): Promise<Finding> {
  if (ocr === 'never') return ['ok', 'not used: ocr is "never"'];
  const path = findTesseract();
  const absent = ocrLanguages.length > 0 ? 'broken' : 'missing';
  if (!path) return [absent, `To read scanned PDFs, ${INSTALL_TESSERACT}.`];
  const budget = new TimeBudget(timeout, signal);
  const { languages } = await budget.run('starting tesseract', (limited) => inspectTesseract(path, limited));
  const { missing } = chooseLanguages(languages, ocrLanguages);
  const found = `${path}, with ${languages.join(', ') || 'no language'}`;
  return missing.length > 0 ? [absent, `${found}. Install its data for ${missing.join(', ')}.`] : ['ok', found];
}

function describeGuard({ allowPrivate, allowDomains, denyDomains }: Settings): string {
  const lists = Object.entries({ allowPrivate, allowDomains, denyDomains }).filter(([, list]) => list.length > 0);
  return lists.map(([name, list]) => `${name}: ${list.join(', ')}`).join('; ') || 'public addresses only';
}

async function checkLogins({ stores, logins: configured }: Settings): Promise<Finding> {
  const { logins, failures } = await listSavedLogins(stores.logins.dir);
  const opened = new Logins(configured, stores.logins.dir, false);
  for (const [origin, { cookies }] of Object.entries(configured)) {
    try {
      if (cookies) opened.open(origin)?.checkExpiry();
    } catch (error) {
      return ['broken', `${messageOf(error)} It is ${cookies}.`];
    }
  }
  if (failures.length > 0) return ['broken', failures.map(({ message }) => message).join(' ')];
  const files = Object.entries(configured).flatMap(([origin, { cookies }]) =>
    cookies ? `${origin} from ${cookies}` : [],
  );
  const saved = logins.map(({ origin, savedAt }) => `${origin} (${savedAt.slice(0, 10)})`);
  const found = saved.length > 0 ? [...files, `${saved.join(', ')} in ${stores.logins.dir}`] : files;
  return ['ok', found.join('; ') || 'none; "webtrawl login URL" adds one'];
}

function checkStore(name: string, store: Settings['cache' | 'index']): Finding {
  if (!store) return ['ok', 'off'];
  let folder = store.dir;
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    probeWrite(folder);
    return ['ok', `${store.dir}, up to ${byteSize(store.maxBytes)}`];
  } catch (error) {
    if (/ENOSPC|EDQUOT|EFBIG/.test(systemCode(error))) {
      return [
        'broken',
        `The disk of ${store.dir} is full, so pages are not kept. Free some space, or set ${name}.dir.`,
      ];
    }
    return [
      'missing',
      `${store.dir} cannot be written (${systemCode(error)}), so pages are not kept. Set ${name}.dir.`,
    ];
  }
}

/** Only a real write meets a quota as well as a full disk. Its bytes are random, since some disks compress. */
function probeWrite(folder: string): void {
  const path = join(folder, `webtrawl-${randomUUID()}.tmp`);
  try {
    writeFileSync(path, randomBytes(PROBE_BYTES));
  } finally {
    if (existsSync(path)) rmSync(path);
  }
}

async function checkRedis({ redisUrl }: Settings): Promise<Finding> {
  if (!redisUrl) return ['ok', 'not used: crawls run in this process'];
  const cluster = new RedisBackend(redisUrl);
  const [workers, mayPersist] = await Promise.all([cluster.countWorkers(), cluster.mayPersist()]).finally(() =>
    cluster.close(),
  );
  const { host } = new URL(redisUrl);
  const detail = `${host}, with ${pluralize(workers, 'worker')}`;
  if (workers > 0) return mayPersist ? ['warning', `${detail}. ${PERSISTENCE_WARNING}`] : ['ok', detail];
  return ['broken', `${host} answers, but no worker is running. Start "webtrawl worker".`];
}

/** One line of `doctor`. */
interface Check {
  name: string;
  /** `missing` is an optional part that is absent; `broken` is one that was asked for and cannot work. */
  status: 'ok' | 'missing' | 'warning' | 'broken';
  detail: string;
}

const READER_TIMEOUT_SECONDS = 15;

/** `doctor --online`: one real query to each configured search provider and site reader. */
async function checkOnline({ settings, signal }: CommandContext): Promise<Check[]> {
  return (await Promise.all([checkSearch(settings, signal), checkReaders(settings, signal)])).flat();
}

async function checkSearch(settings: Settings, signal: AbortSignal): Promise<Check[]> {
  const providers = await checkProviders(settings, signal);
  return providers.map((outcome) =>
    outcome.ok
      ? {
          name: outcome.provider,
          status: 'ok',
          detail: `${pluralize(outcome.results, 'result')} in ${Math.round(outcome.milliseconds)} ms`,
        }
      : broken(outcome.provider, outcome.error),
  );
}

async function checkReaders(settings: Settings, signal: AbortSignal): Promise<Check[]> {
  const timeout = Math.min(settings.timeout, READER_TIMEOUT_SECONDS);
  const runtime = new Runtime({ ...settings, timeout, cache: false, index: false, redisUrl: undefined });
  const checks = runtime.readers.flatMap((reader) =>
    reader.sample ? checkReader(runtime, reader, reader.sample, signal) : [],
  );
  return Promise.all(checks).finally(() => runtime.close());
}

/** Only a reader that the settings name can be `broken`: the others were not asked for, and fall back to the page. */
async function checkReader(runtime: Runtime, reader: SiteReader, sample: URL, signal: AbortSignal): Promise<Check> {
  const { name } = reader;
  const own = runtime.settings.sites[name as SiteName];
  if (typeof own === 'object' && own.tokenEnv && !readToken(own.tokenEnv)) {
    return { name, status: 'broken', detail: missingTokenMessage(name) };
  }
  const started = performance.now();
  try {
    const page = await runtime.loader.checkReader(reader, sample, signal);
    const milliseconds = Math.round(performance.now() - started);
    if (page) return { name, status: 'ok', detail: `read ${sample.href} in ${milliseconds} ms` };
  } catch (error) {
    if (toWebError(error).status !== 404) return { ...broken(name, error), status: own ? 'broken' : 'warning' };
  }
  // A server of one's own has other pages than the public site.
  const detail = `Its API answers, but does not have ${sample.href}. Fetch a page that you know, to check the rest.`;
  return { name, status: 'warning', detail };
}

function broken(name: string, error: unknown): Check {
  const { message, quote } = toWebError(error);
  return { name, status: 'broken', detail: quote ? `${message} It said: ${JSON.stringify(quote)}` : message };
}
