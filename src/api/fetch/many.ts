// Several pages in one call. They share the length, and a query ranks them together.
import { untilAborted, withDeadline } from '../../core/abort.js';
import { fitByteLimit, shareBudget } from '../../core/budget.js';
import { abortError, toWebError, WebError } from '../../core/errors.js';
import { notice } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { toPageText } from '../../core/page-text.js';
import { truncate } from '../../core/text.js';
import type { LoadedPage } from '../../fetch/types.js';
import { parseUrl } from '../../net/guard/url.js';
import { formatPassages } from '../../read/format.js';
import { QUERY_LENGTH } from '../../read/read.js';
import { weakMatchNotice } from '../../read/weak-match.js';
import { rankPagesTask } from '../../read/worker-tasks.js';
import type { Runtime } from '../runtime.js';
import { type FetchRequest, fetchPage, loadPage, readPart, recordOffsets, toLoadOptions } from './fetch.js';
import { type FETCH_MANY_OPTIONS, OUTCOME_QUOTE_LENGTH } from './options.js';
import { ANSWERED, answerRank, loadWhole, markOutsideMain } from './outside-main.js';
import { printedText, toFetchResult, withSearchDeadline } from './result.js';
import type { FetchOutcome, FetchResult } from './types.js';

type Attempt<Value> = Value | WebError;

/** Stands for the tags and the lines of ours that a front end prints around each page. */
const PAGE_OVERHEAD = ' '.repeat(170);
const DAY_SECONDS = 86_400;
/** A call keeps every page's text until the last has been read, so it stops taking pages at this many characters. */
const MAX_HELD_CHARACTERS = 200_000_000;
const NO_PASSAGE = notice('no_passage', 'No passage of this page is among the best.');
const CROWDED_OUT = notice('passages_omitted', 'Its matching passages did not fit. Fetch it alone with `query`.');

export async function fetchMany(
  runtime: Runtime,
  { urls, timeLimit, ...request }: ParsedOptions<typeof FETCH_MANY_OPTIONS>,
  signal: AbortSignal,
): Promise<FetchOutcome[]> {
  if (request.startIndex && urls.length > 1) {
    throw new WebError('invalid_input', '`startIndex` belongs to one page. Give it with that one `url`.');
  }
  const started = performance.now();
  const seconds = Math.min(timeLimit || DAY_SECONDS, DAY_SECONDS);
  const tooSlow = (): WebError => new WebError('timeout', `Not read within ${seconds} s. Fetch it alone.`);
  const attemptEach = async <Value>(work: (url: string, stop: AbortSignal) => Promise<Value>) => {
    const attempts = urls.map((url) => withDeadline(seconds, tooSlow, signal, (stop) => work(url, stop)));
    return untilAborted(Promise.all(attempts.map((attempt) => attempt.catch(toWebError))), signal);
  };
  const toOutcomes = (results: Attempt<FetchResult>[]): FetchOutcome[] =>
    results.map((result, at) => ({ url: urls[at] ?? '', [result instanceof WebError ? 'error' : 'page']: result }));
  if (urls.length === 1)
    return toOutcomes(await attemptEach((url, stop) => fetchPage(runtime, { ...request, url }, stop)));

  let held = 0;
  const loads = await attemptEach(async (url, stop) => {
    const loaded = await loadPage(runtime, parseUrl(url), { ...toLoadOptions(request, stop), paced: true });
    const { length } = loaded.page.text;
    if (held + length > MAX_HELD_CHARACTERS) throw callIsFull();
    held += length;
    return loaded;
  });
  const results = await readAll(runtime, urls, loads, request, signal);
  const secondsLeft = seconds - (performance.now() - started) / 1000;
  if (!isRanked(request) || bestRank(results) === ANSWERED || secondsLeft <= 0) return toOutcomes(results);

  const wholes = await withDeadline(secondsLeft, tooSlow, signal, (stop) =>
    readWholePages(runtime, urls, loads, request, stop),
  ).catch(() => undefined);
  if (signal.aborted) throw abortError(signal);
  return toOutcomes(wholes && bestRank(wholes) > bestRank(results) ? wholes : results);
}

function callIsFull(): WebError {
  const message = `One call holds up to ${MAX_HELD_CHARACTERS / 1e6} million characters, and its other pages fill that. Fetch this one in another call.`;
  return new WebError('rate_limited', message);
}

function isRanked({ query, section }: FetchRequest): boolean {
  return Boolean(query) && !section;
}

async function readAll(
  runtime: Runtime,
  urls: string[],
  loads: Attempt<LoadedPage>[],
  request: FetchRequest,
  signal: AbortSignal,
): Promise<Attempt<FetchResult>[]> {
  const read = isRanked(request) ? rankTogether : readShares;
  const { maxLength, byteLimit } = request;
  const results = await fitByteLimit(
    { maxLength: maxLength ?? Number.POSITIVE_INFINITY, byteLimit },
    (length) => read(runtime, loads, { ...request, maxLength: Number.isFinite(length) ? length : undefined }, signal),
    (all) => all.map((result, at) => urls[at]?.slice(0, 200) + PAGE_OVERHEAD + attemptText(result)).join(''),
  );
  if (signal.aborted) throw abortError(signal);
  return Promise.all(
    results.map((result, at) =>
      result instanceof WebError ? result : recordOffsets(runtime, loads[at] as LoadedPage, result, request),
    ),
  );
}

/** Undefined if no page has more than its main content. */
async function readWholePages(
  runtime: Runtime,
  urls: string[],
  loads: Attempt<LoadedPage>[],
  request: FetchRequest,
  signal: AbortSignal,
): Promise<Attempt<FetchResult>[] | undefined> {
  const options = { ...toLoadOptions(request, signal), paced: true };
  const wholes = await Promise.all(
    loads.map((main, at) =>
      main instanceof WebError ? undefined : loadWhole(runtime, parseUrl(urls[at] ?? ''), options, request, main),
    ),
  );
  if (!wholes.some(Boolean)) return undefined;
  const pages = loads.map((main, at) => wholes[at] ?? main);
  return (await readAll(runtime, urls, pages, request, signal)).map((result, at) =>
    wholes[at] && !(result instanceof WebError) && result.passages?.length ? markOutsideMain(result) : result,
  );
}

function bestRank(results: Attempt<FetchResult>[]): number {
  return Math.max(...results.map((result) => (result instanceof WebError ? 0 : answerRank(result))));
}

function attemptText(result: Attempt<FetchResult>): string {
  return result instanceof WebError
    ? result.message + truncate(result.quote ?? '', OUTCOME_QUOTE_LENGTH)
    : printedText(result);
}

/** Each page gets an equal share of the length, and what a short one leaves goes to the others. */
async function readShares(
  runtime: Runtime,
  loads: Attempt<LoadedPage>[],
  request: FetchRequest,
  signal: AbortSignal,
): Promise<Attempt<FetchResult>[]> {
  const readEach = (lengths: (number | undefined)[]): Promise<Attempt<FetchResult>[]> =>
    Promise.all(
      loads.map(async (loaded, at) =>
        loaded instanceof WebError
          ? loaded
          : readPart(runtime, loaded, { ...request, maxLength: lengths[at] }, signal).catch(toWebError),
      ),
    );
  const alone = await readEach(loads.map(() => request.maxLength));
  if (request.maxLength === undefined) return alone;
  const wanted = alone.map((result) => (result instanceof WebError ? 0 : result.content.length));
  const shares = shareBudget(wanted, request.maxLength);
  const shared = await readEach(
    shares.map((share, at) => (share < (wanted[at] ?? 0) ? Math.max(1, share) : request.maxLength)),
  );
  // The outlines that come with cut pages would take more room than their text.
  for (const result of shared) if (!(result instanceof WebError) && !request.outline) delete result.outline;
  return shared;
}

async function rankTogether(
  runtime: Runtime,
  loads: Attempt<LoadedPage>[],
  { query = '', maxLength = QUERY_LENGTH }: FetchRequest,
  signal: AbortSignal,
): Promise<Attempt<FetchResult>[]> {
  const opened = loads.filter((loaded): loaded is LoadedPage => !(loaded instanceof WebError));
  const texts = opened.map(({ page }) => toPageText(page));
  const { pages, unlisted, ...quality } = await withSearchDeadline(runtime, signal, (limited) =>
    runtime.pool.run(rankPagesTask, [texts, query, { maxLength, pageOverhead: false }], { signal: limited }),
  );
  const weak = weakMatchNotice(quality, { searched: 'the pages read', isEmpty: pages.length === 0 });
  let next = 0;
  return loads.map((loaded) => {
    if (loaded instanceof WebError) return loaded;
    const place = next++;
    const passages = pages.find(({ index }) => index === place)?.passages ?? [];
    const why = unlisted.includes(place) ? CROWDED_OUT : NO_PASSAGE;
    const notices = weak ? [weak] : passages.length === 0 ? [why] : [];
    const weakMatch = quality.weakMatch || notices[0] === NO_PASSAGE;
    return toFetchResult(loaded, {
      ...quality,
      weakMatch,
      content: formatPassages(passages),
      startIndex: 0,
      passages,
      notices,
    });
  });
}
