import { oneLine } from '../../core/text.js';
import { escapeInline } from '../../markdown/spans.js';
import type { OfficeText, PartContext } from './context.js';
import { type DocxBlockContext, readBlocks } from './docx-blocks.js';
import { DocxFields } from './docx-fields.js';
import { DocxNumbering } from './docx-numbering.js';
import { DocxStyles } from './docx-styles.js';
import { writeHeadersOrFooters } from './headers-footers.js';
import { flattenBlocks, joinBlocks } from './lists.js';
import type { Part } from './package.js';
import { child, children, descendants, readFlag, type XmlElement } from './xml.js';

/** For each kind of note, what goes before its number in a mark such as `[^comment-1]`. */
const NOTE_PREFIXES = { footnote: '', endnote: 'endnote-', comment: 'comment-' };

interface NoteList {
  kind: string;
  prefix: string;
  part?: Part;
  byId: Map<string | undefined, XmlElement>;
  /** The notes that the text refers to, numbered in that order. */
  cited: Map<XmlElement, number>;
}

class DocxReader {
  readonly #main: PartContext;
  readonly #styles: DocxStyles;
  readonly #numbering: DocxNumbering;
  readonly #notes: NoteList[];

  constructor(main: PartContext) {
    this.#main = main;
    this.#styles = new DocxStyles(main.part.related('styles')?.root);
    this.#numbering = new DocxNumbering(main.part.related('numbering')?.root, this.#styles);
    this.#notes = Object.entries(NOTE_PREFIXES).map(([kind, prefix]) => {
      // Word finds these parts by their relationship, but some generators write none.
      const part = main.part.related(`${kind}s`) ?? main.part.at(`${kind}s.xml`);
      const byId = new Map(children(part?.root, kind).map((note) => [note.attributes.id, note]));
      return { kind, prefix, part, byId, cited: new Map() };
    });
  }

  read(): string[] {
    const body = child(this.#main.part.root, 'body');
    const sections = descendants(body, 'sectPr');
    return [
      ...this.#readHeadersOrFooters(sections, 'Header'),
      joinBlocks(readBlocks(body, this.#story(this.#main.part))),
      ...this.#notes.flatMap((list) => this.#readNotes(list)),
      ...this.#readHeadersOrFooters(sections, 'Footer'),
    ];
  }

  #story(part: Part, { isInline = false, isRepeated = false } = {}): DocxBlockContext {
    return {
      ...this.#main,
      part,
      isInline,
      styles: this.#styles,
      numbering: this.#numbering,
      fields: new DocxFields(this.#main.url, isRepeated),
      cite: (reference) => this.#cite(reference),
    };
  }

  #cite({ name, attributes }: XmlElement): string {
    const list = this.#notes.find(({ kind }) => name === `${kind}Reference`);
    const note = list?.byId.get(attributes.id);
    if (!list || !note) return '';
    if (!list.cited.has(note)) list.cited.set(note, list.cited.size + 1);
    return `[^${list.prefix}${list.cited.get(note)}]`;
  }

  #readNotes({ kind, prefix, part, byId, cited }: NoteList): string[] {
    if (!part) return [];
    // A reply to a comment may have no reference of its own.
    if (kind === 'comment') for (const note of byId.values()) if (!cited.has(note)) cited.set(note, cited.size + 1);
    return [...cited].map(([note, number]) => {
      const author = escapeInline(oneLine(note.attributes.author ?? ''));
      const text = flattenBlocks(readBlocks(note, this.#story(part, { isInline: true })), ' ');
      return `[^${prefix}${number}]: ${author && `${author}: `}${text}`;
    });
  }

  /** Each distinct header or footer that some page shows. */
  #readHeadersOrFooters(sections: XmlElement[], label: 'Header' | 'Footer'): string[] {
    const main = this.#main.part;
    const isShown: Record<string, boolean | undefined> = {
      default: true,
      first: sections.some((section) => readFlag(section, 'titlePg')),
      even: readFlag(main.related('settings')?.root, 'evenAndOddHeaders'),
    };
    const parts = sections
      .flatMap((section) => children(section, `${label.toLowerCase()}Reference`))
      .filter(({ attributes }) => isShown[attributes.type ?? 'default'])
      .flatMap(({ attributes }) => main.follow(attributes.relationshipId) ?? []);
    const texts = [...new Set(parts)].map((part) =>
      flattenBlocks(readBlocks(part.root, this.#story(part, { isInline: true, isRepeated: true })), ' · '),
    );
    return writeHeadersOrFooters(label, texts);
  }
}

/** The headers, the body, its footnotes, endnotes and comments, then the footers. */
export function readDocx(main: PartContext): OfficeText {
  return { blocks: new DocxReader(main).read() };
}
