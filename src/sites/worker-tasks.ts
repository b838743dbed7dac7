import type { Page } from '../core/page.js';
import { workerTask } from '../core/workers/task.js';
import type { ReaderDocument } from './document.js';
import type { exportToMarkdown } from './google-exports.js';
import type { unpackDocuments } from './packages/npm-tarball.js';
import type { readPackument } from './packages/npm-versions.js';
import type { ReadContext } from './types.js';
import type { writeDocument } from './write-document.js';

const writeDocumentTask = workerTask<typeof writeDocument>(import.meta.url, './write-document.js', 'writeDocument');
export const exportToMarkdownTask = workerTask<typeof exportToMarkdown>(
  import.meta.url,
  './google-exports.js',
  'exportToMarkdown',
);
export const readPackumentTask = workerTask<typeof readPackument>(
  import.meta.url,
  './packages/npm-versions.js',
  'readPackument',
);
export const unpackDocumentsTask = workerTask<typeof unpackDocuments>(
  import.meta.url,
  './packages/npm-tarball.js',
  'unpackDocuments',
);

/** Writes a reader's document as a page, in a worker thread. */
export function toPage({ url, http }: Pick<ReadContext, 'url' | 'http'>, document: ReaderDocument): Promise<Page> {
  return http.run(writeDocumentTask, [url.href.replace(/#.*/, ''), document]);
}
