import { joinLines, pluralize, truncate } from '../../core/text.js';
import { isExact, withoutLinks } from '../../markdown/visible.js';
import { fragmentOf } from '../place.js';
import type { Chunk, Segment } from './chunks.js';
import type { Excerpt } from './excerpts.js';

export interface Passage {
  /** The path of headings and defined terms above the passage. */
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
}

/** A chunk with the excerpt that its offsets count from. */
export interface PlacedChunk {
  excerpt: Excerpt;
  chunk: Chunk;
}

const STATES_DEFAULT =
  /\bdefault(?: value| setting)? (?:is|of)\b|\bdefaults? to\b|\bdefault\W{0,3}:|\(the default\)|\bby default\b|デフォルト(?:値)?は|默认(?:值)?[为是]|по умолчанию|por defecto|standardwert/i;
const SENTENCE_BREAK = /(?<=[.!?])\s+(?=[\p{Lu}(`*])|(?<=。)/u;
const MAX_DEFAULT_SENTENCE = 200;
const MAX_ROW_NAME = 80;
export const PASSAGE_SEPARATOR = '\n\n';

export function formatPassages(passages: Passage[]): string {
  return passages.map(formatPassage).join(PASSAGE_SEPARATOR);
}

export function formatPassage({ heading, page, startIndex, link, text, omittedRows, omittedItems }: Passage): string {
  const label = [heading, page !== undefined && `page ${page}`, `start_index=${startIndex}`, fragmentOf(link)].filter(
    Boolean,
  );
  const omitted = omittedRows
    ? pluralize(omittedRows, 'more row')
    : omittedItems && pluralize(omittedItems, 'more item');
  return joinLines(`[${label.join(' | ')}]`, text, omitted ? `(${omitted})` : undefined);
}

/** The start of a passage, for when not even one fits. */
export function shortened(passage: Passage, maxLength: number): Passage | undefined {
  const overhead = (each: Passage): number => formatPassage(each).length - each.text.length;
  const { startIndex, text, score } = passage;
  const bare = overhead(passage) * 2 > maxLength ? { heading: '', startIndex, text, score } : passage;
  const room = maxLength - overhead(bare);
  if (room < 2) return undefined;
  return text.length <= room ? bare : { ...bare, text: `${truncate(text, room - 1)}…` };
}

/** The text between two chunks of one section, if it is only white space. */
export function gapBetween(left: PlacedChunk, right: PlacedChunk): string | undefined {
  const distance = right.excerpt.start - left.excerpt.start - left.excerpt.text.length;
  if (left.excerpt === right.excerpt) {
    const gap = left.excerpt.text.slice(left.chunk.end, right.chunk.start);
    return /^[\s>]*$/.test(gap) ? gap : undefined;
  }
  const continues = right.excerpt.nameEnd === 0 && right.excerpt.path === left.excerpt.path;
  const touches =
    left.chunk.end === left.excerpt.text.length && right.chunk.start === 0 && distance >= 0 && distance <= 2;
  return continues && touches ? '\n'.repeat(distance) : undefined;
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
  return {
    heading: excerpt.path,
    startIndex: excerpt.start + chunk.start,
    text: lines.filter(Boolean).join('\n'),
    score,
    ...(excerpt.page !== undefined && { page: excerpt.page }),
    ...countOmitted(segments),
  };
}

/** The sentence that gives an API entry's default value, if the chunk has one. */
export function findDefaultSentence({ excerpt, chunk }: PlacedChunk): string | undefined {
  const isEntry = excerpt.isEntry || /^\S+$/.test(excerpt.headings[0] ?? '');
  const prose = chunk.segments.filter(
    ({ block, words }) => isEntry && block.kind === 'prose' && STATES_DEFAULT.test(words),
  );
  return prose
    .flatMap(({ start, end, block }) => withoutLinks(excerpt.text.slice(start, end), block).split(SENTENCE_BREAK))
    .find((sentence) => sentence.length <= MAX_DEFAULT_SENTENCE && STATES_DEFAULT.test(sentence))
    ?.trim();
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
