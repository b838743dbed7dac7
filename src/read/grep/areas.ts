import type { MarkdownBlock } from '../../markdown/blocks.js';
import { hasLinks } from '../../markdown/link-syntax.js';
import type { Structure } from '../../markdown/structure.js';
import { isMadeOfLinks } from '../../markdown/visible.js';
import type { PlainBlock } from './lines.js';
import { type SharedBlock, sharedBlockAt } from './main-offsets.js';

/**
 * Where on a page a match is, in the order of a result: in the main content; in an index or a table of contents within
 * it; or outside it, in navigation, a sidebar or a footer.
 */
export const AREAS = ['content', 'index', 'boilerplate'] as const;

export type Area = (typeof AREAS)[number];

/** A page counts as an index if it has at least this many blocks, and this share of them are index entries. */
const INDEX_PAGE = { blocks: 10, share: 0.6 };
const MAX_ENTRY_LEAD_IN = 100;

/** Tells the areas of one page apart. With no `mainBlocks`, all of it is main content. */
export class PageAreas {
  readonly #structure: Structure;
  readonly #mainBlocks: SharedBlock[] | undefined;
  #isIndexPage: boolean | undefined;

  constructor(structure: Structure, mainBlocks: SharedBlock[] | undefined) {
    this.#structure = structure;
    this.#mainBlocks = mainBlocks;
  }

  /** Gives the function from an offset within a block to its area. */
  within({ block, visible }: PlainBlock): (index: number) => Area {
    let isIndex: boolean | undefined;
    return (index) => {
      if (!this.#isMain(index)) return 'boilerplate';
      this.#isIndexPage ??= this.#isMostlyEntries();
      isIndex ??= this.#isIndexPage || (block.kind === 'prose' && isMadeOfLinks(visible));
      return isIndex ? 'index' : 'content';
    };
  }

  #isMain(index: number): boolean {
    return !this.#mainBlocks || sharedBlockAt(this.#mainBlocks, index) !== undefined;
  }

  #isMostlyEntries(): boolean {
    const { page, blocks } = this.#structure;
    const main = page.isMarkdown ? blocks.filter(({ end }) => this.#isMain(end - 1)) : [];
    const entries = main.filter((block) => isIndexEntry(page.text, block));
    return main.length >= INDEX_PAGE.blocks && entries.length >= INDEX_PAGE.share * main.length;
  }
}

/** Whether a block reads as an index entry: at most a few words, and then links to the end of the line. */
function isIndexEntry(text: string, { start, end }: MarkdownBlock): boolean {
  const source = text.slice(start, end).trim();
  return source.endsWith(')') && hasLinks(source) && source.indexOf('[') <= MAX_ENTRY_LEAD_IN;
}
