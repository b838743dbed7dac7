import { workerTask } from '../core/workers/task.js';
import type { compare } from './changes/compare.js';
import type { scorePages } from './rank/rank.js';
import type { read } from './read.js';

export const readTask = workerTask<typeof read>('read/read', 'read');
export const scorePagesTask = workerTask<typeof scorePages>('read/rank/rank', 'scorePages');
export const compareTask = workerTask<typeof compare>('read/changes/compare', 'compare');
