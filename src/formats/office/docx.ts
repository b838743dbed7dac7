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

function loadNotes(main: Part): NoteList[] {
  return Object.entries(NOTE_PREFIXES).map(([kind, prefix]) => {
    // Word finds these parts by their relationship, but some generators write none.
    const part = main.related(`${kind}s`) ?? main.at(`${kind}s.xml`);
    const byId = new Map(children(part?.root, kind).map((note) => [note.attributes.id, note]));
    return { kind, prefix, part, byId, cited: new Map() };
  });
}

function cite(notes: NoteList[], { name, attributes }: XmlElement): string {
  const list = notes.find(({ kind }) => name === `${kind}Reference`);
  const note = list?.byId.get(attributes.id);
  if (!list || !note) return '';
  if (!list.cited.has(note)) list.cited.set(note, list.cited.size + 1);
  return `[^${list.prefix}${list.cited.get(note)}]`;
}

/** A note, header or footer as one line. Its fields are its own. */
function readAside(root: XmlElement | undefined, context: DocxBlockContext, isRepeated: boolean): string {
  const fields = new DocxFields(context.url, isRepeated);
  return flattenBlocks(readBlocks(root, { ...context, fields, isInline: true }), isRepeated ? ' · ' : ' ');
}

function readNotes({ kind, prefix, part, byId, cited }: NoteList, context: DocxBlockContext): string[] {
  if (!part) return [];
  // A reply to a comment may have no reference of its own.
  if (kind === 'comment') for (const note of byId.values()) if (!cited.has(note)) cited.set(note, cited.size + 1);
  return [...cited].map(([note, number]) => {
    const author = escapeInline(oneLine(note.attributes.author ?? ''));
    return `[^${prefix}${number}]: ${author && `${author}: `}${readAside(note, { ...context, part }, false)}`;
  });
}

/** Each distinct header or footer that some page shows. */
function readHeadersOrFooters(sections: XmlElement[], label: 'Header' | 'Footer', context: DocxBlockContext): string[] {
  const isShown: Record<string, boolean | undefined> = {
    default: true,
    first: sections.some((section) => readFlag(section, 'titlePg')),
    even: readFlag(context.part.related('settings')?.root, 'evenAndOddHeaders'),
  };
  const parts = sections
    .flatMap((section) => children(section, `${label.toLowerCase()}Reference`))
    .filter(({ attributes }) => isShown[attributes.type ?? 'default'])
    .flatMap(({ attributes }) => context.part.follow(attributes.relationshipId) ?? []);
  const texts = [...new Set(parts)].map((part) => readAside(part.root, { ...context, part }, true));
  return writeHeadersOrFooters(label, texts);
}

/** The headers, the body, its footnotes, endnotes and comments, then the footers. */
export function readDocx(main: PartContext): OfficeText {
  const styles = new DocxStyles(main.part.related('styles')?.root);
  const numbering = new DocxNumbering(main.part.related('numbering')?.root, styles);
  const notes = loadNotes(main.part);
  const fields = new DocxFields(main.url, false);
  const context: DocxBlockContext = { ...main, styles, numbering, fields, cite: (mark) => cite(notes, mark) };
  const body = child(main.part.root, 'body');
  const sections = descendants(body, 'sectPr');
  const blocks = [
    ...readHeadersOrFooters(sections, 'Header', context),
    joinBlocks(readBlocks(body, context)),
    ...notes.flatMap((list) => readNotes(list, context)),
    ...readHeadersOrFooters(sections, 'Footer', context),
  ];
  return { blocks };
}
