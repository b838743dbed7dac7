// Grows a table up and down from one band, for as long as the bands keep to one set of columns.
import {
  type Band,
  type CellLine,
  type Extent,
  extentOf,
  isFigure,
  overlaps,
  regroup,
  wordsOf,
} from './table-bands.js';
import type { PdfRun } from './types.js';

export interface Alignment {
  /** With entries cut where they ran from one column into the next. */
  bands: Band[];
  columns: Extent[];
  /** The index of the first of `bands` among the page's. */
  start: number;
}

export const MAX_COLUMNS = 60;
/** In font sizes. */
const MAX_ROW_GAP = 3.6;
const MAX_RULED_ROW_GAP = 7;
export const MAX_WRAP_GAP = 1.7;
/** How many bands in a row may hold nothing but a label. */
const MAX_LABELS = 4;

const CAPTION =
  /^(?:(?:tab(?:le|elle|leau|la)?|fig(?:ure)?|exhibit|chart|表|図)\.? ?[A-Z]?[-.]?\d|(?:sources?|notes?) ?:)/i;

export function columnsUnder(entry: Extent, columns: Extent[]): number[] {
  return columns.flatMap((column, index) => (overlaps(column, entry) ? [index] : []));
}

/** Cuts an entry that covers several columns into one part for each, if the words allow it. */
function cutAtGutters(entry: CellLine, columns: Extent[], isCrowded: boolean): CellLine[] {
  const covered = columns.filter((column) => overlaps(column, entry));
  if (covered.length < 2) return [entry];
  const words = wordsOf(entry);
  const distance = (word: Extent, { x, right }: Extent): number =>
    Math.max(x - (word.x + word.right) / 2, (word.x + word.right) / 2 - right);
  const parts = covered.map((): PdfRun[] => []);
  for (const word of words) {
    const distances = covered.map((column) => distance(word, column));
    parts[distances.indexOf(Math.min(...distances))]?.push(word);
  }
  const isClean = parts.every((part, index) => {
    const [first, before, column] = [part[0], parts[index - 1]?.at(-1), covered[index] as Extent];
    const extent = extentOf(part);
    if (!first || covered.some((other) => other !== column && overlaps(other, extent))) return false;
    if (!before || (isFigure(before.text) && isFigure(first.text))) return true;
    if (before.isMonospace && first.isMonospace) return false;
    const isFlush = Math.min(Math.abs(extent.x - column.x), Math.abs(extent.right - column.right)) < 0.15 * entry.size;
    return first.x - before.right > 0.45 * entry.size || (isCrowded && (isFlush || covered.length > 2));
  });
  return isClean ? parts.flatMap((part) => regroup(entry, part)) : [entry];
}

function cutBand(band: Band, columns: Extent[]): Band {
  return { ...band, entries: band.entries.flatMap((entry) => cutAtGutters(entry, columns, band.entries.length > 1)) };
}

/** Widens or adds a column for each entry. An entry that spans columns changes none. */
function widen(columns: Extent[], { entries }: Band): void {
  for (const { x, right } of entries) {
    const [column, other] = columns.filter((known) => overlaps(known, { x, right }));
    if (!column) columns.push({ x, right });
    else if (!other) Object.assign(column, extentOf([column, { x, right }]));
  }
  columns.sort((a, b) => a.x - b.x);
}

function isRow({ entries }: Band, columns: Extent[]): boolean {
  const fitting = entries.filter((entry) => columnsUnder(entry, columns).length < 2);
  // The pieces of a formula crowd into a column or two.
  const places = new Set(fitting.map((entry) => columns.find((column) => overlaps(column, entry)) ?? entry));
  return places.size >= 2 && places.size >= 0.6 * entries.length;
}

/** Whether `band`, which stands `gapBelow` over the table, is the short last line of a caption or a paragraph. */
function endsParagraph(band: Band, above: Band | undefined, gapBelow: number, columns: Extent[]): boolean {
  const opening = above?.entries[0];
  if (!above || !opening || band.entries.length > 1 || band.rulesAbove.length > 0) return false;
  const under = columnsUnder(opening, columns);
  const isText = CAPTION.test(opening.text) || (under[0] === 0 && under.length > 1);
  return isText && (band.y - above.y) / band.size < Math.min(MAX_WRAP_GAP, gapBelow);
}

/** The bands that carry on the table from `all[from]`, downward if `step` is 1 and upward if `step` is -1. */
function extend(
  all: Band[],
  from: number,
  step: 1 | -1,
  columns: Extent[],
  isFree: (index: number) => boolean,
): Band[] {
  const taken: Band[] = [];
  // Bands that count only if a row follows, as the prose around a table may fit its first column by chance.
  let pending: Band[] = [];
  for (let index = from + step; isFree(index) && columns.length <= MAX_COLUMNS; index += step) {
    const whole = all[index];
    const last = pending.at(-1) ?? taken.at(-1) ?? (all[from] as Band);
    if (!whole || whole.entries.length > MAX_COLUMNS) break;
    const extent = extentOf(columns);
    const inside = whole.entries.filter((entry) => overlaps(entry, extent));
    if (inside.some((entry) => entry.isProse) || CAPTION.test(inside[0]?.text ?? '')) break;
    const band = cutBand({ ...whole, entries: whole.entries.filter((entry) => !entry.isProse) }, columns);
    const gap = Math.abs(band.y - last.y) / Math.min(band.size, last.size);
    const isRuled = (step > 0 ? band : last).rulesAbove.some(
      (rule) => overlaps(rule, columns[0] ?? extent) && rule.right - rule.x > (extent.right - extent.x) / 2,
    );
    if (gap > (isRuled ? MAX_RULED_ROW_GAP : MAX_ROW_GAP)) break;
    // Larger type is a heading of the page, though a table's own header may be a little larger than its body.
    if (band.entries.length > 0 && band.size > (step > 0 ? 1.15 : 1.4) * (all[from] as Band).size) break;
    if (step < 0 && endsParagraph(band, all[index - 1], gap, columns)) break;
    const [first] = band.entries;
    const under = first ? columnsUnder(first, columns) : [];
    const startsAtLeft = !first || first.x < (columns[0]?.right ?? 0);
    const spans = band.entries.some((entry) => columnsUnder(entry, columns).length > 1);
    const isHeading = step < 0 && gap < 2.5 && (band.entries.length > 1 ? under.length < 2 || !startsAtLeft : !isRuled);
    const isWrap = pending.length === 0 && gap < MAX_WRAP_GAP && !isRuled && !spans;
    const isNote = step > 0 && isRuled && band.size < 0.95 * last.size;
    const isSure = isRow(band, columns)
      ? !isNote
      : band.entries.length > 1
        ? isHeading
        : !startsAtLeft && (isWrap || (isHeading && pending.length === 0));
    if (isSure) {
      for (const each of [...pending, band]) {
        // A long label may run on over empty cells, and a heading over several columns.
        const isOutside = each.entries.every((entry) => entry.right < extent.x);
        if (isRow(each, columns) || isOutside || (each === band && isWrap)) widen(columns, each);
        taken.push(each);
      }
      pending = [];
    } else {
      const isWide = spans && startsAtLeft && (columns.length < 3 || under.length > 0.7 * columns.length);
      if (isWide || (spans && pending.length > 1) || pending.length >= MAX_LABELS) break;
      // The bands of a column of prose beside the table hold nothing of the table's.
      if (band.entries.length > 0) pending.push(band);
    }
  }
  // The last row's label may wrap.
  for (const band of step > 0 ? pending : []) {
    const [last, entry] = [taken.at(-1), band.entries[0]];
    if (!last || !entry || band.y - last.y > MAX_WRAP_GAP * band.size || band.rulesAbove.length > 0) break;
    if (!/^[\p{Ll}(]/u.test(entry.text) || columnsUnder(entry, columns).length !== 1) break;
    taken.push(band);
  }
  return taken;
}

/** A centred heading may miss its short entries, and an indented label the others: such neighbours are one column. */
function mergeColumns(columns: Extent[], bands: Band[]): Extent[] {
  const merged: (Extent & { used: Set<number> })[] = [];
  for (const column of columns) {
    const holds = (entry: CellLine): boolean => overlaps(entry, column) && columnsUnder(entry, columns).length === 1;
    const used = new Set(bands.flatMap((band, index) => (band.entries.some(holds) ? [index] : [])));
    const left = merged.at(-1);
    const isHeadingOf = (a: Set<number>, b: Set<number>): boolean =>
      a.size <= 3 && [...b].every((at) => [...a].every((top) => top < at));
    const isOne =
      left &&
      ![...used].some((index) => left.used.has(index)) &&
      (column.x - left.right < (bands[0]?.size ?? 0) || isHeadingOf(used, left.used) || isHeadingOf(left.used, used));
    if (isOne) Object.assign(left, { right: column.right, used: new Set([...left.used, ...used]) });
    else merged.push({ ...column, used });
  }
  return merged;
}

export function alignAround(all: Band[], seed: number, isFree: (index: number) => boolean): Alignment {
  const whole = all[seed] as Band;
  const band = { ...whole, entries: whole.entries.filter((entry) => !entry.isProse) };
  const columns: Extent[] = [];
  widen(columns, band);
  const below = extend(all, seed, 1, columns, isFree);
  const above = extend(all, seed, -1, columns, isFree);
  const bands = [...above.toReversed(), band, ...below];
  let start = seed;
  while ((all[start] as Band).y > (bands[0] as Band).y) start--;
  return { bands, columns: mergeColumns(columns, bands), start };
}
