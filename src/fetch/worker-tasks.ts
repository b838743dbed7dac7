import { workerTask } from '../core/workers/task.js';
import type { locateMoreControls } from '../html/locate-controls.js';
import type { writeEntries } from './cache/entry-files.js';
import type { robotsAllow } from './robots/rules.js';

export const robotsAllowTask = workerTask<typeof robotsAllow>('fetch/robots/rules', 'robotsAllow');
export const locateControlsTask = workerTask<typeof locateMoreControls>('html/locate-controls', 'locateMoreControls');
export const writeEntriesTask = workerTask<typeof writeEntries>('fetch/cache/entry-files', 'writeEntries');
