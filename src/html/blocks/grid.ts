// Lays a table's cells out in the columns of a Markdown table, which has no spans.

import { sumBy } from '../../core/collections.js';
import { spanReference } from '../../markdown/table.js';
import type { Element } from '../dom/tree.js';
import { BOLD, type Run, type Table } from './block.js';
import { isHeader } from './tables.js';

const MAX_COLUMNS = 1000;
const MAX_GAP = 20;
/** About what the address of a link or picture adds to a cell. */
const ADDRESS_LENGTH = 40;

// Financial filings give currency signs, brackets and percent signs a cell of their own, so that the digits line up.
const PREFIX = /^(?:[A-Z]{0,2}\p{Sc}\(?|\()$/u;
const SUFFIX = /^(?:\)%?|%\)?)$/;
const AMOUNT = /^[(\p{Sc}−-]{0,3}\s?(?:[\d.,]+|[—–-])\)?$/u;

/** A cell in its place. Every position that it spans holds the same object. */
interface Slot {
  runs: Run[];
  top: number;
  left: number;
}

type Line = (Slot | undefined)[];

function readSpan(cell: Element, name: string, most: number): number {
  const stated = cell.attribute(name) ?? (cell.role === '' ? undefined : cell.attribute(`aria-${name}`));
  if (stated === undefined) return 1;
  const span = Number.parseInt(stated, 10);
  if (span === 0 && name === 'rowspan') return most;
  return span > 1 ? Math.min(span, most) : 1;
}

/** Puts each cell at every position that it spans. Spans are ignored once they have made the grid far larger than its markup. */
function place(rows: Element[][], read: (cell: Element) => Run[]): Line[] {
  const grid: Line[] = rows.map(() => []);
  let allowance = 10_000 + 20 * sumBy(rows, (row) => row.length);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row) {
      // A grid may leave its empty cells out, and number the others.
      const stated = cell.role === '' ? 0 : Number(cell.attribute('aria-colindex')) - 1;
      if (stated > left && stated < left + MAX_GAP) left = stated;
      while (grid[top]?.[left]) left++;
      let across = readSpan(cell, 'colspan', Math.max(1, MAX_COLUMNS - left));
      let down = readSpan(cell, 'rowspan', rows.length - top);
      if ((left + across) * down > allowance) across = down = 1;
      else if (across * down > 1) allowance -= (left + across) * down;
      const slot = { runs: read(cell), top, left };
      for (let y = 0; y < down; y++) {
        const line = grid[top + y] ?? [];
        for (let x = 0; x < across; x++) line[left + x] = slot;
      }
      left += across;
    }
  }
  return grid;
}

function isFilled(slot: Slot | undefined): slot is Slot {
  return slot !== undefined && slot.runs.length > 0;
}

function shortText(slot: Slot | undefined): string {
  if (!slot || slot.runs.length > 3) return '';
  const texts = slot.runs.map(({ kind, text }) => (kind === 'text' && text.length < 60 ? text : '?'));
  return texts.join('').trim();
}

/** Joins each currency sign and closing bracket to its amount. True if there were any. */
function joinAffixes(grid: Line[]): boolean {
  const affixes: [line: Line, at: number][] = [];
  for (const line of grid) {
    const texts = Array.from(line, shortText);
    for (let at = 1; at < line.length; at++) {
      const [left = '', right = ''] = [texts[at - 1], texts[at]];
      if (line[at - 1] === line[at] || left === '' || right === '') continue;
      if (left.length < 5 && PREFIX.test(left) && AMOUNT.test(right)) affixes.push([line, at - 1]);
      else if (right.length < 3 && SUFFIX.test(right) && AMOUNT.test(left)) affixes.push([line, at]);
    }
  }
  if (affixes.length === 0) return false;
  // A column that holds other things too, such as a heading "Currency", is a column in its own right.
  const ownColumns = new Set<number>();
  for (const line of grid) {
    line.forEach((slot, at) => {
      const text = shortText(slot);
      const isAlone = isFilled(slot) && slot !== line[at - 1] && slot !== line[at + 1];
      if (isAlone && !PREFIX.test(text) && !SUFFIX.test(text) && !/^[\d(]/.test(text)) ownColumns.add(at);
    });
  }
  const joined = affixes.filter(([, at]) => !ownColumns.has(at));
  for (const [line, at] of joined) {
    const start = PREFIX.test(shortText(line[at])) ? at : at - 1;
    const [first, second] = [line[start], line[start + 1]];
    const [run] = second?.runs ?? [];
    if (!first || !run) continue;
    first.runs = [{ ...run, text: shortText(first) + shortText(second) }];
    for (let x = start + 1; x < line.length && line[x] === second; x++) line[x] = first;
  }
  return joined.length > 0;
}

/** Folds each column into the one before it where they share a cell and never differ. Returns the columns left. */
function foldColumns(grid: Line[], columns: number[]): number[] {
  const kept: number[] = [];
  for (const column of columns) {
    const into = kept.at(-1) ?? -1;
    const both = grid.filter((line) => isFilled(line[into]) && isFilled(line[column]));
    const isTitle = (line: Line): boolean => line[into] === line[0];
    if (both.every(isTitle) || both.some((line) => line[into] !== line[column])) kept.push(column);
    else for (const line of grid) if (isFilled(line[column])) line[into] = line[column];
  }
  return kept;
}

/** What a spanning cell shows past its first position: its text again, or a reference to it. A blank would read as "none". */
function continuation(slot: Slot, isBelow: boolean): Run[] {
  const length = sumBy(slot.runs, (run) => run.text.length + (run.link || run.source ? ADDRESS_LENGTH : 0));
  const text = spanReference(length, isBelow);
  return text ? [{ kind: 'text', text, style: 0, link: undefined, source: '' }] : slot.runs;
}

function spread(line: Line, top: number, columns: number[]): Run[][] {
  const slots: Line = [];
  for (const column of columns) {
    if (column >= line.length) break;
    slots.push(line[column]);
  }
  // A cell across the whole table is a title or a note, not a value for each column.
  const isTitle = slots.length === columns.length && slots[0] === slots.at(-1);
  return slots.map((slot, at) => {
    if (!isFilled(slot) || (isTitle && at > 0)) return [];
    return slot.top === top && slot !== slots[at - 1] ? slot.runs : continuation(slot, slot.top !== top);
  });
}

/** Many tables mark their headings only by bold type, or by an empty corner. */
function looksLikeHeader([first = [], second = []]: Run[][][]): boolean {
  const isBold = (row: Run[][]): boolean =>
    row.every((runs) => runs.every((run) => run.style & BOLD || run.text.trim() === ''));
  const hasEmptyCorner =
    first.length > 2 && first.every((runs, at) => runs.length > 0 === at > 0) && Boolean(second[0]?.length);
  return hasEmptyCorner || (isBold(first) && !isBold(second));
}

export function toGrid(rows: Element[][], read: (cell: Element) => Run[]): Table {
  const grid = place(rows, read);
  const hasAffixes = joinAffixes(grid);
  const starts = new Set<number>();
  for (const line of grid) for (const slot of line) if (isFilled(slot)) starts.add(slot.left);
  const used = [...starts].sort((a, b) => a - b);
  const columns = hasAffixes && used.length <= 100 ? foldColumns(grid, used) : used;
  const lines = grid.map((line, top) => spread(line, top, columns));
  const hasText = (line: Run[][]): boolean => line.some((cell) => cell.length > 0);
  const first = rows[lines.findIndex(hasText)] ?? [];
  const shown = lines.filter(hasText);
  return { rows: shown, hasHeader: first.every((cell) => isHeader(cell) || cell.size === 0) || looksLikeHeader(shown) };
}
