import { isRightToLeft } from './lines.js';

/** Text with at least this share of right-to-left letters reads from the right as a whole. */
const MIN_SHARE = 0.3;
const LEFT_TO_RIGHT_STRETCH = /L(?:[^R]*[LN])?|%?N+(?:[.%]N+)*%?/g;
const RIGHT_TO_LEFT_STRETCH = /R(?:[^L]*R)?/g;

/** R and L for letters of each direction, N for a digit, `.` and `%` for what can be part of a number, else `_`. */
function directionOf(letters: string): string {
  if (/^\p{Nd}/u.test(letters)) return 'N';
  if (/^[.,:/\u066b\u066c-]$/.test(letters)) return '.';
  if (/^[%$€£°\u066a]$/.test(letters)) return '%';
  if (isRightToLeft(letters)) return 'R';
  return /\p{L}/u.test(letters) ? 'L' : '_';
}

/**
 * The order in which to read glyphs that stand from left to right. Whole glyphs are moved, so the letters of a
 * ligature, such as Arabic lam-alef, stay in their order. Numbers and Latin words keep their own direction.
 */
export function logicalOrder(glyphs: string[]): number[] {
  const order = glyphs.map((_, index) => index);
  if (!glyphs.some(isRightToLeft)) return order;
  const directions = glyphs.map(directionOf).join('');
  const reverse = (start: number, length: number): void => {
    for (const [offset, at] of order
      .slice(start, start + length)
      .reverse()
      .entries())
      order[start + offset] = at;
  };
  const count = (direction: string): number => directions.split(direction).length - 1;
  const readsFromRight = count('R') >= MIN_SHARE * (count('R') + count('L'));
  const stretches = readsFromRight ? [{ 0: directions, index: 0 }] : directions.matchAll(RIGHT_TO_LEFT_STRETCH);
  for (const { 0: stretch, index } of stretches) {
    for (const inner of stretch.matchAll(LEFT_TO_RIGHT_STRETCH)) reverse(index + inner.index, inner[0].length);
    reverse(index, stretch.length);
  }
  return order;
}
