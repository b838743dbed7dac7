import { toWebError, WebError } from '../core/errors.js';
import { type Notice, notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { uniqueLinks } from '../markdown/links.js';
import type { AccessRules } from './access.js';
import { hostRateLimit, type LoadContext } from './load-context.js';
import { toLoadedPage, withChanges } from './loaded-page.js';
import type { Logins } from './logins/logins.js';
import { type Hop, Redirect } from './redirects.js';
import { appliesTo, type ReaderDeps, runReader, type SiteReader } from './site-reader.js';
import { TimeBudget } from './time-budget.js';
import type { LoadedPage, LoaderSettings, Robots, Trail } from './types.js';

export interface AttemptDeps extends ReaderDeps {
  settings: LoaderSettings;
  access: AccessRules;
  logins: Logins;
  /** The first that matches a URL reads it. */
  readers: SiteReader[];
}

/** A reader gets this share of the timeout, so that a call has time to fall back to the page. */
const READER_TIME_SHARE = 0.5;

/** Tries the site readers for one load, and remembers their failures for its notices or its error. */
export class ReaderAttempts {
  readonly #url: URL;
  readonly #context: LoadContext;
  readonly #deps: AttemptDeps;
  /** Shared with the `PageRequest`, which adds each redirect to it. */
  readonly #trail: Trail;
  /** Each with its failure. A reader is tried once, even if a redirect leads to another URL that it matches. */
  readonly #tried = new Map<SiteReader, WebError | undefined>();

  constructor(url: URL, context: LoadContext, trail: Trail, deps: AttemptDeps) {
    this.#trail = trail;
    this.#url = url;
    this.#context = context;
    this.#deps = deps;
  }

  /** The page as the first matching reader gives it. A failure is kept for the notice, and the load goes on. */
  async read(
    hop: Hop,
    robots: Robots | undefined,
    matches: (reader: SiteReader) => boolean,
    original?: Page,
  ): Promise<LoadedPage | Redirect | undefined> {
    const { options, budget } = this.#context;
    for (const reader of this.#deps.readers) {
      if (this.#tried.has(reader) || !appliesTo(reader, options) || !matches(reader)) continue;
      // A reader is never given a login, so without a token of its own it would read the page as a stranger.
      if (!reader.credentials && !reader.replacesHost && this.#deps.logins.has(hop.url.origin)) continue;
      this.#tried.set(reader, undefined);
      try {
        const loaded = await this.#runReader(reader, hop, robots, original);
        if (loaded instanceof Redirect) this.#tried.delete(reader);
        if (loaded) return loaded;
      } catch (error) {
        if (budget.signal.aborted || reader.hasNoFallback) throw error;
        this.#tried.set(reader, toWebError(error));
      }
    }
    return undefined;
  }

  async readArchive(hop: Hop): Promise<LoadedPage | Redirect> {
    const reader = this.#deps.readers.find(({ isArchive }) => isArchive);
    if (!reader) {
      const message = 'The Wayback Machine reader is off (the sites setting). Leave out `archived`.';
      throw new WebError('not_configured', message);
    }
    if (await this.#deps.access.isPrivate(hop.url, this.#context.budget.signal)) {
      const message = `Blocked: ${hop.url.host} is a private host, so its URLs are never sent to an archive. Leave out \`archived\`.`;
      throw new WebError('blocked', message);
    }
    const loaded = await this.#runReader(reader, hop, undefined);
    if (loaded) return loaded;
    throw new WebError('http_status', `The archive has no copy of ${hop.label}. Use another source.`, { status: 404 });
  }

  async #runReader(
    reader: SiteReader,
    hop: Hop,
    robots: Robots | undefined,
    original?: Page,
  ): Promise<LoadedPage | Redirect | undefined> {
    const { settings, access } = this.#deps;
    const { options, inCrawl } = this.#context;
    const share = reader.givesDocument || reader.isArchive || reader.hasNoFallback ? 1 : READER_TIME_SHARE;
    const budget = new TimeBudget(settings.timeout * share, this.#context.budget.signal);
    const url = new URL(hop.url.href + hop.fragment);
    const result = await runReader(
      reader,
      url,
      { ...this.#context, budget },
      this.#deps,
      hostRateLimit(settings, robots),
    );
    if (!result) return undefined;
    if (result instanceof URL) return new Redirect(result.href, 302, []);
    // A crawl's scope and frontier go by the page's own URL and links, wherever the text came from.
    const ownUrl = hop.url.href;
    const page = withChanges(result.page, (view) => {
      const links = original ? mergeLinks(view, original) : view.links;
      return inCrawl ? { url: ownUrl, links: crawlLinks(reader, links, url) } : { links };
    });
    const contacts = [{ url: ownUrl, privateAddresses: [] }, ...result.redirects];
    const provenance = {
      ...access.describe(page.url, result.responses, { trail: this.#trail, contacts, reader }),
      requestedUrl: this.#url.href,
      options,
      validators: { url: ownUrl },
      rendered: false,
    };
    return { ...toLoadedPage(page, provenance, { fragment: hop.fragment, fromCache: result.fromCache }), robots };
  }

  notices(): Notice[] {
    return [...this.#tried].flatMap(([{ name }, failure]) => {
      const text = `The ${name} reader failed, so this is the web page, which may be incomplete. ${failure?.message}`;
      return failure ? notice('reader_failed', text) : [];
    });
  }

  /**
   * When the page fails after its reader, the error gives both causes. A bot challenge or a script shell is why the site
   * has a reader, so then the reader's failure is the one that the caller can act on.
   */
  explain(error: WebError): WebError {
    if (this.#context.budget.signal.aborted) return error;
    for (const [reader, failure] of this.#tried) {
      if (!failure) continue;
      const [first, second, name] = ['challenge', 'unsupported'].includes(error.code)
        ? [failure, error, 'web page']
        : [error, failure, `${reader.name} reader`];
      const message = `${first.message} The ${name} failed too: ${second.message}`;
      return new WebError(first.code, message, { ...first.toJSON(), cause: error });
    }
    return error;
  }
}

function crawlLinks({ crawlUrl }: SiteReader, links: Page['links'], { origin }: URL): Page['links'] {
  if (!crawlUrl) return links;
  const rewrite = (href: string): string => (href.startsWith(`${origin}/`) && crawlUrl(new URL(href))?.href) || href;
  return uniqueLinks(links.map((link) => ({ ...link, url: rewrite(link.url) })));
}

function mergeLinks(first: Page, second: Page): Page['links'] {
  const known = new Set(first.links.map(({ url }) => url));
  return [...first.links, ...second.links.filter(({ url }) => !known.has(url))];
}
