import { joinCells } from './lines.js';
import { type FoundTable, OUT_OF_FLOW_ROTATION, type PdfLine } from './types.js';

/**
 * The line that stands for `table`, which must hold some text, among a page's lines.
 * The line is out of the flow, so that the line joins no paragraph, heading or other table.
 */
export function tableLine(table: FoundTable): PdfLine {
  const line = joinCells(table.rows.flat(2));
  const { left, right, top } = table.area;
  return { ...line, x: left, right, y: top + line.size, isMonospace: false, rotation: OUT_OF_FLOW_ROTATION, table };
}
