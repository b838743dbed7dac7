import { lastAtOrBefore } from '../core/page-text.js';
import type { MarkdownBlock } from '../markdown/blocks.js';
import type { Structure } from '../markdown/structure.js';
import { sourceIndex, type Visible, visibleIn, wordsSpan } from '../markdown/visible.js';
import { untypeset } from './words-pattern.js';

/** What parts a token from the one before. A browser finds no quotation across a `line`, which is also a cell's edge. */
export type Gap = 'none' | 'space' | 'line';

const TOKEN = /[\p{L}\p{N}\p{M}_]+|\S/gu;
/** The numbers of a list and the boxes of its tasks, which a browser draws and does not hold as text. */
const LIST_MARK = /^ *(?:\d{1,9}[.)]|\[[ x]\]) /gm;

/**
 * A page's visible words and punctuation marks in order, indexed so that finding a quotation does not scan the page.
 * Blocks are read only as far as they are needed, since a link to a place depends on little that follows the place.
 */
export class PageWords {
  readonly tokens: string[] = [];
  readonly gaps: Gap[] = [];
  /** Each token's offset in the page's text. */
  readonly offsets: number[] = [];
  readonly #keys: string[] = [];
  readonly #places = new Map<string, number[]>();
  #blocksRead = 0;
  /** The number of the first token of the last block that had any. */
  #lastBlockStart = -1;

  constructor(private readonly structure: Structure) {}

  /**
   * The number of the first token at or after an offset in the page, or else of the last token. The block of that token
   * is then read, and so is the next block with words, where a quotation's suffix may lie.
   */
  tokenAt(index: number): number {
    this.#readUntil(() => (this.offsets.at(-1) ?? -1) >= index);
    const token = Math.min(lastAtOrBefore(this.offsets, index - 1, Number) + 1, this.tokens.length - 1);
    this.#readUntil(() => this.#lastBlockStart > token);
    return token;
  }

  /** The tokens `[from, to)` as a reader sees them. */
  quote(from: number, to: number): string {
    return this.tokens
      .slice(from, to)
      .map((token, at) => (at > 0 && this.gaps[from + at] !== 'none' ? ` ${token}` : token))
      .join('');
  }

  /** The number of the token at which `tokens` first occur, trying at most `maxTries` places. */
  find(tokens: string[], maxTries = Number.POSITIVE_INFINITY): number | undefined {
    const keys = tokens.map(keyOf);
    // While no token has too many places to try, the rest of the page cannot change what is found in the part read.
    const isExact = keys.every((key) => (this.#places.get(key)?.length ?? 0) <= maxTries);
    const found = isExact ? this.#findInRead(keys, maxTries) : undefined;
    if (found !== undefined) return found;
    this.#readUntil(() => false);
    return this.#findInRead(keys, maxTries);
  }

  #findInRead(keys: string[], maxTries: number): number | undefined {
    const lists = keys.map((key) => this.#places.get(key) ?? []);
    const rarest = lists.reduce((best, list, at) => (list.length < (lists[best]?.length ?? 0) ? at : best), 0);
    for (const [tries, place] of (lists[rarest] ?? []).entries()) {
      if (tries >= maxTries) break;
      if (keys.every((key, at) => this.#keys[place - rarest + at] === key)) return place - rarest;
    }
    return undefined;
  }

  #readUntil(isEnough: () => boolean): void {
    const { blocks } = this.structure;
    while (this.#blocksRead < blocks.length && !isEnough()) this.#read(blocks[this.#blocksRead++] as MarkdownBlock);
  }

  #read(block: MarkdownBlock): void {
    const { page } = this.structure;
    const span = wordsSpan(block);
    const visible = visibleIn(page.text, block, span);
    const text = quotableText(visible, block, page.text.slice(span.start, span.end));
    let end = 0;
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      if (end === 0) this.#lastBlockStart = this.tokens.length;
      const gap = index === end ? 'none' : text.slice(end, index).includes('\n') ? 'line' : 'space';
      this.#add(token, end === 0 ? 'line' : gap, span.start + sourceIndex(visible, index));
      end = index + token.length;
    }
  }

  #add(token: string, gap: Gap, offset: number): void {
    const key = keyOf(token);
    const places = this.#places.get(key);
    if (places) places.push(this.tokens.length);
    else this.#places.set(key, [this.tokens.length]);
    this.#keys.push(key);
    this.tokens.push(token);
    this.gaps.push(gap);
    this.offsets.push(offset);
  }
}

export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

function keyOf(token: string): string {
  return /[^ -~]/.test(token) ? untypeset(token).normalize().toLowerCase() : token.toLowerCase();
}

/** The visible text at the same length, with line breaks in place of what only the Markdown has as text. */
function quotableText({ text, markup, resumes }: Visible, { kind }: MarkdownBlock, source: string): string {
  const blank = ({ length }: { length: number }): string => '\n'.repeat(length);
  let quotable = '';
  let imageStart: number | undefined;
  for (const [at, { link, start }] of markup.entries()) {
    const resume = resumes[at] ?? 0;
    if (link === 'opening' && source[start] === '!') imageStart = resume;
    else if (link === 'target' && imageStart !== undefined) {
      quotable += text.slice(quotable.length, imageStart) + blank({ length: resume - imageStart });
      imageStart = undefined;
    }
  }
  quotable += text.slice(quotable.length);
  if (kind === 'table') return quotable.replace(/(?<!\S)\|(?!\S)|<br>/g, blank);
  return kind === 'prose' ? quotable.replace(LIST_MARK, blank) : quotable;
}
