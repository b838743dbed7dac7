import { workerTask } from '../core/workers/task.js';
import type { convert } from './convert.js';

export const convertTask = workerTask<typeof convert>(import.meta.url, './convert.js', 'convert');
