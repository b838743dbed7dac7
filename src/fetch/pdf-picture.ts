// `screenshot` of a PDF: which page is meant, and its picture.
import { WebError } from '../core/errors.js';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { pageInFragment, parsePageRange } from '../core/page-numbers.js';
import { toPageText } from '../core/page-text.js';
import { pluralize } from '../core/text.js';
import type { WorkerPool } from '../core/workers/pool.js';
import { drawPictureTask } from '../formats/worker-tasks.js';
import { readTask } from '../read/worker-tasks.js';
import type { Screenshot, ScreenshotRequest } from './browser/screenshot.js';

function pageStarts({ anchors }: Page): number[] {
  return anchors.filter(({ id }) => id.startsWith('page=')).map(({ index }) => index);
}

/** The page that the request gives by its number, or the first if it names no place. Undefined for a heading or caption. */
export function numberedPage({ screen, heading, fragment = '' }: ScreenshotRequest): number | undefined {
  return screen ?? (heading ? parsePageRange(heading)?.first : (pageInFragment(fragment) ?? 1));
}

export async function picturePdfPage(
  page: Page,
  bytes: Uint8Array,
  request: ScreenshotRequest,
  { pool, signal }: { pool: WorkerPool; signal: AbortSignal },
): Promise<Screenshot> {
  const starts = pageStarts(page);
  const pageOfHeading = async (): Promise<number> => {
    const { startIndex } = await pool.run(readTask, [toPageText(page), { section: request.heading }], { signal });
    return starts.findLastIndex((start) => start <= startIndex) + 1;
  };
  const number = numberedPage(request) ?? (await pageOfHeading());
  const start = starts[number - 1];
  if (start === undefined) {
    const message = `This PDF has ${pluralize(starts.length, 'page')}, numbered from 1. Give \`section\` one of them, such as "page ${starts.length}".`;
    throw new WebError('invalid_input', message);
  }
  const image = await pool.run(drawPictureTask, [bytes, number, request], { signal });
  const next = number < starts.length ? ` \`section\` "page ${number + 1}" shows the next.` : '';
  return {
    image,
    notices: [notice('pdf_page', `The picture is page ${number} of ${starts.length}.${next}`)],
    quotes: [],
    span: { start, end: starts[number] ?? page.text.length },
  };
}
