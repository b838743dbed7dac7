import { oneLine } from '../../core/text.js';
import { resolveHyperlink } from '../../markdown/links.js';
import { escapeInline, marker, spanText, writeLink } from '../../markdown/spans.js';
import type { OfficeText, PartContext } from './context.js';
import { readGraphic, readTextBody } from './drawing.js';
import { writeHeadersOrFooters } from './headers-footers.js';
import { joinBlocks } from './lists.js';
import { readWorkbookPart } from './xlsb.js';
import { CellReader, readRichText } from './xlsx-cells.js';
import { type CellAddress, Grid, parseCellAddress, parseRange } from './xlsx-grid.js';
import { child, children, descendants, isTrue, type XmlElement } from './xml.js';

/** Field codes and font changes in a printed header, such as `&P` and `&"Arial,Bold"`. */
const HEADER_CODE = /&(?:"[^"]*"|K[\dA-F+-]{6}|\d+|.)/g;
const HEADER_CODE_TEXTS: Record<string, string> = { '&&': '&', '&P': '#', '&N': '#', '&L': ' ', '&C': ' ', '&R': ' ' };

function readCells({ part }: PartContext, cells: CellReader, grid: Grid): XmlElement | undefined {
  let row = -1;
  const readRow = ({ attributes, children: rowCells }: XmlElement): void => {
    row = attributes.r ? Number(attributes.r) - 1 : row + 1;
    if (isTrue(attributes.hidden)) grid.hiddenRows.add(row);
    let column = -1;
    for (const cell of rowCells) {
      column = cell.attributes.r ? parseCellAddress(cell.attributes.r).column : column + 1;
      grid.set({ row, column }, cells.read(cell));
    }
    grid.pack(row);
  };
  return readWorkbookPart(part, new Map([['row', readRow]]));
}

function addLinks(sheet: XmlElement | undefined, { part, url: base }: PartContext, grid: Grid): void {
  for (const { attributes } of children(child(sheet, 'hyperlinks'), 'hyperlink')) {
    const url = resolveHyperlink(part.address(attributes.relationshipId), base, attributes.location);
    if (!url) continue;
    const range = parseRange(attributes.ref);
    if (!grid.get(range[0])) grid.set(range[0], url);
    for (const address of grid.within(range)) {
      const text = grid.get(address);
      if (text) grid.set(address, writeLink(text, url));
    }
  }
}

/** A threaded comment also has a note that only tells older programs to upgrade, so the thread replaces it. */
function addNotes({ part }: PartContext, grid: Grid): void {
  const add = (address: CellAddress, kind: string, text: string): void =>
    grid.set(address, `${grid.get(address)} ${marker(kind, escapeInline(oneLine(text)))}`.trim());
  const threads = children(part.related('threadedComment')?.root, 'threadedComment');
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  for (const note of descendants(readWorkbookPart(part.related('comments')), 'comment')) {
    const { ref } = note.attributes;
    if (!threaded.has(ref)) add(parseRange(ref)[0], 'note', spanText(readRichText(child(note, 'text'))));
  }
  for (const comment of threads)
    add(parseRange(comment.attributes.ref)[0], 'comment', child(comment, 'text')?.text ?? '');
}

function readHeadersOrFooters(sheet: XmlElement | undefined, label: 'Header' | 'Footer'): string[] {
  const texts = (child(sheet, 'headerFooter')?.children ?? [])
    .filter(({ name }) => name.endsWith(label))
    .map(({ text }) => oneLine(text.replace(HEADER_CODE, (code) => HEADER_CODE_TEXTS[code] ?? '')));
  return writeHeadersOrFooters(label, texts.map(escapeInline));
}

function readDrawings(context: PartContext): string[] {
  const part = context.part.related('drawing');
  const objects = context.part.related('oleObject') ?? context.part.related('ctrlProp');
  const read = (shape: XmlElement, own: PartContext): string | string[] =>
    shape.name === 'sp' ? joinBlocks(readTextBody(child(shape, 'txBody'), own)) : readGraphic(shape, own);
  const shapes = descendants(part?.root, 'sp', 'pic', 'graphicFrame');
  const blocks = part ? shapes.flatMap((shape) => read(shape, { ...context, part })) : [];
  return objects ? [...blocks, context.omissions.markObject('embedded object')] : blocks;
}

function readSheet(context: PartContext, cells: CellReader): string[] {
  const grid = new Grid();
  const sheet = readCells(context, cells, grid);
  for (const { attributes } of descendants(sheet, 'col')) {
    if (isTrue(attributes.hidden)) grid.hiddenColumns.fill(1, Number(attributes.min) - 1, Number(attributes.max));
  }
  addLinks(sheet, context, grid);
  addNotes(context, grid);
  const merges = children(child(sheet, 'mergeCells'), 'mergeCell').map(({ attributes }) => parseRange(attributes.ref));
  return [
    ...readHeadersOrFooters(sheet, 'Header'),
    ...grid.write(merges),
    ...readDrawings(context),
    ...readHeadersOrFooters(sheet, 'Footer'),
  ];
}

/** Each sheet under its name. What the workbook hides is data all the same, so it is given and labelled. */
export function readXlsx(context: PartContext): OfficeText {
  const workbook = readWorkbookPart(context.part);
  const cells = new CellReader(context, workbook);
  const sheets = children(child(workbook, 'sheets'), 'sheet');
  const blocks = sheets.flatMap(({ attributes: { name = '', state = 'visible', relationshipId } }) => {
    const part = context.part.follow(relationshipId);
    const content = part ? readSheet({ ...context, part }, cells) : [context.omissions.markMissing('sheet')];
    if (!content.some(Boolean) || (sheets.length === 1 && /^Sheet ?1?$/.test(name))) return content;
    return [`## ${escapeInline(oneLine(name))}${state === 'visible' ? '' : ' (hidden sheet)'}`, ...content];
  });
  return { blocks };
}
