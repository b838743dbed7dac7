// `screenshot`: which picture a fetch asks for, and which text goes beside it.
import { fromFailure, WebError } from '../../core/errors.js';
import { MAX_IMAGE_BYTES } from '../../core/image.js';
import type { Page } from '../../core/page.js';
import type { Span } from '../../core/page-text.js';
import type { Screenshot, ScreenshotRequest } from '../../fetch/browser/screenshot.js';
import type { LoadedPage } from '../../fetch/types.js';
import { Structure } from '../../markdown/structure.js';
import { PageWords, tokensOf } from '../../read/page-words.js';
import type { FetchRequest } from './options.js';
import { screenNumber } from './screen-number.js';

/** The pictures of one call share the image limit. With more than this many, their text would be illegible. */
const MAX_SCREENSHOTS = 4;
/** The words of a picture are sought in the text in phrases of this many tokens, since few of those occur twice. */
const PHRASE_TOKENS = 12;
const MAX_PHRASE_TRIES = 200;
/** About the most characters of Markdown that one screen shows. */
const SCREEN_LENGTH = 8000;
/** The text beside a screen runs this far past the start of its last phrase, to end that paragraph. */
const TAIL_LENGTH = 800;

/** Throws if `screenshot` cannot go with the other options, or with this many URLs. */
export function checkScreenshot(request: FetchRequest, urlCount = 1): void {
  if (!request.screenshot) return;
  const refuse = (message: string): never => {
    throw new WebError('invalid_input', message);
  };
  const rival = (['changes', 'archived'] as const).find((name) => request[name]);
  if (rival) refuse(`\`screenshot\` shows the live page, so it cannot be combined with \`${rival}\`. Leave one out.`);
  if (urlCount > MAX_SCREENSHOTS)
    refuse(`\`screenshot\` takes up to ${MAX_SCREENSHOTS} URLs in one call, and got ${urlCount}. Give fewer.`);
  if (screenNumber(request) === 0) refuse('Screens are numbered from 1. Give `section` "screen 1" for the top.');
}

/** What the browser is to picture. A `startIndex` continues the text, which needs no new picture. */
export function screenshotRequest(request: FetchRequest, url: URL, urlCount = 1): ScreenshotRequest | undefined {
  const { screenshot, startIndex, selector, screenshotFormat: format } = request;
  if (!screenshot || startIndex) return undefined;
  const [screen, heading] = [screenNumber(request), request.section?.trim()];
  const place = screen ? { screen } : heading ? { heading } : { fragment: url.hash.slice(1) || undefined };
  return { selector, ...place, format, maxBytes: Math.floor(MAX_IMAGE_BYTES / urlCount) };
}

/** Throws unless the page has a picture: the browser's, or the image that the URL is. Each format is decided here. */
export function requirePicture({ page, screenshot, rendered }: LoadedPage): void {
  if (screenshot || page.image) return;
  if (page.unmatched) throw fromFailure(page.unmatched);
  if (rendered) {
    const message =
      '`selector` matches nothing that the browser draws. Give another, or leave it out for the whole page.';
    throw new WebError('invalid_input', message);
  }
  const message = `\`screenshot\` works on web pages, PDFs and images, and this document's format is ${page.format}. Leave it out to read the text.`;
  throw new WebError('unsupported', message);
}

/** Where a screenshot's words lie in the page's text. If none of them do, it is the text's opening. */
export function shownSpan(page: Page, screenshot: Screenshot): Span {
  if (screenshot.span) return screenshot.span;
  const structure = new Structure(page);
  const words = new PageWords(structure);
  const quotes = screenshot.quotes.map(tokensOf);
  const tokens = quotes.flat();
  const offsetsOf = (phrases: string[][]): number[] =>
    phrases.flatMap((phrase) => words.offsets[words.find(phrase, MAX_PHRASE_TRIES) ?? -1] ?? []);
  const offsets = offsetsOf(tokens.slice(PHRASE_TOKENS - 1).map((_, at) => tokens.slice(at, at + PHRASE_TOKENS)));
  const found = densestRun(offsets.length > 0 ? offsets : offsetsOf(quotes));
  const first = found[0];
  if (first === undefined) return { start: 0, end: TAIL_LENGTH };
  const line = page.text.lastIndexOf('\n', first) + 1;
  // A heading may differ from its Markdown by a permalink's sign, so the one just above is taken along.
  const above = structure.blockAt(line - 3);
  const start = above?.kind === 'heading' ? above.start : line;
  return { start, end: Math.max(...found) + TAIL_LENGTH };
}

/** The most offsets that lie within one screen's length. A phrase that the page repeats is found too early, outside them. */
function densestRun(offsets: number[]): number[] {
  const sorted = [...new Set(offsets)].sort((a, b) => a - b);
  let [from, best] = [0, { from: 0, to: 0 }];
  for (const [at, offset] of sorted.entries()) {
    while (offset - (sorted[from] ?? 0) > SCREEN_LENGTH) from++;
    if (at + 1 - from > best.to - best.from) best = { from, to: at + 1 };
  }
  return sorted.slice(best.from, best.to);
}
