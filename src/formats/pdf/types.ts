// Positions are in points, in the text's own direction: x runs along a line, and y down the page to the baseline.

import type { StyledSpan } from '../../markdown/spans.js';

/** The rotation of text that joins no paragraph, table or heading, such as a running header. */
export const OUT_OF_FLOW_ROTATION = -1;

/** A stretch of text in one font. */
export interface PdfRun {
  text: string;
  /** The text in pieces, if some of it is linked or struck out. */
  spans?: StyledSpan[];
  x: number;
  right: number;
  y: number;
  size: number;
  font: string;
  isMonospace: boolean;
  isBold?: boolean;
  isItalic?: boolean;
  /** The id (MCID) by which a tagged PDF's structure names the content that this run is part of. */
  markedId?: number;
  /** Set where a tagged PDF's structure is sound enough to use. */
  tag?: PdfTag;
  /** The file has a space character before this run, however narrow the gap is. */
  followsSpace?: boolean;
  /** The x of the middle of each UTF-16 unit of `text`. Only kept while the page is read. */
  middles?: number[];
  /** Quarter turns from upright, or `OUT_OF_FLOW_ROTATION`. */
  rotation: number;
}

/** The place of some text in a tagged PDF's structure. */
export interface PdfTag {
  /** Numbers the page's paragraphs, headings, tables and figures in reading order. */
  block: number;
  /** Set in a heading. */
  level?: number;
  /** Set in a list: a number that only this item has. */
  item?: number;
  isInTable?: boolean;
  /** Set in a rectangular table. */
  cell?: { row: number; column: number };
  /** Set in a figure that has a description. */
  alt?: string;
}

/** Runs on one line with no more than a word space between them. */
export interface PdfCell {
  text: string;
  spans: StyledSpan[];
  x: number;
  right: number;
  runs: PdfRun[];
}

/** The size and font are those of most of its text. */
export interface PdfLine extends PdfRun {
  spans: StyledSpan[];
  cells: PdfCell[];
  hasOneFont: boolean;
  /** Set on a heading. */
  level?: number;
  /** Set on the line that stands for a whole table. See `tableLine`. */
  table?: FoundTable;
}

/** A table whose text has been taken out of the page's lines. */
export interface FoundTable {
  /** Each cell as its lines. The first row is the header. */
  rows: PdfCell[][][];
  /** Measured in the direction of the table's text, as a run's position is. */
  area: PdfArea;
  /** The quarter turns of the table's text. */
  rotation: number;
}

export interface PdfArea {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** What a page draws besides text, in the page's upright direction. White shapes are left out. */
export interface PageShapes {
  /** Strokes and thin fills, with touching pieces joined. A level rule has `top === bottom`, an upright one `left === right`. */
  rules: PdfArea[];
  /** Filled boxes. */
  fills: PdfArea[];
  /** Pictures, backgrounds included, and dense vector drawings. */
  figures: PdfArea[];
}

export interface PageLines {
  height: number;
  figures?: PdfArea[];
  lines: PdfLine[];
}

export interface Bookmark {
  title: string;
  level: number;
  pageIndex: number;
  y?: number;
}

/** What OCR found on one page. Its lengths are in pixels of the picture that was read. */
export interface RecognisedPage {
  height: number;
  runs: PdfRun[];
  /** Of the median word, from 0 to 100. */
  confidence: number;
}
