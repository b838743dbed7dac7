import { characterStart, lastAtOrBefore, type Span, startOf } from '../../core/page-text.js';
import { isExact, sourceIndex, targetAt } from '../../markdown/visible.js';
import { type PlainBlock, type PlainLine, plainLines } from './lines.js';
import type { Finder, Matcher, Pattern } from './pattern.js';

/** A matching line or, of a long line, the stretch around one or more hits. */
export interface MatchedLine {
  /** The offset in the page of the line's start. */
  lineStart: number;
  /** The offset in the page of the end of the last line that `text` shows. */
  lineEnd: number;
  startIndex: number;
  /** From the first hit to the last, in the page. */
  hits: Span;
  text: string;
  ranges: [number, number][];
}

const MAX_SHOWN = 300;
const LEAD_IN = 100;
/** How far before its hit a match's `startIndex` may lie. */
const MAX_RUN_UP = 200;
const REGEX_FOR_SOURCE = /https?\??:|:\\?\/\\?\/|www\\?\.|\\\]\\\(|^\^#/;

/** Whether the pattern may be a URL or a piece of Markdown, which only the source holds. */
export function mayBeSource({ pattern, regex }: Pattern): boolean {
  if (regex) return REGEX_FOR_SOURCE.test(pattern);
  return /[\p{L}\p{N}]/u.test(pattern) && /[\\`*_~[\]()<>&|#/.]|^\s*[-+] /.test(pattern);
}

export function* visibleMatches(text: string, plain: PlainBlock, matcher: Matcher): Generator<MatchedLine> {
  const { block, visible, offset } = plain;
  const find = isExact(block) ? matcher.inCode(visible.text) : matcher.inWords(visible.text);
  const first = find(0);
  if (!first) return;
  yield* matchLines(
    visible.text,
    plainLines(text, plain),
    find,
    first,
    (index) => offset + sourceIndex(visible, index),
  );
}

/** Hits in a block's Markdown source. The line is shown as Markdown, since the visible text lacks the hit. */
export function* sourceMatches(
  text: string,
  plain: PlainBlock,
  matcher: Matcher,
  search: Pattern,
): Generator<MatchedLine> {
  const { block, visible, offset } = plain;
  if (block.kind === 'verbatim') return;
  const source = text.slice(block.start, block.end);
  const findAny = matcher.inCode(source);
  const counts = (hit: Span): boolean => {
    const target = search.regex ? undefined : targetAt(visible, block.start + hit.start - offset);
    if (!target) return true;
    const shift = offset - block.start;
    const before = source.slice(Math.max(target.start + shift, hit.start - 2000), hit.start);
    return hit.end >= target.end + shift || namesAddress(before, search.pattern, source.charAt(hit.end));
  };
  const find: Finder = (from) => {
    let hit = findAny(from);
    while (hit && !counts(hit)) hit = findAny(hit.end);
    return hit;
  };
  const first = find(0);
  if (!first) return;
  const unparsed = { block, visible: { text: source, markup: [], resumes: [] }, offset: block.start };
  yield* matchLines(source, plainLines(text, unparsed), find, first, (index) => block.start + index);
}

/** Whether a hit in a link's target counts: `example.com`, `/docs/` and `report.pdf` do, but no bare word. */
function namesAddress(before: string, pattern: string, next: string): boolean {
  if (/[\p{L}\p{N}]$/u.test(before) && /^[\p{L}\p{N}]/u.test(pattern)) return false;
  if (/[/#(]/.test(pattern)) return true;
  return pattern.includes('.') && !before.includes('#') && /[/?#:)> ]/.test(next);
}

function* matchLines(
  text: string,
  lines: PlainLine[],
  find: Finder,
  first: Span,
  pageIndex: (index: number) => number,
): Generator<MatchedLine> {
  const lineAt = (index: number): PlainLine => lines[lastAtOrBefore(lines, index, startOf)] as PlainLine;
  let shownTo = 0;
  for (let hit: Span | undefined = first; hit; ) {
    // A pattern that opens with a space may match the line break before its words.
    const hitStart = text[hit.start] === '\n' && hit.end > hit.start + 1 ? hit.start + 1 : hit.start;
    const line = lineAt(hitStart);
    const lastLine = lineAt(Math.max(hitStart, hit.end - 1));
    const { start, end } = around(
      text,
      { start: hitStart, end: hit.end },
      { start: line.start, end: lastLine.end },
      shownTo,
    );
    const opening = start > line.start ? '…' : '';
    const shown =
      opening +
      text
        .slice(start, end)
        .replace(/\r$/, '')
        .replace(/[\r\n]/g, ' ');
    const place = (index: number): number => Math.min(Math.max(index, start) - start + opening.length, shown.length);
    const ranges: [number, number][] = [];
    const limit = end >= line.end ? line.end + 1 : end;
    let hitsEnd = hitStart;
    do {
      hitsEnd = hit.end;
      if (place(hit.end) > place(hit.start)) ranges.push([place(hit.start), place(hit.end)]);
      hit = find(hit.end > hit.start ? hit.end : hit.start + ((text.codePointAt(hit.start) ?? 0) > 0xffff ? 2 : 1));
    } while (hit && Math.max(hit.start, hitStart) < limit && hit.end <= end);
    shownTo = end;
    if (shown.trim() === '') continue;
    const at = pageIndex(hitStart);
    const nearby = Math.max(start, hitStart - LEAD_IN);
    const word = nearby + text.slice(nearby, hitStart).indexOf(' ') + 1;
    const startIndex =
      [line.source.start, pageIndex(characterStart(text, word))].find((index) => at - index <= MAX_RUN_UP) ?? at;
    const closing = end < lastLine.end ? '…' : '';
    const hits = { start: at, end: pageIndex(Math.max(hitStart, hitsEnd - 1)) + 1 };
    yield {
      lineStart: line.source.start,
      lineEnd: lastLine.source.end,
      startIndex,
      hits,
      text: shown + closing,
      ranges,
    };
  }
}

/** The stretch of `line` to show for `hit`: all of a short line, else whole words around the hit. */
function around(text: string, hit: Span, line: Span, shownTo: number): Span {
  if (line.end - line.start <= MAX_SHOWN) return line;
  let start = Math.max(
    line.start,
    Math.min(shownTo, hit.start - LEAD_IN / 4),
    Math.min(hit.start - LEAD_IN, line.end - MAX_SHOWN),
  );
  if (start > line.start) start += text.slice(start, Math.min(start + 20, hit.start)).indexOf(' ') + 1;
  let end = Math.min(line.end, start + MAX_SHOWN);
  const space = text.slice(end - 20, end).lastIndexOf(' ');
  if (end < line.end && space >= 0 && end - 20 + space >= hit.end) end += space - 20;
  return { start: characterStart(text, start), end: characterStart(text, end) };
}
