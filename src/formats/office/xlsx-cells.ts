// A cell's value as the user sees it.

import { getFormatFromId, parseDate } from 'numfmt';
import { resolveHyperlink } from '../../markdown/links.js';
import { escapeInline, marker, type SpanStyle, type StyledSpan, writeLink, writeSpans } from '../../markdown/spans.js';
import type { PartContext } from './context.js';
import { compileNumberFormat, GENERAL, type NumberFormat } from './number-format.js';
import { mapSymbols } from './symbols.js';
import { readWorkbookPart } from './xlsb.js';
import { child, children, isTrue, readFlag, value, type XmlElement } from './xml.js';

interface CellFont extends SpanStyle {
  name?: string;
}

interface CellStyle {
  show: NumberFormat;
  /** Set only if the font changes what the text says. */
  font?: CellFont;
}

const PLAIN_STYLE: CellStyle = { show: GENERAL };
/** Text that needs neither escaping nor cleaning, which is most of a large sheet. */
const PLAIN_TEXT = /^(?! )(?:[A-Za-z0-9.,:;@/()%$#+'-]| (?! |$))*$/;
/** A stored number that the General format shows as it is. */
const PLAIN_NUMBER = /^(?=.{1,15}$)-?[1-9]\d*(?:\.\d*[1-9])?$/;

function readFont(font: XmlElement | undefined): CellFont | undefined {
  const name = value(font, 'name') ?? value(font, 'rFont');
  const alignment = value(font, 'vertAlign');
  const script = alignment === 'superscript' ? 'sup' : alignment === 'subscript' ? 'sub' : undefined;
  const isStruck = readFlag(font, 'strike');
  return script || isStruck || mapSymbols('a', name) !== 'a' ? { name, script, isStruck } : undefined;
}

/** Reads an element that holds text or runs of it. Phonetic guides (`rPh`) are left out. */
export function readRichText(element: XmlElement | undefined, cellFont?: CellFont): StyledSpan[] {
  return (element?.children ?? []).flatMap((run) => {
    if (run.name !== 't' && run.name !== 'r') return [];
    const own = child(run, 'rPr');
    const font = own ? readFont(own) : cellFont;
    return [{ ...font, text: mapSymbols(readText(child(run, 't') ?? run), font?.name) }];
  });
}

/** Characters that XML cannot hold are stored as _x000D_. */
function readText(element: XmlElement | undefined): string {
  return (element?.text ?? '').replace(/_x([\da-f]{4})_/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** A string item as plain text, unless it has runs with formatting of their own. */
function simplifyString(item: XmlElement | undefined): string | XmlElement {
  return item && child(item, 'r') ? item : readText(child(item, 't'));
}

function writeCellText(text: string, font?: CellFont): string {
  if (!font && text.length < 1000 && PLAIN_TEXT.test(text)) return text;
  return writeSpans([{ ...font, text: mapSymbols(text, font?.name) }]).join('<br>');
}

function writeString(item: string | XmlElement, font: CellFont | undefined): string {
  return typeof item === 'string' ? writeCellText(item, font) : writeSpans(readRichText(item, font)).join('<br>');
}

export class CellReader {
  readonly #context: PartContext;
  /** Plain text, or runs where it has formatting of its own. */
  readonly #sharedStrings: (string | XmlElement)[] = [];
  readonly #styles: CellStyle[];
  /** Libraries that cannot calculate store 0 as each result, and ask the spreadsheet to work them out on opening. */
  readonly #hasPlaceholderResults: boolean;

  constructor(context: PartContext, workbook: XmlElement | undefined) {
    this.#context = context;
    const addString = (item: XmlElement): void => {
      this.#sharedStrings.push(simplifyString(item));
    };
    readWorkbookPart(context.part.related('sharedStrings'), new Map([['si', addString]]));
    this.#hasPlaceholderResults = isTrue(child(workbook, 'calcPr')?.attributes.fullCalcOnLoad);
    const countsFrom1904 = isTrue(child(workbook, 'workbookPr')?.attributes.date1904);
    const styles = readWorkbookPart(context.part.related('styles'));
    const codes = new Map(
      children(child(styles, 'numFmts'), 'numFmt').map(({ attributes }) => [
        attributes.numFmtId,
        attributes.formatCode,
      ]),
    );
    const fonts = children(child(styles, 'fonts'), 'font').map(readFont);
    this.#styles = children(child(styles, 'cellXfs'), 'xf').map(({ attributes: { numFmtId = '0', fontId } }) => ({
      show: compileNumberFormat(codes.get(numFmtId) ?? getFormatFromId(Number(numFmtId)) ?? '', countsFrom1904),
      font: fonts[Number(fontId)],
    }));
  }

  /** One line of Markdown. */
  read(cell: XmlElement): string {
    const formula = child(cell, 'f')?.text;
    const stored = child(cell, 'v')?.text;
    if (formula === undefined) return this.#readValue(cell, stored ?? '');
    const [, target, label] = /^HYPERLINK\(\s*"([^"]+)"\s*(?:[,;]\s*"([^"]*)"\s*)?[,;)]/i.exec(formula) ?? [];
    const url = resolveHyperlink(target, this.#context.url);
    const isMissing = stored
      ? stored === '0' && this.#hasPlaceholderResults
      : cell.attributes.t !== 'str' && !child(cell, 'is');
    if (url)
      return writeLink((isMissing ? writeCellText(label ?? '') : this.#readValue(cell, stored ?? '')) || url, url);
    if (!isMissing) return this.#readValue(cell, stored ?? '');
    this.#context.omissions.add('formulas_not_calculated');
    return marker('formula, no stored result', formula && escapeInline(`=${formula.replace(/\s+/g, ' ')}`));
  }

  #readValue(cell: XmlElement, stored: string): string {
    const { t: type, s: styleIndex = '0', vm: richValue } = cell.attributes;
    const { show, font } = this.#styles[Number(styleIndex)] ?? PLAIN_STYLE;
    if (type === 'inlineStr') return writeString(simplifyString(child(cell, 'is')), font);
    if (stored === '') return '';
    if (type === 's') return writeString(this.#sharedStrings[Number(stored)] ?? '', font);
    if (type === 'b') return isTrue(stored) ? 'TRUE' : 'FALSE';
    // A picture or a linked record in a cell is stored as the error #VALUE!, which the user never sees.
    if (type === 'e' && richValue) return this.#context.omissions.markObject('embedded object');
    if (type === 'str' || type === 'e') return writeCellText(stored, font);
    if (show === GENERAL && (type === 'd' || PLAIN_NUMBER.test(stored))) return writeCellText(stored, font);
    const number = type === 'd' ? parseDate(stored.replace('T', ' ').replace('Z', ''))?.value : Number(stored);
    return writeCellText(typeof number === 'number' && Number.isFinite(number) ? show(number) : stored, font);
  }
}
