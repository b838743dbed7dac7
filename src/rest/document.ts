import type { FetchOptions, FetchResult } from '../api/fetch/types.js';
import type { Web } from '../api/types.js';
import { abortError, toWebError } from '../core/errors.js';
import { withoutAnchor } from '../core/hosts.js';
import { withinTimeout } from './fields.js';
import type { ScrapeOptions } from './scrape-options.js';
import { toWarning } from './wording.js';

/** A page as Firecrawl's clients take it. */
export interface RestDocument {
  markdown?: string;
  html?: string;
  rawHtml?: string;
  links?: string[];
  /** A `data:` URL. */
  screenshot?: string;
  actions?: { screenshots: string[] };
  highlights?: string;
  metadata: {
    title: string;
    /** As the request gave it. */
    sourceURL: string;
    /** After redirects. */
    url: string;
    statusCode: number;
    description?: string;
    language?: string;
    author?: string;
    publishedTime?: string;
    modifiedTime?: string;
    ogSiteName?: string;
    cachedAt?: string;
  };
  warning?: string;
}

/** Reads one URL, whole, in every format that `options` asks for and within its time. */
export function scrapeDocument(
  web: Web,
  url: string,
  options: ScrapeOptions,
  signal: AbortSignal,
): Promise<RestDocument> {
  return withinTimeout(options.seconds, signal, async (stop) => {
    const { formats, query, hasScreenshotAction } = options;
    // An anchor would start the text at its place.
    const fetch = (more: FetchOptions): Promise<FetchResult> =>
      web.fetch(withoutAnchor(url), { ...options.fetch, signal: stop, ...more });
    const links = formats.includes('links');
    const screenshot = formats.includes('screenshot') || hasScreenshotAction;
    const started = performance.now();
    const first = await fetch({ links, screenshot });

    /** Another view of the page just read. The site is asked again only if no copy was kept. */
    const reread = (view: FetchOptions): Promise<FetchResult> => {
      // A rendering is kept under its steps, of which the screenshot is one.
      const same = { render: first.rendered, screenshot: screenshot && first.rendered, ...view };
      // An older copy than the one just read could be another version of the page.
      const maxAge = Math.ceil((first.cacheAge ?? 0) + (performance.now() - started) / 1000) + 1;
      return fetch({ ...same, cacheOnly: true, maxAge }).catch(() => fetch(same));
    };
    // Beside the picture of a PDF's page stands only that page's text.
    const isCut = screenshot && !first.rendered && first.content.length < first.totalLength;
    const page = isCut ? { ...(await reread({ links })), image: first.image } : first;
    const warnings: string[] = [];
    const parts: Partial<RestDocument> = {};
    if (query) {
      const { content, notices } = await reread({ query });
      parts.highlights = content;
      warnings.push(...notices.map(({ text }) => text));
    }
    const htmlFormats = formats.filter((format) => format === 'html' || format === 'rawHtml');
    if (htmlFormats.length > 0 && page.format === 'html') {
      try {
        const { content } = await reread({ raw: true, selector: undefined });
        for (const format of htmlFormats) parts[format] = content;
        if (parts.html) warnings.push("html is the page's whole source, not a cleaned part of it.");
      } catch (error) {
        if (stop.aborted) throw abortError(stop);
        warnings.push(`The page's source could not be read: ${toWebError(error).message}`);
      }
    }
    return toDocument(page, { ...options, warnings: [...options.warnings, ...warnings] }, url, parts);
  });
}

/** The document for a page that has been read. `parts` has the formats that took another fetch; a missing one is warned of. */
export function toDocument(
  page: FetchResult,
  { formats, hasScreenshotAction, warnings }: ScrapeOptions,
  sourceURL = page.url,
  parts: Partial<RestDocument> = {},
): RestDocument {
  const { url, title, description, language, author, date, modified, siteName, cacheAge, image } = page;
  const picture = image && `data:${image.mimeType};base64,${image.base64}`;
  const available = {
    markdown: page.content,
    links: page.links?.map((link) => link.url),
    screenshot: picture,
    ...parts,
  };
  const missing = formats.filter((format) => available[format] === undefined);
  return {
    ...Object.fromEntries(formats.map((format) => [format, available[format]])),
    ...(hasScreenshotAction && picture && { actions: { screenshots: [picture] } }),
    metadata: {
      title,
      sourceURL,
      url,
      // A page with an error status is a failure, and never a document.
      statusCode: 200,
      description,
      language,
      author,
      publishedTime: date,
      modifiedTime: modified,
      ogSiteName: siteName,
      cachedAt: cacheAge === undefined ? undefined : new Date(Date.now() - cacheAge * 1000).toISOString(),
    },
    ...toWarning([
      ...warnings,
      ...(missing.length > 0 ? [`This ${page.format} document comes without ${missing.join(' and ')}.`] : []),
      ...pageWarnings(page),
    ]),
  };
}

/** What a client must know of a page: its notices, and where its text goes on. */
export function pageWarnings({ warnings, nextPage, nextIsSeparate }: FetchResult): string[] {
  return nextPage && !nextIsSeparate ? [...warnings, `The text continues at <${nextPage}>.`] : warnings;
}
