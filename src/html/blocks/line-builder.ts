import type { Marker } from '../dom/markers.js';
import { type Element, isBlank } from '../dom/tree.js';
import type { Run } from './block.js';
import { iconWords } from './icon-words.js';
import { breaksWord, collapseWhitespace, isBox, type Seam } from './spacing.js';

/** More icons in a row than this are a pattern, not words. */
const MAX_ICONS = 4;
const STARTS_WORD = /^[\p{L}\p{N}]/u;

function isSpace(code: number): boolean {
  return code <= 32 || code === 0xa0;
}

/** The runs of the block being read, and the style and link in force. */
export class LineBuilder {
  runs: Run[] = [];
  text = '';
  linked = 0;
  links = 0;
  lead: Element | undefined;
  style = 0;
  link: Element | undefined;
  /** False while inside a card whose link is written on another of its blocks. */
  showsLink = true;
  /** The nearest block element. */
  container: Element;
  /** The last text of this line that is not blank. Kept apart because reading the end of a growing string copies it. */
  lastText = '';
  #endsInSpace = false;
  #lastLink: Element | undefined;
  /** The address of the last marker, until text follows it. */
  #lastEmbed = '';
  readonly #seam: Seam = { closed: undefined, opened: undefined, isBoxEdge: false };
  /** Whether the last text was one that we generated, such as a marker, so that a word after it needs a space first. */
  #endsWord = false;
  /** Whether the last text was an opening bracket or quotation mark, which no space follows. */
  #isOpening = false;
  /** The icons since the last text. Whether they are written as words depends on the text that follows. */
  #icons: Element[] = [];

  constructor(root: Element) {
    this.container = root;
  }

  clear(): void {
    this.startCell();
    this.text = '';
    this.linked = 0;
    this.links = 0;
    this.lead = undefined;
    this.#lastLink = undefined;
  }

  /** Starts new runs within the same block. */
  startCell(): void {
    if (this.runs.length > 0) this.runs = [];
    if (this.#icons.length > 0) this.#icons = [];
    this.lastText = '';
    this.#isOpening = false;
  }

  /** Notes that an inline element begins. */
  enter(element: Element): void {
    if (element.size > 0) this.#seam.opened ??= element;
    this.#seam.isBoxEdge ||= isBox(element);
  }

  leave(element: Element): void {
    if (element.size > 0) {
      this.#seam.closed = element;
      this.#seam.opened = undefined;
    }
    this.#seam.isBoxEdge ||= isBox(element);
  }

  addText(text: string, parent: Element, kind: Run['kind'] = 'text'): void {
    if (isBlank(text)) {
      if (text !== '') this.addSpace();
      return;
    }
    if (this.#icons.length > 0) this.#addIconWords(text);
    if (this.lastText !== '' && !this.#endsInSpace && !isSpace(text.charCodeAt(0)) && this.#breaksBefore(text)) {
      this.addSpace();
    }
    this.attach(this.#isOpening ? text.trimStart() : text, parent, kind);
  }

  /** Keeps a following word from touching the last text. */
  endWord(): void {
    this.#endsWord = true;
  }

  /** Adds an opening bracket or quotation mark. */
  open(mark: string, parent: Element): void {
    this.addText(mark, parent);
    this.#isOpening = true;
  }

  close(mark: string, parent: Element): void {
    const last = this.runs.at(-1);
    const hadSpace = this.#endsInSpace;
    if (last?.kind === 'text' && hadSpace) last.text = last.text.trimEnd();
    this.attach(hadSpace ? `${mark} ` : mark, parent);
  }

  addSpace(): void {
    if (this.runs.length === 0 || this.#isOpening) return;
    this.text += ' ';
    this.#endsInSpace = true;
    this.add('text', ' ');
  }

  addBreak(): void {
    if (this.#icons.length > 0) this.#addIconWords('');
    this.#trimEnd();
    this.lastText = '';
    if (this.runs.length === 0 || this.runs.at(-1)?.kind === 'break') return;
    this.text += ' ';
    this.runs.push({ kind: 'break', text: '', style: 0, link: undefined, source: '' });
  }

  /** Whether only white space has come since the last line break. */
  endsInBreak(): boolean {
    if (this.lastText !== '') return false;
    this.#trimEnd();
    return this.runs.at(-1)?.kind === 'break';
  }

  addIcon(icon: Element): void {
    if (this.#icons.length < MAX_ICONS) this.#icons.push(icon);
  }

  /** A word that a small picture stands for. */
  addPictureWord(word: string, image: Element): void {
    this.#seam.isBoxEdge = true;
    this.addText(word, image);
    this.#endsWord = true;
  }

  addMarker({ text, source }: Marker): void {
    // A lazy frame and its noscript twin are one.
    if (source !== '' && source === this.#lastEmbed) return;
    this.#lastEmbed = source;
    if (this.lastText === '') {
      if (this.runs.at(-1)?.kind !== 'mark') this.addBreak();
    } else if (!this.#endsInSpace) this.addSpace();
    this.add('embed', text, source);
    this.#endsInSpace = false;
    this.#endsWord = true;
  }

  add(kind: Run['kind'], text: string, source = ''): void {
    const link = this.showsLink ? this.link : undefined;
    const last = this.runs.at(-1);
    const joins = last?.kind === kind && (kind === 'text' || kind === 'code');
    if (joins && last.style === this.style && last.link === link) last.text += text;
    else if (last) this.runs.push({ kind, text, style: this.style, link, source });
    else this.runs = [{ kind, text, style: this.style, link, source }];
  }

  /** The block's words with no markup. */
  plainText(): string {
    return collapseWhitespace(this.text.trim()).trim();
  }

  /** Completes the runs, with no line break at the end. */
  finish(): Run[] {
    if (this.#icons.length > 0) this.#addIconWords('');
    if (this.runs.length > 0 && this.endsInBreak()) this.runs.pop();
    return this.runs;
  }

  /** Adds text that belongs to the word before it. */
  attach(text: string, parent: Element, kind: Run['kind'] = 'text'): void {
    this.lead ??= parent;
    this.text += text;
    if (this.link) {
      this.linked += text.trim().length;
      if (this.link !== this.#lastLink) this.links++;
      this.#lastLink = this.link;
    }
    this.add(kind, text);
    this.lastText = text;
    this.#lastEmbed = '';
    this.#endsInSpace = isSpace(text.charCodeAt(text.length - 1));
    this.#endsWord = this.#isOpening = this.#seam.isBoxEdge = false;
    this.#seam.closed = this.#seam.opened = undefined;
  }

  #breaksBefore(text: string): boolean {
    if (this.#endsWord) return STARTS_WORD.test(text);
    const seam = this.#seam;
    const hasMarkup = seam.isBoxEdge || seam.closed !== undefined || seam.opened !== undefined;
    return hasMarkup && breaksWord(this.lastText, text, seam, this.container);
  }

  #addIconWords(after: string): void {
    const icons = this.#icons;
    this.#icons = [];
    const words = iconWords(icons, this.lastText, after, this.container);
    const [first = this.container] = icons;
    if (!words) {
      // The icons are not written, but they still part the texts on either side.
      this.#endsWord ||= /^\d\d/.test(this.lastText.slice(-1) + after.slice(0, 1));
      this.#seam.isBoxEdge ||= icons.some(({ tag }) => tag === 'svg' || tag === 'img' || tag === '#label');
      return;
    }
    const { link, style } = this;
    this.link = undefined;
    this.style = 0;
    if (!this.lastText.endsWith('(')) this.addSpace();
    this.attach(words, first.parent ?? first);
    this.#endsWord = true;
    this.link = link;
    this.style = style;
  }

  #trimEnd(): void {
    for (let last = this.runs.at(-1); last?.kind === 'text' && isBlank(last.text); last = this.runs.at(-1)) {
      this.runs.pop();
    }
  }
}
