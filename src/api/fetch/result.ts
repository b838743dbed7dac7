// From a loaded page to a `FetchResult`.

import { withDeadline } from '../../core/abort.js';
import { DRAWING_NOTICE, hasDrawingMarker } from '../../core/browser-notices.js';
import { textIn } from '../../core/budget.js';
import { WebError } from '../../core/errors.js';
import { notice, toWarnings } from '../../core/notice.js';
import { toPageText } from '../../core/page-text.js';
import type { LoadedPage } from '../../fetch/types.js';
import { type Reading, type ReadRequest, read } from '../../read/read.js';
import { withControlAdvice } from '../../read/weak-match.js';
import { readTask } from '../../read/worker-tasks.js';
import type { Runtime } from '../runtime.js';
import { changedNotices } from './changes.js';
import { PARTIAL_TEXT_NOTICES } from './partial-text.js';
import type { FetchResult } from './types.js';

type ResultSource = Pick<LoadedPage, 'page' | 'rendered' | 'cacheAge' | 'offsetNotice' | 'earlier' | 'screenshot'>;

/** Cutting a part out of a page up to this long is too quick to hold up other calls. */
const INLINE_CHARACTERS = 300_000;
const EMPTY = notice('empty', 'The page has no text. `raw: true` shows its source.');
const NO_DIFFERENCES = ['no_changes', 'no_earlier_copy'];

/** The part of a page that `request` asks for. Ranking and long pages go to a worker thread. */
export async function readLoadedPage(
  runtime: Runtime,
  loaded: ResultSource,
  request: ReadRequest,
  signal: AbortSignal,
): Promise<FetchResult> {
  const { page } = loaded;
  const isUncut = Object.values(request).every((value) => !value);
  const isHeavy = request.query || (page.text.length > INLINE_CHARACTERS && !isUncut);
  const reading = isHeavy
    ? await withSearchDeadline(runtime, signal, (limited) =>
        runtime.pool.run(readTask, [toPageText(page), request], { signal: limited, isQuick: true }),
      )
    : read(page, request);
  return toFetchResult(loaded, reading, Boolean(request.startIndex && reading.startIndex));
}

export function withSearchDeadline<T>(
  { settings: { timeout } }: Runtime,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const tooSlow = (): WebError =>
    new WebError('timeout', `Searching the page took over ${timeout} s. Use \`web.grep\`, or read it in parts.`);
  return withDeadline(timeout, tooSlow, signal, work);
}

/** A later part repeats few of the page's own notices. The notice of a weak match always comes first. */
export function toFetchResult(
  { page, rendered, cacheAge, offsetNotice, earlier, screenshot }: ResultSource,
  { confidence: _confidence, ...reading }: Reading,
  isLaterPart = false,
): FetchResult {
  const { url, title, format, metadata, image, text, nextPage, nextIsSeparate } = page;
  const weakCount = reading.weakMatch ? 1 : 0;
  const result: FetchResult = {
    url,
    title,
    ...reading,
    totalLength: text.length,
    nextPage,
    nextIsSeparate,
    ...toWarnings([
      ...reading.notices.slice(0, weakCount).map((weak) => withControlAdvice(weak, page.notices)),
      ...page.notices.filter(({ code }) =>
        code === DRAWING_NOTICE.code
          ? hasDrawingMarker(reading.content)
          : !isLaterPart || PARTIAL_TEXT_NOTICES.includes(code),
      ),
      ...(text.trim() || screenshot || page.notices.some(({ code }) => NO_DIFFERENCES.includes(code)) ? [] : [EMPTY]),
      ...reading.notices.slice(weakCount),
      ...changedNotices(earlier),
      ...(offsetNotice ? [offsetNotice] : []),
      ...(screenshot?.notices ?? []),
    ]),
    format,
    ...metadata,
    cacheAge,
    rendered: rendered || undefined,
    image: screenshot?.image ?? image,
  };
  for (const key of Object.keys(result) as (keyof FetchResult)[]) if (result[key] === undefined) delete result[key];
  return result;
}

/** What `byteLimit` applies to in the library. */
export function libraryText({ url, title, reopen, content, notices, nextPage }: FetchResult): string {
  return textIn([url, title, reopen, content, notices, nextPage]);
}

/** The offsets that a result hands out. */
export function offsetsIn({ nextIndex, passages = [], outline = [] }: FetchResult): (number | undefined)[] {
  const starts = [...passages, ...outline].map(({ startIndex }) => startIndex);
  return [nextIndex, ...starts, ...passages.map((passage) => passage.nextIndex)];
}
