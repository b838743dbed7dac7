import { type Document, type Element, isBlank, type Node } from '../../dom/tree.js';

/** An element where a browser's DOM has it, which is what a selector copied from the browser's tools describes. */
export interface DomElement {
  tag: string;
  /** The parsed element; undefined for an element that the page only implies, such as `head` or a `tbody`. */
  source: Element | undefined;
  parent: DomElement | undefined;
  children: DomElement[];
  /** Its place among its siblings, and among those with its tag, from 0. */
  index: number;
  typeIndex: number;
  /** How many children have each tag. */
  typeCounts: Map<string, number> | undefined;
}

const HEAD_TAGS = new Set(['base', 'link', 'meta', 'noscript', 'script', 'style', 'template', 'title']);
/** The element that a browser puts between a parent and a child, by their tags. */
const IMPLIED = new Map([
  ['table col', 'colgroup'],
  ...['tr', 'td', 'th'].map((tag) => [`table ${tag}`, 'tbody'] as const),
  ...['thead', 'tbody', 'tfoot'].flatMap((group) => ['td', 'th'].map((tag) => [`${group} ${tag}`, 'tr'] as const)),
]);
const HOLDS_ROWS = new Set(['table', 'thead', 'tbody', 'tfoot', 'tr']);

function createElement(tag: string, source: Element | undefined, parent?: DomElement): DomElement {
  const typeIndex = parent?.typeCounts?.get(tag) ?? 0;
  const index = parent?.children.length ?? 0;
  const element = { tag, source, parent, children: [], index, typeIndex, typeCounts: undefined };
  if (parent) {
    parent.children.push(element);
    parent.typeCounts ??= new Map();
    parent.typeCounts.set(tag, typeIndex + 1);
  }
  return element;
}

/** `parent`, or the `tbody` or `tr` inside it that a child with `tag` implies. */
function parentFor(tag: string, parent: DomElement): DomElement {
  const implied = IMPLIED.get(`${parent.tag} ${tag}`);
  if (!implied) return parent;
  const last = parent.children.at(-1);
  return parentFor(tag, last?.tag === implied && !last.source ? last : createElement(implied, undefined, parent));
}

/** How many of the root's children a browser puts in `head`. */
function countHead({ root, bodyStart = root.children.length }: Document): number {
  const first = root.children.findIndex((node) =>
    typeof node === 'string' ? !isBlank(node.replace('\ufeff', '')) : !HEAD_TAGS.has(node.tag),
  );
  return first < 0 ? bodyStart : Math.min(first, bodyStart);
}

/** Every element of the page in order, from `html` on. Call it before the tree is pruned. */
export function listDomElements(document: Document): DomElement[] {
  const { root } = document;
  const html = createElement('html', root);
  const head = createElement('head', undefined, html);
  const body = createElement('body', root, html);
  const headLength = countHead(document);
  const pending: [Node, DomElement][] = root.children.map((node, at) => [node, at < headLength ? head : body]);
  pending.reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    if (typeof node === 'string') continue;
    // A browser has none of our parser's `#` wrappers, and it moves the children of a form among table rows out to the form's parent.
    const element = node.tag.startsWith('#') ? parent : createElement(node.tag, node, parentFor(node.tag, parent));
    const holder = node.tag === 'form' && HOLDS_ROWS.has(parent.tag) ? parent : element;
    for (const child of node.children.toReversed()) pending.push([child, holder]);
  }
  const elements: DomElement[] = [];
  const unvisited = [html];
  for (let element = unvisited.pop(); element; element = unvisited.pop()) {
    elements.push(element);
    for (const child of element.children.toReversed()) unvisited.push(child);
  }
  return elements;
}
