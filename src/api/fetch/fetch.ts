import { fit, type Print } from '../../core/budget.js';
import { abortError, fromFailure, WebError } from '../../core/errors.js';
import { notice, toWarnings } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { type PageRange, pageInFragment, parsePageRange } from '../../core/page-numbers.js';
import type { Span } from '../../core/page-text.js';
import type { LoadedPage, LoadOptions } from '../../fetch/types.js';
import { Structure } from '../../markdown/structure.js';
import { fragmentIndex } from '../../read/fragment.js';
import type { ReadRequest } from '../../read/read.js';
import { parsePageUrl } from '../packages.js';
import type { Runtime } from '../runtime.js';
import { actionOptions } from './actions.js';
import { openChanges } from './changes.js';
import type { FETCH_OPTIONS, FetchRequest } from './options.js';
import { libraryText, offsetsIn, readLoadedPage } from './result.js';
import { screenNumber } from './screen-number.js';
import { checkScreenshot, requirePicture, screenshotRequest, shownSpan } from './screenshot.js';
import type { FetchResult } from './types.js';

type LoadControl = Pick<LoadOptions, 'signal' | 'paced'>;

export interface OpenedPage extends LoadedPage {
  /** Set if a query's answer may lie in text that the extractor left out. It gives the whole view of the same response. */
  loadWhole?(signal: AbortSignal): Promise<LoadedPage | undefined>;
  /** Set if this is the whole view, since the URL's fragment lies outside the main content. */
  isWidened?: boolean;
  /** Set if `section` names a screen of the screenshot, or that is a PDF's page: the text that the picture shows, which is read in its place. */
  shown?: Span;
}

const OUTSIDE_MAIN = notice(
  'outside_main_content',
  'The main content did not answer, so these passages are from the whole page. Their offsets need `wholePage: true`.',
);
const PLACE_OUTSIDE_MAIN = notice(
  'outside_main_content',
  "The URL's #fragment lies outside the main content, so this is from the whole page. Its offsets need `wholePage: true`.",
);
const NO_NEW_PICTURE = notice(
  'argument_ignored',
  '`startIndex` continues the text, so no picture was taken. Leave it out, and `section` "screen 2" moves the picture.',
);
const MAX_RECUTS = 4;
const MIN_FITTED_LENGTH = 100;

export async function fetchPage(
  runtime: Runtime,
  { url, ...request }: ParsedOptions<typeof FETCH_OPTIONS>,
  signal: AbortSignal,
  print: Print<FetchResult> = libraryText,
): Promise<FetchResult> {
  checkScreenshot(request);
  if (request.changes) return fetchChanges(runtime, [url], request, signal, print);
  const loaded = await openPage(runtime, url, request, { signal });
  const { byteLimit, maxLength = byteLimit } = request;
  // The tools, which print their results, never show these links.
  const omitsOutlineLinks = print !== libraryText;
  const readFitted = async (page: LoadedPage): Promise<FetchResult> => {
    const build = async (length?: number): Promise<FetchResult> => {
      const part = await readPart(runtime, page, { ...request, maxLength: length, omitsOutlineLinks }, signal);
      return page === loaded ? part : markOutsideMain(part);
    };
    const part = await (maxLength ? fit({ byteLimit, print }, partLengths(maxLength), build) : build());
    return recordOffsets(runtime, page, part, request);
  };
  const result = await readFitted(loaded);
  if (!result.weakMatch) return result;

  const page = await loaded.loadWhole?.(signal);
  const whole = page && (await readFitted(page).catch(() => undefined));
  if (signal.aborted) throw abortError(signal);
  return whole && answerRank(whole) > answerRank(result) ? whole : result;
}

/** The differences of one URL from its earlier copy, or from the first of two URLs to the second. */
export async function fetchChanges(
  runtime: Runtime,
  urls: string[],
  request: FetchRequest,
  signal: AbortSignal,
  print: Print<FetchResult> = libraryText,
): Promise<FetchResult> {
  const page = await openChanges(runtime, urls, request, loadOptions(runtime, request, { signal }));
  const { byteLimit, maxLength = byteLimit, startIndex } = request;
  const build = (length?: number): Promise<FetchResult> =>
    readPart(runtime, page, { maxLength: length, startIndex }, signal);
  const part = await (maxLength ? fit({ byteLimit, print }, partLengths(maxLength), build) : build());
  return part.nextIndex ? recordOffsets(runtime, page, part, request) : part;
}

/** A fetch's `maxLength` counts page text alone, so only `byteLimit` measures the printed result and shortens a part. */
export function partLengths(maxLength: number): { least: number; most: number } {
  return { least: MIN_FITTED_LENGTH, most: maxLength };
}

function loadOptions(runtime: Runtime, request: FetchRequest, control: LoadControl): LoadOptions {
  const { raw, wholePage, selector, render, screenshot, archived, maxAge, startIndex, query, section, outline } =
    request;
  const { cacheOnly } = request;
  if (raw && selector) throw new WebError('invalid_input', '`selector` needs a converted page. Leave out it or `raw`.');
  const view = raw ? 'raw' : wholePage ? 'whole' : 'main';
  const acting = actionOptions(runtime, request);
  // Actions are too slow to repeat for each look at their result, so that is held even with the cache off.
  const looksAgain = query || section || outline || startIndex || cacheOnly;
  const followUp = Boolean((runtime.settings.cache || acting.actions) && looksAgain);
  return {
    view,
    selector,
    render: render || screenshot,
    archived,
    maxAge: maxAge ?? (cacheOnly ? Number.MAX_SAFE_INTEGER : undefined),
    cacheOnly,
    startIndex,
    followUp,
    ...acting,
    ...control,
  };
}

export async function openPage(
  runtime: Runtime,
  typed: string,
  request: FetchRequest,
  control: LoadControl,
  urlCount = 1,
): Promise<OpenedPage> {
  const { loader } = runtime;
  const { selector, startIndex, query, section, outline } = request;
  const url = parsePageUrl(runtime, typed);
  const options = {
    ...loadOptions(runtime, request, control),
    screenshot: screenshotRequest(request, url, urlCount),
    pdfPages: namedPages(request, url),
  };
  const loaded = await loader.load(url, { ...options, tracking: { compares: false } });
  // An element with no text, such as a chart, still has a picture.
  if (options.screenshot) requirePicture(loaded);
  else if (loaded.page.unmatched) throw fromFailure(loaded.page.unmatched);
  const isPictured = screenNumber(request) || (loaded.screenshot?.span && !section);
  if (loaded.screenshot && isPictured && !query && !outline)
    return { ...loaded, shown: shownSpan(loaded.page, loaded.screenshot) };
  if (options.view !== 'main' || selector || section) return loaded;
  // The response has just been checked, so whatever copy the cache holds will do.
  const loadWhole = (signal: AbortSignal): Promise<LoadedPage | undefined> =>
    loader.load(url, { ...options, view: 'whole', maxAge: Number.MAX_SAFE_INTEGER, followUp: true, signal }).then(
      (whole) => ({ ...whole, cacheAge: loaded.cacheAge, earlier: loaded.earlier }),
      () => undefined,
    );
  if (query) return loaded.page.omittedLength ? { ...loaded, loadWhole } : loaded;
  if (startIndex || outline || loaded.page.format !== 'html' || holdsPlace(loaded)) return loaded;
  const whole = await loadWhole(control.signal);
  return whole && holdsPlace(whole) ? { ...whole, isWidened: true } : loaded;
}

/** The pages that a call will show if its URL is a PDF: those of `section`, or those from the fragment's on. */
function namedPages({ section }: FetchRequest, url: URL): PageRange | undefined {
  if (section) return parsePageRange(section);
  const first = pageInFragment(url.hash);
  return first ? { first, last: Number.POSITIVE_INFINITY } : undefined;
}

function holdsPlace({ page, fragment }: LoadedPage): boolean {
  return !fragment || fragmentIndex(new Structure(page), fragment, true) !== undefined;
}

export const ANSWERED = 2;

/** 0 for no passages, 1 for passages that match weakly, or `ANSWERED`. */
export function answerRank({ passages, weakMatch }: FetchResult): number {
  return !passages?.length ? 0 : weakMatch ? 1 : ANSWERED;
}

export function markOutsideMain(whole: FetchResult): FetchResult {
  if (!whole.passages?.length) return whole;
  return { ...whole, wholePage: true, ...toWarnings([...whole.notices, OUTSIDE_MAIN]) };
}

/** Reads a part that ends at an offset which no other version of the page has given, so that the offset names this one. */
export async function readPart(
  runtime: Runtime,
  loaded: OpenedPage,
  asked: ReadRequest & Pick<Partial<FetchRequest>, 'screenshot'>,
  signal: AbortSignal,
): Promise<FetchResult> {
  const { startIndex, query, outline, omitsOutlineLinks } = asked;
  const { shown } = loaded;
  const section = screenNumber(asked) ? undefined : asked.section;
  const maxLength = shown
    ? Math.min(asked.maxLength ?? Number.POSITIVE_INFINITY, shown.end - shown.start)
    : asked.maxLength;
  // Callers often spell out a `startIndex` of 0, which should not cancel a fragment.
  const request = {
    startIndex: shown?.start ?? (startIndex || undefined),
    query,
    section,
    outline,
    omitsOutlineLinks,
    fragment: loaded.fragment || loaded.page.opensAt,
  };
  let result = await readLoadedPage(runtime, loaded, { ...request, maxLength }, signal);
  for (let recuts = 0; recuts < MAX_RECUTS && result.nextIndex && result.content.length > 1; recuts++) {
    if (!(await runtime.loader.snapshots.isTaken(loaded, result.nextIndex))) break;
    result = await readLoadedPage(runtime, loaded, { ...request, maxLength: result.content.length - 1 }, signal);
  }
  if (asked.screenshot && startIndex) return { ...result, ...toWarnings([...result.notices, NO_NEW_PICTURE]) };
  return loaded.isWidened
    ? { ...result, wholePage: true, ...toWarnings([...result.notices, PLACE_OUTSIDE_MAIN]) }
    : result;
}

/** Records a finished result's offsets with the page's snapshot, and adds the links if they were asked for. */
export async function recordOffsets(
  { loader }: Runtime,
  loaded: LoadedPage,
  result: FetchResult,
  { links, startIndex }: FetchRequest,
): Promise<FetchResult> {
  await loader.snapshots.save(loaded, offsetsIn(result));
  return links && !startIndex ? { ...result, links: loaded.page.links.map((link) => ({ ...link })) } : result;
}
