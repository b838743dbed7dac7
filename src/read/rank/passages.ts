import { joinLines, pluralize, truncate } from '../../core/text.js';
import { isExact, withoutLinks } from '../../markdown/visible.js';
import { fragmentOf } from '../place.js';
import { pointerOf, type Segment } from './chunks.js';
import { isCut, type PlacedChunk } from './endings.js';
import type { Excerpt } from './excerpts.js';

export interface Passage {
  /** The path of headings and defined terms above the passage. In JSON, the JSON Pointer of the value that holds it. */
  heading: string;
  startIndex: number;
  /** A URL that opens a browser, or `fetch`, at the passage. Every passage of a result has one. */
  link?: string;
  /** The page's Markdown, with links reduced to their text unless they are the content. */
  text: string;
  /** From 0 to 1. The best passage has the share of the query that it covers, and the others less. */
  score: number;
  /** In a PDF, the number of the page that holds the passage, from 1. */
  page?: number;
  /** How many rows of its table, or items of its list, the passage leaves out. */
  omittedRows?: number;
  omittedItems?: number;
  /** The passage stops inside a sentence, a code block or an entry, and `text` ends with `…`. */
  cut?: boolean;
  /** With `cut`: the `startIndex` that reads on. */
  nextIndex?: number;
  /** Up to 10 other pages that hold the same text. */
  otherUrls?: string[];
}

const STATES_DEFAULT =
  /\bdefault(?: value| setting)? (?:is|of)\b|\bdefaults? to\b|\bdefault\W{0,3}:|\(the default\)|\bby default\b|デフォルト(?:値)?は|默认(?:值)?[为是]|по умолчанию|por defecto|standardwert/i;
const MAX_PRINTED_URLS = 3;
const MAX_ROW_NAME = 80;
export const PASSAGE_SEPARATOR = '\n\n';

export function formatPassages(passages: Passage[]): string {
  return passages.map(formatPassage).join(PASSAGE_SEPARATOR);
}

export function formatPassage(passage: Passage): string {
  const { heading, page, startIndex, link, text, omittedRows, omittedItems, nextIndex, otherUrls = [] } = passage;
  const label = [heading, page !== undefined && `page ${page}`, `start_index=${startIndex}`, fragmentOf(link)].filter(
    Boolean,
  );
  const omitted = omittedRows
    ? pluralize(omittedRows, 'more row')
    : omittedItems && pluralize(omittedItems, 'more item');
  const others = otherUrls.slice(0, MAX_PRINTED_URLS).join(' ');
  return joinLines(
    `[${label.join(' | ')}]`,
    nextIndex === undefined ? text : `${text} (more at start_index=${nextIndex})`,
    omitted ? `(${omitted})` : undefined,
    others && `(also ${others}${otherUrls.length > MAX_PRINTED_URLS ? ' and others' : ''})`,
  );
}

/** The start of a passage, for when not even one fits. */
export function shortened(passage: Passage, maxLength: number): Passage | undefined {
  const overhead = (each: Passage): number => formatPassage(each).length - each.text.length;
  const { startIndex, text, score, cut } = passage;
  // The text has lost its links, so a place in it has no offset in the page: reading on starts at the passage's top.
  const labelled = { ...passage, cut: true, nextIndex: startIndex };
  const fitsLabel = overhead(labelled) * 2 <= maxLength;
  const bare: Passage = fitsLabel ? labelled : { heading: '', startIndex, text, score, ...(cut && { cut }) };
  const room = maxLength - overhead(bare);
  if (room < 2) return undefined;
  if (text.length <= room && (cut || !fitsLabel)) return bare;
  return { ...bare, cut: true, text: `${truncate(text, room - 1)}…` };
}

/** The text between two chunks of one section, if it is only white space or a heading inside their entry. */
export function gapBetween(left: PlacedChunk, right: PlacedChunk): string | undefined {
  if (pointerOf(left.chunk) !== pointerOf(right.chunk)) return undefined;
  const distance = right.excerpt.start - left.excerpt.start - left.excerpt.text.length;
  if (left.excerpt === right.excerpt) {
    const gap = left.excerpt.text.slice(left.chunk.end, right.chunk.start);
    return /^[\s>]*$/.test(gap) ? gap : undefined;
  }
  const { continues, entry, text } = left.excerpt;
  const [firstBlock] = right.excerpt.blocks;
  const heading = firstBlock?.kind === 'heading' && firstBlock.end <= right.chunk.start ? firstBlock.end : 0;
  const touches = left.chunk.end === text.length && distance >= 0 && distance <= 2;
  if (!continues || !touches || entry?.start !== right.excerpt.entry?.start) return undefined;
  if (/\S/.test(right.excerpt.text.slice(heading, right.chunk.start))) return undefined;
  return '\n'.repeat(distance) + right.excerpt.text.slice(0, right.chunk.start);
}

/** Joins a run of chunks, and adds what it needs to be read alone: fences, a table's header, a row's name. */
export function buildPassage(run: PlacedChunk[], score: number): Passage {
  const first = run[0] as PlacedChunk;
  const { excerpt, chunk } = first;
  const segments = run.flatMap((each) => each.chunk.segments);
  const opener = segments[0] as Segment;
  const closer = segments.at(-1) as Segment;
  const body = run.map(
    (each, index) => (index > 0 ? gapBetween(run[index - 1] as PlacedChunk, each) : '') + chunkText(each),
  );
  const header = opener.start >= opener.block.bodyStart ? opener.block.opening : undefined;
  const lines = [
    header && withoutLinks(header, { kind: 'table' }),
    rowName(excerpt, opener) + body.join('').trimEnd(),
    closer.end <= closer.block.bodyEnd && closer.block.closing,
  ];
  const last = run.at(-1) as PlacedChunk;
  const cut = isCut(last);
  const mark = closer.block.kind === 'fenced' || closer.block.kind === 'table' ? '\n…' : ' …';
  return {
    heading: pointerOf(chunk) ?? excerpt.path,
    startIndex: excerpt.start + chunk.start,
    text: lines.filter(Boolean).join('\n') + (cut ? mark : ''),
    score,
    ...(cut && { cut, nextIndex: last.excerpt.start + last.chunk.end }),
    ...(excerpt.page !== undefined && { page: excerpt.page }),
    ...countOmitted(segments),
  };
}

/** Whether the chunk gives an API entry's default value. */
export function statesDefault({ excerpt, chunk }: PlacedChunk): boolean {
  const isEntry = excerpt.isEntry || excerpt.entry || /^\S+$/.test(excerpt.headings[0] ?? '');
  return (
    Boolean(isEntry) && chunk.segments.some(({ block, words }) => block.kind === 'prose' && STATES_DEFAULT.test(words))
  );
}

function chunkText({ excerpt: { text }, chunk }: PlacedChunk): string {
  let shown = '';
  let at = chunk.start;
  for (const { start, end, block, isNavigation } of chunk.segments) {
    const source = text.slice(start, end);
    shown += text.slice(at, start) + (isExact(block) || isNavigation ? source : withoutLinks(source, block));
    at = end;
  }
  return shown;
}

/** The first cell of a long row, for a passage that starts further on in it. */
function rowName({ text }: Excerpt, { block, start, wholeStart }: Segment): string {
  const rowStart = Math.max(wholeStart, block.bodyStart);
  if (block.kind !== 'table' || start <= rowStart) return '';
  const [cell = ''] = /^\|(?:\\.|[^|\\])*\|?/.exec(withoutLinks(text.slice(rowStart, start), block)) ?? [];
  return cell && `${truncate(cell, MAX_ROW_NAME)} … `;
}

/** Counts the rows or items left out of the table or list that the passage ends in, or else starts in. */
function countOmitted(segments: Segment[]): Pick<Passage, 'omittedRows' | 'omittedItems'> {
  for (const { block } of [segments.at(-1), segments[0]] as Segment[]) {
    if (!block.group) continue;
    const members = segments.filter((each) => each.block.group?.start === block.group?.start);
    const shown = members.filter(
      (each, index) => each.wholeStart !== members[index - 1]?.wholeStart || each.block !== members[index - 1]?.block,
    );
    const omitted = block.group.size - shown.length;
    if (omitted > 0) return block.kind === 'table' ? { omittedRows: omitted } : { omittedItems: omitted };
  }
  return {};
}
