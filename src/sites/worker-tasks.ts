import { workerTask } from '../core/workers/task.js';
import type { exportToMarkdown } from './google-exports.js';
import type { writeDocument } from './write-document.js';

export const writeDocumentTask = workerTask<typeof writeDocument>(
  import.meta.url,
  './write-document.js',
  'writeDocument',
);
export const exportToMarkdownTask = workerTask<typeof exportToMarkdown>(
  import.meta.url,
  './google-exports.js',
  'exportToMarkdown',
);
