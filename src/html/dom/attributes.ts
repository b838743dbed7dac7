import { decodeHTMLAttribute } from 'entities/decode';
import { MAX_CHARACTERS } from '../../core/limits.js';

export const EMPTY_HASH = 0x811c9dc5 | 0;

/** One step of FNV-1a over a name, ignoring ASCII case. Names are compared by hash, so that none is copied out of the page. */
export function extendHash(hash: number, code: number): number {
  return Math.imul(hash ^ (code >= 65 && code <= 90 ? code + 32 : code), 0x1000193);
}

export function hashName(name: string): number {
  let hash = EMPTY_HASH;
  for (let at = 0; at < name.length; at++) hash = extendHash(hash, name.charCodeAt(at));
  return hash;
}

const SLOTS = 1024;

/** A few names, looked up by hash for every tag and attribute. Open addressing is several times quicker than a `Map` here. */
export class HashedNames<T> {
  readonly #hashes = new Int32Array(SLOTS);
  readonly #values = new Array<T | undefined>(SLOTS).fill(undefined);

  constructor(entries: Iterable<[name: string, value: T]>) {
    for (const [name, value] of entries) {
      const slot = this.#slotFor(hashName(name));
      this.#hashes[slot] = hashName(name);
      this.#values[slot] = value;
    }
  }

  get(hash: number): T | undefined {
    return this.#values[this.#slotFor(hash)];
  }

  #slotFor(hash: number): number {
    let slot = hash & (SLOTS - 1);
    while (this.#hashes[slot] !== hash && this.#hashes[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
    return slot;
  }
}

/** The numbers stored for each attribute: its name's hash, where its name starts, where its value starts and ends, and its name's length. */
const FIELDS = 5;
const LONG_VALUE = 1000;
const NAME = /[^\s=/>]*/y;

/** The attributes of a whole page, as offsets into its source. Most are never read, so no string is made until one is. */
export class AttributeTable {
  length = 0;
  readonly #html: string;
  #fields: Int32Array;
  /** Long values are decoded once, since each child of an element may ask for them. */
  readonly #longValues = new Map<number, string>();

  constructor(html: string) {
    this.#html = html;
    this.#fields = new Int32Array(FIELDS * (1 + (html.length >> 7)));
  }

  add(hash: number, nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    const at = FIELDS * this.length++;
    if (at === this.#fields.length) {
      const larger = new Int32Array(at * 2);
      larger.set(this.#fields);
      this.#fields = larger;
    }
    const fields = this.#fields;
    fields[at] = hash;
    fields[at + 1] = nameStart;
    fields[at + 2] = valueStart;
    fields[at + 3] = valueEnd;
    fields[at + 4] = nameEnd - nameStart;
  }

  hash(index: number): number {
    return this.#fields[FIELDS * index] ?? 0;
  }

  /** The index of the attribute with a lower-case name among `[first, end)`, or -1. */
  indexOf(name: string, first: number, end: number): number {
    const fields = this.#fields;
    // Lengths are compared first: most searches fail, and then need not hash the name.
    for (let index = first; index < end; index++) {
      if (fields[FIELDS * index + 4] === name.length && fields[FIELDS * index] === hashName(name)) return index;
    }
    return -1;
  }

  name(index: number): string {
    NAME.lastIndex = this.#fields[FIELDS * index + 1] ?? 0;
    return NAME.exec(this.#html)?.[0].toLowerCase() ?? '';
  }

  /** The value as written, with its character references. */
  rawValue(index: number, maxLength = MAX_CHARACTERS): string {
    const start = this.#fields[FIELDS * index + 2] ?? 0;
    return this.#html.slice(start, Math.min(this.#fields[FIELDS * index + 3] ?? 0, start + maxLength));
  }

  value(index: number): string {
    const raw = this.rawValue(index);
    if (raw.length <= LONG_VALUE) return decodeHTMLAttribute(raw);
    const value = this.#longValues.get(index) ?? decodeHTMLAttribute(raw);
    this.#longValues.set(index, value);
    return value;
  }
}
