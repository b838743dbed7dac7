// What counts as a table, a row and a cell, whether by tag, by ARIA role or by `display`.
import { POST_TEXT_NAME } from '../dom/conventions.js';
import { CELL_BOX, ROW_BOX, TABLE_BOX } from '../dom/style/declarations.js';
import { ANCHOR, CONTROL, HEADING, LANDMARK, PRE, TABLE, TABLE_PART, UNSEEN } from '../dom/tags.js';
import { type Element, find, isBlank, type Node } from '../dom/tree.js';

const MAX_CAPTION = 200;
const MAX_INNER_TABLE = 300;
const STRAY_TAGS = new Set(['caption', 'p', 'a']);

interface TableParts {
  rows: Element[][];
  /** The caption, and whatever else sits outside the cells; browsers show these above the table. */
  strays: Node[];
}

export function isTable({ flags, css }: Element): boolean {
  return (flags & TABLE) !== 0 || ((css & TABLE_BOX) !== 0 && !(flags & TABLE_PART));
}

export function isCell({ tag, css, flags }: Element): boolean {
  return tag === 'td' || tag === 'th' || ((css & CELL_BOX) !== 0 && !(flags & (TABLE | TABLE_PART)));
}

export function isHeader(cell: Element): boolean {
  return cell.tag === 'th' || cell.role === 'columnheader' || cell.parent?.parent?.tag === 'thead';
}

function isStray(element: Element): boolean {
  const { tag, flags, css } = element;
  if (css & ROW_BOX) return false;
  return STRAY_TAGS.has(tag) || (flags & (HEADING | PRE | UNSEEN)) !== 0 || isTable(element);
}

export function collectTableParts(table: Element): TableParts {
  const rows: Element[][] = [];
  const footer: Element[][] = [];
  const strays: Node[] = [];
  const read = (element: Element, into: Element[][]): void => {
    const row: Element[] = [];
    for (const node of element.children) {
      if (typeof node === 'string') {
        if (!isBlank(node)) strays.push(node);
      } else if (isCell(node)) {
        if (row.length === 0) into.push(row);
        row.push(node);
      } else if (isStray(node)) strays.push(node);
      else read(node, node.tag === 'tfoot' ? footer : into);
    }
  };
  read(table, rows);
  return { rows: rows.concat(footer), strays };
}

/** Whether the table relates its cells to each other, as opposed to placing them on the page. */
export function holdsData(table: Element, { rows }: TableParts): boolean {
  if (table.role === 'presentation' || table.role === 'none') return false;
  const wide = rows.filter((row) => row.length > 1);
  if (wide.length === 0 || rows.length < 2) return false;
  const hasHeader = wide[0]?.every((cell) => isHeader(cell) || cell.size === 0) && wide[0].some(isHeader);
  const sizes = rows.flat().map(({ size }) => size);
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  const inCells = sizes.reduce((sum, size) => sum + size, 0);
  // A browser moves text outside the cells above a real `table` only. In a styled one, much such text means layout.
  if (!(table.flags & TABLE) && inCells < table.size - MAX_CAPTION) return false;
  // Older forums lay out their posts as tables.
  const mayBePost = (!hasHeader || table.descendantFlags & TABLE) && table.descendantFlags & ANCHOR;
  if (mayBePost && find(table, ({ id, className }) => POST_TEXT_NAME.test(className) || POST_TEXT_NAME.test(id)))
    return false;
  if (hasHeader) return !(table.descendantFlags & (TABLE | LANDMARK)) || largest < 1000;
  if (table.descendantFlags & (LANDMARK | PRE)) return false;
  // Tables are nested for layout, unless they hold nothing but a few words.
  if (table.descendantFlags & TABLE && (largest > MAX_INNER_TABLE || table.descendantFlags & (ANCHOR | CONTROL)))
    return false;
  if (table.descendantFlags & HEADING && largest > 200) return false;
  return largest < 1000 && wide.filter((row) => row.filter((cell) => cell.size > 0).length > 1).length > 1;
}

/** Whether a cell has all of its row's text, in a table with a header. Manuals list their functions in such cells. */
export function isReferenceEntry(cell: Element): boolean {
  const row = cell.parent;
  if (row?.size !== cell.size) return false;
  const table = row.parent?.tag === 'tbody' ? row.parent.parent : row.parent;
  return table?.children.slice(0, 8).some((node) => typeof node !== 'string' && node.tag === 'thead') === true;
}
