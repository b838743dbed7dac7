import { workerTask } from '../core/workers/task.js';
import type { convert } from './convert.js';
import type { readViewerSettings } from './viewer-settings.js';

export const convertTask = workerTask<typeof convert>(import.meta.url, './convert.js', 'convert');
export const viewerSettingsTask = workerTask<typeof readViewerSettings>(
  import.meta.url,
  './viewer-settings.js',
  'readViewerSettings',
);
