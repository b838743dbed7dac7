import { readFileSync } from 'node:fs';
import { parse } from '../build/html/dom/parse.js';
import { PageStats } from '../build/html/main-content/features/page-stats.js';
import { FEATURE_NAMES } from '../build/html/main-content/features/table.js';
import type { Model } from '../build/html/main-content/model.js';
import { segmentPage } from '../build/html/segmented-page.js';

const PAGE = new URL('golden.html', import.meta.url);

/**
 * For each feature, the code that it gives each block of golden.html, in hexadecimal. Training records this beside the
 * model and a test compares, since features that change under a trained model raise no error of their own.
 */
export function goldenFeatures(model: Model): Record<string, string> {
  const { matrix } = model.predict(new PageStats(segmentPage(parse(readFileSync(PAGE, 'utf8')), '')));
  const codesOf = (column: number): string =>
    Buffer.from(matrix.codes.buffer, column * matrix.stride, matrix.rows).toString('hex');
  return Object.fromEntries(FEATURE_NAMES.map((name, column) => [name, codesOf(column)]));
}
