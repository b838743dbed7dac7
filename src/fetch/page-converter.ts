import { withoutBrowserAdvice, withoutClickAdvice } from '../core/browser-notices.js';
import { fromFailure, toWebError, WebError } from '../core/errors.js';
import { type Notice, notice } from '../core/notice.js';
import type { ConvertOptions, Page } from '../core/page.js';
import { parsePageRange } from '../core/page-numbers.js';
import { SingleFlight } from '../core/single-flight.js';
import { Stopwatch } from '../core/stopwatch.js';
import { oneLine } from '../core/text.js';
import type { WorkerPool } from '../core/workers/pool.js';
import { convertInBatch, type KeptReading, runConversion } from '../formats/run-conversion.js';
import type { Source } from '../formats/source.js';
import { challengeFailure, challengeInHeaders, statusFailure } from '../net/status.js';
import type { ActionHelp } from './browser/actions.js';
import { clicksRefused } from './browser/clicks-refused.js';
import type { ClickAccess } from './browser/read-only.js';
import type { Renderer, Route } from './browser/renderer.js';
import type { Screenshot } from './browser/screenshot.js';
import { type PageActions, type RenderSteps, renderingKey } from './browser/steps.js';
import type { RenderingSources } from './browser/traffic.js';
import { type ConversionCache, conversionKey } from './cache/conversions.js';
import type { CachedRendering, CachedResponse, ResponseCache } from './cache/responses.js';
import { contentHash } from './cache/store.js';
import { type LoadContext, requireNetwork } from './load-context.js';
import { withChanges, withNotices } from './loaded-page.js';
import type { Logins } from './logins/logins.js';
import { numberedPage, picturePdfPage } from './pdf-picture.js';
import type { LoaderSettings } from './types.js';
import { locateControlsTask } from './worker-tasks.js';

interface ConverterDeps {
  settings: Pick<LoaderSettings, 'render' | 'cache' | 'ocr' | 'ocrLanguages'>;
  pool: WorkerPool;
  renderer: Renderer;
  route: Route;
  access: ClickAccess;
  logins: Logins;
  /** Both are missing when the cache is off. */
  responses?: ResponseCache;
  conversions?: ConversionCache;
}

export interface ConvertedPage {
  page: Page;
  /** Set if a browser made the page. */
  rendering?: RenderingSources & { at: number; fromCache: boolean };
  screenshot?: Screenshot;
}

const QUOTE_LENGTH = 400;
const NO_SCREENSHOTS =
  '`screenshot` needs a browser, and the render setting is "never". Leave it out to read the text; the operator can set render to "auto".';
const ONLY_CANVAS = 'It draws on a canvas, which has no text: `screenshot: true` shows it.';
const PARTIAL_SHELLS = ['hidden_content', 'structured_text'];

/** Turns a response into a page, with a browser where it takes one, or into the error that says what it is instead. */
export class PageConverter {
  readonly #deps: ConverterDeps;
  readonly #converting = new SingleFlight<Page>();
  readonly #rendering = new SingleFlight<CachedRendering>();

  constructor(deps: ConverterDeps) {
    this.#deps = deps;
  }

  /** Converts a document. A PDF also gets the OCR of its scanned pages, and the picture that `screenshot` asks for. */
  async convert(source: Source, body: { bodyHash?: string; storable: boolean }, context: LoadContext): Promise<Page> {
    const { settings, pool, conversions } = this.#deps;
    const { options, budget, inCrawl, skipsCache, pdfPages, readsAllScans, onPicture } = context;
    const { url, bytes } = source;
    const { bodyHash = contentHash(bytes), storable } = body;
    const kept: KeptReading = {};
    const convertWith = (recognised: Source['recognised'], awaitsOcr = false): Promise<Page> =>
      this.#convert({ ...source, recognised, awaitsOcr }, { bodyHash, storable, kept }, context);
    let page = await convertWith({}, true);
    if (page.format !== 'pdf') return page;

    const { screenshot } = options;
    if (page.scans) {
      const pictured = screenshot && numberedPage(screenshot);
      const cache = storable && !skipsCache ? conversions : undefined;
      const { ScanReader } = await import('./scans/scan-reader.js');
      page = await new ScanReader(settings, pool).read(page, {
        bytes,
        range: pictured && !parsePageRange(screenshot.heading ?? '') ? { first: pictured, last: pictured } : pdfPages,
        readsAll: readsAllScans,
        budget,
        store: cache?.recognisedPages({ url, bodyHash }, { memory: !inCrawl, disk: true }),
        convert: convertWith,
      });
    }
    if (screenshot) {
      const draw = (signal: AbortSignal): Promise<Screenshot> =>
        picturePdfPage(page, bytes, screenshot, { pool, signal });
      onPicture?.(await budget.run('drawing the page', draw));
    } else if (page.noText) throw fromFailure(page.noText);
    return page;
  }

  /** Converts a document in a thread, or finds it in the conversion cache. */
  async #convert(
    source: Source,
    { bodyHash, storable, kept }: { bodyHash: string; storable: boolean; kept: KeptReading },
    { options: { view, selector, withMain }, budget, lease, inCrawl, skipsCache }: LoadContext,
  ): Promise<Page> {
    const { pool, conversions } = this.#deps;
    const options: ConvertOptions = { view, selector, withMain };
    const added = source.linked ?? (!source.awaitsOcr && source.recognised);
    const hash = bodyHash + (added ? contentHash(Buffer.from(JSON.stringify(added))) : '');
    const input = { url: source.url, contentType: source.contentType, bodyHash: hash };
    const placement = { memory: !inCrawl, disk: true };
    const cache = storable && !skipsCache ? conversions : undefined;
    const known = await cache?.get(input, options, { ...placement, lease });
    if (known) return known;

    const queued = new Stopwatch();
    // A crawl's page that comes here has had its batch, and may be what held that up.
    const run = async (signal: AbortSignal): Promise<Page> =>
      runConversion(pool, source, options, { signal, queued, isQuick: !inCrawl }, kept);
    // A crawl asks for each page once, so it has nothing to merge.
    const merged = (signal: AbortSignal): Promise<Page> =>
      this.#converting.run(conversionKey(input, options), signal, run);
    const batched = inCrawl ? await convertInBatch(pool, source, options, budget.signal) : undefined;
    const page =
      batched ??
      (await pool.withPermit({ signal: budget.signal, bulk: inCrawl }, () =>
        budget.run('converting the page', inCrawl ? run : merged, () => queued.seconds),
      ));
    if (!page.challenge && !page.signIn) await cache?.put(input, options, page, placement);
    return page;
  }

  /** The response as a page, without a browser. A bot challenge is an error. */
  async convertResponse(response: CachedResponse, context: LoadContext, linked?: Source['linked']): Promise<Page> {
    const { url, headers, status, body } = response;
    const vendor = challengeInHeaders(headers);
    if (vendor) throw challengeFailure(new URL(url), vendor, status);
    const page = await this.convert(
      { url, contentType: headers['content-type'], bytes: body, linked },
      response,
      context,
    );
    return refuseChallenge(page, context);
  }

  /** Renders `page` if it is an SPA's empty shell, or the caller asked. `response.url` includes a client-side route. */
  async renderIfNeeded(
    page: Page,
    response: CachedResponse,
    label: string,
    context: LoadContext,
  ): Promise<ConvertedPage> {
    const { view, render, actions, screenshot } = context.options;
    const isShell = page.shell && view !== 'raw';
    const isRenderingOff = this.#deps.settings.render === 'never';
    // A browser draws an SVG image, which is otherwise read as XML.
    const runnable = screenshot ? /html|svg/i : /html/i;
    const canRun =
      page.format === 'html' || (page.format !== 'openapi' && runnable.test(response.headers['content-type'] ?? ''));
    if (page.challenge || page.redirect || !canRun || !(isShell || render)) {
      return { page: isRenderingOff ? withRenderingOff(page) : this.#withClickRule(page, response.url) };
    }
    // Such a shell is of use without a browser, and its notice says what it lacks.
    const standsAlone = !render && page.notices.some(({ code }) => PARTIAL_SHELLS.includes(code));
    if (isRenderingOff) {
      if (screenshot) throw new WebError('not_configured', NO_SCREENSHOTS);
      if (standsAlone) return { page: withRenderingOff(page) };
      const nextStep = 'Rendering is off (the render setting is "never"): use another source, or `raw: true`.';
      if (isShell) throw shellFailure(label, page, nextStep);
      const text = 'Not rendered, because the render setting is "never". This is the page without its scripts.';
      return { page: withNotices(withRenderingOff(page), [notice('not_rendered', text)]) };
    }

    const steps: RenderSteps = {
      actions,
      screenshot,
      onlyScrolls: (actions && !this.#checkClicks(response.url, actions)) || undefined,
      acceptsNotFound: response.status === 404 || undefined,
    };
    const stored = await this.#findRendering(response, steps, context);
    const rendering =
      stored ??
      (await this.#render(response, steps, context).catch((error: unknown) => {
        const { code, message } = toWebError(error);
        if (standsAlone && code !== 'blocked' && code !== 'login' && !context.budget.signal.aborted) return undefined;
        throw isShell && code === 'not_configured' ? shellFailure(label, page, message, error) : error;
      }));
    if (!rendering) return { page };
    const { url, html, warnings, sources, at } = rendering;
    // A stored rendering may have ended on an origin where clicks have been refused since.
    if (actions) this.#checkClicks(url, actions);
    const storable = response.storable && sources.storable;
    const source = { url, contentType: 'text/html; charset=utf-8', bytes: Buffer.from(html) };
    const built = refuseChallenge(await this.convert(source, { storable }, context), context);
    if (!built.text.trim() && !built.signIn && !context.options.selector && !screenshot) {
      const guess = /<canvas\b/.test(html) ? ONLY_CANVAS : 'It may need a login: use another source.';
      const reason = warnings.join(' ') || guess;
      throw shellFailure(label, built, `It stayed empty in a browser. ${reason}`);
    }
    const cache = storable && !built.signIn && !context.skipsCache ? this.#deps.responses : undefined;
    if (!stored && cache) await cache.putRendering(response.url, steps, rendering);
    else if (!stored) context.held?.holdRendering(response.url, steps, rendering);
    const acted = rendering.notices ?? [];
    const notices = [...acted, ...warnings.map((text) => notice('render_incomplete', text))];
    return {
      page: withNotices(this.#withClickRule(withoutSpentAdvice(built, steps, acted), url), notices),
      rendering: { ...sources, at, fromCache: Boolean(stored) },
      screenshot: rendering.screenshot,
    };
  }

  /** The body of a response with an error status as a page, if it is one. It is not cached. */
  errorPage(
    { url, headers, body, bodyHash }: CachedResponse,
    { budget, lease }: LoadContext,
  ): Promise<Page | undefined> {
    const source = { url, contentType: headers['content-type'], bytes: body };
    const context = { options: { view: 'main' as const }, budget, lease };
    return this.convert(source, { bodyHash, storable: false }, context).catch(() => undefined);
  }

  /** The failure for an error status, which quotes the server's own words. */
  async toHttpError(response: CachedResponse, label: string, context: LoadContext): Promise<WebError> {
    const { url, status, headers } = response;
    const page = await this.errorPage(response, context);
    const vendor = challengeInHeaders(headers) ?? page?.challenge;
    return vendor ? challengeFailure(new URL(url), vendor, status) : statusFailure(label, status, headers, quote(page));
  }

  /** A page that may not be pressed advises no click. */
  #withClickRule(page: Page, url: string): Page {
    if (page.notices.length === 0 || this.#deps.access.allowsClicks(new URL(url).origin)) return page;
    return withChanges(page, ({ notices }) => ({ notices: withoutClickAdvice(notices) }));
  }

  /** Whether the page at `url` may be pressed. Throws if it may not and `click` is given. */
  #checkClicks(url: string, { click }: PageActions): boolean {
    const { origin } = new URL(url);
    const isAllowed = this.#deps.access.allowsClicks(origin);
    if (click && !isAllowed) throw clicksRefused(origin);
    return isAllowed;
  }

  /** A shell may be fresh for a year while its data changes by the minute, so a rendering has the default TTL. */
  async #findRendering(
    response: CachedResponse,
    steps: RenderSteps,
    { maxAge, held, lease }: LoadContext,
  ): Promise<CachedRendering | undefined> {
    const { settings, responses } = this.#deps;
    const recent = held?.rendering(response.url, steps);
    if (recent && this.#isCurrent(recent, response)) return recent;
    const ttl = maxAge ?? (settings.cache ? settings.cache.ttl : 0);
    const stored = ttl > 0 ? await responses?.getRendering(response.url, steps, { lease }) : undefined;
    return stored && this.#isCurrent(stored, response) && Date.now() < stored.at + ttl * 1000 ? stored : undefined;
  }

  /** Whether a rendering is no older than its response, and the logins that it used are still there. */
  #isCurrent({ at, sources }: CachedRendering, { checkedAt }: CachedResponse): boolean {
    const { logins } = this.#deps;
    return at >= checkedAt && sources.contacts.every(({ url, login }) => !login || login.id === logins.idOf(url));
  }

  async #render({ url }: CachedResponse, steps: RenderSteps, context: LoadContext): Promise<CachedRendering> {
    requireNetwork(context);
    const { budget } = context;
    const { renderer, route, logins } = this.#deps;
    const seconds = budget.secondsLeft;
    const help: ActionHelp = {
      access: this.#deps.access,
      findListControl: async (html, signal) =>
        (await this.#deps.pool.run(locateControlsTask, [html], { signal })).find(({ kind }) => kind === 'button'),
    };
    return budget.run('rendering the page in a browser', (signal) =>
      this.#rendering.run(`${logins.idOf(url)} ${renderingKey(url, steps)}`, signal, async (shared) => ({
        ...(await renderer.render(new URL(url), {
          route,
          logins: await logins.forPage(new URL(url)),
          steps,
          help,
          seconds,
          signal: shared,
        })),
        at: Date.now(),
      })),
    );
  }
}

function refuseChallenge(page: Page, { options }: LoadContext): Page {
  if (page.challenge && options.view !== 'raw') throw challengeFailure(new URL(page.url), page.challenge);
  return page;
}

/** The advice to render is useless once the page is rendered, or when rendering is off. */
function withoutRenderHint(page: Page): Page {
  return withChanges(page, ({ notices }) => ({ notices: notices.filter(({ code }) => code !== 'script_content') }));
}

/** A rendered page loses the advice that its steps have followed. Rendering scrolls, and has its own notice if that loads more. */
function withoutSpentAdvice(page: Page, { actions, screenshot }: RenderSteps, acted: Notice[]): Page {
  // What scrolling came to is better evidence than the look of the markup.
  const knowsList = actions?.loadMore || acted.some(({ code }) => code === 'more_items');
  const isSpent = ({ code, quote: label }: Notice): boolean =>
    (code === 'more_items' && (!label || Boolean(knowsList))) ||
    (code === 'closed_tabs' && Boolean(actions?.click?.length)) ||
    (code === 'drawing' && Boolean(screenshot));
  return withChanges(withoutRenderHint(page), ({ notices }) => ({ notices: notices.filter((each) => !isSpent(each)) }));
}

function withRenderingOff(page: Page): Page {
  const reason = 'rendering is off (the render setting is "never")';
  return withChanges(withoutRenderHint(page), ({ notices }) => ({ notices: withoutBrowserAdvice(notices, reason) }));
}

function quote(page: Page | undefined): string | undefined {
  return oneLine(page?.text.slice(0, 4 * QUOTE_LENGTH) ?? '', QUOTE_LENGTH) || undefined;
}

function shellFailure(label: string, page: Page, nextStep: string, cause?: unknown): WebError {
  const message = `${label} is an empty script shell: JavaScript builds its content. ${nextStep}`;
  return new WebError('unsupported', message, { quote: quote(page), cause });
}
