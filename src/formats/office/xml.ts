import { Parser } from 'htmlparser2';
import { detectEncoding } from '../decode.js';
import { checkLimit, MAX_XML_DEPTH, MAX_XML_ELEMENTS } from './limits.js';

/** Names have no namespace prefix, as producers choose their own. */
export interface XmlElement {
  name: string;
  /** `r:id` is also `relationshipId`, since an element may have a plain `id` too. */
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** The text directly inside it. */
  text: string;
}

/** Takes the elements of a name as each one ends. They are then left out of the tree, so a large part streams. */
export type Consumers = Map<string, (element: XmlElement) => void>;

const CHUNK_BYTES = 1 << 20;

export function newElement(name: string, fields: Partial<XmlElement> = {}): XmlElement {
  return { name, attributes: {}, children: [], text: '', ...fields };
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** The root element. Of each `mc:AlternateContent`, only the first choice is kept. */
export function parseXml(bytes: Uint8Array, consumers?: Consumers): XmlElement | undefined {
  const top = newElement('');
  const open: XmlElement[] = [];
  let current = top;
  let count = 0;
  let countBeforeConsumed = 0;
  const parser = new Parser(
    {
      onopentagname(name) {
        open.push(current);
        current = { name: localName(name), attributes: {}, children: [], text: '' };
        if (consumers?.has(current.name)) countBeforeConsumed = count;
        checkLimit(++count, MAX_XML_ELEMENTS, 'XML elements in one part');
        checkLimit(open.length, MAX_XML_DEPTH, 'levels of nested XML');
      },
      onattribute(name, value) {
        if (name.endsWith(':id')) current.attributes.relationshipId = value;
        if (!name.startsWith('xmlns')) current.attributes[localName(name)] ??= value;
      },
      ontext(text) {
        current.text += text;
      },
      onclosetag() {
        const element = current;
        current = open.pop() ?? top;
        const consume = consumers?.get(element.name);
        if (consume) {
          consume(element);
          count = countBeforeConsumed;
        } else if (element.name === 'AlternateContent') {
          for (const chosen of element.children[0]?.children ?? []) current.children.push(chosen);
        } else current.children.push(element);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder(detectEncoding(bytes, undefined, false));
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    parser.write(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
  }
  if (open.length > 0) throw new Error('An XML part ends early.');
  return top.children[0];
}

/** The element that a path of child names leads to. */
export function child(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  let element = parent;
  for (const name of path) element = element?.children.find((each) => each.name === name);
  return element;
}

export function children(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.filter((each) => each.name === name) ?? [];
}

/** The outermost elements of these names below `parent`, in document order. */
export function descendants(parent: XmlElement | undefined, ...names: string[]): XmlElement[] {
  const found: XmlElement[] = [];
  const visit = (element: XmlElement): void => {
    if (names.includes(element.name)) found.push(element);
    else element.children.forEach(visit);
  };
  parent?.children.forEach(visit);
  return found;
}

/** The `val` attribute at the end of a path, where most properties keep their value. */
export function value(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.attributes.val;
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === '1' || attribute === 'true' || attribute === 'on';
}

/** A property such as `<w:b/>`, which is on unless it says otherwise. Undefined if it is not stated. */
export function readFlag(parent: XmlElement | undefined, name: string): boolean | undefined {
  const element = child(parent, name);
  return element && isTrue(element.attributes.val ?? '1');
}

/** The text of every `t` element below `parent`. */
export function textBelow(parent: XmlElement | undefined): string {
  return descendants(parent, 't')
    .map((element) => element.text)
    .join('');
}
