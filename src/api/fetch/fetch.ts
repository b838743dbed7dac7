import { fit, type Print } from '../../core/budget.js';
import { abortError, fromFailure, WebError } from '../../core/errors.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import type { LoadedPage, LoadOptions } from '../../fetch/types.js';
import { parseUrl } from '../../net/guard/url.js';
import type { ReadRequest } from '../../read/read.js';
import type { Runtime } from '../runtime.js';
import type { FETCH_OPTIONS } from './options.js';
import { answerRank, loadWhole, markOutsideMain } from './outside-main.js';
import { offsetsIn, readLoadedPage, textOf } from './result.js';
import type { FetchResult } from './types.js';

export type FetchRequest = Omit<ParsedOptions<typeof FETCH_OPTIONS>, 'url'>;

const MAX_RECUTS = 4;
const MIN_FITTED_LENGTH = 100;

export async function fetchPage(
  runtime: Runtime,
  { url: typed, ...request }: ParsedOptions<typeof FETCH_OPTIONS>,
  signal: AbortSignal,
  print: Print<FetchResult> = textOf,
): Promise<FetchResult> {
  const url = parseUrl(typed);
  const options = toLoadOptions(request, signal);
  const loaded = await loadPage(runtime, url, options);
  const { byteLimit, maxLength = byteLimit } = request;
  const readFitted = async (page: LoadedPage): Promise<FetchResult> => {
    const build = async (length?: number): Promise<FetchResult> => {
      const part = await readPart(runtime, page, { ...request, maxLength: length }, signal);
      return page === loaded ? part : markOutsideMain(part);
    };
    const part = await (maxLength ? fit({ byteLimit, print }, partLengths(maxLength), build) : build());
    return recordOffsets(runtime, page, part, request);
  };
  const result = await readFitted(loaded);
  if (!result.weakMatch) return result;

  const page = await loadWhole(runtime, url, options, request, loaded);
  const whole = page && (await readFitted(page).catch(() => undefined));
  if (signal.aborted) throw abortError(signal);
  return whole && answerRank(whole) > answerRank(result) ? whole : result;
}

/** A fetch's `maxLength` counts page text alone, so only `byteLimit` measures the printed result and shortens a part. */
export function partLengths(maxLength: number): { least: number; most: number } {
  return { least: MIN_FITTED_LENGTH, most: maxLength };
}

export async function loadPage({ loader }: Runtime, url: URL, options: LoadOptions): Promise<LoadedPage> {
  const loaded = await loader.load(url, options);
  if (loaded.page.unmatched) throw fromFailure(loaded.page.unmatched);
  return loaded;
}

export function toLoadOptions(request: FetchRequest, signal: AbortSignal): LoadOptions {
  const { raw, wholePage, selector, render, archived, maxAge, startIndex } = request;
  if (raw && selector) throw new WebError('invalid_input', '`selector` needs a converted page. Leave out it or `raw`.');
  return { view: raw ? 'raw' : wholePage ? 'whole' : 'main', selector, render, archived, maxAge, startIndex, signal };
}

/** Reads a part that ends at an offset which no other version of the page has given, so that the offset names this one. */
export async function readPart(
  runtime: Runtime,
  loaded: LoadedPage,
  { maxLength, startIndex, query, section, outline }: ReadRequest,
  signal: AbortSignal,
): Promise<FetchResult> {
  // Callers often spell out a `startIndex` of 0, which should not cancel a fragment.
  const request = {
    startIndex: startIndex || undefined,
    query,
    section,
    outline,
    fragment: loaded.fragment || undefined,
  };
  let result = await readLoadedPage(runtime, loaded, { ...request, maxLength }, signal);
  for (let recuts = 0; recuts < MAX_RECUTS && result.nextIndex && result.content.length > 1; recuts++) {
    if (!(await runtime.loader.snapshots.isTaken(loaded, result.nextIndex))) break;
    result = await readLoadedPage(runtime, loaded, { ...request, maxLength: result.content.length - 1 }, signal);
  }
  return result;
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
