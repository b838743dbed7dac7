import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { snakeCase } from '../../core/options/names.js';
import { userFolders } from '../../core/user-folders.js';
import { VERSION } from '../../core/version.js';
import { checkSettings, settingFailure } from './check.js';
import { settingPaths } from './schema.js';
import type { Settings, WebSettings } from './types.js';
import { headerText, originOf } from './values.js';

export const DEFAULTS = {
  offerSearch: 'when-usable',
  allowPrivate: [],
  allowDomains: [],
  denyDomains: [],
  headers: {},
  logins: {},
  trustProxy: false,
  timeout: 30,
  maxBytes: 50_000_000,
  maxLength: 9000,
  userAgent: `webtrawl/${VERSION}`,
  robots: 'crawl',
  cache: { maxBytes: 500_000_000, ttl: 300 },
  index: { maxBytes: 1_000_000_000, shareReads: false },
  sites: {},
  render: 'auto',
  ocr: 'auto',
  ocrLanguages: [],
  crawl: { concurrency: 4, delay: 0 },
  publicHosts: [],
  maxCalls: 200,
} satisfies WebSettings;

/** A path as a user writes it, where `~` is the home folder. */
export function resolvePath(path: string, base = '.'): string {
  return /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path);
}

/** Combines checked sources, the strongest first, with the environment and the defaults. */
export function resolveSettings(...sources: WebSettings[]): Settings {
  const layers: WebSettings[] = [DEFAULTS, ...environmentSettings(), ...sources.toReversed()];
  const merged: Settings = Object.assign({}, ...layers);
  const cache = Object.assign({ dir: userFolders().cache }, ...layers.map((layer) => layer.cache));
  const index = Object.assign({ dir: userFolders().data }, ...layers.map((layer) => layer.index));
  // Whoever turns the cache off wants no pages on disk, unless they also ask for the index.
  const hasIndex = layers.slice(1).findLast((layer) => layer.index !== undefined)?.index ?? merged.cache;
  const stores = {
    cache: { ...cache, dir: resolvePath(cache.dir) },
    index: { ...index, dir: resolvePath(index.dir) },
    logins: { dir: join(userFolders().data, 'logins') },
  };
  return {
    ...merged,
    stores,
    userAgent: merged.contact ? `${merged.userAgent} (+${merged.contact})` : merged.userAgent,
    index: hasIndex && stores.index,
    sites: Object.assign({}, ...layers.map((layer) => layer.sites)),
    headers: expandHeaders(merged.headers),
    logins: locateLogins(merged.logins),
    cache: merged.cache && stores.cache,
    crawl: Object.assign({}, ...layers.map((layer) => layer.crawl)),
  };
}

/** The logins under their origins' usual spelling, with each file's path resolved from `folder`. */
export function locateLogins(byOrigin: Settings['logins'], folder?: string): Settings['logins'] {
  const located: Settings['logins'] = {};
  for (const [typed, login] of Object.entries(byOrigin)) {
    const origin = originOf(typed) ?? typed;
    located[origin] = {
      ...located[origin],
      ...login,
      ...(login.cookies && { cookies: resolvePath(login.cookies, folder) }),
    };
  }
  return located;
}

function expandHeaders(byOrigin: Settings['headers']): Settings['headers'] {
  const expanded: Settings['headers'] = {};
  for (const [typed, fields] of Object.entries(byOrigin)) {
    const origin = originOf(typed) ?? typed;
    for (const [name, template] of Object.entries(fields)) {
      const value = template.replace(/\$\{(\w+)\}/g, (_placeholder, variable: string) => {
        const found = headerText().safeParse(process.env[variable]);
        if (found.success) return found.data;
        throw settingFailure(
          `the variable ${variable}, which headers reads for ${origin},`,
          'be set to one line of text',
        );
      });
      expanded[origin] = { ...expanded[origin], [name.toLowerCase()]: value };
    }
  }
  return expanded;
}

export function variableName(path: string[]): string {
  return ['WEBTRAWL', ...path.map(snakeCase)].join('_').toUpperCase();
}

/** One source for each `WEBTRAWL_*` variable that is set, the weakest first. */
function environmentSettings(): WebSettings[] {
  // Members come first, so that WEBTRAWL_CACHE=false wins over WEBTRAWL_CACHE_DIR.
  return settingPaths()
    .reverse()
    .flatMap((path) => {
      const [name = '', member] = path;
      // `set NAME="value"` on Windows and Docker's env files keep the quotes.
      const value = process.env[variableName(path)]?.trim().replace(/^(["'])(.*)\1$/s, '$2');
      // A plain WEBTRAWL_SEARCH is read at each search, so that a bad one leaves the other tools working.
      if (!value || (name === 'search' && !/^[[{]/.test(value))) return [];
      const label = (at: string[]): string => [variableName(path), ...at.slice(path.length)].join('.');
      return checkSettings({ [name]: member ? { [member]: value } : value }, label);
    });
}
