import type { Anchor } from '../../core/page.js';
import { lastAtOrBefore, type PageText, type Span, startOf } from '../../core/page-text.js';
import { truncate } from '../../core/text.js';
import { CONTAINER, fenceLines, type MarkdownBlock } from '../../markdown/blocks.js';
import { withoutAddresses } from '../../markdown/link-syntax.js';
import { type Section, Structure } from '../../markdown/structure.js';
import { missingOpening, textBreak } from '../paging.js';
import { type JsonExcerpt, type JsonPlace, jsonExcerpts } from './json-excerpts.js';

/**
 * A section of a page, or a part of a long one, with all that ranking needs to know of the page around it.
 * Plain data, so that an index can store it as JSON and rank it without the page.
 */
export interface Excerpt {
  /** The excerpt's offset in the page. Other offsets here count from this one. */
  start: number;
  /** The page's Markdown, unchanged. */
  text: string;
  blocks: ExcerptBlock[];
  /** The names of the headings and defined terms above the excerpt, innermost first. */
  headings: string[];
  /** `Section > Subsection > term`, as its passages are labelled. */
  path: string;
  /** Where the section's heading or defined term ends; 0 in the later excerpts of a section. */
  nameEnd: number;
  /** The excerpt is part of a definition or an API entry. */
  isEntry?: boolean;
  /** The page's offsets of the innermost entry that holds the excerpt. */
  entry?: Span;
  /** What goes on in the next excerpt: the last block, or only the text of the entry or section. */
  continues?: 'block' | 'text';
  /** Other pages that hold the same excerpt, where an index found copies. Never stored. */
  otherUrls?: string[];
  anchors: Anchor[];
  /** In a PDF, the page's number. */
  page?: number;
  /** The labels of the reference links that the excerpt uses. */
  references?: string[];
}

/** A block, or as much of a long one as the excerpt holds. */
export interface ExcerptBlock extends Omit<MarkdownBlock, 'references' | 'level'> {
  /** The fence or the table header that a part of the block lacks. */
  opening?: string;
  closing?: string;
  /** The whole table or list that holds the block: its offset in the page, and its number of rows or items. */
  group?: { start: number; size: number };
  json?: JsonPlace;
}

const MAX_EXCERPT = 2500;
const MAX_HEADINGS = 4;
const MAX_HEADING = 300;

/** Cuts a page into excerpts, in order. None crosses into another section or entry, or over a PDF's page break. */
export function splitIntoExcerpts(page: PageText): Excerpt[] {
  return excerptsIn(new Structure(page), [{ start: 0, end: page.text.length }]);
}

/** The excerpts of the blocks, or parts of blocks, that start in `spans`, which are in order. */
export function excerptsIn(structure: Structure, spans: Span[]): Excerpt[] {
  const { json, page } = structure;
  if (json) return jsonExcerpts(json, (span) => overlaps(spans, span), MAX_EXCERPT).map((each) => fromJson(page, each));
  const { blocks } = structure;
  const lists = findLists(page, blocks);
  const groups: { section?: Section; parts: ExcerptBlock[] }[] = [];
  let isBroken = true;
  for (const block of blocks) {
    const isWanted = block.kind !== 'marker' && overlaps(spans, block);
    isBroken ||= !isWanted;
    if (!isWanted) continue;
    const innermost = structure.sectionAt(block.start);
    const section = innermost?.partOf ?? innermost;
    for (const part of splitBlock(structure, block, lists.get(block))) {
      const last = groups.at(-1);
      const isInside = overlaps(spans, { start: part.start, end: part.start + 1 });
      // A heading or a term stays with the text under it.
      const fits =
        part.end - (last?.parts[0]?.start ?? 0) <= MAX_EXCERPT || last?.parts.at(-1)?.end === section?.nameEnd;
      if (isInside && last && !isBroken && last.section === section && fits) last.parts.push(part);
      else if (isInside) groups.push({ section, parts: [part] });
      isBroken = !isInside;
    }
  }
  const anchors = [...page.anchors].sort((a, b) => a.index - b.index);
  // A heading with only subsections under it gives no excerpt. Its words still match, through their `headings`.
  return groups
    .filter(
      ({ section, parts }, index) =>
        parts.length > 1 || parts[0]?.kind !== 'heading' || !isWithin(groups[index + 1], section),
    )
    .map(({ section, parts }, index, kept) => {
      const previous = kept[index - 1]?.parts.at(-1)?.end ?? -1;
      const from = Math.max(previous, (parts[0]?.start ?? 0) - MAX_HEADING);
      const excerpt = toExcerpt(structure, section, parts, anchors, from);
      const entry = entryOf(section);
      return {
        ...excerpt,
        entry: entry && { start: entry.start, end: entry.end },
        continues: continuation(structure, excerpt, section),
      };
    });
}

function fromJson({ text }: PageText, { start, end, pointer, headings, blocks, isCut }: JsonExcerpt): Excerpt {
  return {
    start,
    text: text.slice(start, end),
    blocks: blocks.map(({ start: from, end: to, ...json }) => {
      const span = { start: from - start, end: to - start };
      return { kind: 'verbatim', ...span, bodyStart: span.start, bodyEnd: span.end, json };
    }),
    headings,
    path: pointer,
    nameEnd: 0,
    continues: isCut ? 'block' : undefined,
    anchors: [],
  };
}

/** An excerpt's words, for `terms`: its Markdown less the targets of its links. */
export function excerptWords({ text }: Pick<Excerpt, 'text'>): string {
  return withoutAddresses(text);
}

/** The innermost entry that the section is, or lies in. */
function entryOf(section: Section | undefined): Section | undefined {
  let step = section;
  while (step && (step.partOf || !step.isEntry)) step = step.partOf ?? step.parent;
  return step;
}

function continuation(
  structure: Structure,
  { start, text }: Excerpt,
  section: Section | undefined,
): Excerpt['continues'] {
  const { blocks } = structure;
  const end = start + text.length;
  let at = lastAtOrBefore(blocks, end - 1, startOf);
  if (end < (blocks[at]?.end ?? 0)) return 'block';
  do at++;
  while (blocks[at]?.kind === 'marker');
  const block = blocks[at];
  if (!block) return undefined;
  const next = structure.sectionAt(block.start);
  return (entryOf(next) ?? next?.partOf ?? next) === (entryOf(section) ?? section) ? 'text' : undefined;
}

function isWithin(group: { section?: Section } | undefined, section: Section | undefined): boolean {
  return (group?.section?.start ?? Number.POSITIVE_INFINITY) < (section?.end ?? 0);
}

function overlaps(spans: Span[], { start, end }: Span): boolean {
  return (spans[lastAtOrBefore(spans, Math.max(start, end - 1), (span) => span.start)]?.end ?? 0) > start;
}

/** Maps each list item to its list. A list goes on past nested items and indented blocks, but does not count them. */
function findLists({ text }: PageText, blocks: MarkdownBlock[]): Map<MarkdownBlock, ExcerptBlock['group']> {
  const lists = new Map<MarkdownBlock, ExcerptBlock['group']>();
  let open: { indent: number; group: { start: number; size: number } }[] = [];
  for (const block of blocks) {
    const prefix =
      block.kind === 'verbatim' ? '' : (CONTAINER.exec(text.slice(block.start, block.start + 40))?.[0] ?? '');
    const marker = block.kind === 'prose' ? prefix.search(/[^ \t>]/) : -1;
    if (open.length > 0) open = open.filter(({ indent }) => (marker < 0 ? indent < prefix.length : indent <= marker));
    if (marker < 0) continue;
    if (open.at(-1)?.indent !== marker) open.push({ indent: marker, group: { start: block.start, size: 0 } });
    const { group } = open.at(-1) as (typeof open)[number];
    group.size++;
    lists.set(block, group);
  }
  return lists;
}

function* splitBlock(structure: Structure, block: MarkdownBlock, list: ExcerptBlock['group']): Generator<ExcerptBlock> {
  const { text } = structure.page;
  const { kind } = block;
  const shared: Partial<ExcerptBlock> = list ? { group: list } : {};
  if (kind === 'fenced') Object.assign(shared, fenceLines(text, block));
  if (kind === 'table') {
    let size = 0;
    for (let at = block.bodyStart; at > 0 && at < block.end; at = text.indexOf('\n', at) + 1) size++;
    Object.assign(shared, { opening: missingOpening(structure, block.bodyStart), group: { start: block.start, size } });
  }
  for (let start = block.start, end = 0; start < block.end; start = end) {
    const limit = Math.max(start, block.bodyStart) + MAX_EXCERPT;
    end = limit >= block.bodyEnd ? block.end : rowOrTextBreak(text, block, Math.max(start, block.bodyStart), limit);
    yield {
      ...shared,
      kind,
      start,
      end,
      bodyStart: Math.max(start, block.bodyStart),
      bodyEnd: Math.min(end, block.bodyEnd),
    };
  }
}

function rowOrTextBreak(text: string, { kind }: MarkdownBlock, start: number, limit: number): number {
  const rowsEnd = kind === 'table' ? text.slice(start, limit).lastIndexOf('\n') + 1 : 0;
  return rowsEnd > 0 ? start + rowsEnd : textBreak(text, start, limit);
}

/** Anchors from `anchorsFrom` on count as the excerpt's, so that one on a heading with no text of its own is not lost. */
function toExcerpt(
  structure: Structure,
  section: Section | undefined,
  parts: ExcerptBlock[],
  anchors: Anchor[],
  anchorsFrom: number,
): Excerpt {
  const start = parts[0]?.start ?? 0;
  const end = parts.at(-1)?.end ?? 0;
  const text = structure.page.text.slice(start, end);
  const headings: string[] = [];
  for (let step = section; step && headings.length < MAX_HEADINGS; step = step.parent) {
    headings.push(truncate(step.name, MAX_HEADING));
  }
  // Each signature of an entry names it.
  const fellows = parts.flatMap((part) => {
    const own = part.kind === 'heading' ? structure.sectionAt(part.start) : undefined;
    return own && own !== section ? own.name : [];
  });
  if (fellows.length > 0) headings[0] = truncate([...fellows, headings[0]].join(' '), MAX_HEADING);
  const [first, last] = [anchorsFrom - 1, end - 1].map(
    (limit) => lastAtOrBefore(anchors, limit, ({ index }) => index) + 1,
  );
  const labels = structure.blocks[0]?.references;
  return {
    start,
    text,
    blocks: parts.map((part) => ({
      ...part,
      start: part.start - start,
      end: part.end - start,
      bodyStart: part.bodyStart - start,
      bodyEnd: part.bodyEnd - start,
    })),
    headings,
    path: structure.pathTo(section),
    nameEnd: Math.max(0, (section?.nameEnd ?? 0) - start),
    isEntry: section?.isEntry,
    anchors: anchors.slice(first, last).map(({ id, index }) => ({ id, index: Math.max(0, index - start) })),
    page: structure.pdfPageAt(start),
    references:
      labels &&
      text
        .toLowerCase()
        .match(/(?<=\[)[^[\]\n]{1,200}(?=\])/g)
        ?.filter((label) => labels.has(label)),
  };
}
