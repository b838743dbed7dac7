// Tells a post's text from the member's card, the buttons and the signature around it.

import { groupBy, maxBy, sumBy } from '../../../core/collections.js';
import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { holdsBlock, isNamed, isSentence } from '../../values/page-text.js';
import { contains, pathTo, signatureOf } from '../signature.js';
import { blockOf, type Field, type PostCandidate } from './candidate.js';
import { isProfileLink, isQuote, SIGNATURE_CLASS } from './patterns.js';

export interface Body {
  /** The indexes of its blocks. */
  blocks: number[];
  /** The subset of `blocks` inside the element where the template puts each post's text. */
  core: number[];
}

/** A block, with the elements between its post's byline and it, outermost first. */
interface Placed {
  candidate: PostCandidate;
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

/** Narrows the posts' blocks to the wrapper with most of the text, level by level, while one wrapper dominates. */
function narrow(placed: Placed[], level: number): Placed[] {
  const groups = groupBy(placed, ({ path }) => wrapperOf(path[level]));
  const weigh = (members: Placed[]): number =>
    sumBy(groupBy(members, ({ candidate }) => candidate).values(), (own) =>
      Math.sqrt(sumBy(own, ({ weight }) => weight)),
    );
  const [name, members = []] = maxBy(groups, ([, group]) => weigh(group)) ?? [];
  const countPosts = (group: Placed[]): number => new Set(group.map(({ candidate }) => candidate)).size;
  const total = (group: Placed[]): number => sumBy(group, ({ weight }) => weight);
  if (level > 0 && (!name || total(members) < DOMINANT * total(placed) || countPosts(members) < countPosts(placed)))
    return placed;
  return name ? narrow(members, level + 1) : members;
}

export class BodyFinder {
  readonly #blocks: Block[];
  readonly #kept: Uint8Array;
  /** The elements that show each post's author and date. */
  readonly #fields: Map<PostCandidate, Field[]>;
  /** How many posts have each short text, with its numbers left out. */
  readonly #uses = new Map<string, number>();

  constructor(blocks: Block[], kept: Uint8Array, fields: Map<PostCandidate, Field[]>) {
    this.#blocks = blocks;
    this.#kept = kept;
    this.#fields = fields;
    for (const candidate of fields.keys()) {
      for (const key of new Set(candidate.blocks.map((index) => this.#keyOf(index))))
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

  #isSignature(index: number, { element }: PostCandidate): boolean {
    return pathTo(this.#block(index).element, element).some((box) => isNamed(box, SIGNATURE_CLASS));
  }

  /** A sentence that the model kept, and that no other post has, is text even if a name or a date is in it. */
  #isProse(index: number): boolean {
    return this.#kept[index] === 1 && !this.#isRepeated(index) && isSentence(this.#block(index).text);
  }

  /** A short line that most posts have, if the model dropped it or it is from a member's card, as "Posts: 1,077" is. */
  #isTemplate(index: number, { element }: PostCandidate): boolean {
    const block = this.#block(index);
    const uses = this.#uses.get(this.#keyOf(index)) ?? 0;
    if (uses < Math.max(MIN_TEMPLATE_USES, this.#fields.size / 2)) return false;
    if (this.#kept[index] && !MEMBER_FACT.test(block.text)) return false;
    return block.text.length < SENTENCE && /\p{L}/u.test(block.text) && !pathTo(block.element, element).some(isQuote);
  }

  /** Whether the block is the line of the post's author or date, and no more. */
  #isByline(index: number, candidate: PostCandidate): boolean {
    const { length } = this.#block(index).text;
    if (length >= 3 * SENTENCE || this.#isProse(index)) return false;
    const lines = new Set(this.#fields.get(candidate)?.flatMap(({ line }) => (blockOf(line) === index ? line : [])));
    return lines.size > 0 && length <= sumBy(lines, ({ text }) => text.length + 1) + 2;
  }

  /** A short post may be on the very line of its author. */
  #findOnByline(candidate: PostCandidate): number[] {
    const name = this.#fields.get(candidate)?.[0];
    const index = name ? blockOf(name.line) : -1;
    const isOwn = candidate.blocks.includes(index) && !this.#isRepeated(index);
    return isOwn && /[:–—] .*\p{L}{2}|\p{L}[.!?]/u.test(this.#block(index).text) ? [index] : [];
  }

  #place(candidate: PostCandidate): Placed[] {
    const byline = new Set(this.#fields.get(candidate)?.flatMap(({ element }) => pathTo(element, candidate.element)));
    return candidate.blocks.flatMap((index) => {
      if (this.#isByline(index, candidate) || this.#isSignature(index, candidate)) return [];
      const { element, text, linked } = this.#block(index);
      const path = pathTo(element, candidate.element).filter((outer) => !byline.has(outer));
      const weight = (1 + text.length - linked) * (this.#kept[index] ? 1 : 0.25) * (this.#isRepeated(index) ? 0.1 : 1);
      return { candidate, index, path: path.reverse(), weight };
    });
  }

  #findStated({ blocks, properties }: PostCandidate): number[] {
    const holders = TEXT_PROPERTIES.flatMap((name) => properties.get(name) ?? []).slice(0, 10);
    const holds = (holder: Element, index: number): boolean =>
      holdsBlock(holder, index) ||
      (holder.size > 0 && holder.firstBlock <= index && index === holder.endBlock && this.#isInline(holder, index));
    return blocks.filter((index) => holders.some((holder) => holds(holder, index)));
  }

  /** Whether block `index` starts in the inline `holder`, whose own range of blocks ends before that block. */
  #isInline(holder: Element, index: number): boolean {
    const { element, lead } = this.#block(index);
    return contains(element, holder.parent ?? holder) && contains(holder, lead);
  }

  /** What the software adds inside the text: "Click to expand", a note of an edit, the excerpt of a linked page. */
  #isAdded(index: number, candidate: PostCandidate): boolean {
    const { kind, text, linked, lead, element, runs } = this.#block(index);
    const isPreview = (box: Element): boolean => isNamed(box, LINK_PREVIEW_CLASS);
    if (linked === 0 && pathTo(element, candidate.element).some(isPreview)) return kind !== 'code';
    if (kind !== 'paragraph' || text.length > 2 * SENTENCE || text.endsWith(':')) return false;
    if (EDIT_NOTE.test(text) || this.#isTemplate(index, candidate)) return true;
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

  /**
   * Whether a block outside the post's text, which begins at `start`, belongs to the post, as a poll or attachment
   * does.
   */
  #isExtra(index: number, candidate: PostCandidate, start: number): boolean {
    const { kind, text, element } = this.#block(index);
    const hasField =
      this.#fields.get(candidate)?.some(({ line }) => blockOf(line) === index) && text.length < 3 * SENTENCE;
    if ((hasField && !this.#isProse(index)) || this.#isSignature(index, candidate)) return false;
    if ((kind === 'code' && !/^https?:\S+$/.test(text)) || pathTo(element, candidate.element).some(isQuote))
      return true;
    // A member's card is made of such lines as "Location: Leeds".
    const isPhrase = text.length >= SENTENCE || (text.length >= SENTENCE / 3 && !/: |\d/.test(text));
    return this.#kept[index] === 1 && (kind === 'image' ? index > start : isPhrase && !this.#isRepeated(index));
  }

  find(): Map<PostCandidate, Body> {
    const candidates = [...this.#fields.keys()];
    const stated = new Map(candidates.map((candidate) => [candidate, this.#findStated(candidate)]));
    const needsVote = [...stated.values()].some((core) => core.length === 0);
    const placed = needsVote ? candidates.flatMap((candidate) => this.#place(candidate)) : [];
    const voted = groupBy(narrow(placed, 0), ({ candidate }) => candidate);
    const bodies = new Map<PostCandidate, Body>();
    for (const [candidate, own] of stated) {
      const core =
        own.length > 0 ? own : (voted.get(candidate)?.map(({ index }) => index) ?? this.#findOnByline(candidate));
      const [start = Number.POSITIVE_INFINITY, end = -1] = [core[0], core.at(-1)];
      const inCore = new Set(core);
      const blocks = candidate.blocks.filter((index) => {
        if (index < start || index > end) return this.#isExtra(index, candidate, start);
        if (!inCore.has(index) && (this.#isByline(index, candidate) || this.#isSignature(index, candidate)))
          return false;
        return start === end || !this.#isAdded(index, candidate);
      });
      bodies.set(candidate, { blocks, core });
    }
    return bodies;
  }
}
