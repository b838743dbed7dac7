import { decodeHTML } from 'entities/decode';
import { enforce, MAX_CHARACTERS, MAX_CLASS_LENGTH, MAX_ELEMENTS, MAX_STYLE_LENGTH } from '../../core/limits.js';
import { type AttributeTable, HashedNames, hashName } from './attributes.js';
import { COUNTER_ATTRIBUTES, STRIKE_ATTRIBUTES, TEX_ATTRIBUTES } from './conventions.js';
import { OpenElements } from './open-elements.js';
import { ANCHOR, BLOCK, CONTROL, EMBED, INDEXED, RAW_TEXT, SHAPE, STRIKE, type Tag, tagNamed, VOID } from './tags.js';
import { applyTemplates } from './templates.js';
import { Tokenizer, type TokenSink } from './tokenizer.js';
import {
  ARIA_HIDDEN,
  type Document,
  Element,
  HAS_COUNT,
  HAS_LABEL,
  HAS_MATH_NODES,
  HAS_TEX,
  HIDDEN,
  TOGGLES_TAB,
} from './tree.js';

/** Stands for the span between React's `<!--$?-->` and `<!--/$-->`: a placeholder for content that comes later. */
const SUSPENSE = tagNamed('#suspense');
const SVG = tagNamed('svg');
const MATH = tagNamed('math');
const ROOT: Tag = { name: 'body', flags: BLOCK, index: tagNamed('body').index };

/** An `svg` keeps only this many of its shapes, which is enough to tell one icon from another. */
const MAX_SHAPES = 3;

/** The attributes that are read while parsing, and what each is read as. */
const EAGER_ATTRIBUTES = new HashedNames(
  Object.entries({
    id: ['id'],
    style: ['style'],
    role: ['role'],
    hidden: ['hidden'],
    ariaHidden: ['aria-hidden'],
    label: ['aria-label'],
    tex: TEX_ATTRIBUTES,
    strike: STRIKE_ATTRIBUTES,
    count: COUNTER_ATTRIBUTES,
    mathNode: ['data-mml-node'],
    controls: ['aria-controls'],
    toggle: ['data-toggle', 'data-bs-toggle'],
    target: ['data-target', 'data-bs-target'],
    annotation: ['itemprop', 'itemscope', 'itemtype', 'property', 'typeof'],
  }).flatMap(([use, names]) => names.map((name): [string, string] => [name, use])),
);
const CLASS = hashName('class');

/** Builds the tree from tokens, in time linear in the page however it is nested. */
class TreeBuilder implements TokenSink {
  readonly #document: Document;
  readonly #html: string;
  readonly #tokenizer: Tokenizer;
  readonly #attributes: AttributeTable;
  readonly #open: OpenElements;
  readonly #isXml: boolean;
  readonly #hasReturns: boolean;
  /** For each open React boundary, whether its content is still to come. */
  readonly #boundaries: boolean[] = [];
  #elements = 0;
  /** The outermost open `svg` or `math`. */
  #foreign: Element | undefined;
  #shapes = 0;

  constructor(html: string) {
    const root = new Element(ROOT);
    this.#document = {
      root,
      head: [],
      links: [],
      controls: [],
      templates: [],
      annotated: [],
      byId: new Map(),
      controlled: new Set(),
      bodyStart: undefined,
      setsVisibility: false,
    };
    this.#html = html;
    this.#tokenizer = new Tokenizer(html, this);
    this.#attributes = this.#tokenizer.attributes;
    this.#open = new OpenElements(root);
    this.#isXml = /^\s*<\?xml/.test(html.slice(0, 100));
    this.#hasReturns = html.includes('\r');
  }

  build(): Document {
    this.#tokenizer.run();
    applyTemplates(this.#document);
    return this.#document;
  }

  text(start: number, end: number): void {
    const { current } = this.#open;
    const text = this.#html.slice(start, end);
    if (current.flags & RAW_TEXT && (current.tag === 'script' || current.tag === 'style')) current.append(text);
    else {
      const lines = this.#hasReturns && text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
      const isEncoded = current.tag !== 'xmp' && current.tag !== 'plaintext';
      current.append(isEncoded && lines.includes('&') ? decodeHTML(lines) : lines);
    }
  }

  startTag(tag: Tag, firstAttribute: number, isSelfClosing: boolean): boolean {
    const { name, flags } = tag;
    const open = this.#open;
    if (name === 'body') this.#document.bodyStart ??= this.#document.root.children.length;
    if (name === 'html' || name === 'body') this.#addToRoot(firstAttribute);
    if (name === 'html' || name === 'body' || name === 'head') return false;
    if (this.#foreign) {
      // In a formula that MathJax has drawn, the shapes name the characters, so all are kept.
      if (flags & SHAPE && ++this.#shapes > MAX_SHAPES && !(this.#foreign.attributeFlags & HAS_MATH_NODES))
        return false;
      if (flags & BLOCK && this.#foreign.tag === 'svg') this.#leaveDrawing();
    }
    if (!open.makeRoomFor(tag, firstAttribute === this.#attributes.length)) return false;
    const element = this.#insert(tag, firstAttribute);
    const startsForeign = name === 'svg' || name === 'math';
    if (flags & VOID || (isSelfClosing && (this.#isXml || this.#foreign || startsForeign))) return false;
    open.push(element, tag);
    if (startsForeign && !this.#foreign) {
      this.#foreign = element;
      this.#shapes = 0;
    }
    // An iframe left open in a noscript must not swallow the page.
    return (flags & RAW_TEXT) !== 0 && !this.#foreign && !(flags & EMBED && element.parent?.tag === 'noscript');
  }

  endTag(tag: Tag): void {
    const matched = !(tag.flags & VOID) && this.#open.end(tag);
    if (!matched && (tag.name === 'p' || tag.name === 'br')) this.#insert(tag, this.#attributes.length);
    if (this.#foreign && !this.#open.isOpen(this.#foreign.tag === 'svg' ? SVG : MATH)) this.#foreign = undefined;
  }

  comment(start: number, end: number): void {
    if (end - start > 2) return;
    const mark = this.#html.slice(start, end);
    if (mark === '/$') {
      if (this.#boundaries.pop()) this.#open.end(SUSPENSE);
    } else if (mark.startsWith('$')) {
      this.#boundaries.push(mark === '$?');
      if (mark === '$?') this.startTag(SUSPENSE, this.#attributes.length, false);
    }
  }

  allowsCdata(): boolean {
    return this.#isXml || this.#foreign !== undefined;
  }

  cdata(start: number, end: number): void {
    this.#open.current.append(this.#html.slice(start, end));
  }

  #insert(tag: Tag, firstAttribute: number): Element {
    enforce(++this.#elements, MAX_ELEMENTS, 'elements');
    const parent = this.#open.current;
    const element = new Element(tag, parent, this.#attributes, firstAttribute);
    this.#readAttributes(element, firstAttribute);
    parent.append(element);
    if (element.id !== '' && !this.#document.byId.has(element.id)) this.#document.byId.set(element.id, element);
    if (tag.flags & (ANCHOR | INDEXED)) this.#index(element);
    else if (tag.flags & CONTROL) this.#document.controls.push(element);
    return element;
  }

  /** The root stands for both `html` and `body`, and has the attributes of both. */
  #addToRoot(firstAttribute: number): void {
    const { root } = this.#document;
    if (root.className.length < MAX_CLASS_LENGTH) this.#readAttributes(root, firstAttribute);
    root.addAttributes(this.#attributes, firstAttribute);
  }

  #readAttributes(element: Element, first: number): void {
    const attributes = this.#attributes;
    for (let index = first; index < attributes.length; index++) {
      const hash = attributes.hash(index);
      if (hash === CLASS) {
        const names = attributes.rawValue(index, MAX_CLASS_LENGTH);
        element.className = element.className === '' ? names : `${element.className} ${names}`;
      } else {
        const use = EAGER_ATTRIBUTES.get(hash);
        if (use) this.#readAttribute(element, use, index);
      }
    }
  }

  #readAttribute(element: Element, use: string, index: number): void {
    const attributes = this.#attributes;
    const { controlled, annotated } = this.#document;
    if (use === 'id') element.id ||= attributes.value(index);
    else if (use === 'style') {
      element.style ||= attributes.rawValue(index, MAX_STYLE_LENGTH);
      this.#document.setsVisibility ||= /visibility/i.test(element.style);
    } else if (use === 'label') element.attributeFlags |= HAS_LABEL;
    else if (use === 'role') element.role ||= attributes.rawValue(index).toLowerCase();
    else if (use === 'ariaHidden') {
      if (attributes.rawValue(index).toLowerCase() === 'true') element.attributeFlags |= ARIA_HIDDEN;
    } else if (use === 'hidden') {
      if (attributes.rawValue(index).toLowerCase() !== 'until-found') element.attributeFlags |= HIDDEN;
    } else if (use === 'tex') element.attributeFlags |= HAS_TEX;
    else if (use === 'count') element.attributeFlags |= HAS_COUNT;
    else if (use === 'mathNode') (this.#foreign ?? element).attributeFlags |= HAS_MATH_NODES;
    else if (use === 'strike') element.flags |= attributes.rawValue(index) === 'false' ? 0 : STRIKE;
    else if (use === 'toggle')
      element.attributeFlags |= /^(?:tab|pill)$/.test(attributes.rawValue(index)) ? TOGGLES_TAB : 0;
    else if (use === 'controls') controlled.add(attributes.value(index));
    else if (use === 'target') controlled.add(attributes.value(index).slice(1));
    else if (annotated.at(-1) !== element) annotated.push(element);
  }

  /** HTML inside a drawing that was never closed ends the drawing. */
  #leaveDrawing(): void {
    if (this.#open.isOpen(tagNamed('foreignobject'))) return;
    this.#open.end(SVG);
    this.#foreign = undefined;
  }

  #index(element: Element): void {
    const { tag } = element;
    if (tag === 'a' || tag === 'area' || tag === 'frame' || tag === 'iframe') this.#document.links.push(element);
    else if (tag === 'template') this.#document.templates.push(element);
    else if (!this.#foreign) this.#document.head.push(element);
  }
}

export function parse(html: string): Document {
  enforce(html.length, MAX_CHARACTERS, 'characters');
  return new TreeBuilder(html).build();
}
