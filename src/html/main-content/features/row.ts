import type { Block, BlockKind } from '../../blocks/block.js';
import type { RowRange } from '../prefix-sums.js';
import type { Container } from './containers.js';
import { TextStats } from './text-stats.js';

/** A block with at least this much text outside links is prose. */
export const PROSE = 80;

/** Totals over the rows that have one style in one kind of parent: all the paragraphs of an article, all card titles. */
export class StyleGroup {
  count = 0;
  size = 0;
  linked = 0;
  prose = 0;
  duplicates = 0;
  sentences = 0;
  teasers = 0;
  titleOverlap = 0;
  repeatedOverlap = 0;
  topicOverlap = 0;
  end = 0;
  /** Sums of a value of each row times its size. Set by `applyLexicon` and `applyScores`. */
  wordScore = 0;
  content = 0;

  constructor(
    readonly index: number,
    readonly first: number,
  ) {}
}

/** A heading and the rows up to the next heading. The rows before the first heading are a section with none. */
export interface HeadingSection extends RowRange {
  index: number;
  heading: Row | undefined;
  /** The section of the nearest higher heading before it. */
  outer: HeadingSection | undefined;
  /** The lexicon's score for its heading, and the worst among the headings above it. Set by `applyLexicon`. */
  headingScore: number;
  worstHeadingScore: number;
}

/** A block that has text, or a run of a menu's links, reduced to what the model reads. */
export class Row {
  readonly kind: BlockKind;
  readonly tag: string;
  /** A heading's level, or 0. */
  readonly level: number;
  readonly text: TextStats;
  /** The row's size in characters, how many of them are in links, and how many count as prose. */
  size: number;
  linked: number;
  readonly prose: number;
  /** How many rows have the same words. */
  copies = 1;
  /** The distance in rows to the next prose. */
  proseAfter = 0;
  /** Set by `measureOverlap`: its words in the title, its word pairs in the description and in earlier rows. */
  titleWords = 0;
  descriptionWords = 0;
  repeatedWords = 0;
  /** The percentage of its long words that other prose has. */
  topicPercent = 0;
  /** The lexicon's verdict on its words, in percent. Set by `applyLexicon`. */
  wordScore = 0;

  constructor(
    block: Block,
    readonly index: number,
    words: number[],
    /** The container of its block element, and the innermost one around its first words. */
    readonly own: Container,
    readonly lead: Container,
    readonly group: StyleGroup,
    readonly section: HeadingSection,
  ) {
    this.kind = block.kind;
    this.tag = block.element.tag;
    this.level = block.kind === 'heading' ? block.level : 0;
    this.text = new TextStats(block.text, words);
    this.size = this.text.size;
    this.linked = Math.round((this.size * block.linked) / block.text.length);
    this.prose = this.size - this.linked >= PROSE ? this.size - this.linked : 0;
  }

  /** Adds a menu's next link to this row. Menu links are over a quarter of all blocks, and can share one score. */
  addLink({ text }: Block): void {
    this.size += text.length;
    this.linked += text.length;
  }

  /** `count` as a share of its words. */
  perWord(count: number): number {
    return count / (this.text.endWord - this.text.firstWord + 0.5);
  }
}
