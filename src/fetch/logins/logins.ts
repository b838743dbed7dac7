import { toWebError, WebError } from '../../core/errors.js';
import type { LoaderSettings } from '../types.js';
import { cookiesFileStamp, readCookiesFile } from './cookies-file.js';
import { readSavedLogin } from './saved-logins.js';
import { LoginSession } from './session.js';

interface Loaded {
  /** Differs once the file has changed. */
  stamp: unknown;
  /** A failure is kept too, or a large file in the wrong format would be read again for every link to its origin. */
  outcome: LoginSession | WebError;
}

/** The operator's logins by origin. Each look-up asks the file system, so a running server follows changes to their files. */
export class Logins {
  readonly #settings: LoaderSettings['logins'];
  readonly #savedDir: string;
  readonly #isShared: boolean;
  readonly #loaded = new Map<string, Loaded>();

  /** A process that `isShared` works for other people, so it takes a saved login only for an origin in `settings`. */
  constructor(settings: LoaderSettings['logins'], savedDir: string, isShared: boolean) {
    this.#settings = settings;
    this.#savedDir = savedDir;
    this.#isShared = isShared;
  }

  /** The origin's login. One that cannot be used is the error `login`, and never a silent read as a stranger. */
  open(origin: string): LoginSession | undefined {
    const path = this.#settings[origin]?.cookies;
    if (!path) return this.#openSaved(origin);
    const session = this.#keep(
      origin,
      cookiesFileStamp(path, origin),
      () =>
        new LoginSession(origin, { cookies: readCookiesFile(path, origin), localStorage: [] }, { kind: 'file', path }),
    );
    if (!session.isEmpty) return session;
    throw new WebError('login', `The cookies file for ${origin} has no cookie for that origin. ${session.renewal}`);
  }

  /** The origin's login, if it has one that can be used. */
  find(origin: string): LoginSession | undefined {
    try {
      return this.open(origin);
    } catch {
      return undefined;
    }
  }

  /** Whether the origin has a login, even one that cannot be used. */
  has(origin: string): boolean {
    try {
      return this.open(origin) !== undefined;
    } catch {
      return true;
    }
  }

  /** Changes with each sign-in. Undefined for an origin with no login. */
  idOf(url: string): string | undefined {
    return this.find(URL.parse(url)?.origin ?? '')?.mark.id;
  }

  /** The ids of the logins that this process has opened and still has, by origin. */
  idsInUse(): Record<string, string | undefined> {
    return Object.fromEntries([...this.#loaded.keys()].map((origin) => [origin, this.idOf(origin)]));
  }

  /** The logins for a rendering: none unless the page's origin has one, and then also those of its site in the settings, such as its API's. */
  async forPage({ origin, hostname }: URL): Promise<LoginSession[]> {
    const own = this.open(origin);
    if (!own) return [];
    const { getPublicSuffix } = await import('tough-cookie');
    const siteOf = (host: string): string =>
      getPublicSuffix(host, { allowSpecialUseDomain: true, ignoreError: true }) ?? host;
    const related = Object.keys(this.#settings).filter(
      (other) => other !== origin && siteOf(new URL(other).hostname) === siteOf(hostname),
    );
    return [own, ...related.flatMap((other) => this.find(other) ?? [])];
  }

  /** The next step for an origin that asks for a login and has none. */
  adviceFor(origin: string): string {
    const listing = this.#isShared ? ' and name that origin in the logins setting' : '';
    return `To sign in, the operator can run "webtrawl login ${origin}"${listing}, or use a cookies.txt file or the headers setting. Otherwise use another source.`;
  }

  #openSaved(origin: string): LoginSession | undefined {
    const path = this.#savedDir;
    const saved = this.#isShared && !this.#settings[origin] ? undefined : readSavedLogin(path, origin);
    if (saved) return this.#keep(origin, saved, () => new LoginSession(origin, saved, { kind: 'saved', path }));
    this.#loaded.delete(origin);
    return undefined;
  }

  /** A file that changed only in other sites' cookies leaves the session as it is, with what the site has renewed. */
  #keep(origin: string, stamp: unknown, read: () => LoginSession): LoginSession {
    const known = this.#loaded.get(origin);
    let outcome = known?.outcome;
    if (!outcome || known?.stamp !== stamp) {
      try {
        const fresh = read();
        if (outcome === undefined || outcome instanceof WebError || outcome.mark.id !== fresh.mark.id) outcome = fresh;
      } catch (error) {
        outcome = toWebError(error);
      }
      this.#loaded.set(origin, { stamp, outcome });
    }
    if (outcome instanceof WebError) throw outcome;
    return outcome;
  }
}
