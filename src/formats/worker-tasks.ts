import { workerTask } from '../core/workers/task.js';
import type { convert } from './convert.js';
import type { drawForOcr, drawPicture } from './pdf/draw.js';
import type { readHocr } from './pdf/hocr.js';
import type { readViewerSettings } from './viewer-settings.js';

export const convertTask = workerTask<typeof convert>(import.meta.url, './convert.js', 'convert');
export const viewerSettingsTask = workerTask<typeof readViewerSettings>(
  import.meta.url,
  './viewer-settings.js',
  'readViewerSettings',
);
export const drawPictureTask = workerTask<typeof drawPicture>(import.meta.url, './pdf/draw.js', 'drawPicture');
export const drawForOcrTask = workerTask<typeof drawForOcr>(import.meta.url, './pdf/draw.js', 'drawForOcr');
export const readHocrTask = workerTask<typeof readHocr>(import.meta.url, './pdf/hocr.js', 'readHocr');
