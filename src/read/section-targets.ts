// What `section` finds besides headings and definitions.

import { WebError } from '../core/errors.js';
import { parsePageRange } from '../core/page-numbers.js';
import { lastAtOrBefore, lineEnd, type Span, startOf } from '../core/page-text.js';
import { pluralize } from '../core/text.js';
import type { MarkdownBlock } from '../markdown/blocks.js';
import type { Structure } from '../markdown/structure.js';
import { toPlainText } from '../markdown/visible.js';

/** A word and a number, such as `table 1.4`, `figure a-2` or `表1.4`, and perhaps the caption's own words. */
const CAPTION = /^(\p{L}{1,12})\.? ?((?:[a-z][.-])?\d+(?:[.-]\d+)*)(.*)/u;
const FIRST_CELL = /^[ >]*\|?((?:\\.|[^|\\])*)/;
/** An entry opens with a name in code, then parameters, a dash, a colon or nothing; a sentence has a word there. */
const ENTRY = /^(?:[-*+] )?\**`([^`(\s]+)(?:\(|`\**(?:$| ?[(:–—-]))/;
/** Only this many characters of a line are read to tell what the line names. */
const MAX_NAME = 400;

/** Lower case, with plain spaces and no compatibility characters. */
export function foldName(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

/** The pages of a PDF that `page 33` or `pages 33-34` names. A range may run past the last page. */
export function findPageRange({ pdfPages }: Structure, name: string): Span[] {
  const range = parsePageRange(name);
  if (pdfPages.length === 0 || !range) return [];
  const numberOf = (page: { name: string } | undefined): number => Number(page?.name.slice('page '.length));
  const within = pdfPages.filter((page) => range.first <= numberOf(page) && numberOf(page) <= range.last);
  if (within[0]) return [{ start: within[0].start, end: within.at(-1)?.end ?? 0 }];
  const held = pluralize(numberOf(pdfPages.at(-1)), 'page');
  throw new WebError(
    'invalid_input',
    `The PDF has no text on that page; its text ends after ${held}. Give another \`section\`.`,
  );
}

/** The table rows whose first cell is `name`, or opens with it as a signature does. */
export function findRows({ blocks, page: { text } }: Structure, name: string): Span[] {
  const wanted = foldName(name)
    .replace(/`|\(\)$/g, '')
    .trim();
  const exact: Span[] = [];
  const opening: Span[] = [];
  for (const table of wanted ? blocks.filter(({ kind }) => kind === 'table') : []) {
    for (let start = table.bodyStart, end = 0; start < table.end; start = end + 1) {
      end = lineEnd(text, start);
      const cell = visibleName(FIRST_CELL.exec(text.slice(start, Math.min(end, start + MAX_NAME)))?.[1] ?? '');
      if (!cell.startsWith(wanted)) continue;
      const rest = cell.slice(wanted.length);
      if (/^(?:$| ?\()/.test(rest)) exact.push({ start, end });
      else if (/^[ ,:]/.test(rest)) opening.push({ start, end });
    }
  }
  return exact.length > 0 ? exact : opening;
}

/** Entries that have no markup of their own: a line that opens with `name` as code, up to the next such line or heading. */
export function findUnmarkedEntries(structure: Structure, name: string): Span[] {
  const { blocks, page } = structure;
  const wanted = foldName(name).replace(/`|\(\)$/g, '');
  const entries = blocks.flatMap(({ kind, start, end }) => {
    const [, term] = (kind === 'prose' && ENTRY.exec(page.text.slice(start, Math.min(end, start + MAX_NAME)))) || [];
    return term ? { start, term: foldName(term) } : [];
  });
  return entries
    .flatMap(({ start, term }, index) => (term === wanted ? { start, next: entries[index + 1]?.start } : []))
    .map(({ start, next = page.text.length }) => ({ start, end: Math.min(next, nextHeading(structure, start)) }));
}

/** Entries in preformatted text, as in a man page: a line that opens with `name`, and the deeper lines below it. */
export function findIndentedEntries({ blocks, page: { text, isMarkdown } }: Structure, name: string): Span[] {
  const found: Span[] = [];
  const bodies = isMarkdown ? blocks.filter(({ kind }) => kind === 'fenced') : [{ bodyStart: 0, bodyEnd: text.length }];
  for (const { bodyStart, bodyEnd } of bodies) {
    let open: { start: number; indent: number } | undefined;
    for (let start = bodyStart, end = 0; start < bodyEnd; start = end + 1) {
      end = lineEnd(text, start);
      const line = text.slice(start, Math.min(end, start + MAX_NAME)).trimEnd();
      const indent = line.search(/\S/);
      if (indent < 0) continue;
      if (open && indent > open.indent) {
        if (found.at(-1)?.start === open.start) found.pop();
        found.push({ start: open.start, end });
        continue;
      }
      const isNamed = line
        .trim()
        .split(', ')
        .some((term) => term === name || term.split(/[ =([]/)[0] === name);
      // A line of code that opens a block is no term.
      open = isNamed && !/[{(:,]$/.test(line) ? { start, indent } : undefined;
    }
  }
  return found;
}

/** A caption such as `Table 1.4`, with the table, code or picture that it belongs to. */
export function findCaptions(structure: Structure, name: string): Span[] {
  const { blocks, page } = structure;
  const [, word, number] = CAPTION.exec(foldName(name).trim()) ?? [];
  if (!word || !number) return [];
  const found = blocks.flatMap((block, index) => {
    const source = page.text.slice(block.start, Math.min(block.end, block.start + MAX_NAME));
    if (block.kind !== 'prose' || !source.includes(number)) return [];
    const [, ownWord, ownNumber, rest = ''] = CAPTION.exec(visibleName(source)) ?? [];
    if (!ownWord?.startsWith(word) || ownNumber !== number) return [];
    const [before, after] = [blocks[index - 1], blocks[index + 1]];
    const figure = [after, before].find((each) => each && isFigure(page.text, each));
    // A real caption has a figure beside it and punctuation after its number. A link to it, or a sentence, scores less.
    const likeness =
      Number(Boolean(figure)) + Number(/^(?:$| ?[.:–—-])/.test(rest)) - 2 * Number(source.startsWith('['));
    // Where no table was recognised, as in some PDFs, the span runs on to the next heading.
    const end = figure ? Math.max(block.end, figure.end) : nextHeading(structure, block.end);
    return { start: Math.min(block.start, figure?.start ?? block.start), end, likeness };
  });
  const best = found.reduce((most, { likeness }) => Math.max(most, likeness), 0);
  return found.filter(({ likeness }) => likeness === best);
}

function isFigure(text: string, { kind, start }: MarkdownBlock): boolean {
  return kind === 'table' || kind === 'fenced' || text.startsWith('![', start);
}

function nextHeading({ headings, page }: Structure, index: number): number {
  return headings[lastAtOrBefore(headings, index, startOf) + 1]?.start ?? page.text.length;
}

function visibleName(markdown: string): string {
  return foldName(toPlainText(markdown).text).trim();
}
