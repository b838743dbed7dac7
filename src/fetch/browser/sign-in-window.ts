// The browser window of `webtrawl login`, in which a person signs in by hand. Only the command line opens it.

import type { Browser, BrowserContext, Cookie as BrowserCookie, Page } from 'playwright-core';
import { sleep, withDeadline } from '../../core/abort.js';
import { messageOf, WebError } from '../../core/errors.js';
import { isWithinDomain } from '../../core/hosts.js';
import { type BrowserProxy, openBrowserProxy } from '../../net/browser-proxy.js';
import { type Connect, guardedConnect } from '../../net/connector.js';
import type { Login } from '../logins/login.js';
import { launchBrowser } from './browser.js';
import { findBrowser } from './find-browser.js';
import type { Route } from './renderer.js';

export const SIGN_IN_MINUTES = 15;
const POLL_MILLISECONDS = 250;
/** A tab that shows a dialog or runs a long script does not answer, and is skipped after this. */
const ANSWER_MILLISECONDS = 2000;
const LAST_READ_MILLISECONDS = 15_000;
const MAX_REFUSALS_TOLD = 10;

/** Gives JSON, since a page's scripts may have replaced the functions that Playwright passes objects with. */
const READ_STORAGE = `JSON.stringify({
  origin: location.origin,
  localStorage: Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) })),
})`;

export interface SignInOptions extends Route {
  userAgent: string;
  browserPath?: string;
  /** Called once the window is open. The sign-in ends when the result resolves, or when the person closes the window. */
  untilDone(): Promise<void>;
  /** Told of each host that the guard refused while the window was open. */
  onRefusal(refusal: WebError): void;
  signal: AbortSignal;
}

export interface SignIn {
  /** The origin that `login` is for: the URL's own, or its `www.` or https form if the site moved the window there. */
  origin: string;
  login: Login;
  /** Where the window was at the end, if that is another site. */
  endedAt?: string;
}

/** Opens `url` in a window with a temporary profile, waits for the person, and gives what that one site stored. */
export async function signInByHand(url: URL, options: SignInOptions): Promise<SignIn> {
  const { guard, userAgent, signal } = options;
  guard.checkUrl(url);
  const browser = await launchWindow(url, options.browserPath);
  let proxy: BrowserProxy | undefined;
  try {
    const refusals = new Refusals();
    // The proxy holds no bodies, and the time limit ends it, so its bytes need no limit.
    proxy = await openBrowserProxy(refusals.watch(guardedConnect(guard, options.proxy)), Number.POSITIVE_INFINITY);
    const { server, username, password, failures } = proxy;
    const context = await browser.newContext({
      proxy: { server, username, password, bypass: '<-loopback>' },
      userAgent,
      viewport: null,
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    const state = new WindowState(context, url);
    return await withDeadline(SIGN_IN_MINUTES * 60, tookTooLong, signal, async (waiting) => {
      const page = await context.newPage();
      await page.goto(url.href, { waitUntil: 'commit', timeout: 0 }).catch(() => {
        // Any other failure, such as a certificate's, is shown in the window, where the person can act on it.
        const [failure] = failures.values();
        if (failure) throw failure;
      });
      let isDone = false;
      void options.untilDone().then(() => {
        isDone = true;
      });
      refusals.tell(options.onRefusal);
      while (!isDone && context.pages().length > 0) {
        await within(ANSWER_MILLISECONDS, state.sample());
        await sleep(POLL_MILLISECONDS, waiting);
      }
      return state.finish();
    });
  } finally {
    proxy?.close();
    await browser.close().catch(() => {});
  }
}

/** Whether `other` is `origin`, or the same host and port with or without `www.`, or on https in place of http. */
export function isFormOf(origin: string, other: string): boolean {
  const [own, moved] = [new URL(origin), new URL(other)];
  const bare = ({ host }: URL): string => host.replace(/^www\./, '');
  return bare(own) === bare(moved) && (moved.protocol === own.protocol || moved.protocol === 'https:');
}

async function launchWindow(url: URL, browserPath: string | undefined): Promise<Browser> {
  const noDisplay = new WebError(
    'not_configured',
    `There is no display to open a browser window on. Sign in on another machine, export its cookies as cookies.txt, and name that file in the logins setting: {"${url.origin}": {"cookies": "cookies.txt"}}.`,
  );
  const usesX = process.platform !== 'darwin' && process.platform !== 'win32';
  if (usesX && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) throw noDisplay;
  return launchBrowser(findBrowser(browserPath), { loadsImages: true, hasWindow: true }).catch((error: unknown) => {
    throw /X ?server|platform failed to initialize/i.test(messageOf(Object(error).cause)) ? noDisplay : error;
  });
}

function tookTooLong(): WebError {
  const message = `The sign-in was not finished within ${SIGN_IN_MINUTES} minutes, so nothing was kept. Run the command again.`;
  return new WebError('timeout', message);
}

/** Waits for `work`, but no longer than `milliseconds`. A failure is ignored: the person may have closed the tab. */
function within(milliseconds: number, work: Promise<void>): Promise<void> {
  return withDeadline(milliseconds / 1000, tookTooLong, undefined, () => work).catch(() => {});
}

/** The guard's refusals, one for each host. The browser shows only that a connection failed, and not what to allow. */
class Refusals {
  readonly #byHost = new Map<string, WebError>();
  #listener: ((refusal: WebError) => void) | undefined;

  watch(connect: Connect): Connect {
    return (url, signal) =>
      connect(url, signal).catch((error: unknown) => {
        const isNew = !this.#byHost.has(url.host) && this.#byHost.size < MAX_REFUSALS_TOLD;
        if (isNew && error instanceof WebError && error.code === 'blocked') {
          this.#byHost.set(url.host, error);
          this.#listener?.(error);
        }
        throw error;
      });
  }

  /** Gives `listener` the refusals so far, and each later one. */
  tell(listener: (refusal: WebError) => void): void {
    for (const refusal of this.#byHost.values()) listener(refusal);
    this.#listener = listener;
  }
}

/** The window's cookies and local storage. They are sampled while it is open, since quitting the browser destroys them. */
class WindowState {
  #cookies: BrowserCookie[] = [];
  #storage = new Map<string, Login['localStorage']>();
  /** The form of the site's origin that a tab showed last. */
  #origin: string;
  /** The origin that each tab showed last, in the order that the tabs were opened. */
  readonly #tabs = new Map<Page, string>();

  constructor(
    private readonly context: BrowserContext,
    private readonly url: URL,
  ) {
    this.#origin = url.origin;
    // With no listener, Playwright would dismiss a dialog before the person could answer it.
    context.on('dialog', () => {});
    context.on('page', this.#watchTab);
  }

  async sample(): Promise<void> {
    this.#cookies = await this.context.cookies();
    const ownTabs = this.context.pages().filter((page) => this.#tabs.get(page) === this.#origin);
    for (const page of ownTabs) {
      const { origin, localStorage } = JSON.parse(await page.evaluate(READ_STORAGE));
      if (origin === this.#origin) this.#storage.set(origin, localStorage);
    }
  }

  async finish(): Promise<SignIn> {
    const [origin, shown] = [this.#origin, [...this.#tabs]];
    const open = shown.filter(([page]) => !page.isClosed());
    const lastShown = (open.length > 0 ? open : shown).map(([, each]) => each);
    await within(LAST_READ_MILLISECONDS, this.#readAll());
    const { hostname } = new URL(origin);
    const cookies = this.#cookies
      .filter((cookie) => isCookieOf(hostname, cookie))
      .map(({ name, value, domain, path, expires, httpOnly, secure, sameSite }) => {
        return { name, value, domain, path, expires, httpOnly, secure, sameSite };
      });
    const login = { cookies, localStorage: this.#storage.get(origin) ?? [] };
    return { origin, login, endedAt: lastShown.includes(origin) ? undefined : lastShown[0] };
  }

  /** The browser keeps its state after its last window has closed, so this also gets what the last sample missed. */
  async #readAll(): Promise<void> {
    this.#cookies = await this.context.cookies();
    const { origins } = await this.context.storageState();
    this.#storage = new Map(origins.map(({ origin, localStorage }) => [origin, localStorage]));
  }

  readonly #watchTab = (page: Page): void => {
    const record = (): void => {
      const shown = URL.parse(page.url());
      if (!shown || !/^https?:$/.test(shown.protocol)) return;
      this.#tabs.set(page, shown.origin);
      if (isFormOf(this.url.origin, shown.origin)) this.#origin = shown.origin;
    };
    record();
    page.on('framenavigated', (frame) => frame === page.mainFrame() && record());
  };
}

/** Whether the browser sends the cookie to `hostname` on some path. A partitioned cookie is only for its top-level site. */
function isCookieOf(hostname: string, { domain, partitionKey }: BrowserCookie): boolean {
  const topLevel = partitionKey && URL.parse(partitionKey)?.hostname;
  if (topLevel && !isWithinDomain(hostname, topLevel)) return false;
  return domain.startsWith('.') ? isWithinDomain(hostname, domain.slice(1)) : domain === hostname;
}
