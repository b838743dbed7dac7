import { workerTask } from '../core/workers/task.js';
import type { compare } from './changes/compare.js';
import type { scorePages } from './rank/rank.js';
import type { read } from './read.js';

export const readTask = workerTask<typeof read>(import.meta.url, './read.js', 'read');
export const scorePagesTask = workerTask<typeof scorePages>(import.meta.url, './rank/rank.js', 'scorePages');
export const compareTask = workerTask<typeof compare>(import.meta.url, './changes/compare.js', 'compare');
