// Reads a data table's cells, and the blocks inside cells and headings, which must stay on one line.
import { KEEPS_LINES, LINE_THROUGH, ROW_BOX } from '../dom/style/declarations.js';
import { childElements, type Element } from '../dom/tree.js';
import { type Run, STRUCK } from './block.js';
import { readCode } from './code.js';
import { isCodeBlock } from './code-blocks.js';
import { toGrid } from './grid.js';
import { readInline } from './inline-elements.js';
import { collectTableParts, holdsData, isCell } from './tables.js';
import type { Walk } from './walk.js';

function readCell(walk: Walk, cell: Element, table: Element): Run[] {
  const { line, keepsLines } = walk;
  const row = cell.parent ?? table;
  if (row !== table) walk.output.recordTargets(row);
  walk.output.recordTargets(cell);
  const { style } = line;
  if ((cell.css | row.css) & LINE_THROUGH) line.style |= STRUCK;
  if (cell.css & KEEPS_LINES) walk.keepsLines = true;
  line.startCell();
  walk.readAll(cell.children, cell);
  const runs = line.finish();
  line.text += ' ';
  line.style = style;
  walk.keepsLines = keepsLines;
  // The next cell must not add to these runs, even if there are none.
  return runs.length > 0 ? runs : [];
}

/** Makes one block of a table. False if the table only lays out the page. */
export function readTable(walk: Walk, element: Element): boolean {
  const { line, output } = walk;
  const parts = collectTableParts(element);
  if (!holdsData(element, parts)) return false;
  walk.readAll(parts.strays, element);
  output.flush();
  walk.singleLine = element;
  walk.inCell = true;
  const table = toGrid(parts.rows, (cell) => readCell(walk, cell, element));
  walk.singleLine = undefined;
  walk.inCell = false;
  const block = table.rows.length > 0 ? output.add('table', line.plainText() || ' ') : undefined;
  if (block) block.table = table;
  line.clear();
  return true;
}

/** The cells of a table within a cell are parted by bars, so that an empty one still holds its place. */
function readInnerRow(walk: Walk, row: Element): void {
  const cells = childElements(row).filter(isCell);
  const isData = cells.filter(({ size }) => size > 0).length > 1;
  for (const node of row.children) {
    if (isData && typeof node !== 'string' && isCell(node) && node !== cells[0]) walk.line.addText(' | ', row);
    walk.readAll([node], row);
  }
}

/** No fence can go in a cell, so each line is a code span. */
function addCodeLines({ line }: Walk, codeBlock: Element): void {
  for (const text of readCode(codeBlock).text.split('\n')) {
    line.addBreak();
    line.addText(text, codeBlock, 'code');
    const run = line.runs.at(-1);
    if (run?.kind === 'code') run.source = text.trimEnd();
  }
  line.addBreak();
}

/** A block inside a heading or a cell. */
export function readFlattened(walk: Walk, element: Element): void {
  const { line, inCell } = walk;
  if (element.tag === '#math') readInline(walk, element);
  else if (inCell && isCodeBlock(element)) addCodeLines(walk, element);
  else {
    const isSideBySide = !inCell || isCell(element);
    if (isSideBySide) line.addSpace();
    else if (line.runs.at(-1)?.kind !== 'mark') line.addBreak();
    if (inCell && element.tag === 'li' && element.size > 0) {
      line.add('mark', walk.nestings.inside(element, undefined)?.marker ?? '- ');
    }
    if (inCell && (element.tag === 'tr' || element.css & ROW_BOX)) readInnerRow(walk, element);
    else walk.readAll(element.children, element);
    if (isSideBySide) line.addSpace();
    else line.addBreak();
  }
}
