import { joinCells } from './lines.js';
import type { PdfLine } from './types.js';

export const MAX_HEADING_LEVEL = 6;
export const MAX_HEADING_LINES = 4;
/** Opens a numbered heading. The first group holds the number's later parts, such as ".1.3". */
export const SECTION_NUMBER = /^(?:\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))((?:\.\d{1,3})*)\.? +[^\s\d]/;
/** What a page may print before a heading's title: "2.1", "IV.", "Chapter 3", "第3章". */
export const HEADING_LABEL =
  /^(?:\p{L}{1,12} ?(?:\d+|(?<= )[A-Z]|(?<= )[IVX]+)[.:]? ?[章部节節장]?|(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.):]?)$/u;

/** One line that stands for a heading's wrapped `lines`. */
export function headingLine(lines: PdfLine[], level: number): PdfLine {
  return { ...joinCells(lines.flatMap((line) => line.cells)), level: Math.min(level, MAX_HEADING_LEVEL) };
}
