import type { AttributeTable } from './attributes.js';
import { NO_CLASS } from './class-list.js';
import { BLOCK, type Tag, tagNamed, UNSEEN } from './tags.js';

export type Node = Element | string;

// The bits of `Element.attributeFlags`.
export const HIDDEN = 1;
export const ARIA_HIDDEN = 1 << 1;
/** The element has an `aria-label`. */
export const HAS_LABEL = 1 << 2;
/** The element has an attribute in which formulas keep their source. */
export const HAS_TEX = 1 << 3;
/** The element has an attribute that only animated counters have. */
export const HAS_COUNT = 1 << 4;
/** The element is the `svg` of a formula that MathJax has drawn. */
export const HAS_MATH_NODES = 1 << 5;
/** The element is a tab by Bootstrap's convention. */
export const TOGGLES_TAB = 1 << 6;
/** A style rule hides the element. Set by `applyStyleRules`, as is the next. */
export const STYLED_AWAY = 1 << 7;
/** It is hidden in a way that no click undoes: off the screen, or with no size or colour to its text. */
export const CONCEALED = 1 << 8;

/** Shared by all elements without children, so it is replaced and never added to. */
const NO_CHILDREN: Node[] = [];
/** The root's attributes. They come from both `html` and `body`, so they are not one range of the `AttributeTable`. */
const MERGED_ATTRIBUTES = new WeakMap<Element, Map<string, string>>();
const MAX_MERGED_ATTRIBUTES = 256;
const NOT_BLANK = /[!-\x9f\xa1-\uffff]/;

export class Element {
  tag: string;
  /** Bits from `tags.ts`. */
  flags: number;
  parent: Element | undefined;
  children = NO_CHILDREN;
  id = '';
  className = '';
  role = '';
  /** Its `style` attribute. */
  style = '';
  attributeFlags = 0;
  readonly #attributes: AttributeTable | undefined;
  readonly #firstAttribute: number;
  readonly #endAttribute: number;

  // `keepVisible` sets the fields from here to `images`.
  classList = NO_CLASS;
  /** What its class names say about it: bits from `conventions.ts`. */
  classFlags = 0;
  /** Its effective style, less what it inherits: bits from `style/declarations.ts`. */
  css = 0;
  /** The tag flags of everything visible inside it. */
  descendantFlags = 0;
  /** Roughly how many visible characters it has. */
  size = 0;
  /** How many elements were written inside it, and how many of them are pictures. */
  elements = 0;
  images = 0;

  /** The element's blocks are `[firstBlock, endBlock)` of the page's blocks. Set by `segment`. */
  firstBlock = 0;
  endBlock = 0;
  /** The element's index among the boxes that the main-content model measures; -1 until it is given one. */
  box = -1;

  /** The element's attributes are the entries of `attributes` from `firstAttribute` to the last that has been added. */
  constructor(tag: Tag, parent?: Element, attributes?: AttributeTable, firstAttribute = 0) {
    this.tag = tag.name;
    this.flags = tag.flags;
    this.parent = parent;
    this.#attributes = attributes;
    this.#firstAttribute = firstAttribute;
    this.#endAttribute = attributes ? attributes.length : 0;
  }

  get hidden(): boolean {
    return (this.attributeFlags & HIDDEN) !== 0;
  }

  get ariaHidden(): boolean {
    return (this.attributeFlags & ARIA_HIDDEN) !== 0;
  }

  /** Whether it has attributes other than `class` and `style`. */
  get hasOtherAttributes(): boolean {
    return this.#endAttribute - this.#firstAttribute > Number(this.className !== '') + Number(this.style !== '');
  }

  /** The first three children get arrays of exact size: `push` reserves room for seventeen, and most elements have few. */
  append(node: Node): void {
    const { children } = this;
    if (children.length === 0) this.children = [node];
    else if (children.length === 1) this.children = [children[0] ?? '', node];
    else if (children.length === 2) this.children = [children[0] ?? '', children[1] ?? '', node];
    else children.push(node);
  }

  attribute(name: string): string | undefined {
    const attributes = this.#attributes;
    if (!attributes) return MERGED_ATTRIBUTES.get(this)?.get(name);
    const index = attributes.indexOf(name, this.#firstAttribute, this.#endAttribute);
    return index < 0 ? undefined : attributes.value(index);
  }

  hasAttribute(name: string): boolean {
    if (!this.#attributes) return this.attribute(name) !== undefined;
    return this.#attributes.indexOf(name, this.#firstAttribute, this.#endAttribute) >= 0;
  }

  /** The names are in lower case. */
  attributeNames(): string[] {
    const attributes = this.#attributes;
    if (!attributes) return [...(MERGED_ATTRIBUTES.get(this)?.keys() ?? [])];
    const first = this.#firstAttribute;
    return Array.from({ length: this.#endAttribute - first }, (_, at) => attributes.name(first + at));
  }

  /** For the root: takes on the table's attributes from `first` on, except those with a name that it already has. */
  addAttributes(attributes: AttributeTable, first: number): void {
    const merged = MERGED_ATTRIBUTES.get(this) ?? new Map<string, string>();
    MERGED_ATTRIBUTES.set(this, merged);
    for (let index = first; index < attributes.length && merged.size < MAX_MERGED_ATTRIBUTES; index++) {
      if (!merged.has(attributes.name(index))) merged.set(attributes.name(index), attributes.value(index));
    }
  }

  rename(name: string): void {
    this.tag = name;
    this.flags = tagNamed(name).flags;
  }

  /** Replaces the element's children with `text`. */
  setText(text: string): void {
    this.children = [text];
    this.size = text.length;
  }
}

/** A parsed page: its tree, and the elements that later steps would otherwise search for. */
export interface Document {
  root: Element;
  /** Every title, base, meta, link, script and style, in order. */
  head: Element[];
  /** Every element that leads to another page, hidden or not. */
  links: Element[];
  /** Every button, input, select and textarea, hidden or not. */
  controls: Element[];
  templates: Element[];
  /** Every element with microdata or RDFa attributes, hidden or not. */
  annotated: Element[];
  byId: Map<string, Element>;
  /** The ids of elements that a button, tab or summary opens. */
  controlled: Set<string>;
  /** How many of the root's children came before the `body` tag, if there was one. */
  bodyStart: number | undefined;
  /** Whether some `style` attribute mentions `visibility`. */
  setsVisibility: boolean;
  /** The text of the style sheet that a link's `href` leads to, if it was read. */
  linkedSheet?: (href: string) => string | undefined;
}

/** Visits what is inside `element` in order, without recursion. Return false to skip an element's children. */
export function descend(element: Element, visit: (node: Node) => boolean): void {
  if (element.children.length === 0) return;
  const pending = element.children.toReversed();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (!visit(node) || typeof node === 'string') continue;
    for (let at = node.children.length - 1; at >= 0; at--) pending.push(node.children[at] ?? '');
  }
}

export function textOf(element: Element): string {
  const { children } = element;
  if (children.length === 0) return '';
  if (children.length === 1 && typeof children[0] === 'string') return children[0];
  let text = '';
  descend(element, (node) => {
    if (typeof node === 'string') text += node;
    else if (node.flags & BLOCK || node.tag === 'br') text += ' ';
    return typeof node !== 'string' && !(node.flags & UNSEEN);
  });
  return text;
}

export function find(element: Element, matches: (candidate: Element) => boolean): Element | undefined {
  let found: Element | undefined;
  descend(element, (node) => {
    if (!found && typeof node !== 'string' && matches(node)) found = node;
    return !found;
  });
  return found;
}

/** `element` and the elements around it, from the inside out, up to `count` in all. */
export function outwardFrom(element: Element | undefined, count: number): Element[] {
  const chain: Element[] = [];
  for (let outer = element; outer && chain.length < count; outer = outer.parent) chain.push(outer);
  return chain;
}

export function childElements(element: Element): Element[] {
  return element.children.filter((node) => typeof node !== 'string');
}

export function isBlank(text: string): boolean {
  if (text.length === 0) return true;
  const first = text.charCodeAt(0);
  // The first character settles most texts. The regex is slow to start, but crosses long indentation faster than a loop.
  return (first <= 32 || first === 0xa0) && (text.length === 1 || !NOT_BLANK.test(text));
}
