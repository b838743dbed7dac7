// Keeps scrolling and clicks to reading. It is not the address guard: every request still goes through the proxy.
import type { Page, Request } from 'playwright-core';
import { tryParseJson } from '../../core/json.js';
import { isActionLink } from '../action-links.js';

/** What the operator's settings say of an origin. */
export interface ClickAccess {
  allowsClicks(origin: string): boolean;
  hasCredentials(origin: string): boolean;
}

/** What a page was stopped from doing. */
export type Stopped = 'form' | 'download' | 'window' | 'origin' | 'navigation' | 'write';

/** Each as the end of "it tried to". */
export const STOPPED: Record<Stopped, string> = {
  form: 'submit a form',
  download: 'download a file',
  window: 'open a window',
  origin: "leave the page's origin",
  navigation: 'open another page',
  write: 'send a request that may change data',
};

/** `click` may follow a link within the origin. `list` is a scroll or a "load more" control, which may ask for its items by POST. */
export type PressKind = 'click' | 'list';

/** Runs inside the page. It cancels what the page's own events announce, before any request is made. */
function restrain(kind: PressKind): string {
  return `(() => {
    const isNew = !window.__webtrawlLimits;
    const limits = Object.assign((window.__webtrawlLimits ??= {}), { kind: '${kind}', stopped: [] });
    if (!isNew) return;
    const stop = (what, event) => {
      limits.stopped.push(what);
      event?.preventDefault();
      return null;
    };
    window.open = () => stop('window');
    HTMLFormElement.prototype.submit = HTMLFormElement.prototype.requestSubmit = () => void stop('form');
    addEventListener('submit', (event) => { stop('form', event); event.stopImmediatePropagation(); }, true);
    addEventListener('click', (event) => {
      const link = event.composedPath().find((node) => node.matches?.('a[href], area[href]'));
      const target = link?.getAttribute('target') ?? document.querySelector('base[target]')?.target;
      if (link && !event.defaultPrevented && /^_blank$/i.test(target)) stop('window', event);
    });
    window.navigation?.addEventListener('navigate', (event) => {
      if (typeof event.downloadRequest === 'string') stop('download', event);
      else if (event.formData) stop('form', event);
      else if (event.destination.sameDocument) return;
      else if (new URL(event.destination.url).origin !== location.origin) stop('origin', event);
      else if (limits.kind !== 'click') stop('navigation', event);
    });
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) { return limits.kind === 'click' ? void stop('write') : send.call(this, data); };
  })()`;
}

/** Watches a tab from before it navigates, and stops what a press sets off other than reading. */
export class ReadOnlyRules {
  readonly #page: Page;
  readonly #access: ClickAccess;
  /** The calls that the page made by POST without being pressed, as it does to get its text. */
  readonly #ownPosts = new Set<string>();
  #press: { kind: PressKind; origin: string } | undefined;
  #stopped: Stopped[] = [];

  constructor(page: Page, access: ClickAccess) {
    this.#page = page;
    this.#access = access;
    page.on('request', (request) => {
      if (!this.#press && request.method() === 'POST')
        this.#ownPosts.add(callOf(request.url(), request.postData() ?? ''));
    });
  }

  /** After a click, the page may again ask for a list's items by POST. */
  async beforeScrolling(): Promise<void> {
    if (this.#press) this.#press.kind = 'list';
    await this.#page.evaluate(restrain('list'));
  }

  /** The rules hold from the first press until the tab closes, since a page may act after any delay. */
  async beforePress(kind: PressKind): Promise<void> {
    const isFirst = !this.#press;
    this.#press = { kind, origin: this.#press?.origin ?? new URL(this.#page.url()).origin };
    if (isFirst) await this.#intercept();
    await this.#page.evaluate(restrain(kind));
  }

  /** What has been stopped since the last call. */
  async takeStopped(): Promise<Stopped[]> {
    const inPage = await this.#page.evaluate<Stopped[]>('window.__webtrawlLimits?.stopped.splice(0) ?? []');
    return [...inPage, ...this.#stopped.splice(0)];
  }

  async #intercept(): Promise<void> {
    const [page, context] = [this.#page, this.#page.context()];
    const session = await context.newCDPSession(page);
    const { frameTree } = await session.send('Page.getFrameTree');
    // Playwright's routes see other windows and frames, but no redirect. This session sees each hop of the tab's own requests.
    session.on('Fetch.requestPaused', ({ requestId, request, resourceType, frameId }) => {
      const isLeaving = resourceType === 'Document' && frameId === frameTree.frame.id;
      const stopped = this.#judgeHop(new URL(request.url), isLeaving, resourceType);
      if (stopped) this.#stopped.push(stopped);
      const reply = stopped
        ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
        : session.send('Fetch.continueRequest', { requestId });
      reply.catch(() => {});
    });
    await session.send('Fetch.enable');
    await context.route('**/*', (route) => {
      const stopped = this.#judge(route.request());
      // Nothing waits for a beacon's reply, so no text is missing without it.
      if (stopped && route.request().resourceType() !== 'ping') this.#stopped.push(stopped);
      return (stopped ? route.abort('aborted') : route.fallback()).catch(() => {});
    });
    page.on('download', () => this.#stopped.push('download'));
    page.on('popup', (popup) => void popup.close().catch(() => {}));
    await page.addInitScript(restrain('click'));
  }

  #judgeHop(url: URL, isLeaving: boolean, resourceType: string): Stopped | undefined {
    if (isLeaving && url.origin !== this.#press?.origin) return 'origin';
    if (!this.#access.allowsClicks(url.origin)) return 'write';
    const mayAct =
      !['Script', 'Stylesheet', 'Font', 'Image'].includes(resourceType) && this.#access.hasCredentials(url.origin);
    return mayAct && isActionLink(url) ? 'write' : undefined;
  }

  #judge(request: Request): Stopped | undefined {
    if (!this.#isOwn(request)) return 'window';
    const method = request.method();
    if (['GET', 'HEAD', 'OPTIONS'].includes(method)) return undefined;
    if (request.isNavigationRequest()) return 'form';
    const body = request.postData() ?? '';
    const operations = graphqlOperations(body);
    if (method !== 'POST' || operations.some((text) => /(?:^|[\s}])mutation\b/.test(text))) return 'write';
    const isRead =
      operations.length > 0 || this.#press?.kind === 'list' || this.#ownPosts.has(callOf(request.url(), body));
    return isRead ? undefined : 'write';
  }

  #isOwn(request: Request): boolean {
    try {
      return request.frame().page() === this.#page;
    } catch {
      // Playwright throws for the first request of a new window, whose frame does not exist yet.
      return false;
    }
  }
}

/** The GraphQL documents in a request's body, which say themselves whether they read or write. */
function graphqlOperations(body: string): string[] {
  const queries = [tryParseJson(body)].flat().map((call) => String(Object(call).query));
  return queries.filter((text) => /^\s*(?:#.*\s+)*(?:(?:query|mutation|fragment)\b[^{]*)?\{/.test(text.slice(0, 2000)));
}

/** Names a remote call: its address, and the field that chooses the operation where one address serves many. */
function callOf(url: string, body: string): string {
  const { origin, pathname, searchParams } = new URL(url);
  const fields = {
    ...Object.fromEntries([...searchParams, ...new URLSearchParams(body)]),
    ...Object(tryParseJson(body)),
  };
  return JSON.stringify([
    origin,
    pathname,
    ...['action', 'method', '_method', 'op', 'operationName'].map((name) => fields[name]),
  ]);
}
