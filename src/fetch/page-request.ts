// One load, hop by hop: robots.txt, then a site reader or else the response, its conversion and its rendering.

import { toWebError, type WebError } from '../core/errors.js';
import { routeOf } from '../core/hosts.js';
import type { Page } from '../core/page.js';
import { continuesText, toNextPage } from '../core/paged-url.js';
import { challengeInHeaders, isRefusal } from '../net/status.js';
import type { ViewerReader } from './api-viewer.js';
import type { Contact } from './browser/traffic.js';
import type { CachedResponse } from './cache/responses.js';
import type { ClientResult } from './caching-client.js';
import { validatorsOf } from './downloader.js';
import { withAdvice } from './kept-copy.js';
import { LinkedFiles } from './linked-files.js';
import { hostRateLimit, type LoadContext, obeysRobots } from './load-context.js';
import { toLoadedPage, withChanges, withNotices } from './loaded-page.js';
import type { ConvertedPage } from './page-converter.js';
import type { HookRunner } from './page-hooks.js';
import { type AttemptDeps, ReaderAttempts } from './reader-attempts.js';
import { followRedirects, type Hop, isPrivateRedirect, PERMANENT_REDIRECTS, Redirect } from './redirects.js';
import { REFERENCE_LIMITS, withReferencedFiles } from './referenced-files.js';
import { forbidsFollowing, isRedirect, nextLink, redirectLocation, refreshTarget } from './response-headers.js';
import type { RobotsGate } from './robots/gate.js';
import { isSignInWall, leavesForSignOn, loginFailure, originAskingToSignIn, refusedLogin } from './sign-in.js';
import { isHostReplaced, type SiteReader } from './site-reader.js';
import { readStyleSheets, SHEET_LIMITS, UNREAD_SHEET_NOTICE } from './style-sheets.js';
import { isPlainSuccess, refuseNonPage, statusNotices } from './success-status.js';
import type { CrawlLoadOptions, CrawlLoadResult, LoadedPage, Robots, Trail } from './types.js';

export interface RequestDeps extends AttemptDeps {
  robots: RobotsGate;
  observer: HookRunner;
}

interface BuiltPage extends ConvertedPage {
  /** The other responses that it was made of. */
  sources?: CachedResponse[];
  /** Where to open it, if not at the URL's own fragment. */
  fragment?: string;
}

export class PageRequest {
  readonly #url: URL;
  readonly #context: LoadContext;
  readonly #deps: RequestDeps;
  readonly #crawl: CrawlLoadOptions | undefined;
  readonly #readers: ReaderAttempts;
  readonly #trail: Trail;
  /** The responses of every hop so far. */
  readonly #responses: CachedResponse[] = [];

  constructor(url: URL, context: LoadContext, deps: RequestDeps, crawl?: CrawlLoadOptions) {
    this.#url = url;
    this.#context = context;
    this.#deps = deps;
    this.#crawl = crawl;
    this.#trail = { via: [...(crawl?.trail?.via ?? [])], storable: true };
    if (crawl?.trail?.storable === false) this.#keepOffDisk();
    this.#readers = new ReaderAttempts(url, context, this.#trail, deps);
  }

  async run(): Promise<CrawlLoadResult> {
    const { options, linked } = this.#context;
    const visit = (hop: Hop): Promise<CrawlLoadResult | Redirect> =>
      options.archived ? this.#readers.readArchive(hop) : this.#visit(hop);
    try {
      return await followRedirects(this.#url, { guard: this.#deps.guard, linked }, visit);
    } catch (error) {
      throw this.#readers.explain(await this.#blameLogin(toWebError(error)));
    }
  }

  /** With a login, a 401 is `login`, and so is any failure at the sign-in page that the site redirected to. */
  async #blameLogin(error: WebError): Promise<WebError> {
    const signedIn = this.#responses.findLast(({ login }) => login);
    if (!signedIn || error.code === 'login' || this.#context.budget.signal.aborted) return error;
    const refused = refusedLogin(signedIn, this.#deps);
    if (refused) await this.#evictAll();
    return refused ?? error;
  }

  async #visit(hop: Hop): Promise<CrawlLoadResult | Redirect> {
    const { settings, client } = this.#deps;
    const { options, inCrawl, paced, budget } = this.#context;
    const crawl = this.#crawl;
    const last = this.#responses.at(-1);
    if (
      last?.login &&
      leavesForSignOn(new URL(last.url), hop.url) &&
      !this.#deps.access.hasCredentials(hop.url.origin)
    ) {
      throw await this.#toLoginFailure(`${hop.label} leads to a single sign-on page.`);
    }
    if (crawl && hop.via && !crawl.follows(hop.url, hop.hasCookies)) {
      const isPermanent = PERMANENT_REDIRECTS.includes(hop.via.status);
      return { kind: 'redirect', url: hop.url.href, isPermanent, trail: this.#trail };
    }
    const robots = await this.#checkRobots(hop);
    const byReader = await this.#readers.read(hop, robots, (reader) => reader.match(hop.url));
    if (byReader) return byReader;

    const validators = hop.url.href === crawl?.validators?.url ? crawl.validators : undefined;
    const variant = inCrawl || options.render || options.selector ? 'html' : 'markdown';
    const rateLimit = paced ? hostRateLimit(settings, robots) : undefined;
    const result = await client.get({ ...hop, variant, validators, rateLimit, skipsAssets: inCrawl }, this.#context);
    const { response } = result;
    if (response.status === 304 && validators) return { kind: 'unchanged', robots };
    this.#pass([response]);
    this.#responses.push(response);
    this.#context.linkingOrigin = hop.url.origin;
    if (isRedirect(response)) return this.#redirect(hop, result, redirectLocation(response.headers));
    if (response.status >= 300) {
      const error = await this.#toFailure(hop, response);
      if (await this.#isAppShell(response)) return this.#toDeepLink(hop, result, robots, error);
      // The loader reports the URL that was asked for.
      const isLost = [404, 410].includes(response.status) || isRefusal(error);
      if (hop.via && !inCrawl && isLost) this.#deps.observer.onGone(hop.url.href);
      throw error;
    }
    if (!isPlainSuccess(response.status)) {
      this.#keepOffDisk();
      await client.evict(response, this.#context);
    }
    await crawl?.onDownloaded?.({ bytes: response.body.length, seconds: settings.timeout - budget.secondsLeft });
    try {
      return await this.#toPage(hop, result, robots);
    } catch (error) {
      if (!result.fromCache) await client.evict(response, this.#context);
      throw error;
    }
  }

  /** Whether a 404 carries an app's shell, as a static host sends for a path that only the app's router knows. */
  async #isAppShell(response: CachedResponse): Promise<boolean> {
    const { settings, converter } = this.#deps;
    if (response.status !== 404 || this.#context.inCrawl || settings.render === 'never') return false;
    return Boolean((await converter.errorPage(response, this.#context))?.shell);
  }

  /** With `render`, what the shell's scripts build. It stays off the disk, since it may be the app's own "not found". */
  async #toDeepLink(
    hop: Hop,
    result: ClientResult,
    robots: Robots | undefined,
    notFound: WebError,
  ): Promise<LoadedPage | Redirect> {
    if (!this.#context.options.render)
      throw withAdvice(notFound, "It came with an app's shell, so `render: true` may still build the page.");
    this.#keepOffDisk();
    return this.#toPage(hop, result, robots).catch((error: unknown) => {
      throw toWebError(error).code === 'unsupported' ? notFound : error;
    });
  }

  /** The failure for an error status. A 401 or 403 that comes with a sign-in form is `login`. */
  async #toFailure(hop: Hop, response: CachedResponse): Promise<WebError> {
    const { converter } = this.#deps;
    const { status } = response;
    const error = await converter.toHttpError(response, hop.label, this.#context);
    if (error.code !== 'http_status' || (status !== 401 && status !== 403)) return error;
    const page = await converter.errorPage(response, this.#context);
    return page?.signIn ? this.#toFormFailure(hop, status) : error;
  }

  async #refuseSignIn(page: Page, hop: Hop, status: number): Promise<void> {
    // The source of the very URL that was asked for can always be seen.
    if (this.#context.options.view === 'raw' && !hop.via) return;
    const asked = this.#crawl?.trail ? undefined : this.#url;
    if (isSignInWall(page, asked)) throw await this.#toFormFailure(hop, status);
  }

  #toFormFailure({ label }: Hop, status: number): Promise<WebError> {
    const cause = `${label} answered with a sign-in form${status >= 400 ? ` (HTTP ${status})` : ''} instead of the page.`;
    return this.#toLoginFailure(cause, status);
  }

  async #toLoginFailure(cause: string, status?: number): Promise<WebError> {
    await this.#evictAll();
    const passed = this.#trail.via.map(({ origin }) => origin);
    // A crawl's earlier redirects are in the trail alone.
    const asking = originAskingToSignIn(this.#responses) ?? (this.#crawl?.trail ? passed[0] : passed.at(-1));
    return loginFailure(cause, status, asking ? [asking, ...passed] : passed, this.#deps);
  }

  /** Drops the redirects that led here from the cache, so that a retry asks the site. */
  async #evictAll(): Promise<void> {
    await Promise.all(this.#responses.map((response) => this.#deps.client.evict(response, this.#context)));
  }

  #pass(contacts: Contact[]): void {
    this.#trail.via.push(...this.#deps.access.accessTo(contacts));
  }

  #redirect(hop: Hop, { response, cookies }: ClientResult, location: string): Redirect {
    if (isPrivateRedirect(hop, response)) this.#keepOffDisk();
    return new Redirect(location, response.status, cookies);
  }

  #keepOffDisk(): void {
    this.#trail.storable = false;
    this.#context.skipsCache = true;
  }

  /** `maxAge` covers robots.txt for the caller's own URL only, or a crawl would download it again for every page. */
  #checkRobots(hop: Hop): Promise<Robots> | undefined {
    const { budget, linked, maxAge } = this.#context;
    if (isHostReplaced(hop.url, this.#deps.readers)) return Promise.resolve({ sitemaps: [], hasNoLists: true });
    if (!obeysRobots(this.#deps.settings, this.#context)) return undefined;
    return this.#deps.robots.check(hop, budget, linked || hop.via ? undefined : maxAge);
  }

  /** Converts the page again with its linked style sheets, if its prices depend on them. */
  async #applyStyleSheets(page: Page, response: CachedResponse): Promise<Page> {
    if (!page.styleSheets) return page;
    const [deps, context] = [this.#deps, this.#context];
    const files = new LinkedFiles(SHEET_LIMITS, deps, context);
    const texts = await readStyleSheets(page.styleSheets, new URL(page.url), files);
    this.#pass(files.responses);
    const styled = await deps.converter.convertResponse(response, context, texts);
    return files.isComplete ? styled : withNotices(styled, [UNREAD_SHEET_NOTICE]);
  }

  /** Converts an API description again with the files that its `$ref`s name. Their text becomes the page's, and so do their limits on storing. */
  async #applyReferences(page: Page, response: CachedResponse): Promise<Page> {
    if (!page.referencedFiles) return page;
    const [deps, context] = [this.#deps, this.#context];
    const files = new LinkedFiles(REFERENCE_LIMITS, deps, context);
    const whole = await withReferencedFiles(page, files, (linked) => {
      if (files.responses.some(({ status, storable }) => status === 200 && !storable)) this.#keepOffDisk();
      return deps.converter.convertResponse(response, context, linked);
    });
    this.#pass(files.responses);
    return whole;
  }

  /** What the page shows: the API description of a viewer, or else its own text, rendered if need be. */
  async #build(converted: Page, response: CachedResponse, hop: Hop): Promise<BuiltPage> {
    const [deps, context] = [this.#deps, this.#context];
    let viewer: ViewerReader | undefined;
    const readViewer = async (shown: Page, loaded?: string[]): Promise<BuiltPage | undefined> => {
      if (!shown.apiViewer) return undefined;
      const { ViewerReader, anchorForViewerFragment } = await import('./api-viewer.js');
      viewer ??= new ViewerReader({ ...response, url: response.url.replace(/#.*/s, '') }, deps, context);
      const page = await viewer.read(shown, loaded);
      const id = page && anchorForViewerFragment(page, hop.fragment);
      return page && { page, sources: viewer.responses, fragment: id && `#${encodeURIComponent(id)}` };
    };
    const described = await readViewer(converted);
    if (described) return described;
    const built: BuiltPage = await deps.converter
      .renderIfNeeded(converted, response, hop.label, context)
      .catch((error: unknown) => {
        // The description's address is of use even where no browser can show the page.
        if (!viewer?.namesDescription || context.options.render || context.budget.signal.aborted) throw error;
        return { page: converted };
      });
    const late = built.rendering && (await readViewer(built.page, built.rendering.dataUrls));
    if (late) return { ...built, ...late };
    return viewer ? { ...built, page: viewer.explain(built.page), sources: viewer.responses } : built;
  }

  async #toPage(hop: Hop, result: ClientResult, robots: Robots | undefined): Promise<LoadedPage | Redirect> {
    const { settings, converter, access } = this.#deps;
    const { options, inCrawl } = this.#context;
    // An app that routes by fragment has one response and many pages. In data, `#/a` is a JSON Pointer.
    const isData = /json|^text\/plain/i.test(result.response.headers['content-type'] ?? '');
    const response = { ...result.response, url: result.response.url + (isData ? '' : routeOf(hop.fragment)) };
    const isBare = response.body.length === 0 && !challengeInHeaders(response.headers);
    if (isBare && !headerRefresh(result.response)) refuseNonPage(response, '', hop.label);
    const converted = await converter.convertResponse(response, this.#context);
    const refresh = converted.redirect ?? headerRefresh(result.response);
    if (refresh && (options.view !== 'raw' || inCrawl)) return this.#redirect(hop, result, refresh);

    const isRecognised = (reader: SiteReader): boolean => Boolean(reader.matchResponse?.(response));
    const byReader = await this.#readers.read(hop, robots, isRecognised, converted);
    if (byReader) return byReader;

    if (!options.render) {
      await this.#refuseSignIn(converted, hop, response.status);
      if (response.status === 202) refuseNonPage(response, converted.text, hop.label);
    }
    const {
      page: built,
      rendering,
      screenshot,
      sources = [],
      fragment = hop.fragment,
    } = await this.#build(converted, response, hop);
    if (rendering && !rendering.storable) this.#keepOffDisk();
    if (built.redirect && options.view !== 'raw') {
      this.#pass(rendering?.contacts ?? []);
      return this.#redirect(hop, result, built.redirect);
    }
    await this.#refuseSignIn(built, hop, response.status);
    if (!built.unmatched) refuseNonPage(response, built.text, hop.label);
    const notices = [...this.#readers.notices(), ...statusNotices(response.status)];
    const styled = rendering
      ? built
      : await this.#applyStyleSheets(await this.#applyReferences(built, response), response);
    const page = withNotices(withLinkedNext(styled, response), notices);
    const isNofollow = page.nofollow || forbidsFollowing(response.headers, this.#deps.robots.agent);
    const provenance = {
      ...access.describe(page.url, [response, ...sources], { trail: this.#trail, contacts: rendering?.contacts }),
      ...(rendering && {
        fetchedAt: rendering.at,
        freshUntil: rendering.at + (settings.cache ? settings.cache.ttl : 0) * 1000,
      }),
      requestedUrl: this.#url.href,
      options,
      // A shell can stay the same while its data changes, so its validators say nothing about a rendering or a description.
      validators: rendering || converted.apiViewer ? { url: response.url } : validatorsOf(response),
      rendered: Boolean(rendering),
    };
    const fromCache = rendering?.fromCache ?? result.fromCache;
    const nofollow = isNofollow && settings.robots !== 'never';
    const where = { url: page.format === 'openapi' ? result.response.url : response.url, fragment, fromCache };
    return { ...toLoadedPage({ ...page, nofollow }, provenance, where), robots, screenshot };
  }
}

/** Adds the next page that a `Link` header names, unless the page's own markup already continues it. */
function withLinkedNext(page: Page, { url, headers }: CachedResponse): Page {
  const address = page.nextPage && !page.nextIsSeparate ? undefined : nextLink(headers);
  const next = address && toNextPage(address, new URL(url));
  if (!next) return page;
  const isSeparate = ['html', 'markdown'].includes(page.format) && !continuesText(new URL(url), next);
  return withChanges(page, () => ({ nextPage: next.href, nextIsSeparate: isSeparate || undefined }));
}

/** A Refresh header's target, unless it only reloads the page. */
function headerRefresh({ url, headers }: CachedResponse): string | undefined {
  const target = refreshTarget(headers);
  return target && URL.parse(target, url)?.href !== url ? target : undefined;
}
