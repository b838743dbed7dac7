// Follows `$ref`s, and names what they lead to. Each target becomes a section of its own.
import { unescape as percentDecode } from 'node:querystring';
import { type Fields, isFields } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { fieldsOf, pointerTo } from './values.js';

export type Kind = 'schemas' | 'parameters' | 'requestBodies' | 'responses' | 'headers' | 'descriptions';

export interface RefTarget {
  kind: Kind;
  /** Unique in the reference: its section's heading. */
  name: string;
  value: unknown;
  /** Its JSON Pointer, if it is in the main file. */
  pointer?: string;
}

/** Another file of the description. `url` is where it was found, after redirects. */
export interface ParsedFile {
  url: string;
  value: unknown;
}

const MAX_NAME = 120;
const MAX_CHAIN = 16;

export class References {
  /** In the order in which they were met. Writing one may add others. */
  readonly targets: RefTarget[] = [];
  /** The files that `$ref`s name and that nobody has tried to read. */
  readonly wanted = new Set<string>();
  readonly unresolved = new Set<string>();
  readonly #url: string;
  readonly #root: Fields;
  readonly #files: Map<string, ParsedFile | undefined>;
  readonly #byValue = new Map<unknown, RefTarget>();
  readonly #found = new Map<string, unknown>();
  readonly #uses = new Map<string, number>();
  #identified: Map<string, Fields> | undefined;

  constructor(url: string, root: Fields, files: Map<string, ParsedFile | undefined>) {
    this.#url = withoutFragment(URL.parse(url)?.href ?? url);
    this.#root = root;
    this.#files = files;
    for (const [address, file] of files) if (file) makeAbsolute(file, address);
  }

  /** The target for `value`, made on first use. */
  add(kind: Kind, name: string, value: unknown, pointer?: string): RefTarget {
    const plain = (kind === 'schemas' ? '' : `${kind}/`) + (oneLine(name, MAX_NAME) || 'unnamed');
    let unique = plain;
    while (this.#uses.has(unique)) {
      const uses = (this.#uses.get(plain) ?? 1) + 1;
      this.#uses.set(plain, uses);
      unique = `${plain}-${uses}`;
    }
    this.#uses.set(unique, 1);
    const target = { kind, name: unique, value, pointer };
    if (!this.#byValue.has(value)) this.#byValue.set(value, target);
    this.targets.push(target);
    return target;
  }

  targetFor(kind: Kind, name: string, value: unknown, pointer?: string): RefTarget {
    return this.#byValue.get(value) ?? this.add(kind, name, value, pointer);
  }

  hasName(name: string): boolean {
    return this.#uses.has(name);
  }

  /** Undefined, and noted, if `ref` leads nowhere. */
  resolve(kind: Kind, ref: string): RefTarget | undefined {
    const value = this.#find(ref);
    if (value === undefined) return undefined;
    const known = this.#byValue.get(value);
    if (known) return known;
    const [file = '', fragment = ''] = ref.split('#');
    const fileName = (file.split('?')[0]?.split('/').at(-1) ?? '').replace(/\.\w+$/, '');
    const name = keysOf(fragment).findLast((key) => !/^(?:\d*|schema|items)$/.test(key)) ?? fileName;
    return this.add(kind, name, value, file ? undefined : percentDecode(fragment));
  }

  /** What a chain of `$ref`s ends in. If it breaks, the link that still has a `$ref`. */
  follow(value: unknown): Fields {
    let fields = fieldsOf(value);
    for (let step = 0; step < MAX_CHAIN && typeof fields.$ref === 'string'; step++) {
      const next = this.#find(fields.$ref);
      if (!isFields(next)) break;
      fields = next;
    }
    return fields;
  }

  #find(ref: string): unknown {
    if (!this.#found.has(ref)) this.#found.set(ref, this.#search(ref));
    const value = this.#found.get(ref);
    if (value === undefined) this.unresolved.add(ref);
    return value;
  }

  #search(ref: string): unknown {
    const [file = '', fragment = ''] = ref.split('#');
    let value: unknown = this.#root;
    const address = file && (URL.parse(file, this.#url)?.href ?? file);
    if (address && address !== this.#url) {
      value = this.#files.get(address)?.value ?? this.#withId(file);
      const isNew = value === undefined && !this.#files.has(address);
      if (isNew && /^https?:\/\//.test(address)) this.wanted.add(address);
    }
    if (fragment && !/^(?:\/|%2f)/i.test(fragment)) return this.#withId(`#${fragment}`);
    for (const key of keysOf(fragment)) {
      value = typeof value === 'object' && value && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
    }
    return value ?? undefined;
  }

  /** The schema that calls itself `id` with `$id`, or with `$anchor` if `id` opens with `#`. */
  #withId(id: string): Fields | undefined {
    if (!this.#identified) {
      this.#identified = new Map();
      for (const fields of objectsIn(this.#root)) {
        if (typeof fields.$id === 'string') this.#identified.set(fields.$id, fields);
        if (typeof fields.$anchor === 'string') this.#identified.set(`#${fields.$anchor}`, fields);
      }
    }
    return this.#identified.get(id);
  }
}

/** Adds the named parts of an OpenAPI 3 or Swagger 2 description, so that they keep their names and order. */
export function addComponents(references: References, root: Fields): void {
  const add = (kind: Kind, map: unknown, ...path: string[]): void => {
    for (const [name, value] of Object.entries(fieldsOf(map)))
      references.add(kind, name, value, pointerTo(...path, name));
  };
  add('schemas', root.definitions, 'definitions');
  for (const kind of ['schemas', 'parameters', 'requestBodies', 'responses', 'headers'] as const) {
    add(kind, references.follow(references.follow(root.components)[kind]), 'components', kind);
  }
  for (const kind of ['parameters', 'responses'] as const) add(kind, root[kind], kind);
}

function withoutFragment(url: string): string {
  return url.split('#', 1).join();
}

function keysOf(fragment: string): string[] {
  const keys = percentDecode(fragment).split('/').slice(1);
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

function* objectsIn(root: unknown): Generator<Fields> {
  const waiting = [root];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (typeof value !== 'object' || !value) continue;
    if (isFields(value)) yield value;
    for (const each of Object.values(value)) waiting.push(each);
  }
}

/** Rewrites another file's `$ref`s as whole URLs, so that no writer needs to know which file a value came from. */
function makeAbsolute({ url, value }: ParsedFile, address: string): void {
  for (const fields of objectsIn(value)) {
    const ref = fields.$ref;
    if (typeof ref === 'string') fields.$ref = ref.startsWith('#') ? address + ref : (URL.parse(ref, url)?.href ?? ref);
  }
}
