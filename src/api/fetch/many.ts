// Several pages in one call. They share the length, and a query ranks them together.

import { untilAborted, withDeadline } from '../../core/abort.js';
import { fit, type Print, shareBudget } from '../../core/budget.js';
import { abortError, toWebError, WebError } from '../../core/errors.js';
import { notice } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { toPageText } from '../../core/page-text.js';
import type { LoadedPage } from '../../fetch/types.js';
import { Places } from '../../read/place.js';
import { linkedRanking } from '../../read/rank/linked-ranking.js';
import { formatPassages } from '../../read/rank/passages.js';
import { toRanking } from '../../read/rank/rank.js';
import { QUERY_LENGTH } from '../../read/read.js';
import { weakMatchNotice } from '../../read/weak-match.js';
import { scorePagesTask } from '../../read/worker-tasks.js';
import type { Runtime } from '../runtime.js';
import {
  ANSWERED,
  answerRank,
  fetchChanges,
  fetchPage,
  markOutsideMain,
  openPage,
  partLengths,
  readPart,
  recordOffsets,
} from './fetch.js';
import type { FETCH_MANY_OPTIONS, FetchRequest } from './options.js';
import { libraryText, toFetchResult, withSearchDeadline } from './result.js';
import { checkScreenshot } from './screenshot.js';
import type { FetchOutcome, FetchResult } from './types.js';

type Attempt<Value> = Value | WebError;
/** Gives every page's result, for a length that they share. */
type ReadAll = (length?: number) => Promise<Attempt<FetchResult>[]>;

const DAY_SECONDS = 86_400;
/** A call keeps every page's text until the last has been read, so it stops taking pages at this many characters. */
const MAX_HELD_CHARACTERS = 200_000_000;
const NO_PASSAGE = notice('no_passage', 'No passage of this page is among the best.');
const SAME_TEXT = notice('same_text', 'This page has the same text as the passage that names it after "also".');
const CROWDED_OUT = notice('passages_omitted', 'Its matching passages did not fit. Fetch it alone with `query`.');

export async function fetchMany(
  runtime: Runtime,
  { urls, timeLimit, ...request }: ParsedOptions<typeof FETCH_MANY_OPTIONS>,
  signal: AbortSignal,
  print: Print<FetchOutcome[]> = (outcomes) => outcomes.map(({ page }) => (page ? libraryText(page) : '')).join(''),
): Promise<FetchOutcome[]> {
  if (request.changes && urls.length > 2) {
    throw new WebError(
      'invalid_input',
      `\`changes\` takes one URL, or two to compare, and got ${urls.length}. Give fewer.`,
    );
  }
  if (request.startIndex && urls.length > 1 && !request.changes) {
    throw new WebError('invalid_input', '`startIndex` belongs to one page. Give it with that one `url`.');
  }
  checkScreenshot(request, urls.length);
  const started = performance.now();
  const seconds = Math.min(timeLimit || DAY_SECONDS, DAY_SECONDS);
  const tooSlow = (): WebError => new WebError('timeout', `Not read within ${seconds} s. Fetch it alone.`);
  const attemptEach = async <Value>(work: (url: string, stop: AbortSignal) => Promise<Value>) => {
    const attempts = urls.map((url) => withDeadline(seconds, tooSlow, signal, (stop) => work(url, stop)));
    return untilAborted(Promise.all(attempts.map((attempt) => attempt.catch(toWebError))), signal);
  };
  const toOutcomes = (results: Attempt<FetchResult>[]): FetchOutcome[] =>
    results.map((result, at) => ({ url: urls[at] ?? '', [result instanceof WebError ? 'error' : 'page']: result }));
  if (request.changes) {
    const url = urls.at(-1) ?? '';
    const compare = (stop: AbortSignal): Promise<FetchResult> =>
      fetchChanges(runtime, urls, request, stop, (page) => print([{ url, page }]));
    return [{ url, page: await withDeadline(seconds, tooSlow, signal, compare) }];
  }
  if (urls.length === 1)
    return toOutcomes(await attemptEach((url, stop) => fetchPage(runtime, { ...request, url }, stop)));

  let held = 0;
  const loads = await attemptEach(async (url, stop) => {
    const loaded = await openPage(runtime, url, request, { signal: stop, paced: true }, urls.length);
    const { length } = loaded.page.text;
    if (held + length > MAX_HELD_CHARACTERS) throw callIsFull();
    held += length;
    return loaded;
  });
  const { byteLimit, maxLength = byteLimit } = request;
  const readFitted = async (pages: Attempt<LoadedPage>[], stop: AbortSignal): Promise<FetchOutcome[]> => {
    const readAll = await (isRanked(request) ? rankTogether : readShares)(
      runtime,
      pages,
      { ...request, maxLength },
      stop,
    );
    const build = async (length?: number): Promise<FetchOutcome[]> =>
      toOutcomes(
        (await readAll(length)).map((result, at) =>
          pages[at] !== loads[at] && !(result instanceof WebError) ? markOutsideMain(result) : result,
        ),
      );
    const outcomes = await (maxLength ? fit({ byteLimit, print }, partLengths(maxLength), build) : build());
    if (stop.aborted) throw abortError(stop);
    return Promise.all(
      outcomes.map(async ({ page, ...outcome }, at) =>
        page ? { ...outcome, page: await recordOffsets(runtime, pages[at] as LoadedPage, page, request) } : outcome,
      ),
    );
  };
  const outcomes = await readFitted(loads, signal);
  const secondsLeft = seconds - (performance.now() - started) / 1000;
  if (!isRanked(request) || bestRank(outcomes) === ANSWERED || secondsLeft <= 0) return outcomes;

  const wholes = await withDeadline(secondsLeft, tooSlow, signal, async (stop) => {
    const pages = await Promise.all(
      loads.map(async (main) => (main instanceof WebError ? main : ((await main.loadWhole?.(stop)) ?? main))),
    );
    return pages.some((page, at) => page !== loads[at]) ? readFitted(pages, stop) : undefined;
  }).catch(() => undefined);
  if (signal.aborted) throw abortError(signal);
  return wholes && bestRank(wholes) > bestRank(outcomes) ? wholes : outcomes;
}

function callIsFull(): WebError {
  const message = `One call holds up to ${MAX_HELD_CHARACTERS / 1e6} million characters, and its other pages fill that. Fetch this one in another call.`;
  return new WebError('rate_limited', message);
}

function isRanked({ query, section }: FetchRequest): boolean {
  return Boolean(query) && !section;
}

function bestRank(outcomes: FetchOutcome[]): number {
  return Math.max(...outcomes.map(({ page }) => (page ? answerRank(page) : 0)));
}

/** Each page gets an equal share of the length, and what a short one leaves goes to the others. */
async function readShares(
  runtime: Runtime,
  loads: Attempt<LoadedPage>[],
  request: FetchRequest,
  signal: AbortSignal,
): Promise<ReadAll> {
  const read = async (loaded: Attempt<LoadedPage>, maxLength?: number): Promise<Attempt<FetchResult>> =>
    loaded instanceof WebError
      ? loaded
      : readPart(runtime, loaded, { ...request, maxLength }, signal).catch(toWebError);
  const uncut = await Promise.all(loads.map((loaded) => read(loaded, request.query ? request.maxLength : undefined)));
  const wanted = uncut.map((result) => (result instanceof WebError ? 0 : result.content.length));
  return (length = Number.POSITIVE_INFINITY) =>
    Promise.all(
      shareBudget(wanted, length).map(async (share, at) => {
        if (share === wanted[at]) return uncut[at] as Attempt<FetchResult>;
        const part = await read(loads[at] as LoadedPage, Math.max(1, share));
        // The outlines that come with cut pages would take more room than their text.
        if (!(part instanceof WebError) && !request.outline) delete part.outline;
        return part;
      }),
    );
}

async function rankTogether(
  runtime: Runtime,
  loads: Attempt<LoadedPage>[],
  { query = '', maxLength = QUERY_LENGTH }: FetchRequest,
  signal: AbortSignal,
): Promise<ReadAll> {
  const opened = loads.filter((loaded): loaded is LoadedPage => !(loaded instanceof WebError));
  const texts = opened.map(({ page }) => toPageText(page));
  const scores = await withSearchDeadline(runtime, signal, (limited) =>
    runtime.pool.run(scorePagesTask, [texts, query, maxLength], { signal: limited, isQuick: true }),
  );
  const places = texts.map((text) => new Places(text));
  return async (length = maxLength) => {
    const { pages, unlisted, ...quality } = linkedRanking((each) => toRanking(scores, each), places, length);
    const weak = weakMatchNotice(quality, { searched: 'the pages read', isEmpty: pages.length === 0 });
    const copies = new Set(pages.flatMap(({ passages }) => passages.flatMap(({ otherUrls = [] }) => otherUrls)));
    let next = 0;
    return loads.map((loaded) => {
      if (loaded instanceof WebError) return loaded;
      const place = next++;
      const passages = pages.find(({ index }) => index === place)?.passages ?? [];
      const why = copies.has(texts[place]?.url ?? '') ? SAME_TEXT : unlisted.includes(place) ? CROWDED_OUT : NO_PASSAGE;
      const notices = weak ? [weak] : passages.length === 0 ? [why] : [];
      const weakMatch = quality.weakMatch || notices[0] === NO_PASSAGE;
      const content = formatPassages(passages);
      return toFetchResult(loaded, { ...quality, weakMatch, content, startIndex: 0, passages, notices });
    });
  };
}
