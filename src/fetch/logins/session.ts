import { isIP } from 'node:net';
import { digest } from '../../core/digest.js';
import { WebError } from '../../core/errors.js';
import { isWithinDomain } from '../../core/hosts.js';
import { maskBytes, maskValues } from '../../core/secrets.js';
import type { Cookie, Login, LoginMark } from './login.js';
import { secretsOfLogin } from './login-secrets.js';

/** As many as a browser keeps for one site. */
const MAX_COOKIES = 180;
/** How many values that the site has since replaced are still masked. */
const MAX_REPLACED_SECRETS = 200;
const LOOPBACK = /^(?:(?:.*\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

/** One origin's login in use. What the site changes in it lasts in memory alone. */
export class LoginSession {
  readonly origin: string;
  readonly mark: LoginMark;
  /** The next step when the login no longer works, as a sentence. */
  readonly renewal: string;
  readonly #url: URL;
  readonly #given: Login;
  readonly #cookies = new Map<string, Cookie>();
  #localStorage: Login['localStorage'];
  readonly #replacedSecrets = new Set<string>();
  readonly #givenSecrets: string[];
  #secrets: string[];

  /** Of `login`'s cookies it takes those that a browser would send to `origin`. */
  constructor(origin: string, login: Login, source: { kind: 'file' | 'saved'; path: string }) {
    this.origin = origin;
    this.#url = new URL(origin);
    this.#given = { cookies: login.cookies.filter((cookie) => this.#isOwn(cookie)), localStorage: login.localStorage };
    // Of two cookies with one name and path, the one for the narrower domain stays.
    const byDomain = this.#given.cookies.filter(isLive).sort((a, b) => bareDomain(a).length - bareDomain(b).length);
    for (const cookie of byDomain) this.#cookies.set(keyOf(cookie), cookie);
    this.#localStorage = login.localStorage;
    this.#givenSecrets = secretsOfLogin(this.#given);
    this.#secrets = this.#givenSecrets;
    this.mark = { source: digest(origin, source), id: digest(origin, source, this.#given) };
    this.renewal =
      source.kind === 'file'
        ? "The operator can sign in with a browser and export the site's cookies.txt again."
        : `The operator can run "webtrawl login ${origin}" to sign in again.`;
  }

  get isEmpty(): boolean {
    return this.#given.cookies.length === 0 && this.#given.localStorage.length === 0;
  }

  /** The cookies that have not expired, and the local storage. */
  get current(): Login {
    return { cookies: [...this.#cookies.values()].filter(isLive), localStorage: this.#localStorage };
  }

  /** Throws if all that the login had has expired, since the site would then answer as to a stranger. */
  checkExpiry(): void {
    const { cookies, localStorage } = this.#given;
    if (cookies.some(isLive) || localStorage.length > 0 || this.current.cookies.length > 0) return;
    throw new WebError('login', `The login for ${this.origin} has expired. ${this.renewal}`);
  }

  /** The Cookie header for a URL of the origin, as the Latin-1 text in which Node takes a header's bytes. */
  async cookieHeader({ pathname }: URL): Promise<string> {
    const { pathMatch } = await import('tough-cookie');
    const pairs = this.current.cookies
      .filter(({ path }) => pathMatch(pathname, path))
      .sort((a, b) => b.path.length - a.path.length)
      .map(({ name, value }) => (name ? `${name}=${value}` : value));
    return Buffer.from(pairs.join('; ')).toString('latin1');
  }

  /** Applies a response's Set-Cookie headers. */
  async receive(headers: string[], { pathname }: URL): Promise<void> {
    if (headers.length === 0) return;
    const { defaultPath, parse } = await import('tough-cookie');
    const cookies = headers.slice(0, MAX_COOKIES).flatMap((header): Cookie[] => {
      const parsed = parse(Buffer.from(header, 'latin1').toString());
      if (!parsed) return [];
      const { key: name, value, domain, path, httpOnly, secure } = parsed;
      const time = parsed.expiryTime() ?? Number.POSITIVE_INFINITY;
      const expires = time === Number.POSITIVE_INFINITY ? -1 : Math.max(0, time / 1000);
      const place = { domain: domain ? `.${domain}` : this.#url.hostname, path: path ?? defaultPath(pathname) };
      return [{ name, value, ...place, expires, httpOnly, secure, sameSite: 'Lax' }];
    });
    this.update({ cookies });
  }

  /** Adds or replaces cookies, and replaces the local storage if that is given. */
  update({ cookies, localStorage = this.#localStorage }: Pick<Login, 'cookies'> & Partial<Login>): void {
    for (const cookie of cookies.filter((each) => this.#isOwn(each))) {
      const key = keyOf(cookie);
      if (!isLive(cookie)) this.#cookies.delete(key);
      else if (this.#cookies.has(key) || this.#cookies.size < MAX_COOKIES) this.#cookies.set(key, cookie);
    }
    this.#localStorage = localStorage;
    // Local storage can hold megabytes, and some sites set a cookie with every response.
    const renewed = localStorage.filter(({ value }, index) => value !== this.#given.localStorage[index]?.value);
    const secrets = new Set([...this.#givenSecrets, ...secretsOfLogin({ ...this.current, localStorage: renewed })]);
    for (const secret of this.#secrets) if (!secrets.has(secret)) this.#replacedSecrets.add(secret);
    for (const old of [...this.#replacedSecrets].slice(0, -MAX_REPLACED_SECRETS)) this.#replacedSecrets.delete(old);
    this.#secrets = [...secrets, ...this.#replacedSecrets];
  }

  mask(text: string): string {
    return maskValues(text, this.#secrets);
  }

  /** Masks the secrets in place. */
  maskBody(body: Buffer): void {
    maskBytes(body, this.#secrets);
  }

  /** Browsers count loopback as secure. */
  #isOwn(cookie: Cookie): boolean {
    const { domain, secure } = cookie;
    const { hostname, protocol } = this.#url;
    const bare = bareDomain(cookie);
    const isForHost = bare === hostname || (bare !== domain && !isIP(hostname) && isWithinDomain(hostname, bare));
    return isForHost && (!secure || protocol === 'https:' || LOOPBACK.test(hostname));
  }
}

/** The domain is no part of the key: a session serves one host, and a new value must replace the old whichever domain it names. */
function keyOf({ name, path }: Cookie): string {
  return `${name};${path}`;
}

function isLive({ expires }: Cookie): boolean {
  return expires < 0 || expires * 1000 > Date.now();
}

function bareDomain({ domain }: Cookie): string {
  return domain.replace(/^\./, '');
}
