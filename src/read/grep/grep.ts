import { lineEnd, type PageText } from '../../core/page-text.js';
import { Structure } from '../../markdown/structure.js';
import { jsonPointer } from '../json-pointer.js';
import { Places } from '../place.js';
import { AREAS, type Area, PageAreas } from './areas.js';
import { ContextLines } from './context.js';
import { type MatchedLine, mayBeSource, sourceMatches, visibleMatches } from './hits.js';
import { type PlainBlock, toPlainBlock } from './lines.js';
import type { SharedBlock } from './main-offsets.js';
import type { Match } from './match.js';
import { compile, type Matcher, type Pattern } from './pattern.js';

export { checkPattern } from './pattern.js';

export interface GrepRequest extends Pattern {
  /** Lines to show on each side of a match. */
  context: number;
  /** The most matches to return for each area of the page. */
  maxMatches: number;
  /** How many of each area's matches to pass over first. */
  skip?: number;
}

type LineMatch = Omit<Match, 'url'>;

/** The first matches in one area of a page, and how many it has in all. */
export interface MatchGroup<Item = LineMatch> {
  area: Area;
  matches: Item[];
  total: number;
}

/** The matching lines of a page, for each area that has any. `mainBlocks` says which parts are its main content. */
export function grepPage(page: PageText, request: GrepRequest, mainBlocks?: SharedBlock[]): MatchGroup[] {
  const { maxMatches, skip = 0 } = request;
  const structure = new Structure(page);
  const areas = new PageAreas(structure, mainBlocks);
  const matcher = compile(request);
  const searchesSource = page.isMarkdown && mayBeSource(request);
  const groups = AREAS.map((area): MatchGroup<MatchedLine> => ({ area, matches: [], total: 0 }));
  for (const block of structure.blocks) {
    const plain = toPlainBlock(page.text, block);
    const areaAt = areas.within(plain);
    const lines = searchesSource
      ? withSourceMatches(page.text, plain, matcher, request)
      : visibleMatches(page.text, plain, matcher);
    for (const matched of lines) {
      const group = groups[AREAS.indexOf(areaAt(matched.startIndex))] as MatchGroup<MatchedLine>;
      // One more match is kept than is shown, so that the last shown match's context stops short of it.
      if (group.total++ >= skip && group.matches.length <= maxMatches) group.matches.push(matched);
    }
  }
  const places = new Places(structure);
  return groups
    .filter(({ total }) => total > 0)
    .map((group) => ({ ...group, matches: toLineMatches(structure, places, group, request) }));
}

/** The hits in a block's visible text, and those in its Markdown on the lines that have none. */
function withSourceMatches(text: string, plain: PlainBlock, matcher: Matcher, pattern: Pattern): MatchedLine[] {
  const found = [...visibleMatches(text, plain, matcher)];
  const matchedLines = new Set(found.map(({ lineStart }) => lineStart));
  for (const matched of sourceMatches(text, plain, matcher, pattern)) {
    if (!matchedLines.has(matched.lineStart)) found.push(matched);
  }
  return found.sort((a, b) => a.lineStart - b.lineStart);
}

function toLineMatches(
  structure: Structure,
  places: Places,
  { area, matches: lines }: MatchGroup<MatchedLine>,
  request: GrepRequest,
): LineMatch[] {
  const { text: pageText } = structure.page;
  const context = new ContextLines(structure);
  let line = 1;
  let endOfLine = lineEnd(pageText, 0);
  let shownTo = 0;
  return lines.slice(0, request.maxMatches).map((matched, index): LineMatch => {
    const { lineStart, startIndex, hits, text, ranges } = matched;
    for (; endOfLine < lineStart; line++) endOfLine = lineEnd(pageText, endOfLine + 1);
    const before = context.before({ start: shownTo, end: lineStart }, request.context);
    const gap = { start: matched.lineEnd, end: lines[index + 1]?.lineStart ?? pageText.length };
    const { lines: after, rest } = context.after(gap, request.context);
    shownTo = rest;
    const { json } = structure;
    const heading = json
      ? jsonPointer(json, json.holding(hits.start, hits.end))
      : structure.pathTo(structure.sectionAt(startIndex));
    const page = structure.pdfPageAt(startIndex);
    // An id outside the main content may be that of a wrapper, which a fetch would open at the main content.
    const link = area === 'boilerplate' ? places.quoteAt(startIndex) : places.linkTo(json ? hits.start : startIndex);
    const tableHeader = context.headerAbove(lineStart);
    return {
      heading,
      line,
      startIndex,
      link,
      text,
      ranges,
      before,
      after,
      ...(tableHeader && { tableHeader }),
      ...(page && { page }),
    };
  });
}
