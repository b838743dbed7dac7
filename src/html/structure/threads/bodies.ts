// Tells a post's text from the member's card, the buttons and the signature around it.

import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { groupBy, maxBy, sumBy } from '../../values/collections.js';
import { holdsBlock, isSentence } from '../../values/page-text.js';
import { isNamedWithin, pathTo, signatureOf } from '../signature.js';
import { blockOf, type Draft, type Field } from './draft.js';
import { isProfileLink, isQuote, SIGNATURE_CLASS } from './patterns.js';

export interface Body {
  /** The indexes of its blocks. */
  blocks: number[];
  /** Those of them that are in the element which holds every post's text. */
  core: number[];
}

/** A block, with the elements between its post's byline and it, outermost first. */
interface Placed {
  draft: Draft;
  index: number;
  path: Element[];
  weight: number;
}

const TEXT_TAGS = /^(?:p|pre|ul|ol|h\d|figure|hr|details|#math)$/;
const TEXT_PROPERTIES = ['text', 'articleBody', 'commentText'];
const LINK_PREVIEW_CLASS = /unfurl|onebox|link-?preview/i;
const MEMBER_FACT = /^(?:posts|messages|joined|join date|registered|member since):/i;
const EDIT_NOTE = /^(?:last )?edited(?: by|:| on)? .*\d/i;
/** The share of the text that an inner element must hold to be taken for the body. */
const DOMINANT = 0.85;
const MIN_TEMPLATE_USES = 4;
/** A block of this length is a sentence, not a label. */
export const SENTENCE = 60;

/** The signature of an element that wraps text; empty for one that is the text. */
function wrapperOf(element: Element | undefined): string {
  const isText =
    !element ||
    isQuote(element) ||
    (TEXT_TAGS.test(element.tag) && (element.className === '' || element.tag === 'pre'));
  return isText ? '' : signatureOf(element);
}

/** The blocks of the wrapper that holds most of the posts' text, and then of the wrapper inside it, and so on. */
function narrow(placed: Placed[], level: number): Placed[] {
  const groups = groupBy(placed, ({ path }) => wrapperOf(path[level]));
  const weigh = (members: Placed[]): number =>
    sumBy(groupBy(members, ({ draft }) => draft).values(), (own) => Math.sqrt(sumBy(own, ({ weight }) => weight)));
  const [name, members = []] = maxBy(groups, ([, group]) => weigh(group)) ?? [];
  const countPosts = (group: Placed[]): number => new Set(group.map(({ draft }) => draft)).size;
  const total = (group: Placed[]): number => sumBy(group, ({ weight }) => weight);
  if (level > 0 && (!name || total(members) < DOMINANT * total(placed) || countPosts(members) < countPosts(placed)))
    return placed;
  return name ? narrow(members, level + 1) : members;
}

export class BodyFinder {
  readonly #blocks: Block[];
  readonly #kept: Uint8Array;
  /** The elements that show each post's author and date. */
  readonly #fields: Map<Draft, Field[]>;
  /** How many posts have each short text, with its numbers left out. */
  readonly #uses = new Map<string, number>();

  constructor(blocks: Block[], kept: Uint8Array, fields: Map<Draft, Field[]>) {
    this.#blocks = blocks;
    this.#kept = kept;
    this.#fields = fields;
    for (const draft of fields.keys()) {
      for (const key of new Set(draft.blocks.map((index) => this.#keyOf(index))))
        this.#uses.set(key, (this.#uses.get(key) ?? 0) + 1);
    }
  }

  #block(index: number): Block {
    return this.#blocks[index] as Block;
  }

  #keyOf(index: number): string {
    return this.#block(index).text.slice(0, 200).replace(/\d+/g, '');
  }

  #isRepeated(index: number): boolean {
    return (this.#uses.get(this.#keyOf(index)) ?? 0) > 1;
  }

  #isSignature(index: number, { element }: Draft): boolean {
    return isNamedWithin(this.#block(index).element, element, SIGNATURE_CLASS);
  }

  /** A sentence that the model kept, and that no other post has, is text even if a name or a date is in it. */
  #isProse(index: number): boolean {
    return this.#kept[index] === 1 && !this.#isRepeated(index) && isSentence(this.#block(index).text);
  }

  /** A short line that most posts have, if the model dropped it or it is from a member's card, as "Posts: 1,077" is. */
  #isTemplate(index: number, { element }: Draft): boolean {
    const block = this.#block(index);
    const uses = this.#uses.get(this.#keyOf(index)) ?? 0;
    if (uses < Math.max(MIN_TEMPLATE_USES, this.#fields.size / 2)) return false;
    if (this.#kept[index] && !MEMBER_FACT.test(block.text)) return false;
    return block.text.length < SENTENCE && /\p{L}/u.test(block.text) && !pathTo(block.element, element).some(isQuote);
  }

  /** Whether the block is the line of the post's author or date, and no more. */
  #isByline(index: number, draft: Draft): boolean {
    const { length } = this.#block(index).text;
    if (length >= 3 * SENTENCE || this.#isProse(index)) return false;
    const lines = new Set(this.#fields.get(draft)?.flatMap(({ line }) => (blockOf(line) === index ? line : [])));
    return lines.size > 0 && length <= sumBy(lines, ({ text }) => text.length + 1) + 2;
  }

  /** A short post may be on the very line of its author. */
  #findOnByline(draft: Draft): number[] {
    const name = this.#fields.get(draft)?.[0];
    const index = name ? blockOf(name.line) : -1;
    return draft.blocks.includes(index) &&
      !this.#isRepeated(index) &&
      /[:–—] .*\p{L}{2}|\p{L}[.!?]/u.test(this.#block(index).text)
      ? [index]
      : [];
  }

  #place(draft: Draft): Placed[] {
    const byline = new Set(this.#fields.get(draft)?.flatMap(({ element }) => pathTo(element, draft.element)));
    return draft.blocks.flatMap((index) => {
      if (this.#isByline(index, draft) || this.#isSignature(index, draft)) return [];
      const { element, text, linked } = this.#block(index);
      const path = pathTo(element, draft.element).filter((outer) => !byline.has(outer));
      const weight = (1 + text.length - linked) * (this.#kept[index] ? 1 : 0.25) * (this.#isRepeated(index) ? 0.1 : 1);
      return { draft, index, path: path.reverse(), weight };
    });
  }

  #findStated({ blocks, properties }: Draft): number[] {
    const holders = TEXT_PROPERTIES.flatMap((name) => properties.get(name) ?? []).slice(0, 10);
    const holds = (holder: Element, index: number): boolean =>
      holdsBlock(holder, index) ||
      (holder.size > 0 && holder.firstBlock <= index && index === holder.endBlock && this.#isInline(holder, index));
    return blocks.filter((index) => holders.some((holder) => holds(holder, index)));
  }

  /** An inline element ends before the block that holds its last words does. */
  #isInline(holder: Element, index: number): boolean {
    return (
      pathTo(holder.parent ?? holder, undefined).includes(this.#block(index).element) &&
      pathTo(this.#block(index).lead, undefined).includes(holder)
    );
  }

  /** What the software adds inside the text: "Click to expand", a note of an edit, the excerpt of a linked page. */
  #isAdded(index: number, draft: Draft): boolean {
    const { kind, text, linked, lead, element, runs } = this.#block(index);
    if (linked === 0 && isNamedWithin(element, draft.element, LINK_PREVIEW_CLASS)) return kind !== 'code';
    if (kind !== 'paragraph' || text.length > 2 * SENTENCE || text.endsWith(':')) return false;
    if (EDIT_NOTE.test(text) || this.#isTemplate(index, draft)) return true;
    const controls = pathTo(lead, element).concat(runs.flatMap(({ link }) => link ?? []));
    const isButton = controls.some(
      (control) =>
        control.tag === 'button' ||
        (control.tag === 'a' && /^(?:#?$|javascript:)/.test(control.attribute('href') ?? '')),
    );
    return (
      text.length < SENTENCE / 2 &&
      (isButton || (linked > 0 && !this.#kept[index] && this.#isRepeated(index) && !controls.some(isProfileLink)))
    );
  }

  /** Outside the text, which starts at `start`, what the model kept and no other post has: a poll, an attachment. */
  #isExtra(index: number, draft: Draft, start: number): boolean {
    const { kind, text, element } = this.#block(index);
    const hasField = this.#fields.get(draft)?.some(({ line }) => blockOf(line) === index) && text.length < 3 * SENTENCE;
    if ((hasField && !this.#isProse(index)) || this.#isSignature(index, draft)) return false;
    if ((kind === 'code' && !/^https?:\S+$/.test(text)) || pathTo(element, draft.element).some(isQuote)) return true;
    // A member's card is made of such lines as "Location: Leeds".
    const isPhrase = text.length >= SENTENCE || (text.length >= SENTENCE / 3 && !/: |\d/.test(text));
    return this.#kept[index] === 1 && (kind === 'image' ? index > start : isPhrase && !this.#isRepeated(index));
  }

  find(): Map<Draft, Body> {
    const drafts = [...this.#fields.keys()];
    const stated = new Map(drafts.map((draft) => [draft, this.#findStated(draft)]));
    const needsVote = [...stated.values()].some((core) => core.length === 0);
    const placed = needsVote ? drafts.flatMap((draft) => this.#place(draft)) : [];
    const voted = groupBy(narrow(placed, 0), ({ draft }) => draft);
    const bodies = new Map<Draft, Body>();
    for (const [draft, own] of stated) {
      const core = own.length > 0 ? own : (voted.get(draft)?.map(({ index }) => index) ?? this.#findOnByline(draft));
      const [start = Number.POSITIVE_INFINITY, end = -1] = [core[0], core.at(-1)];
      const inCore = new Set(core);
      const blocks = draft.blocks.filter((index) => {
        if (index < start || index > end) return this.#isExtra(index, draft, start);
        if (!inCore.has(index) && (this.#isByline(index, draft) || this.#isSignature(index, draft))) return false;
        return start === end || !this.#isAdded(index, draft);
      });
      bodies.set(draft, { blocks, core });
    }
    return bodies;
  }
}
