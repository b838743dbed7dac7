// A query that the main content does not answer is tried on the whole page, in case the extractor dropped the answer.
import { notice, toWarnings } from '../../core/notice.js';
import type { LoadedPage, LoadOptions } from '../../fetch/types.js';
import type { ReadRequest } from '../../read/read.js';
import type { Runtime } from '../runtime.js';
import type { FetchResult } from './types.js';

const OUTSIDE_MAIN = notice(
  'outside_main_content',
  'The main content did not answer, so these passages are from the whole page. Their offsets need `wholePage: true`.',
);

/** The whole view of a page that was just loaded, if that has more text. */
export async function loadWhole(
  { loader }: Runtime,
  url: URL,
  options: LoadOptions,
  { section }: ReadRequest,
  main: LoadedPage,
): Promise<LoadedPage | undefined> {
  if (options.view !== 'main' || options.selector || section || !main.page.omittedLength) return undefined;
  // The response has just been checked, so whatever copy the cache holds will do.
  const whole = await loader.load(url, { ...options, view: 'whole', maxAge: Number.MAX_SAFE_INTEGER }).catch(() => {});
  return whole ? { ...whole, cacheAge: main.cacheAge } : undefined;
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
