import type { Omissions } from './omissions.js';
import type { Part } from './package.js';

/** What every reader needs beside the element in hand. */
export interface PartContext {
  /** The part that holds the element, whose relationships its ids refer to. */
  part: Part;
  /** The document's own URL. */
  url: string;
  omissions: Omissions;
}

/** What a reader makes of a document. */
export interface OfficeText {
  /** Markdown blocks. Empty ones are dropped. */
  blocks: string[];
  /** By default the first heading. */
  title?: string;
}
