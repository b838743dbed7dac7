import { groupBy, maxBy } from '../../../core/collections.js';
import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { type Hints, readDescriptions } from '../../metadata/hints.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { type PrefixSums, type RowRange, sumEach, sumLengths } from '../prefix-sums.js';
import { type Container, ContainerTree } from './containers.js';
import { type HeadingSection, PROSE, Row, StyleGroup } from './row.js';
import { measureOverlap } from './word-overlap.js';

/** The distance in rows that a feature reports when the page has no title, description or further prose. */
export const FAR = 1000;

/** Pictures and embeds have no words to judge, so the model skips them. */
export function hasText(block: Block): boolean {
  return block.kind !== 'image';
}

/** The index of the row with the highest score, or -1 if none is above zero. */
function bestRow(rows: Row[], scoreRow: (row: Row) => number): number {
  const best = maxBy(rows, scoreRow);
  return best && scoreRow(best) > 0 ? best.index : -1;
}

function scoreAsTitle(row: Row): number {
  if (row.level === 0) return 0;
  return row.perWord(row.titleWords) * Math.min(1.2, 0.5 + row.size / 50) + (row.level === 1 ? 1 : -0.65);
}

const NO_SUMS = sumLengths([]);
const NO_ROWS: RowRange = { first: 0, end: 0 };

/** All that is measured once for a page, so that each feature of each block takes constant time. */
export class PageStats {
  readonly rows: Row[] = [];
  /** For each block, the index of its row, or -1 if it has no text. */
  readonly rowOfBlock: Int32Array;
  /** The hashes of the words of every row. */
  readonly words: number[] = [];
  readonly containers = new ContainerTree();
  readonly groups: StyleGroup[] = [];
  readonly sections: HeadingSection[] = [];
  readonly hints: Hints;
  /** The row of the main heading, and the one that the page's description was taken from, or -1. */
  readonly title: number;
  readonly description: number;
  /** The style group with the most prose: an article's paragraphs, a thread's posts. */
  readonly body: RowRange;
  readonly size: PrefixSums;
  readonly linked: PrefixSums;
  readonly prose: PrefixSums;
  readonly headings: PrefixSums;
  readonly prices: PrefixSums;
  /** The characters in rows that have a copy, that match the title, and that are on the page's topic. */
  readonly duplicated: PrefixSums;
  readonly titleOverlap: PrefixSums;
  readonly topicOverlap: PrefixSums;
  /** The result of each `Lookup` that has been made, since several groups of features share one. */
  readonly lookups = new Map<object, Int32Array>();
  /** Each row's word score times its size. Set by `applyLexicon`. */
  wordScore = NO_SUMS;
  /** The first stage's scores, and each score times its row's size. Set by `applyScores`. */
  scores: Float32Array = new Float32Array(0);
  content = NO_SUMS;
  /** The container that would be the best answer if the first stage's scores were right. */
  bestContainer = NO_ROWS;

  constructor(source: SegmentedPage) {
    const { title, meta } = source.head;
    const { rows } = this;
    this.hints = source.hints;
    this.rowOfBlock = new Int32Array(source.blocks.length).fill(-1);
    this.#readRows(source.blocks);
    measureOverlap(rows, this.words, `${title} ${meta.get('og:title') ?? ''}`, readDescriptions(source.head));
    for (const copies of groupBy(rows, (row) => row.text.hash).values())
      for (const row of copies) row.copies = copies.length;
    this.#findNextProse();
    this.#sumGroups();
    this.size = this.sum((row) => row.size);
    this.linked = this.sum((row) => row.linked);
    this.prose = this.sum((row) => row.prose);
    this.headings = this.sum((row) => Number(row.level > 0));
    this.prices = this.sum((row) => Number(row.text.currencies > 0 && row.size < PROSE));
    this.duplicated = this.sum((row) => (row.copies > 1 ? row.size : 0));
    this.titleOverlap = this.sum((row) => Math.round(row.size * row.perWord(row.titleWords)));
    this.topicOverlap = this.sum((row) => Math.round((row.size * row.topicPercent) / 100));
    this.body = maxBy(this.groups, (group) => group.prose) ?? NO_ROWS;
    this.title = bestRow(rows, scoreAsTitle);
    this.description = bestRow(rows, (row) => row.perWord(row.descriptionWords) * Math.min(1, row.prose / 120));
  }

  sum(value: (row: Row) => number): PrefixSums {
    return sumEach(this.rows, value);
  }

  #readRows(blocks: Block[]): void {
    const { rows, containers } = this;
    const groups = new Map<number, StyleGroup>();
    let section: HeadingSection | undefined;
    let menu: Element | undefined;
    for (const [at, block] of blocks.entries()) {
      if (!hasText(block)) continue;
      const continuesMenu = menu !== undefined && block.menu === menu;
      const index = continuesMenu ? rows.length - 1 : rows.length;
      this.rowOfBlock[at] = index;
      menu = block.menu;
      if (continuesMenu) {
        rows[index]?.addLink(block);
        continue;
      }
      const own = containers.enter(block.element, index);
      const isWrapped = block.lead.size * 2 > block.text.length && block.kind !== 'table';
      const lead: Container = isWrapped ? containers.enter(block.lead, index) : own;
      const group = groups.get(lead.pathHash) ?? new StyleGroup(groups.size, index);
      groups.set(lead.pathHash, group);
      this.groups[group.index] = group;
      if (!section || block.kind === 'heading') section = this.#openSection(section, block.level, index);
      const row: Row = new Row(block, index, this.words, own, lead, group, section);
      if (row.level > 0) section.heading = row;
      section.end = rows.push(row);
    }
    containers.finish();
  }

  #openSection(previous: HeadingSection | undefined, level: number, first: number): HeadingSection {
    let outer = previous;
    while (outer && (outer.heading?.level ?? level) >= level) outer = outer.outer;
    const index = this.sections.length;
    const section = { first, end: first, index, heading: undefined, outer, headingScore: 0, worstHeadingScore: 0 };
    this.sections.push(section);
    return section;
  }

  #findNextProse(): void {
    const { rows } = this;
    let nearest = rows.length + FAR;
    for (let index = rows.length - 1; index >= 0; index--) {
      const row = rows[index] as Row;
      row.proseAfter = nearest - index;
      if (row.prose > 0) nearest = index;
    }
  }

  #sumGroups(): void {
    for (const row of this.rows) {
      const { group, size } = row;
      group.count++;
      group.end = row.index + 1;
      group.size += size;
      group.linked += row.linked;
      group.prose += row.prose;
      if (row.copies > 1) group.duplicates++;
      if (row.text.ending === 'stop') group.sentences++;
      if (row.text.ending === 'ellipsis') group.teasers++;
      group.titleOverlap += Math.round(size * row.perWord(row.titleWords));
      group.repeatedOverlap += Math.round(size * row.perWord(row.repeatedWords));
      group.topicOverlap += Math.round((size * row.topicPercent) / 100);
    }
  }

  /** Records the first stage's scores, which the second stage's features read. */
  applyScores(scores: Float32Array): void {
    this.scores = scores;
    this.content = this.sum((row) => row.size * (scores[row.index] as number));
    const { content, size } = this;
    const expectedF1 = (span: RowRange): number => content.within(span) / (size.within(span) + content.total);
    this.bestContainer = maxBy(this.containers.enclosing, expectedF1) ?? NO_ROWS;
    for (const group of this.groups) group.content = 0;
    for (const row of this.rows) row.group.content += row.size * (scores[row.index] as number);
  }
}
