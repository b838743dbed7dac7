import type { Page } from '../core/page.js';
import { workerTask } from '../core/workers/task.js';
import type { ReaderDocument } from './document.js';
import type { exportToMarkdown } from './google-exports.js';
import type { unpackDocuments } from './packages/npm-tarball.js';
import type { readPackument } from './packages/npm-versions.js';
import type { ReadContext } from './types.js';
import type { writeDocument } from './write-document.js';

const writeDocumentTask = workerTask<typeof writeDocument>('sites/write-document', 'writeDocument');
export const exportToMarkdownTask = workerTask<typeof exportToMarkdown>('sites/google-exports', 'exportToMarkdown');
export const readPackumentTask = workerTask<typeof readPackument>('sites/packages/npm-versions', 'readPackument');
export const unpackDocumentsTask = workerTask<typeof unpackDocuments>('sites/packages/npm-tarball', 'unpackDocuments');

/** Writes a reader's document as a page, in a worker thread. */
export function toPage({ url, http }: Pick<ReadContext, 'url' | 'http'>, document: ReaderDocument): Promise<Page> {
  return http.run(writeDocumentTask, [url.href.replace(/#.*/, ''), document]);
}
