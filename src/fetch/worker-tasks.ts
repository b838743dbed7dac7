import { workerTask } from '../core/workers/task.js';
import type { locateMoreControls } from '../html/locate-controls.js';
import type { robotsAllow } from './robots/rules.js';

export const robotsAllowTask = workerTask<typeof robotsAllow>(import.meta.url, './robots/rules.js', 'robotsAllow');
export const locateControlsTask = workerTask<typeof locateMoreControls>(
  import.meta.url,
  '../html/locate-controls.js',
  'locateMoreControls',
);
