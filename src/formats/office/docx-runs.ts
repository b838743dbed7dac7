// The content of one Word paragraph.

import { hasLinks } from '../../markdown/link-syntax.js';
import { resolveHyperlink } from '../../markdown/links.js';
import { marker, type SpanStyle, type StyledSpan, writeSpans } from '../../markdown/spans.js';
import type { PartContext } from './context.js';
import type { DocxFields } from './docx-fields.js';
import { type Cascade, type DocxStyles, readRunFormat } from './docx-styles.js';
import { readGraphic, shapeProperties } from './drawing.js';
import { readMath } from './math.js';
import { mapSymbols, symbolAt } from './symbols.js';
import { child, children, descendants, readFlag, textBelow, value, type XmlElement } from './xml.js';

/** A story is one flow of text: the body, a header, a note. */
export interface StoryContext extends PartContext {
  styles: DocxStyles;
  fields: DocxFields;
  /** Gives the mark for a `footnoteReference`, `endnoteReference` or `commentReference`. */
  cite(reference: XmlElement): string;
}

const CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '\u2011'],
]);

export class RunReader {
  readonly spans: StyledSpan[] = [];
  /** What is anchored in the paragraph and follows it: text boxes, and the Markdown of charts and diagrams. */
  readonly anchored: (XmlElement | string)[] = [];

  constructor(
    private readonly context: StoryContext,
    private readonly paragraphStyle: Cascade,
  ) {}

  read(parent: XmlElement, url?: string): void {
    const { part, fields, omissions } = this.context;
    for (const element of parent.children) {
      const { name, attributes } = element;
      if (/^(?:ins|del|moveFrom|moveTo)$/.test(name)) omissions.add('tracked_changes');
      if (name === 'del' || name === 'moveFrom' || name.endsWith('Pr')) continue;
      if (name === 'r') this.#readRun(element, url);
      else if (name === 'oMath' || name === 'oMathPara') this.spans.push(readMath(element));
      else if (name === 'hyperlink') {
        const address = part.address(attributes.relationshipId);
        this.read(element, resolveHyperlink(address, this.context.url, attributes.anchor));
      } else if (name === 'fldSimple') {
        fields.begin();
        fields.addInstruction(attributes.instr ?? '');
        this.spans.push({ text: fields.separate() });
        this.read(element, url);
        fields.end();
      } else if (name === 'sdt') this.#readControl(element, url);
      else this.read(element, url);
    }
  }

  /** A content control. The prompt in an empty one must not pass for an answer. */
  #readControl(control: XmlElement, url: string | undefined): void {
    const box = child(control, 'sdtPr', 'checkbox');
    if (box) this.spans.push({ text: readFlag(box, 'checked') ? '☒' : '☐' });
    else if (isUnfilled(control)) this.spans.push({ text: markUnfilled(control), isMarkdown: true });
    else this.read(control, url);
  }

  #readRun(run: XmlElement, url: string | undefined): void {
    const { styles, fields, omissions } = this.context;
    const own = child(run, 'rPr');
    const { isHidden, font, ...style } = readRunFormat([
      own,
      ...styles.cascade(value(own, 'rStyle'), 'rPr'),
      ...this.paragraphStyle,
    ]);
    for (const element of run.children) {
      const { name, attributes, text } = element;
      if (name === 'instrText') fields.addInstruction(text);
      else if (name === 'fldChar') {
        if (attributes.fldCharType === 'begin') fields.begin(child(element, 'ffData'));
        else {
          const shown = attributes.fldCharType === 'end' ? fields.end() : fields.separate();
          if (!isHidden) this.spans.push({ text: shown });
        }
      } else if (!fields.showsText) continue;
      else if (!isHidden || name === 'commentReference')
        this.#readContent(element, { ...style, url: url ?? fields.url }, font);
      else if (text.trim()) omissions.add('hidden_text_omitted');
    }
  }

  #readContent(element: XmlElement, style: SpanStyle, font: string | undefined): void {
    const { name, attributes } = element;
    const add = (text = ''): unknown => this.spans.push({ ...style, text });
    if (name === 't') add(mapSymbols(element.text.replace(/[\r\n]/g, ' '), font));
    else if (name === 'sym' || name === 'symEx')
      add(symbolAt(Number.parseInt(attributes.char ?? '', 16), attributes.font));
    else if (name === 'ruby') add(`${textBelow(child(element, 'rubyBase'))}(${textBelow(child(element, 'rt'))})`);
    else if (name.endsWith('Reference')) this.spans.push({ text: this.context.cite(element), isMarkdown: true });
    else if (name === 'drawing') for (const frame of element.children) this.#readDrawing(frame, style);
    else if (name === 'pict' || name === 'object') this.#readLegacyDrawing(element, style);
    else if (name === 'contentPart') this.#markObject(style, 'drawing');
    else if (CHARACTERS.has(name)) add(CHARACTERS.get(name));
  }

  #markObject(style: SpanStyle, kind: string, description?: string): void {
    this.#addMarker(this.context.omissions.markObject(kind, description), style);
  }

  #addMarker(text: string, { url }: SpanStyle): void {
    this.spans.push({ text: ` ${text} `, url: hasLinks(text) ? undefined : url, isMarkdown: true });
  }

  #readDrawing(frame: XmlElement, style: SpanStyle): void {
    const content = descendants(frame, 'txbxContent', 'pic', 'chart', 'relIds');
    const boxes = content.filter(({ name }) => name === 'txbxContent');
    for (const box of boxes) this.anchored.push(box);
    // A lone shape with no text and no description is a rule or a background.
    const isDecoration = descendants(frame, 'wsp').length === 1 && !shapeProperties(frame)?.attributes.descr;
    if (content.length === boxes.length && (boxes.length > 0 || isDecoration)) return;
    const [mark = '', ...data] = readGraphic(frame, this.context);
    this.#addMarker(mark, style);
    for (const block of data) this.anchored.push(block);
  }

  /** VML, which older files use for everything, and newer ones for watermarks and embedded objects. */
  #readLegacyDrawing(drawing: XmlElement, style: SpanStyle): void {
    const [object] = descendants(drawing, 'OLEObject', 'control');
    if (object) {
      this.#markObject(style, 'embedded object', object.attributes.ProgID ?? object.attributes.name);
      return;
    }
    for (const element of descendants(drawing, 'txbxContent', 'imagedata', 'textpath')) {
      const { name, attributes } = element;
      if (name === 'txbxContent') this.anchored.push(element);
      else if (name === 'textpath') this.spans.push({ text: attributes.string ? ` ${attributes.string} ` : '' });
      else if (attributes.relationshipId || attributes.src) {
        this.#markObject(style, 'image', children(drawing, 'shape')[0]?.attributes.alt || attributes.title);
      }
    }
  }
}

export function isUnfilled(control: XmlElement): boolean {
  return readFlag(child(control, 'sdtPr'), 'showingPlcHdr') ?? false;
}

export function markUnfilled(control: XmlElement): string {
  return marker('not filled in', writeSpans([{ text: textBelow(child(control, 'sdtContent')) }]).join(' '));
}
