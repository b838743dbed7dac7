import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeIndex } from '../../api/recall/doctor.js';
import { RedisBackend } from '../../api/redis/backend.js';
import { PERSISTENCE_WARNING } from '../../api/redis/persistence.js';
import { variableName } from '../../api/settings/environment.js';
import { usualSettingsPath } from '../../api/settings/file.js';
import { settingPaths } from '../../api/settings/schema.js';
import type { Settings } from '../../api/settings/types.js';
import { describeWeb } from '../../api/web.js';
import { messageOf, systemCode } from '../../core/errors.js';
import { byteSize, pluralize } from '../../core/text.js';
import { VERSION } from '../../core/version.js';
import { findBrowser } from '../../fetch/browser/find-browser.js';
import { proxyFor } from '../../net/proxy.js';
import { URL_VARIABLES } from '../../search/catalog.js';
import { type CommandContext, EXIT, print, printJson } from '../context.js';
import { type Check, checkOnline } from '../online-checks.js';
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

function describeGuard({ allowPrivate, allowDomains, denyDomains }: Settings): string {
  const lists = Object.entries({ allowPrivate, allowDomains, denyDomains }).filter(([, list]) => list.length > 0);
  return lists.map(([name, list]) => `${name}: ${list.join(', ')}`).join('; ') || 'public addresses only';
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
