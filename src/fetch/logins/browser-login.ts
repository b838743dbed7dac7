import type { BrowserContextOptions, Frame, Page } from 'playwright-core';
import { WebError } from '../../core/errors.js';
import { isWithinDomain } from '../../core/hosts.js';
import type { Connect } from '../../net/connector.js';
import type { Cookie, Login, LoginMark } from './login.js';
import type { LoginSession } from './session.js';

/** A page with less text than this, whose data was refused, is an app's empty frame or its error message. */
const MAX_REFUSED_TEXT = 600;
const READ_PAGE =
  '({ origin: location.origin, length: document.body?.innerText.length ?? 0, stored: Object.entries(localStorage) })';
/** The text nodes and the fields of a document and its open shadow roots. */
const SHOWN_NODES = `(function within(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.nodeType === Node.TEXT_NODE || node.matches('input, textarea')) found.push(node);
    if (node.shadowRoot) for (const inner of within(node.shadowRoot)) found.push(inner);
  }
  return found;
})(document)`;
/** Browsers cut a cookie's life to 400 days. */
const MAX_COOKIE_SECONDS = 400 * 86_400;

/** The logins in one rendering. With none, it changes nothing. */
export class BrowserLogin {
  readonly #sessions: LoginSession[];
  /** What the browser started with, so that only what it changed is taken back. */
  readonly #given: Map<LoginSession, Login>;
  /** The URLs of data whose last answer was 401. */
  readonly #refused = new Map<string, LoginSession>();

  constructor(sessions: LoginSession[]) {
    this.#sessions = sessions;
    this.#given = new Map(sessions.map((session) => [session, session.current]));
  }

  /** The local storage, for the browser's context. `use` adds the cookies. */
  get storageState(): BrowserContextOptions['storageState'] {
    const origins = [...this.#given].flatMap(([{ origin }, { localStorage }]) =>
      localStorage.length > 0 ? { origin, localStorage } : [],
    );
    return origins.length > 0 ? { cookies: [], origins } : undefined;
  }

  markOf(origin: string): LoginMark | undefined {
    return this.#sessionOf(origin)?.mark;
  }

  /** A browser sends a host's cookies to all its ports, so the ports that have no login are closed to it. */
  confine(connect: Connect): Connect {
    const origins = this.#sessions.map(({ origin }) => new URL(origin));
    return async (url, signal) => {
      const onHost = origins.filter(({ hostname }) => hostname === url.hostname);
      if (onHost.length === 0 || onHost.some((own) => portOf(own) === portOf(url))) return connect(url, signal);
      const message = `Blocked: a signed-in page may not reach ${url.hostname} on port ${portOf(url)}, which would get its cookies. The operator can give that origin a login too.`;
      throw new WebError('blocked', message);
    };
  }

  /** Runs `load` on the tab. Then it keeps the cookies and tokens that the page renewed, and masks the secrets in the result. */
  async use<Result extends { warnings: string[] }>(page: Page, load: () => Promise<Result>): Promise<Result> {
    if (this.#sessions.length === 0) return load();
    const given = [...this.#given].flatMap(([{ origin }, { cookies }]) =>
      cookies.map((each) => forHost(each, new URL(origin))),
    );
    // One by one, since the browser refuses a whole list for one cookie that it would not have stored itself.
    await Promise.allSettled(given.map((cookie) => page.context().addCookies([cookie])));
    await this.#narrowNewCookies(page);
    page.on('response', (response) => {
      const session = this.#sessionOf(URL.parse(response.url())?.origin);
      if (!session || !['fetch', 'xhr'].includes(response.request().resourceType())) return;
      if (response.status() === 401) this.#refused.set(response.url(), session);
      else this.#refused.delete(response.url());
    });
    const result = await load().catch(async (error: unknown) => {
      await this.#takeBack(page);
      if (!(error instanceof WebError)) throw error;
      const { message, ...details } = this.#mask(error.toJSON());
      throw new WebError(error.code, message, details);
    });
    const textLength = await this.#takeBack(page);
    const [refused] = this.#refused.values();
    if (!refused) return this.#mask(result);
    const message = `${refused.origin} refused the page's request for data (HTTP 401), so its login seems to have expired. ${refused.renewal}`;
    if (textLength < MAX_REFUSED_TEXT) throw new WebError('login', message);
    return this.#mask({ ...result, warnings: [...result.warnings, message] });
  }

  /** Masks the secrets in what the tab shows, for a screenshot. The text is masked here, so that no script is told a secret. */
  async maskShownText(page: Page): Promise<void> {
    if (this.#sessions.length === 0) return;
    await this.#takeBack(page);
    const maskFrame = async (frame: Frame): Promise<void> => {
      const nodes = await frame.evaluateHandle<{ nodeValue: string | null; value?: string }[]>(SHOWN_NODES);
      const texts = await nodes.evaluate((all) => all.map((node) => node.nodeValue ?? node.value ?? ''));
      const changes = this.#mask(texts).flatMap((text, index) => (text === texts[index] ? [] : { index, text }));
      await nodes.evaluate((all, masked) => {
        for (const { index, text } of masked) {
          const node = all[index];
          if (node) node[node.nodeValue === null ? 'value' : 'nodeValue'] = text;
        }
      }, changes);
    };
    // A frame that goes away meanwhile shows nothing.
    await Promise.allSettled(
      page
        .frames()
        .filter((frame) => this.#sessionOf(URL.parse(frame.url())?.origin))
        .map(maskFrame),
    );
  }

  /**
   * A site may renew a cookie for its whole domain, or for any site's pages. So each of its responses is held until the
   * browser's cookies are as narrow as those given. A held response does not show its Set-Cookie headers.
   */
  async #narrowNewCookies(page: Page): Promise<void> {
    const context = page.context();
    const devtools = await context.newCDPSession(page);
    const urls = this.#sessions.map(({ origin }) => new URL(origin));
    const narrow = async (): Promise<void> => {
      for (const cookie of await context.cookies()) {
        const { name, domain, path, sameSite } = cookie;
        const isWide = domain.startsWith('.');
        const owners = urls.filter(({ hostname }) =>
          isWide ? isWithinDomain(hostname, domain.slice(1)) : hostname === domain,
        );
        if (owners.length === 0 || (!isWide && sameSite !== 'None')) continue;
        await context.addCookies(owners.map((url) => forHost(cookie, url)));
        if (isWide) await devtools.send('Network.deleteCookies', { name, domain, path });
      }
    };
    // In turn, or an older reading of the cookies could overwrite a newer one.
    let turn = Promise.resolve();
    devtools.on('Fetch.requestPaused', ({ requestId }) => {
      turn = turn.then(narrow).catch(() => {});
      turn.then(() => devtools.send('Fetch.continueRequest', { requestId })).catch(() => {});
    });
    const patterns = this.#sessions.map(({ origin }) => ({
      urlPattern: `${origin}/*`,
      requestStage: 'Response' as const,
    }));
    await devtools.send('Fetch.enable', { patterns });
  }

  /** Updates the sessions from the browser, and gives the length of the page's text. A tab that has closed gives nothing. */
  async #takeBack(page: Page): Promise<number> {
    type Shown = { origin: string; length: number; stored: [string, string][] };
    const [all, shown] = await Promise.all([
      page
        .context()
        .cookies()
        .catch(() => []),
      page.evaluate<Shown>(READ_PAGE).catch(() => undefined),
    ]);
    for (const [session, given] of this.#given) {
      const isNew = ({ name, path, value }: Cookie): boolean =>
        !given.cookies.some((old) => old.name === name && old.path === path && old.value === value);
      // Only the items that the login has are renewed, since an app also caches its content in local storage.
      const stored = new Map(shown?.origin === session.origin ? shown.stored : []);
      const localStorage = session.current.localStorage.map(({ name, value }) => {
        const now = stored.get(name);
        const isRenewed =
          typeof now === 'string' && !given.localStorage.some((old) => old.name === name && old.value === now);
        return { name, value: isRenewed ? now : value };
      });
      session.update({ cookies: all.filter(isNew), localStorage });
    }
    return shown?.length ?? 0;
  }

  /** Masks every string in plain data. */
  #mask<Value>(value: Value): Value {
    if (typeof value === 'string')
      return this.#sessions.reduce<string>((text, each) => each.mask(text), value) as Value;
    if (Array.isArray(value)) return value.map((each) => this.#mask(each)) as Value;
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.#mask(each)])) as Value;
  }

  #sessionOf(origin: string | undefined): LoginSession | undefined {
    return this.#sessions.find((session) => session.origin === origin);
  }
}

/** The cookie for one host, so that no subdomain gets it, and as `Lax`, so that no other site's page can have it sent. */
function forHost(cookie: Cookie, { hostname, protocol }: URL): Cookie {
  const expires = Math.min(cookie.expires, Date.now() / 1000 + MAX_COOKIE_SECONDS);
  return { ...cookie, domain: hostname, expires, secure: cookie.secure || protocol === 'https:', sameSite: 'Lax' };
}

function portOf({ port, protocol }: URL): string {
  return port || (protocol === 'https:' ? '443' : '80');
}
