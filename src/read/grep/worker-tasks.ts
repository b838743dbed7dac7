import { workerTask } from '../../core/workers/task.js';
import type { grepPage } from './grep.js';

export const grepPageTask = workerTask<typeof grepPage>('read/grep/grep', 'grepPage');
