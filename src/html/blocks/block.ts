import type { Element } from '../dom/tree.js';

export const BOLD = 1;
export const ITALIC = 2;
export const STRUCK = 4;

/**
 * A stretch of a block in one style. `mark` is Markdown of our own making, such as a checkbox. `embed` is the marker
 * for a video, a diagram or the like.
 */
export interface Run {
  kind: 'text' | 'code' | 'math' | 'mark' | 'image' | 'embed' | 'break';
  text: string;
  style: number;
  link: Element | undefined;
  /** An image's or an embed's address as written, or a line of code whose spaces must stay as they are. */
  source: string;
}

/** A list item or quotation around blocks. */
export interface Nesting {
  outer: Nesting | undefined;
  /** `marker` starts the item's or quotation's first line, and `indent` starts the others. */
  marker: string;
  indent: string;
  /** The outermost list around the item. */
  list: Element | undefined;
  element: Element;
  depth: number;
  /** How deep the item is in a list that an editor wrote flat; 0 at the top. */
  flatLevel: number;
}

export interface Table {
  /** Spans are already spread over the grid. */
  rows: Run[][][];
  hasHeader: boolean;
}

/** A block of kind `image` has no text, only pictures or markers. */
export type BlockKind = 'paragraph' | 'heading' | 'term' | 'code' | 'math' | 'table' | 'image';

/** A paragraph, heading, listing, table or picture: the unit that the main content keeps or leaves out. */
export interface Block {
  kind: BlockKind;
  /** The nearest block element around the block's text. */
  element: Element;
  /** The innermost element around its first words. */
  lead: Element;
  nesting: Nesting | undefined;
  runs: Run[];
  /** Its words with no markup; exact for code. */
  text: string;
  /** How many of its characters are in links, and in how many links. */
  linked: number;
  links: number;
  /** A heading's level. */
  level: number;
  language: string;
  table: Table | undefined;
  /** The site's navigation, header or footer, if the block is only a short link inside that landmark. */
  menu: Element | undefined;
}

/** An id, and the first block that holds or follows its element. */
export interface Target {
  id: string;
  first: number;
  element: Element;
}

/** A definition's terms are blocks `[first, termEnd)`, and its body runs to `end`. */
export interface DefinitionRange {
  first: number;
  termEnd: number;
  end: number;
}

export interface Layout {
  blocks: Block[];
  targets: Target[];
  entries: DefinitionRange[];
  /** The footnote references: the id of each note, and the block that refers to it. */
  noteLinks: { id: string; block: number }[];
}

export function copyBlock(block: Block, changes: Partial<Block>): Block {
  return { ...block, ...changes };
}

export function copyRun(run: Run, changes: Partial<Run>): Run {
  return { ...run, ...changes };
}
