import { HEADING_LABEL, SECTION_NUMBER } from './heading-line.js';
import type { PdfLine } from './types.js';

const MAX_LENGTH = 200;
/** A caption's label in the commonest languages, with its number or a colon. */
const CAPTION =
  /^(?:(?:tab(?:le|elle|leau|la|ela|ella|el)?|fig(?:ure|ura|uur)?|abb(?:ildung)?|diagram|chart|graph|gr[aá]fico|graphique|cuadro|map|photo|plate|listing|таблица|рис(?:унок)?|[図图圖表표]|그림)\.? ?(?:[A-Z]{0,2}[-.]?\d|[IVX]+\b|[A-Z][.:]|:)|exhibit [A-Z]?[-.]?\d[\d.:-]* \S|(?:source|note)s? ?: ?\S)/iu;
const BULLETED = /^[•◦▪▫●○‣⁃∙·–-] |^[*†‡]/;
const FORMULA = /[=≤≥≈∑∫]/;

/** Whether `line` is an entry of a table of contents: a title, then dots or a gap, then a page number. */
export function isContentsEntry(line: PdfLine | undefined): boolean {
  if (!line) return false;
  const [title, page] = line.cells.slice(-2);
  return (
    /(?:[.·] ?){4}/.test(line.text) ||
    (/^(?:\d{1,4}|[ivx]+)$/.test(page?.text ?? '') && /\p{L}/u.test(title?.text ?? ''))
  );
}

/** Whether the words of `group` could be a heading in any type. Captions, table rows, list items and formulas could not. */
export function couldBeHeading(group: PdfLine[], text: string): boolean {
  if (text.length > MAX_LENGTH || !/\p{L}{2}/u.test(text) || /[,;、]$/.test(text)) return false;
  if (CAPTION.test(text) || BULLETED.test(text) || FORMULA.test(text) || /^(?:https?:|www\.)|\S@\S+\./.test(text))
    return false;
  const isRow = (line: PdfLine, index: number): boolean =>
    line.cells.length > 1 && !(index === 0 && isNumberAndTitle(line)) && !isJustified(line);
  return !group.some((line, index) => isRow(line, index) || isContentsEntry(line));
}

/** Whether `line` is a section's number and, a tab's width on, its title. A running header's page number stands further off. */
function isNumberAndTitle({ cells, size, text }: PdfLine): boolean {
  const [number, title, more] = cells;
  if (!number || !title || more) return false;
  return (
    (SECTION_NUMBER.test(text) || HEADING_LABEL.test(number.text)) &&
    number.text.length < 16 &&
    title.x - number.right < 6 * size
  );
}

/** Whether the gaps in `line` are only stretched word spaces. */
function isJustified({ cells, size }: PdfLine): boolean {
  return cells.every(
    (cell, index) => cell.x - (cells[index - 1]?.right ?? cell.x) < 1.3 * size && !/\d/.test(cell.text),
  );
}

/** Whether `text` starts in the middle of a sentence, or ends as a sentence does. */
export function readsAsProse(text: string): boolean {
  return /^\p{Ll}+(?![\p{L}\d_(-])/u.test(text) || /(?:\p{Ll}{2}|\))[.。]["”’]?$|。$/u.test(text);
}

export function isInCapitals(text: string): boolean {
  return /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text);
}
