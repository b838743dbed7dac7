// A binary workbook (xlsb) has the parts of an xlsx, with records in place of XML. The records that the xlsx reader
// needs become the elements that they stand for. Their numbers and layouts are those of [MS-XLSB], section 2.

import { asBuffer } from '../inflated-size.js';
import { checkLimit, MAX_XML_ELEMENTS } from './limits.js';
import type { Part } from './package.js';
import { type Consumers, child, newElement, parseXml, type XmlElement } from './xml.js';

const RECORD = {
  row: 0,
  sharedString: 19,
  numberFormat: 44,
  cellFormat: 47,
  columns: 60,
  workbookProperties: 153,
  sheet: 156,
  merge: 176,
  link: 494,
  beginCellFormats: 617,
  beginComment: 635,
  commentText: 637,
};
/** By record number. 8 to 11 are formulas' results; 12 to 18 repeat 1 to 7 for the cell after the previous one. */
const CELL_KINDS =
  ' blank packed error boolean real text shared text real boolean error blank packed error boolean real text shared'.split(
    ' ',
  );
const FIRST_SHORT_CELL = 12;
const ERRORS = new Map([
  [0, '#NULL!'],
  [7, '#DIV/0!'],
  [15, '#VALUE!'],
  [23, '#REF!'],
  [29, '#NAME?'],
  [36, '#NUM!'],
  [42, '#N/A'],
]);

function* readRecords(bytes: Buffer): Generator<[type: number, data: Buffer]> {
  let at = 0;
  const readVarint = (): number => {
    let number = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80 && shift < 28; shift += 7) {
      byte = bytes.readUInt8(at++);
      number |= (byte & 0x7f) << shift;
    }
    return number;
  };
  while (at < bytes.length) {
    const [type, size] = [readVarint(), readVarint()];
    yield [type, bytes.subarray(at, at + size)];
    at += size;
  }
}

function readString(data: Buffer, at: number): string {
  return data.toString('utf16le', at + 4, at + 4 + 2 * Math.max(0, data.readInt32LE(at)));
}

function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));
}

function readRange(data: Buffer, at: number): string {
  const corner = (offset: number): string =>
    columnName(data.readUInt32LE(offset + 8)) + (data.readUInt32LE(offset) + 1);
  return `${corner(at)}:${corner(at + 4)}`;
}

/** An "RK" number: 30 bits of an integer or of a double, perhaps times 100. */
function unpackNumber(packed: number): number {
  const double = Buffer.alloc(8);
  double.writeInt32LE(packed & ~3, 4);
  return (packed & 2 ? packed >> 2 : double.readDoubleLE()) / (packed & 1 ? 100 : 1);
}

function readCellValue(kind: string, data: Buffer): [type: string, stored: string | number] {
  if (kind === 'packed') return ['n', unpackNumber(data.readInt32LE())];
  if (kind === 'real') return ['n', data.readDoubleLE()];
  if (kind === 'shared') return ['s', data.readUInt32LE()];
  if (kind === 'text') return ['str', readString(data, 0)];
  if (kind === 'boolean') return ['b', data.readUInt8()];
  return kind === 'error' ? ['e', ERRORS.get(data.readUInt8()) ?? '#N/A'] : ['n', ''];
}

function readCell(type: number, kind: string, data: Buffer): XmlElement {
  const at = type < FIRST_SHORT_CELL ? 4 : 0;
  const [t, stored] = readCellValue(kind, data.subarray(at + 4));
  const attributes = { r: at ? columnName(data.readUInt32LE()) : undefined, s: String(data.readUIntLE(at, 3)), t };
  return newElement('c', { attributes, children: [newElement('v', { text: String(stored) })] });
}

function parseBinaryPart(bytes: Buffer, consumers: Consumers | undefined): XmlElement {
  const root = newElement('');
  let count = 0;
  const add = (parentName: string, name: string, attributes: XmlElement['attributes']): XmlElement => {
    if (parentName && !child(root, parentName)) root.children.push(newElement(parentName));
    const element = newElement(name, { attributes });
    (child(root, parentName) ?? root).children.push(element);
    checkLimit(++count, MAX_XML_ELEMENTS, 'records in one part');
    return element;
  };
  const richText = (name: string, data: Buffer): XmlElement =>
    newElement(name, { children: [newElement('t', { text: readString(data, 1) })] });
  let row: XmlElement | undefined;
  let comment: XmlElement | undefined;
  let isInCellFormats = false;
  for (const [type, data] of readRecords(bytes)) {
    const kind = CELL_KINDS[type];
    if (kind) row?.children.push(readCell(type, kind, data));
    switch (type) {
      case RECORD.row:
        if (row) consumers?.get('row')?.(row);
        row = newElement('row', {
          attributes: { r: String(data.readUInt32LE() + 1), hidden: String((data.readUInt8(11) >> 4) & 1) },
        });
        break;
      case RECORD.sharedString:
        consumers?.get('si')?.(richText('si', data));
        break;
      case RECORD.numberFormat:
        add('numFmts', 'numFmt', { numFmtId: String(data.readUInt16LE()), formatCode: readString(data, 2) });
        break;
      case RECORD.beginCellFormats:
        isInCellFormats = true;
        break;
      case RECORD.cellFormat:
        if (isInCellFormats) add('cellXfs', 'xf', { numFmtId: String(data.readUInt16LE(2)) });
        break;
      case RECORD.columns:
        add('cols', 'col', {
          min: String(data.readUInt32LE() + 1),
          max: String(data.readUInt32LE(4) + 1),
          hidden: String(data.readUInt8(16) & 1),
        });
        break;
      case RECORD.workbookProperties:
        if (!child(root, 'workbookPr')) add('', 'workbookPr', { date1904: String(data.readUInt8() & 1) });
        break;
      case RECORD.sheet: {
        const relationshipId = readString(data, 8);
        const name = readString(data, 12 + 2 * relationshipId.length);
        add('sheets', 'sheet', { relationshipId, name, state: data.readUInt32LE() ? 'hidden' : 'visible' });
        break;
      }
      case RECORD.merge:
        add('mergeCells', 'mergeCell', { ref: readRange(data, 0) });
        break;
      case RECORD.link: {
        const relationshipId = readString(data, 16);
        const location = readString(data, 20 + 2 * relationshipId.length);
        add('hyperlinks', 'hyperlink', { ref: readRange(data, 0), relationshipId, location });
        break;
      }
      case RECORD.beginComment:
        comment = add('commentList', 'comment', { ref: readRange(data, 4) });
        break;
      case RECORD.commentText:
        comment?.children.push(richText('text', data));
        break;
    }
  }
  if (row) consumers?.get('row')?.(row);
  return root;
}

/** The root element of a workbook's part, whether it is XML or binary. */
export function readWorkbookPart(part: Part | undefined, consumers?: Consumers): XmlElement | undefined {
  if (!part) return undefined;
  return part.path.endsWith('.bin')
    ? parseBinaryPart(asBuffer(part.bytes), consumers)
    : parseXml(part.bytes, consumers);
}
