import { MAX_HEADING_LEVEL, SECTION_NUMBER } from './heading-line.js';
import type { PdfLine } from './types.js';

/** Sizes closer than this share are one size, as a scan's text layer or a scaled page varies them. */
const SAME_SIZE = 0.04;

/**
 * Gives each of `found` its level. A heading of the same size as a `declared` heading, from bookmarks or tags, takes that
 * level; the rest rank by size over the whole document. A number such as 2.1.3 sets the least depth.
 */
export function rankHeadings(found: PdfLine[], declared: PdfLine[]): void {
  const levels = new Map(declared.toReversed().map((line) => [line.size, line.level ?? 1]));
  const uses = new Map<number, number>();
  for (const { size } of found) uses.set(size, (uses.get(size) ?? 0) + 1);
  let next = 1;
  let larger = { size: Number.POSITIVE_INFINITY, level: 0 };
  for (const size of [...new Set([...levels.keys(), ...uses.keys()])].sort((a, b) => b - a)) {
    const isSame = size > larger.size * (1 - SAME_SIZE);
    const level = levels.get(size) ?? (isSame ? larger.level : next);
    levels.set(size, level);
    if (!isSame) larger = { size, level };
    // The many sizes of a title page must not push the real sections down.
    if (level === 1 || uses.get(size) !== 1) next = level + 1;
  }
  for (const line of found) {
    const depth = SECTION_NUMBER.exec(line.text)?.[1]?.split('.').length ?? 1;
    line.level = Math.min(MAX_HEADING_LEVEL, Math.max(levels.get(line.size) ?? 1, depth));
  }
}
