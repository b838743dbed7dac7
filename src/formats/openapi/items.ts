// Nested lists in which a `$ref` is expanded while its section has room, and named otherwise.
import { paragraph } from './prose.js';
import type { RefTarget } from './references.js';
import { code } from './values.js';

/** One list item: `label (type, facts): text`. */
export interface ApiItem {
  label: string;
  /** With a `target`, the words before its name, such as "array of ". */
  type: string;
  facts: string[];
  text: string;
  children: ApiItem[];
  /** What is merged into this item if there is room. */
  target?: RefTarget;
  /** Its target is a part of the enclosing schema, as in `allOf`, so it counts as no deeper. */
  isPart?: boolean;
}

/** A target's value that is already an item, moved out of a section that was too long. */
export class MovedItem {
  constructor(readonly item: ApiItem) {}
}

/** A list in a section. Those of lower `rank` are expanded first, and each level of `$ref` adds one. */
export interface List {
  items: ApiItem[];
  rank: number;
}

/** How far a section may grow, in characters. */
export interface SectionRoom {
  /** For targets of rank 0: the parameters and the body, without which an operation says nothing. */
  essential: number;
  /** Other targets are expanded while the whole section stays within this. */
  total: number;
}

const MAX_RANK = 5;
const MAX_CHAIN = 8;
/** A target that adds no more than this is expanded even in a full section. */
const ALWAYS_EXPANDED = 70;
const ITEM_MARKUP = 10;

export function item(fields: Partial<ApiItem>): ApiItem {
  return { label: '', type: '', facts: [], text: '', children: [], ...fields };
}

export function sizeOf({ label, type, facts, text, children, target }: ApiItem, depth = 1): number {
  let size = ITEM_MARKUP + 2 * depth + label.length + type.length + text.length + 2 * (target?.name.length ?? 0);
  for (const fact of facts) size += fact.length + 2;
  for (const child of children) size += sizeOf(child, depth + 1);
  return size;
}

/** A target's own item, with its `$ref`s unexpanded, and that item's size. */
export type Describe = (target: RefTarget) => { item: ApiItem; size: number };

/** Writes the lists of one section. A schema's fields are written once in it, which also ends cycles. */
export class ListWriter {
  readonly #describe: Describe;
  readonly #expanded = new Set<ApiItem>();
  readonly #opened = new Set<RefTarget>();
  readonly #written = new Set<ApiItem>();
  readonly #named = new Set<RefTarget>();

  constructor(describe: Describe, self?: RefTarget) {
    this.#describe = describe;
    if (self) this.#opened.add(self);
  }

  /** Chooses the targets to expand, nearest first. `used` is the size of the section without them. */
  expand(lists: List[], used: number, room: SectionRoom): void {
    const ranks: ApiItem[][] = Array.from({ length: MAX_RANK + 1 }, () => []);
    const collect = (each: ApiItem, rank: number): void => {
      if (each.target) ranks[each.isPart ? Math.max(0, rank - 1) : rank]?.push(each);
      for (const child of each.children) collect(child, rank);
    };
    for (const { items, rank } of lists) for (const each of items) collect(each, each.isPart ? rank + 1 : rank);
    let added = 0;
    for (const [rank, waiting] of ranks.entries()) {
      for (const each of waiting) {
        const { target } = each;
        if (!target || this.#expanded.has(each) || this.#opened.has(target)) continue;
        const { item: own, size } = this.#describe(target);
        const growth = size - 2 * target.name.length;
        const left = Math.max(room.total - used, rank === 0 ? room.essential : 0) - added;
        if (growth > Math.max(left, ALWAYS_EXPANDED)) continue;
        added += growth;
        this.#expanded.add(each);
        if (target.kind === 'schemas' && own.children.length > 0) this.#opened.add(target);
        // A shared body or response is only a wrapper: its schema is as near as it is.
        const inner = target.kind === 'schemas' ? rank + 1 : rank;
        if (own.target) waiting.push(own);
        for (const child of own.children) collect(child, inner);
      }
    }
  }

  write(items: ApiItem[], indent = ''): string {
    return items
      .map((each) => {
        const { head, text, children } = this.#merge(each);
        const line = [head, text].filter(Boolean).join(text.startsWith('\n') ? ':' : ': ');
        const own = `${indent}- ${(head ? line : paragraph(line) || 'any').replaceAll('\n', `\n${indent}  `)}`;
        return children.length > 0 ? `${own}\n${this.write(children, `${indent}  `)}` : own;
      })
      .join('\n');
  }

  /** An item as the whole of a section, with its children as a list of their own. */
  writeAlone(each: ApiItem): string[] {
    const { head, text, children } = this.#merge(each);
    return [paragraph([head, text].filter(Boolean).join(text.startsWith('\n') ? ':' : ': ')), this.write(children)];
  }

  /** The line that names the schemas that were written by name alone. */
  footer(): string {
    const names = [...this.#named].filter((target) => !this.#opened.has(target)).map(({ name }) => code(name));
    return names.length > 0 ? `Not expanded, each a \`section\`: ${names.join(', ')}` : '';
  }

  #merge(first: ApiItem): { head: string; text: string; children: ApiItem[] } {
    let { label } = first;
    let type = '';
    const [facts, texts] = [new Set<string>(), new Set<string>()];
    let children: ApiItem[] = [];
    let each: ApiItem | undefined = first;
    for (let step = 0; each; step++) {
      const target: RefTarget | undefined = each.target;
      const own: ApiItem | undefined = target && this.#describe(target).item;
      const isRepeat: boolean = own !== undefined && own.children.length > 0 && this.#written.has(own);
      const opens: boolean = this.#expanded.has(each) && step < MAX_CHAIN && !(isRepeat && target?.kind === 'schemas');
      label ||= each.label;
      type += each.type;
      for (const fact of each.facts) facts.add(fact);
      if (each.text) texts.add(each.text);
      children = children.concat(each.children);
      if (target?.kind === 'schemas') type += `${code(target.name)} `;
      else if (target && !opens) type += `see section ${code(target.name)} `;
      if (target?.kind === 'schemas' && !opens) this.#named.add(target);
      if (own && opens) this.#written.add(own);
      each = opens ? own : undefined;
    }
    const details = [type.trim(), ...facts].filter(Boolean).join(', ');
    const head = label && details ? `${label} (${details})` : label || details;
    const text = [...texts].reduce((all, one) => all + (/\n/.test(all) ? '\n\n' : ' ') + one, '').replace(/^ /, '');
    return { head, text, children };
  }
}
