import type { Browser, BrowserContext, Page } from 'playwright-core';
import { linkedAbortController, untilAborted } from '../../core/abort.js';
import { abortError, messageOf, WebError } from '../../core/errors.js';
import { MemoryRateLimiter } from '../../core/memory-rate-limiter.js';
import type { BrowserProxy } from '../../net/browser-proxy.js';
import type { Guard } from '../../net/guard/policy.js';
import type { ProxySetting } from '../../net/proxy.js';
import type { BrowserLogin } from '../logins/browser-login.js';
import type { LoginSession } from '../logins/session.js';
import type { ActionHelp } from './actions.js';
import { SharedBrowser } from './browser.js';
import type { Rendering } from './load.js';
import type { RenderSteps } from './steps.js';

interface RendererOptions {
  userAgent: string;
  /** By origin. */
  headers: Record<string, Record<string, string>>;
  maxBytes: number;
  browserPath?: string;
}

/** The way out that a page is given. */
export interface Route {
  guard: Guard;
  proxy: ProxySetting;
}

/** One rendering's options. What changes the result belongs in `steps`, and a secret belongs beside it. */
export interface RenderRequest {
  route: Route;
  steps: RenderSteps;
  help: ActionHelp;
  logins: LoginSession[];
  /** The time until `signal` fires. A page that is still changing is taken shortly before. */
  seconds: number;
  signal: AbortSignal;
}

const MAX_OPEN_PAGES = 4;
const LONGEST_WAIT_SECONDS = 20;
/** Leaves time to download the page before, and to convert it after, within an MCP call. */
const LONGEST_ACTIONS_SECONDS = 36;
const CLOSE_MILLISECONDS = 5000;

/** Loads a page in the user's browser: a fresh context for each, with our connector as its only way out. */
export class Renderer {
  readonly #settings: RendererOptions;
  readonly #browser: SharedBrowser;
  readonly #screenshotBrowser: SharedBrowser;
  readonly #permits = new MemoryRateLimiter();

  constructor(settings: RendererOptions) {
    this.#settings = settings;
    this.#browser = new SharedBrowser(settings.browserPath);
    this.#screenshotBrowser = new SharedBrowser(settings.browserPath, { loadsImages: true });
  }

  async render(url: URL, request: RenderRequest): Promise<Rendering> {
    const { BrowserLogin, load, openBrowserProxy, Traffic } = await import('./rendering-parts.js');
    const { route, steps, help, seconds, signal } = request;
    const { maxBytes } = this.#settings;
    const { guard } = route;
    // Another site's scripts must not be able to ask for private documents with the operator's credentials.
    const headers = url.origin in this.#settings.headers ? this.#settings.headers : {};
    const login = new BrowserLogin(request.logins);
    const traffic = new Traffic(guard, route.proxy, headers, login);
    const longest = steps.actions ? LONGEST_ACTIONS_SECONDS : LONGEST_WAIT_SECONDS;
    // A screenshot is taken after the deadline, and needs time of its own.
    const deadline = performance.now() + Math.min(seconds * (steps.screenshot ? 0.6 : 0.8), longest) * 1000;
    const release = await this.#permits.take('pages', { concurrency: MAX_OPEN_PAGES, interval: 0 }, signal);
    const proxy = await openBrowserProxy(traffic.connect, maxBytes).catch((error: unknown) => {
      release();
      throw error;
    });
    const scope = linkedAbortController(signal, proxy.signal);
    const crashed = new WebError(
      'bad_response',
      `The page at ${url.host} crashed the browser's tab. Use another source.`,
    );
    const shared = steps.screenshot ? this.#screenshotBrowser : this.#browser;
    try {
      return await shared.use(async (browser) => {
        const context = await this.#newContext(browser, proxy, login);
        const visit = async (): Promise<Rendering> => {
          const page = await openTab(context, headers);
          page.once('crash', () => scope.end(crashed)).once('close', () => scope.end(crashed));
          return login.use(page, () =>
            load(page, url, {
              guard,
              proxy,
              traffic,
              login,
              maxBytes,
              steps,
              help,
              deadline,
              signal: scope.signal,
              fail: scope.end,
            }),
          );
        };
        return untilAborted(visit(), scope.signal).finally(() => this.#discard(context, shared));
      });
    } catch (error) {
      if (scope.signal.aborted) throw abortError(scope.signal);
      throw error instanceof WebError ? error : browserFailure(url, error);
    } finally {
      scope.end();
      proxy.close();
      release();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#browser.close(), this.#screenshotBrowser.close()]);
  }

  #newContext(
    browser: Browser,
    { server, username, password }: BrowserProxy,
    { storageState }: BrowserLogin,
  ): Promise<BrowserContext> {
    return browser.newContext({
      // Without this rule Chromium reaches loopback and link-local hosts directly.
      proxy: { server, username, password, bypass: '<-loopback>' },
      userAgent: this.#settings.userAgent,
      serviceWorkers: 'block',
      acceptDownloads: false,
      storageState,
    });
  }

  /** A context that will not close means a stuck browser, which the next call must not inherit. */
  #discard(context: BrowserContext, browser: SharedBrowser): void {
    const stuck = setTimeout(() => void browser.close(), CLOSE_MILLISECONDS).unref();
    context
      .close()
      .catch(() => {})
      .finally(() => clearTimeout(stuck));
  }
}

function browserFailure(url: URL, error: unknown): WebError {
  // Only a navigation's error is the browser's own: a page's script can choose the text of the others.
  const reason = /^page\.goto: net::(ERR_[A-Z\d_]+)/.exec(messageOf(error))?.[1];
  if (reason?.includes('CERT')) {
    const message = `The browser does not trust the certificate of ${url.host} (${reason}). It has its own store, and ignores NODE_EXTRA_CA_CERTS: add the authority there.`;
    return new WebError('tls', message, { cause: error });
  }
  const message = `The browser could not load the page at ${url.host}${reason ? ` (${reason})` : ''}. Try again, or use another source.`;
  return new WebError('connection', message, { cause: error });
}

/** A tab that skips media and adds `headers` hop by hop. Its interception is no guard: the proxy is. */
async function openTab(context: BrowserContext, headers: Record<string, Record<string, string>>): Promise<Page> {
  const { WATCH_ACTIVITY } = await import('./rendering-parts.js');
  const page = await context.newPage();
  const [session] = await Promise.all([context.newCDPSession(page), page.addInitScript(WATCH_ACTIVITY)]);
  // Playwright's own routes would carry added headers on to a redirect's target.
  session.on('Fetch.requestPaused', ({ requestId, request, resourceType }) => {
    const added = headers[URL.parse(request.url)?.origin ?? ''] ?? {};
    const own = Object.entries(request.headers).filter(([name]) => !(name.toLowerCase() in added));
    const fields = [...own, ...Object.entries(added)].map(([name, value]) => ({ name, value }));
    const reply =
      resourceType === 'Media'
        ? session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' })
        : session.send('Fetch.continueRequest', { requestId, headers: fields });
    reply.catch(() => {});
  });
  const origins = Object.keys(headers).map((origin) => ({ urlPattern: `${origin}/*` }));
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Media' }, ...origins] });
  return page;
}
