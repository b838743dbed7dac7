import type { PageMetadata } from '../core/metadata.js';
import { toWarnings, type Warnings } from '../core/notice.js';
import type { ConvertOptions, Page } from '../core/page.js';
import { parse } from './dom/parse.js';
import { explainBlocks } from './main-content/explain.js';
import type { ExplainedBlock } from './main-content/explained-block.js';
import { challengeNotices, detectChallenge } from './metadata/detect-challenge.js';
import { hasScripts, isSpaShell, scriptContentNotices } from './metadata/detect-spa.js';
import { asksNofollow, findMetaRefresh } from './metadata/directives.js';
import { FRAMES_NOTICE, hasOnlyEmbeds, isFrameset, listFrames } from './metadata/framesets.js';
import { readMetadata } from './metadata/metadata.js';
import { withProductLine } from './product-line.js';
import { segmentPage } from './segmented-page.js';
import { sharedBlocks, type WrittenView, writeMain, writeSelected, writeWhole } from './views.js';
import { collectLinks, UrlResolver } from './write/urls.js';
import { anchorsOf, definitionsOf } from './write/write.js';

export interface ExtractOptions {
  /** The page's address, which makes its links absolute. Without it they stay as written, unless the page names its own. */
  url?: string;
  /** Convert everything visible, navigation included. By default only the main content is kept. */
  wholePage?: boolean;
  /** A CSS selector: convert all that is visible in the elements that match, and nothing else. By default there is none. */
  selector?: string;
  /** Also give `blocks`: each block of the page with its score, its fate in the main content, and why. Off by default. */
  explain?: boolean;
}

export interface Extraction extends PageMetadata, Warnings {
  /** Empty if the page has neither a title nor a heading. */
  title: string;
  markdown: string;
  /** With `explain`, every block in order. It describes the main content, whatever `wholePage` or `selector` say. */
  blocks?: ExplainedBlock[];
}

/**
 * Converts HTML to Markdown, keeping the main content. Synchronous, with no network access.
 *
 * @throws A `WebError` with the code `too_large` for a page past the limits in docs/markdown.md, or
 * `invalid_input` for a `selector` that is not valid or matches nothing.
 */
export function extract(html: string, { url = '', wholePage, selector, explain }: ExtractOptions = {}): Extraction {
  const page = segmentPage(parse(html), url);
  const metadata = readMetadata(page);
  const view = selector
    ? writeSelected(page, html, selector)
    : wholePage
      ? writeWhole(page)
      : writeMain(page, metadata);
  if (view.unmatched) throw view.unmatched;
  const extraction = { ...metadata, markdown: view.written.text, ...toWarnings(view.notices) };
  return explain ? { ...extraction, blocks: explainBlocks(page, writeMain(page, metadata).kept) } : extraction;
}

/** As `extract`, with all that fetching, reading and crawling need to know about the page. */
export function extractPage(html: string, options: ExtractOptions & Omit<ConvertOptions, 'view'> = {}): Page {
  const { url = '', wholePage, withMain, selector } = options;
  const document = parse(html);
  const urls = new UrlResolver(document, url);
  const links = collectLinks(document, urls);
  const segmented = segmentPage(document, url, urls);
  const { title, ...metadata } = readMetadata(segmented);
  const challenge = detectChallenge(html, segmented.head.title, segmented.blocks);
  const redirect = findMetaRefresh(document, urls, url);

  function toPage({ source, written, entries = written.starts, omittedLength, notices, unmatched }: WrittenView): Page {
    const page: Page = {
      url,
      format: 'html',
      title,
      metadata,
      text: written.text,
      isMarkdown: true,
      anchors: anchorsOf(source, { ...written, starts: entries }),
      definitions: definitionsOf(source, written),
      links,
      omittedLength,
      notices,
    };
    if (asksNofollow(document)) page.nofollow = true;
    if (unmatched) page.unmatched = unmatched.toJSON();
    if (redirect) page.redirect = redirect;
    if (challenge) page.challenge = challenge;
    if (challenge || redirect) return page;
    const isEmpty = selector ? segmented.blocks.length === 0 : page.text === '';
    if (!isFrameset(document) && (isSpaShell(document, segmented.blocks) || (isEmpty && hasScripts(document))))
      return { ...page, shell: true };
    const frames = !selector && (isEmpty || hasOnlyEmbeds(segmented.blocks)) && listFrames(document, urls);
    if (frames) return { ...page, text: frames, notices: [...notices, FRAMES_NOTICE] };
    const { head, blocks } = segmented;
    return {
      ...page,
      notices: [...challengeNotices(head.title, blocks), ...scriptContentNotices(document, blocks), ...notices],
    };
  }

  function writeMainWithProduct(): WrittenView {
    return withProductLine(writeMain(segmented, { title, ...metadata }), metadata.product);
  }

  if (selector) return toPage(writeSelected(segmented, html, selector));
  if (!wholePage) return toPage(writeMainWithProduct());
  const whole = writeWhole(segmented);
  if (!withMain) return toPage(whole);
  const main = writeMainWithProduct();
  return { ...toPage(whole), main: { page: toPage(main), blocks: sharedBlocks(whole, main) } };
}
