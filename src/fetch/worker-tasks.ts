import { workerTask } from '../core/workers/task.js';
import type { locateMoreControls } from '../html/locate-controls.js';
import type { robotsAllow } from './robots/rules.js';

export const robotsAllowTask = workerTask<typeof robotsAllow>('fetch/robots/rules', 'robotsAllow');
export const locateControlsTask = workerTask<typeof locateMoreControls>('html/locate-controls', 'locateMoreControls');
