// Which registry has a package, by the `sites.npm` setting or else by the user's own npm settings.

import { unescape as unescapeText } from 'node:querystring';
import { WebError } from '../../core/errors.js';
import type { OwnServer } from '../../fetch/site-reader.js';
import { readToken } from '../token.js';
import type { ReaderSettings } from '../types.js';
import { loadNpmConfig, type NpmConfig, unsetVariableIn } from './npm-config.js';

export interface NpmRegistry {
  /** It ends with a slash. */
  base: URL;
  /** Absent for npm's default registry, which nobody chose, unless there is a token for it. */
  server?: OwnServer;
  /** Whether a tarball that the registry lists on this other host is asked of the registry instead. */
  mirrors(host: string): boolean;
}

const DEFAULT_KEY = 'registry';
const REGISTRY_KEY = /^(?:@[^:]+:)?registry$/;

const bySettings = new WeakMap<ReaderSettings, NpmRegistries>();

/** One for each reader's settings. */
export function npmRegistries(settings: ReaderSettings): NpmRegistries {
  const registries = bySettings.get(settings) ?? new NpmRegistries(settings);
  bySettings.set(settings, registries);
  return registries;
}

/** Reads the user's settings once, when they are first needed. */
class NpmRegistries {
  /** By npm's key: `registry`, or `@scope:registry`. */
  #byKey: Map<string, NpmRegistry | WebError> | undefined;

  constructor(private readonly settings: ReaderSettings) {}

  /** Throws if the settings cannot be read: asking the default registry instead would give away a private name. */
  forPackage(name: string): NpmRegistry {
    const byKey = this.#load();
    const found = byKey.get(`${name.split('/')[0]}:registry`) ?? byKey.get(DEFAULT_KEY) ?? unusable(DEFAULT_KEY);
    if (found instanceof WebError) throw found;
    return found;
  }

  servers(): OwnServer[] {
    return [...this.#load().values()].flatMap((each) => (each instanceof WebError ? [] : (each.server ?? [])));
  }

  #load(): Map<string, NpmRegistry | WebError> {
    this.#byKey ??= new Map(readRegistries(this.settings));
    return this.#byKey;
  }
}

function readRegistries({ apiUrl, tokenEnv }: ReaderSettings): [string, NpmRegistry | WebError][] {
  const token = readToken(tokenEnv);
  const bearer = token && `Bearer ${token}`;
  if (apiUrl) {
    const base = toBase(apiUrl);
    return [[DEFAULT_KEY, base ? toRegistry(base, bearer, () => true) : unusable(DEFAULT_KEY)]];
  }

  const loaded = loadNpmConfig();
  if (!loaded) return [[DEFAULT_KEY, misconfigured("The user's .npmrc cannot be read")]];
  const { config, defaultRegistry: usual } = loaded;
  return Object.keys(config)
    .filter((key) => REGISTRY_KEY.test(key))
    .map((key) => {
      const variable = unsetVariableIn(config[key]);
      if (variable)
        return [key, misconfigured(`npm's setting "${key}" uses the variable ${variable}, which is not set`)];
      const base = toBase(String(config[key]));
      if (!base) return [key, unusable(key)];
      const mirrors = (host: string): boolean => host === usual.host;
      // The user's login to the public registry is for publishing, and is never sent.
      if (base.origin === usual.origin) return [key, bearer ? toRegistry(base, bearer, mirrors) : { base, mirrors }];
      return [key, toRegistry(base, (key === DEFAULT_KEY && bearer) || loginFor(base, config), mirrors)];
    });
}

function toBase(address: string): URL | undefined {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.pathname = url.pathname.replace(/\/*$/, '/');
  return url;
}

/** A user name and password in the address move to the header, which is in no message or cache entry. */
function toRegistry(address: URL, login: string | undefined, mirrors: NpmRegistry['mirrors']): NpmRegistry {
  const { origin, pathname, username, password } = address;
  const authorization = login || (username && basic(unescapeText(username), unescapeText(password)));
  const server = { origin, ...(authorization && { secrets: { headers: { authorization } } }) };
  return { base: new URL(origin + pathname), server, mirrors };
}

/** npm keys a login by `//host/path/:`, and takes the longest path that the registry lies under. */
function loginFor({ host, pathname }: URL, config: NpmConfig): string | undefined {
  for (let place = `//${host}${pathname}`; place.length > 2; place = place.replace(/(?:[^/]+|\/)$/, '')) {
    const [token, pair, user, password] = ['_authToken', '_auth', 'username', '_password'].map((name) =>
      unsetVariableIn(config[`${place}:${name}`]) ? '' : String(config[`${place}:${name}`] ?? ''),
    );
    if (token) return `Bearer ${token}`;
    if (pair) return `Basic ${pair}`;
    if (user && password) return basic(user, Buffer.from(password, 'base64').toString());
  }
  return undefined;
}

function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

function unusable(key: string): WebError {
  return misconfigured(`npm's setting "${key}" is not an http or https URL`);
}

function misconfigured(cause: string): WebError {
  return new WebError('not_configured', `${cause}. The operator can correct it, or set sites.npm.apiUrl.`);
}
