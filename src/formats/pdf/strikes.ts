// Tells a line that is drawn through text from an underline, a table's rule or a line of a chart.

import { AreaGrid } from './areas.js';
import { styleLetters } from './run-styles.js';
import type { PdfArea, PdfRun } from './types.js';

// As shares of the font size. A strike's height is measured up from the baseline.
const MIN_HEIGHT = 0.15;
const MAX_HEIGHT = 0.5;
const MAX_OVERHANG = 0.8;
const MIN_LENGTH = 0.4;

/** The share of a strike that has text under it. The rest is the gaps between words or cells. */
const MIN_COVER = 0.5;

/** Marks the text that level rules strike out, and gives the other rules. */
export function markStrikes(runs: PdfRun[], rules: PdfArea[], drawings: PdfArea[], page: PdfArea): PdfArea[] {
  if (rules.length === 0) return rules;
  const bands = runs
    .filter((run) => run.rotation === 0)
    .map((run) => ({
      left: run.x,
      right: run.right,
      top: run.y - MAX_HEIGHT * run.size,
      bottom: run.y - MIN_HEIGHT * run.size,
      run,
    }));
  const text = new AreaGrid(page, bands);
  const drawn = new AreaGrid(page, drawings);
  return rules.filter((rule) => {
    const crossed = rule.top === rule.bottom ? text.meeting(rule) : [];
    if (crossed.length === 0 || drawn.find(rule)) return true;
    let [left, right, size, covered] = [rule.right, rule.left, 0, 0];
    for (const band of crossed) {
      left = Math.min(left, band.left);
      right = Math.max(right, band.right);
      size = Math.max(size, band.run.size);
      covered += Math.min(band.right, rule.right) - Math.max(band.left, rule.left);
    }
    const length = rule.right - rule.left;
    const overhang = Math.max(left - rule.left, rule.right - right);
    if (overhang > MAX_OVERHANG * size || covered < MIN_COVER * length || length < MIN_LENGTH * size) return true;
    // A line over a sign builds another sign, such as an arrow.
    if (!crossed.some(({ run }) => /[\p{L}\p{N}]/u.test(run.text))) return true;
    for (const { run } of crossed) styleLetters(run, rule, { isStruck: true }, 'letters');
    return false;
  });
}
