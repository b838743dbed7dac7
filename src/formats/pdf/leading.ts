import type { PdfLine } from './types.js';

/** The usual distance between the lines of a paragraph that is set in `size`, in font sizes. */
export type Leading = (size: number) => number;

const SINGLE_SPACING = 1.2;
const MIN_DROPS = 8;
const MIN_RUN_ONS = 2;
/** In font sizes. */
const MIN_WRAPPED_WIDTH = 8;

/** How far `line` sits below `above`, in font sizes. */
export function drop(above: PdfLine, line: PdfLine): number {
  return (line.y - above.y) / Math.max(above.size, line.size);
}

/** Whether a sentence plainly goes on from `above` to `line`: no stop ends the one, and no capital opens the other. */
export function runsOn(above: PdfLine, line: PdfLine): boolean {
  const isProse = ({ cells, isMonospace }: PdfLine): boolean => cells.length === 1 && !isMonospace;
  return (
    above.size === line.size &&
    above.right - above.x > MIN_WRAPPED_WIDTH * above.size &&
    isProse(above) &&
    isProse(line) &&
    /[\p{L},\u00ad‐-]$/u.test(above.text.slice(-2)) &&
    /^[\p{Ll}\p{Lo}](?![.)])/u.test(line.text)
  );
}

function lowerQuartile(values: number[]): number {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 4)] ?? SINGLE_SPACING;
}

/** Body, captions and footnotes each have their own spacing, so each size is measured where its sentences run on. */
export function measureLeading(pages: PdfLine[][]): Leading {
  const all: number[] = [];
  const bySize = new Map<number, number[]>();
  for (const lines of pages) {
    for (const [index, line] of lines.entries()) {
      const above = lines[index - 1] ?? line;
      const distance = drop(above, line);
      if (distance <= 0.8 || distance >= 3) continue;
      all.push(distance);
      if (!runsOn(above, line)) continue;
      const drops = bySize.get(line.size) ?? [];
      drops.push(distance);
      bySize.set(line.size, drops);
    }
  }
  const usual = all.length < MIN_DROPS ? SINGLE_SPACING : lowerQuartile(all);
  const measured = new Map(
    [...bySize].map(([size, drops]) => [size, drops.length < MIN_RUN_ONS ? usual : lowerQuartile(drops)]),
  );
  return (size) => measured.get(size) ?? usual;
}
