import { createScanner } from 'jsonc-parser';
import { tryParseJson } from './json.js';
import type { Span } from './page-text.js';

/** A value's place among all the values of its text, in order. */
export type JsonNode = number;

/** Values nested deeper than this count as text of the value above them. */
export const MAX_JSON_DEPTH = 100;
/** Holds the text's top-level values. It is the root of JSON Lines, which reads as an array. */
const DOCUMENT: JsonNode = 0;
const FIELD = { start: 0, valueStart: 1, end: 2, parent: 3, position: 4, next: 5 };
const FIELDS = 6;

/**
 * Where each value of a JSON text lies. Values are never parsed, so numbers and repeated keys stay as written, and each
 * takes six integers whatever its size. Comments, trailing commas and a text that is cut short are tolerated.
 */
export class JsonTree {
  readonly root: JsonNode;
  #fields = new Int32Array(FIELDS * 256);
  #count = 0;

  constructor(readonly text: string) {
    this.#scan();
    this.root = this.#count > 1 && this.#get(1, FIELD.next) === this.#count ? 1 : DOCUMENT;
  }

  /** The value with its key. */
  member(node: JsonNode): Span {
    return { start: this.#get(node, FIELD.start), end: this.#get(node, FIELD.end) };
  }

  value(node: JsonNode): Span {
    return { start: this.#get(node, FIELD.valueStart), end: this.#get(node, FIELD.end) };
  }

  kind(node: JsonNode): 'object' | 'array' | 'scalar' {
    const first = node === DOCUMENT ? '[' : this.text[this.#get(node, FIELD.valueStart)];
    return first === '{' ? 'object' : first === '[' ? 'array' : 'scalar';
  }

  parent(node: JsonNode): JsonNode | undefined {
    return node <= this.root ? undefined : this.#get(node, FIELD.parent);
  }

  /** Undefined for an array's item. */
  key(node: JsonNode): string | undefined {
    const { start } = this.member(node);
    if (start === this.#get(node, FIELD.valueStart)) return undefined;
    const scanner = createScanner(this.text, true);
    scanner.setPosition(start);
    scanner.scan();
    const written = this.text.slice(start, scanner.getPosition());
    return written.startsWith('"') ? String(tryParseJson(written) ?? scanner.getTokenValue()) : written;
  }

  /** The key, or else the index: the value's step in a pointer. */
  step(node: JsonNode): string {
    return this.key(node) ?? String(this.#get(node, FIELD.position));
  }

  hasChildren(node: JsonNode): boolean {
    return this.#get(node, FIELD.next) > node + 1;
  }

  *children(node: JsonNode): Generator<JsonNode> {
    for (let child = node + 1; child < this.#get(node, FIELD.next); child = this.#get(child, FIELD.next)) yield child;
  }

  countChildren(node: JsonNode): number {
    let count = 0;
    for (const _ of this.children(node)) count++;
    return count;
  }

  *descendants(node: JsonNode): Generator<JsonNode> {
    for (let each = node + 1; each < this.#get(node, FIELD.next); each++) yield each;
  }

  /** The values from below the root down to `node`. */
  path(node: JsonNode): JsonNode[] {
    const path: JsonNode[] = [];
    for (let step = node; step > this.root; step = this.#get(step, FIELD.parent)) path.push(step);
    return path.reverse();
  }

  /** The innermost value that, with its key, holds `[start, end)`. */
  holding(start: number, end = start + 1): JsonNode {
    let node = DOCUMENT;
    for (let high = this.#count; high - node > 1; ) {
      const middle = (node + high) >>> 1;
      if (this.#get(middle, FIELD.start) <= start) node = middle;
      else high = middle;
    }
    while (node > this.root && this.#get(node, FIELD.end) < end) node = this.#get(node, FIELD.parent);
    return Math.max(node, this.root);
  }

  #get(node: JsonNode, field: number): number {
    return this.#fields[node * FIELDS + field] as number;
  }

  #add(start: number, valueStart: number, parent: JsonNode, position: number): JsonNode {
    const at = this.#count * FIELDS;
    if (at === this.#fields.length) {
      const grown = new Int32Array(2 * at);
      grown.set(this.#fields);
      this.#fields = grown;
    }
    this.#fields[at + FIELD.start] = start;
    this.#fields[at + FIELD.valueStart] = valueStart;
    this.#fields[at + FIELD.parent] = parent;
    this.#fields[at + FIELD.position] = position;
    return this.#count++;
  }

  #close(node: JsonNode, end: number): void {
    this.#fields[node * FIELDS + FIELD.end] = end;
    this.#fields[node * FIELDS + FIELD.next] = this.#count;
  }

  #scan(): void {
    const { text } = this;
    const scanner = createScanner(text, true);
    const document = { node: this.#add(0, 0, DOCUMENT, 0), isObject: false, size: 0 };
    const open: (typeof document)[] = [];
    let keyStart = -1;
    let tooDeep = 0;
    let previous = '';
    let previousEnd = 0;
    const closeAll = (): void => {
      for (const { node } of open.splice(0)) this.#close(node, previousEnd);
      keyStart = -1;
      tooDeep = 0;
    };
    for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
      const start = scanner.getTokenOffset();
      const end = scanner.getPosition();
      const token = text.charAt(start);
      const opens = token === '{' || token === '[';
      const closes = token === '}' || token === ']';
      // A bracket that opens a line where no value is due starts the next record, after one that was cut short.
      if (opens && text[start - 1] === '\n') {
        const isDue = open.at(-1)?.isObject ? previous === ':' : previous === ',' || previous === '[';
        if (!isDue && tooDeep === 0) closeAll();
      }
      const parent = open[open.length - 1] ?? document;
      if (tooDeep > 0 || (open.length > MAX_JSON_DEPTH && !closes)) tooDeep += Number(opens) - Number(closes);
      else if (closes) {
        if (open.pop()) this.#close(parent.node, end);
        keyStart = -1;
      } else if (token === ',') keyStart = -1;
      else if (token === ':' || (parent === document && !/[-\d"[{tfn]/.test(token))) {
        // Neither a colon nor stray text between records is a value.
      } else if (previous === '-' && !opens && start === previousEnd && keyStart < 0 && parent.size > 0) {
        // The scanner gives `-Infinity`, which Python writes, as two tokens.
        this.#close(this.#count - 1, end);
      } else if (parent.isObject && keyStart < 0 && !opens) keyStart = start;
      else {
        const node = this.#add(keyStart < 0 ? start : keyStart, start, parent.node, parent.size++);
        if (opens) open.push({ node, isObject: token === '{', size: 0 });
        else this.#close(node, end);
        keyStart = -1;
      }
      previous = token === '-' && end - start > 1 ? '0' : token;
      previousEnd = end;
    }
    closeAll();
    this.#close(DOCUMENT, text.length);
  }
}
