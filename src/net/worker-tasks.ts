import { workerTask } from '../core/workers/task.js';
import type { unzstd } from './unzstd.js';

export const unzstdTask = workerTask<typeof unzstd>('net/unzstd', 'unzstd');
