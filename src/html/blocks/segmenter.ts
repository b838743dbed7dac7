import { ADMONITION, SIGNATURE } from '../dom/conventions.js';
import { KEEPS_LINES, LINE_THROUGH, WHITE_SPACE } from '../dom/style/declarations.js';
import { ANCHOR, BLOCK, BREAK, HEADING, PRE, TABLE, UNSEEN } from '../dom/tags.js';
import { type Element, isBlank, type Node } from '../dom/tree.js';
import { BOLD, type Layout, STRUCK } from './block.js';
import { readCode } from './code.js';
import { isCodeBlock, mayBeCodeBlock } from './code-blocks.js';
import { isCodeDecoration } from './code-chrome.js';
import { readDrawn, readInline } from './inline-elements.js';
import { landmarkInside } from './landmarks.js';
import { LayoutBuilder } from './layout-builder.js';
import { LineBuilder } from './line-builder.js';
import { mayNest, NestingTracker } from './nesting.js';
import { readFlattened, readTable } from './table-cells.js';
import { isReferenceEntry, isTable } from './tables.js';
import type { Walk } from './walk.js';

/** Walks the visible tree once and cuts it into blocks. */
class BlockSegmenter implements Walk {
  readonly line: LineBuilder;
  readonly output: LayoutBuilder;
  readonly nestings = new NestingTracker();
  readonly language: string;
  singleLine: Element | undefined;
  inCell = false;
  keepsLines = false;
  quotationDepth = 0;

  constructor(root: Element) {
    this.line = new LineBuilder(root);
    this.output = new LayoutBuilder(this.line);
    this.language = root.attribute('lang')?.slice(0, 2).toLowerCase() ?? '';
  }

  read(element: Element): void {
    const { line, output, keepsLines } = this;
    const { blocks } = output.layout;
    const { flags, css } = element;
    const isBlock = flags & BLOCK || (mayBeCodeBlock(element) && isCodeBlock(element));
    if (isBlock && !this.singleLine) output.flush();
    element.firstBlock = blocks.length;
    if (element.id !== '' || flags & ANCHOR) output.recordTargets(element);
    const { style } = line;
    if (css & LINE_THROUGH) line.style |= STRUCK;
    if (css & WHITE_SPACE) this.keepsLines = (css & KEEPS_LINES) !== 0;
    if (flags & UNSEEN) {
      readDrawn(this, element);
      if (isBlock && !this.singleLine) output.flush();
    } else if (flags & BREAK) this.#breakLine();
    else if (isCodeDecoration(element)) output.recordTargetsInside(element);
    else if (!isBlock) readInline(this, element);
    else if (this.singleLine) readFlattened(this, element);
    else this.#readBlock(element);
    line.style = style;
    this.keepsLines = keepsLines;
    element.endBlock = blocks.length;
  }

  readAll(nodes: Node[], parent: Element): void {
    for (const node of nodes) {
      if (typeof node !== 'string') this.read(node);
      else if (this.keepsLines && node.includes('\n')) this.#readLines(node, parent);
      else this.line.addText(node, parent);
    }
  }

  /** Two line breaks in a row end a paragraph. */
  #breakLine(): void {
    const { line } = this;
    if (this.singleLine && !this.inCell) line.addSpace();
    else if (!this.singleLine && line.endsInBreak()) this.output.flush();
    else line.addBreak();
  }

  #readLines(text: string, parent: Element): void {
    text.split('\n').forEach((part, at) => {
      if (at > 0) this.#breakLine();
      this.line.addText(part, parent);
    });
  }

  #readBlock(element: Element): void {
    const { line, output } = this;
    const { container } = line;
    const { nesting, landmark } = output;
    const { flags, tag } = element;
    line.container = element;
    output.landmark = landmarkInside(element, landmark);
    if (mayNest(element)) output.nesting = this.nestings.inside(element, nesting, output.layout.blocks);
    if (tag === '#math') output.add('math', String(element.children[0]));
    else if (isCodeBlock(element)) this.#readCodeBlock(element);
    else if ((flags & HEADING || element.role === 'heading' || tag === 'dt') && isOneLine(element)) {
      this.#readTitle(element);
    } else if (!isTable(element) || !readTable(this, element)) {
      this.readAll(element.children, element);
      output.flush();
    }
    if (tag === 'dt' || tag === 'dd') output.define(element);
    else if (tag === 'td' && isReferenceEntry(element)) output.defineCell(element);
    line.container = container;
    output.nesting = nesting;
    output.landmark = landmark;
  }

  #readCodeBlock(element: Element): void {
    const { text, language, title } = readCode(element);
    this.line.addText(title, element);
    this.output.flush();
    this.output.recordTargetsInside(element);
    const block = this.output.add('code', text);
    if (block) block.language = language;
  }

  #readTitle(element: Element): void {
    const { line, output } = this;
    this.singleLine = element;
    if (element.flags & HEADING && line.link) line.showsLink = true;
    this.readAll(element.children, element);
    this.singleLine = undefined;
    if (isCalloutTitle(element)) {
      line.runs = line.runs.map((run) => ({ ...run, style: run.style | BOLD }));
      output.flush();
      return;
    }
    const block = output.flush(element.tag === 'dt' ? 'term' : 'heading');
    if (!block) return;
    block.level = Math.min(6, Math.max(1, Math.trunc(Number(element.attribute('aria-level') ?? element.tag[1])) || 2));
    if (element.classFlags & SIGNATURE) {
      block.runs = [{ kind: 'code', text: block.text, style: 0, link: undefined, source: '' }];
    }
  }
}

/** Whether a heading or term can be written on one line. One left unclosed swallows the text after it, and cannot. */
function isOneLine(element: Element): boolean {
  return !(element.descendantFlags & (PRE | TABLE)) && (element.size < 400 || !(element.descendantFlags & BLOCK));
}

/** The title of a box with a note or a warning. As a heading, it would claim all the text after the box. */
function isCalloutTitle(heading: Element): boolean {
  const { tag, size, parent } = heading;
  if (!parent || !(parent.classFlags & ADMONITION || parent.role === 'note') || size >= 20) return false;
  if (!/^h[3-6]$/.test(tag) || parent.tag === 'article' || parent.tag === 'section') return false;
  const first = parent.children.find((node) => (typeof node === 'string' ? !isBlank(node) : node.size > 0));
  return first === heading;
}

export function segment(root: Element): Layout {
  const segmenter = new BlockSegmenter(root);
  segmenter.read(root);
  return segmenter.output.layout;
}
