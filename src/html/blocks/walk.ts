import type { Element, Node } from '../dom/tree.js';
import type { LayoutBuilder } from './layout-builder.js';
import type { LineBuilder } from './line-builder.js';
import type { NestingTracker } from './nesting.js';

/** The state of the segmenter's walk, which the readers of inline elements and of tables share. */
export interface Walk {
  readonly line: LineBuilder;
  readonly output: LayoutBuilder;
  readonly nestings: NestingTracker;
  /** The page's, as two letters. */
  readonly language: string;
  /** The heading, term or table being read, whose inner blocks all go on one line. */
  singleLine: Element | undefined;
  inCell: boolean;
  /** Whether the newlines of text are shown. */
  keepsLines: boolean;
  quotationDepth: number;
  readAll(nodes: Node[], parent: Element): void;
}
