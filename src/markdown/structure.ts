import { JsonTree } from '../core/json-tree.js';
import { lastAtOrBefore, type PageText, type Span, startOf } from '../core/page-text.js';
import { oneLine } from '../core/text.js';
import { type MarkdownBlock, PAGE_MARKER, scanBlocks } from './blocks.js';
import { arrangeEntries, type Heading } from './entry-headings.js';
import { toPlainText, visibleIn } from './visible.js';

/** A named stretch of a page: a heading with its subsections, a definition, or a page of a PDF. */
export interface Section extends Span {
  kind: 'heading' | 'definition' | 'page';
  /** Where its heading, term or marker ends. */
  nameEnd: number;
  /** As a reader sees it, on one line. */
  name: string;
  parent?: Section;
  /** It is a definition, or a heading that names an API entry. */
  isEntry?: boolean;
  /** The entry that its text is read with: a signature's last fellow, or the entry above a label such as "Returns:". */
  partOf?: Section;
}

const MAX_NAME_SOURCE = 4000;
const MAX_PATH_STEP = 80;
const MAX_PATH = 80;
/** A term of a few plain words that a page repeats, such as "See also", labels a part of an entry and defines nothing. */
const LABEL = /^\p{Lu}\p{Ll}+(?: \p{L}+){0,2}:?$/u;
const MIN_LABEL_USES = 3;

/** A page's blocks and sections. Each is worked out when first asked for, so plain paging pays for blocks alone. */
export class Structure {
  #blocks: MarkdownBlock[] | undefined;
  #headings: Section[] | undefined;
  #sections: Section[] | undefined;
  #pdfPages: Section[] | undefined;
  #json: JsonTree | undefined;

  constructor(readonly page: PageText) {}

  /** The values of a JSON page. Undefined in other formats. */
  get json(): JsonTree | undefined {
    if (this.page.format === 'json' && !this.page.isMarkdown) this.#json ??= new JsonTree(this.page.text);
    return this.#json;
  }

  get blocks(): MarkdownBlock[] {
    this.#blocks ??= scanBlocks(this.page);
    return this.#blocks;
  }

  get headings(): Section[] {
    this.#headings ??= findHeadings(this.page, this.blocks);
    return this.#headings;
  }

  /** Headings and definitions, in order. */
  get sections(): Section[] {
    this.#sections ??= withDefinitions(this.page, this.headings);
    return this.#sections;
  }

  get pdfPages(): Section[] {
    this.#pdfPages ??= findPdfPages(this.page.text, this.blocks);
    return this.#pdfPages;
  }

  /** The last block that starts at or before `index`. */
  blockAt(index: number): MarkdownBlock | undefined {
    return this.blocks[lastAtOrBefore(this.blocks, index, startOf)];
  }

  /** The innermost heading or definition that holds `index`. */
  sectionAt(index: number): Section | undefined {
    let section = this.sections[lastAtOrBefore(this.sections, index, startOf)];
    while (section && section.end <= index) section = section.parent;
    return section;
  }

  /** The number of the PDF page that holds `index`. Undefined in other formats. */
  pdfPageAt(index: number): number | undefined {
    const page = this.pdfPages[lastAtOrBefore(this.pdfPages, index, startOf)];
    return page && Number(page.name.slice('page '.length));
  }

  /** `Section > Subsection > term`: the innermost steps, less a top heading that spans the page and so says nothing. */
  pathTo(section: Section | undefined): string {
    let path = section ? shortName(section) : '';
    for (let step = section?.parent; step; step = step.parent) {
      if (step === this.headings[0] && step.end === this.page.text.length) break;
      const longer = `${shortName(step)} > ${path}`;
      if (longer.length > MAX_PATH && step !== section?.parent) break;
      path = longer;
    }
    return path;
  }
}

/** A section's name, less the parameters of a signature. */
export function shortName({ kind, name }: Section): string {
  return oneLine(kind === 'definition' ? name.replace(/(?<=\w)(?:\(| \( ).*/, '()') : name, MAX_PATH_STEP);
}

function readHeadings(text: string, blocks: MarkdownBlock[]): Heading[] {
  return blocks.flatMap((block, at) => {
    if (block.kind !== 'heading') return [];
    const words = { start: block.bodyStart, end: Math.min(block.bodyEnd, block.bodyStart + MAX_NAME_SOURCE) };
    const name = oneLine(visibleIn(text, block, words).text);
    if (name === '') return [];
    const { start, end, level } = block;
    const isCode = /^`[^`]+`$/.test(text.slice(words.start, words.end));
    return { start, end, level, name, isCode, isBare: blocks[at + 1]?.kind === 'heading' };
  });
}

function findHeadings(page: PageText, blocks: MarkdownBlock[]): Section[] {
  const headings: Section[] = [];
  const open: { level: number; heading: Section }[] = [];
  const arranged = arrangeEntries(page, readHeadings(page.text, blocks));
  for (const { start, end: nameEnd, level, name, isEntry } of arranged) {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.heading.end = start;
      open.pop();
    }
    const parent = open.at(-1)?.heading;
    const heading: Section = { kind: 'heading', start, nameEnd, end: page.text.length, name, parent, isEntry };
    headings.push(heading);
    open.push({ level, heading });
  }
  for (let at = headings.length - 2; at >= 0; at--) {
    const [heading, next] = [headings[at], headings[at + 1]];
    if (!heading || !next || !arranged[at]?.sharesBody) continue;
    heading.end = next.end;
    heading.partOf = next.partOf ?? next;
  }
  return headings;
}

function withDefinitions({ text, definitions }: PageText, headings: Section[]): Section[] {
  const headingStarts = new Set(headings.map(startOf));
  const terms = definitions
    .filter(({ start, termEnd, end }) => start < termEnd && end <= text.length && !headingStarts.has(start))
    .map(({ start, termEnd, end }): Section => {
      const term = text.slice(start, Math.min(termEnd, start + MAX_NAME_SOURCE)).replace(/^ *```.*$/gm, '');
      const name = oneLine(toPlainText(term).text);
      return { kind: 'definition', start, nameEnd: termEnd, end, name, isEntry: true };
    });
  const sections = [...headings, ...terms].sort((a, b) => a.start - b.start);
  let previous: Section | undefined;
  for (const section of sections) {
    while (previous && previous.end <= section.start) previous = previous.parent;
    if (section.kind === 'definition') section.parent = previous;
    previous = section;
  }
  const uses = new Map<string, number>();
  for (const { name } of terms) uses.set(name, (uses.get(name) ?? 0) + 1);
  for (const term of terms) {
    if (LABEL.test(term.name) && (uses.get(term.name) ?? 0) >= MIN_LABEL_USES) term.partOf = term.parent;
  }
  return sections;
}

function findPdfPages(text: string, blocks: MarkdownBlock[]): Section[] {
  const pages: Section[] = [];
  for (const { kind, start, end } of blocks) {
    const number = kind === 'marker' && PAGE_MARKER.exec(text.slice(start, end))?.[1];
    if (!number) continue;
    const previous = pages.at(-1);
    if (previous) previous.end = start;
    pages.push({ kind: 'page', start, nameEnd: end, end: text.length, name: `page ${number}` });
  }
  return pages;
}
