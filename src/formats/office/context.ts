import { type Notice, notice } from '../../core/notice.js';
import { oneLine } from '../../core/text.js';
import { escapeInline, marker } from '../../markdown/spans.js';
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

const MAX_DESCRIPTION_LENGTH = 1000;

const NOTICES = {
  objects_omitted:
    'Pictures, drawings and embedded objects cannot be read as text; a marker such as [image] stands for each.',
  hidden_text_omitted: 'Text that the document hides is left out.',
  tracked_changes: 'The document has tracked changes. This is its text with all of them accepted.',
  formulas_not_calculated: 'The file stores no result for some formulas, so their cells show the formula instead.',
  broken_parts: 'Some sheets or slides are missing from the file; a marker stands for each.',
};

/** Collects what a conversion left out or changed. */
export class Omissions {
  readonly #codes = new Set<keyof typeof NOTICES>();

  add(code: keyof typeof NOTICES): void {
    this.#codes.add(code);
  }

  /** Notes an object that is not text, and gives its marker. */
  markObject(kind: string, description = ''): string {
    this.add('objects_omitted');
    return marker(kind, escapeInline(oneLine(description, MAX_DESCRIPTION_LENGTH)));
  }

  markMissing(kind: string): string {
    this.add('broken_parts');
    return marker(`missing ${kind}`);
  }

  toNotices(): Notice[] {
    return [...this.#codes].map((code) => notice(code, NOTICES[code]));
  }
}
