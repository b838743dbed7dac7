import { withoutBrowserAdvice } from '../core/browser-notices.js';
import { fromFailure } from '../core/errors.js';
import type { PageMetadata } from '../core/metadata.js';
import { toWarnings, type Warnings } from '../core/notice.js';
import type { ConvertOptions, Page } from '../core/page.js';
import { dropTerminalEscapes } from '../core/text.js';
import { findDeclaredText } from './declared-text.js';
import { parse } from './dom/parse.js';
import { sheetsToRead } from './linked-sheets.js';
import { explainBlocks } from './main-content/explain.js';
import type { ExplainedBlock } from './main-content/explained-block.js';
import { findApiViewer } from './metadata/api-viewer.js';
import { challengeNotices, detectChallenge } from './metadata/detect-challenge.js';
import { detectSignIn } from './metadata/detect-sign-in.js';
import { HIDDEN_CONTENT, hasScripts, hidesContent, isSpaShell, scriptContentNotices } from './metadata/detect-spa.js';
import { asksNofollow, findMetaRefresh } from './metadata/directives.js';
import { FRAMES_NOTICE, hasOnlyEmbeds, isFrameset, listFrames } from './metadata/framesets.js';
import { readMetadata } from './metadata/metadata.js';
import { findMoreControls } from './metadata/more-controls.js';
import { findNextPage } from './metadata/next-page.js';
import { findSearchData } from './metadata/search-data.js';
import { controlNotices, drawingNotices } from './more-notices.js';
import { segmentPage } from './segmented-page.js';
import { sharedBlocks, type WrittenView, withDeclaredText, writeMain, writeSelected, writeWhole } from './views.js';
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
  /** The URL that continues this page, from a pager or `rel="next"`. It needs `url`, or a canonical link. */
  nextPage?: string;
  /** Set if `nextPage` is the next chapter or post, and not the rest of this text. */
  nextIsSeparate?: boolean;
  /** With `explain`, every block in order. It describes the main content, whatever `wholePage` or `selector` say. */
  blocks?: ExplainedBlock[];
}

/**
 * Converts HTML to Markdown, keeping the main content, exactly as `fetch` does. Synchronous, with no network access.
 *
 * @throws A `WebError` with the code `too_large` for a page past the limits in docs/extraction.md, or
 * `invalid_input` for a `selector` that is not valid or matches nothing.
 */
export function extract(html: string, options: ExtractOptions = {}): Extraction {
  const { title, metadata, text, notices, unmatched, blocks, nextPage, nextIsSeparate } = extractPage(html, options);
  if (unmatched) throw fromFailure(unmatched);
  // The notice `script_content` advises rendering the page, which `extract` cannot do.
  const warnings = toWarnings(
    withoutBrowserAdvice(notices, '`extract` runs no scripts').filter(({ code }) => code !== 'script_content'),
  );
  return {
    title,
    ...metadata,
    markdown: text,
    ...(nextPage && { nextPage }),
    ...(nextIsSeparate && { nextIsSeparate }),
    ...warnings,
    ...(blocks && { blocks }),
  };
}

/** The pipeline behind `extract` and `fetch`. Its `Page` also has the links, anchors and signs that reading and crawling need. */
export function extractPage(
  source: string,
  { url = '', wholePage, withMain, selector, explain }: ExtractOptions & Omit<ConvertOptions, 'view'> = {},
  sheets?: Record<string, { text: string } | null>,
): Page & Pick<Extraction, 'blocks'> {
  // A log pasted into a page keeps its colour codes.
  const html = source.includes('\x1b') ? dropTerminalEscapes(source) : source;
  const document = parse(html);
  const urls = new UrlResolver(document, url);
  const apiViewer = selector ? undefined : findApiViewer(document, html, urls);
  const links = collectLinks(document, urls);
  const next = findNextPage(document, urls, url);
  if (sheets) document.linkedSheet = (href) => sheets[urls.absolute(href)]?.text;
  const segmented = segmentPage(document, url, urls);
  const styleSheets = sheets ? [] : sheetsToRead(segmented);
  const declared = findDeclaredText(segmented, url);
  const { title, ...metadata } = readMetadata(segmented);
  const challenge = detectChallenge(html, segmented.head.title, segmented.blocks);
  const signIn = detectSignIn(document, segmented.head.title, segmented.blocks);
  const searchData = findSearchData(document, html, urls);
  const redirect = findMetaRefresh(document, urls, url);

  const controls = findMoreControls(document);

  function toPage(view: WrittenView): Page {
    const { source, written, entries = written.starts, omittedLength, unmatched } = view;
    const behind = controlNotices(controls, segmented.blocks, main?.kept, next);
    const notices = [...view.notices, ...behind, ...drawingNotices(view)];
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
      ...next,
      omittedLength,
      notices,
    };
    if (asksNofollow(document)) page.nofollow = true;
    if (styleSheets.length > 0) page.styleSheets = styleSheets;
    if (unmatched) page.unmatched = unmatched.toJSON();
    if (redirect) page.redirect = redirect;
    if (searchData) page.searchData = searchData;
    if (apiViewer) page.apiViewer = apiViewer;
    if (signIn) page.signIn = signIn;
    if (challenge) page.challenge = challenge;
    if (challenge || redirect) return page;
    if (declared.text === '' && hidesContent(document, segmented.blocks, segmented.hidden))
      return { ...page, shell: true, notices: [HIDDEN_CONTENT, ...notices] };
    const isEmpty = selector ? segmented.blocks.length === 0 : page.text === '';
    if (!isFrameset(document) && (isSpaShell(document, segmented.blocks) || (isEmpty && hasScripts(document))))
      return { ...page, shell: true };
    const frames =
      !selector && declared.text === '' && (isEmpty || hasOnlyEmbeds(segmented.blocks)) && listFrames(document, urls);
    if (frames) return { ...page, text: frames, notices: [...notices, FRAMES_NOTICE] };
    const { head, blocks } = segmented;
    return {
      ...page,
      notices: [...challengeNotices(head.title, blocks), ...scriptContentNotices(document, blocks), ...notices],
    };
  }

  const needsMain = explain || (!selector && (withMain || !wholePage));
  const main = needsMain ? withDeclaredText(writeMain(segmented, { title, ...metadata }), declared) : undefined;
  const view = selector
    ? writeSelected(segmented, html, selector)
    : (!wholePage && main) || withDeclaredText(writeWhole(segmented), declared);
  const page = toPage(view);
  if (!main) return page;
  if (withMain && wholePage && !selector) page.main = { page: toPage(main), blocks: sharedBlocks(view, main) };
  return explain ? { ...page, blocks: explainBlocks(segmented, main.kept) } : page;
}
