import { workerTask } from '../core/workers/task.js';
import type { convert } from './convert.js';
import type { drawForOcr, drawPicture } from './pdf/draw.js';
import type { readHocr } from './pdf/hocr.js';
import type { readPdfShare } from './pdf/read.js';
import type { readViewerSettings } from './viewer-settings.js';

export const convertTask = workerTask<typeof convert>('formats/convert', 'convert');
export const viewerSettingsTask = workerTask<typeof readViewerSettings>(
  'formats/viewer-settings',
  'readViewerSettings',
);
export const drawPictureTask = workerTask<typeof drawPicture>('formats/pdf/draw', 'drawPicture');
export const drawForOcrTask = workerTask<typeof drawForOcr>('formats/pdf/draw', 'drawForOcr');
export const readHocrTask = workerTask<typeof readHocr>('formats/pdf/hocr', 'readHocr');
export const readPdfShareTask = workerTask<typeof readPdfShare>('formats/pdf/read', 'readPdfShare');
