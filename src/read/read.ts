import { WebError } from '../core/errors.js';
import { type Notice, notice } from '../core/notice.js';
import { characterStart, type PageText, type Span } from '../core/page-text.js';
import { pluralize, truncate } from '../core/text.js';
import { Structure } from '../markdown/structure.js';
import { fragmentIndex } from './fragment.js';
import { findValues, jsonPointer, valueAt } from './json-pointer.js';
import { buildOutline, formatOutline, OUTLINE_LABEL, type OutlineEntry, outlinePart, shortOutline } from './outline.js';
import { missingClosing, missingOpening, partEnd } from './paging.js';
import { Places } from './place.js';
import { formatPassages, type Passage } from './rank/passages.js';
import { type MatchQuality, rankSpan } from './rank/rank.js';
import { findSections } from './section.js';
import { weakMatchNotice } from './weak-match.js';

export interface ReadRequest {
  maxLength?: number;
  startIndex?: number;
  query?: string;
  section?: string;
  outline?: boolean;
  /** A URL's fragment, percent-encoded or not, with or without its `#`. */
  fragment?: string;
  /** Gives the short outline of a first part no links, which take longer to make than the part itself. */
  omitsOutlineLinks?: boolean;
}

export interface Reading extends Partial<MatchQuality> {
  /** Bare text, at most `maxLength` long. */
  content: string;
  startIndex: number;
  /** The `startIndex` that continues the same request. */
  nextIndex?: number;
  /** The fence or table header to show on the lines before a part that starts inside code or a table. */
  reopen?: string;
  /** The fence to show on the line after a part that ends inside code. */
  reclose?: string;
  /** In JSON, the JSON Pointer of the value at which a later part or a section starts. */
  pointer?: string;
  /** With `section`: the link to it. */
  link?: string;
  outline?: OutlineEntry[];
  passages?: Passage[];
  /** With a query, from 0 to 1: how likely the passages are to answer it. */
  confidence?: number;
  /** Never hold page text. */
  notices: Notice[];
}

/** Characters of passages for a query with no `maxLength`. */
export const QUERY_LENGTH = 9000;
/** The outline that stands in for an answer should not cost as much as one. */
const NO_MATCH_OUTLINE_LENGTH = 1200;
const MIN_PASSAGE_LENGTH = 40;
const MAX_OTHER_SECTIONS = 5;

/** Gives the part of a page that the request asks for: the next part, a section, the outline or the best passages. */
export function read(page: PageText, request: ReadRequest): Reading {
  checkRequest(page, request);
  const structure = new Structure(page);
  const { maxLength, startIndex, fragment } = request;
  const query = request.query?.trim();
  const section = request.section?.trim() || pointerInFragment(structure, request);
  const notices: Notice[] = [];
  const span = section ? sectionSpan(structure, section, startIndex, notices) : { start: 0, end: page.text.length };
  let start = startIndex ? characterStart(page.text, startIndex) : span.start;

  if (query && !startIndex) {
    if (request.outline) notices.push(notice('argument_ignored', '`outline` was ignored because `query` was given.'));
    return answer(structure, span, query, maxLength ?? QUERY_LENGTH, notices);
  }
  if (query)
    notices.push(
      notice(
        'argument_ignored',
        '`query` was ignored because `startIndex` was given. Leave `startIndex` out to search.',
      ),
    );
  if (request.outline) {
    const entries = new Places(structure).link(buildOutline(structure, span));
    if (entries.length === 0)
      notices.push(notice('no_headings', 'The page has no headings. Use `query`, or read it without `outline`.'));
    const part = outlinePart(entries, start, maxLength ?? Number.POSITIVE_INFINITY);
    return { ...part, startIndex: start, notices: [...notices, ...part.notices] };
  }
  if (fragment && !section && startIndex === undefined) {
    const index = fragmentIndex(structure, fragment);
    if (index === undefined)
      notices.push(notice('fragment_not_found', "The URL's #fragment was not found, so reading starts at the top."));
    start = characterStart(page.text, index ?? 0);
  }
  const places = new Places(structure);
  const part = readPart(structure, span, start, maxLength ?? Number.POSITIVE_INFINITY, notices);
  if (part.outline && !request.omitsOutlineLinks) part.outline = places.link(part.outline);
  const pointer = start > 0 && structure.json && jsonPointer(structure.json, valueAt(structure.json, start));
  if (pointer) part.pointer = pointer;
  return section ? { ...part, link: places.linkTo(span.start) } : part;
}

/** A URL's fragment that is a JSON Pointer stands for `section`, unless `startIndex` lies outside its value. */
function pointerInFragment(structure: Structure, { fragment = '', startIndex }: ReadRequest): string | undefined {
  const pointer = `#${fragment.replace(/^#/, '')}`;
  if (!pointer.startsWith('#/') || pointer.includes(':~:') || !structure.json) return undefined;
  const holds = ({ start, end }: Span): boolean => !startIndex || (start <= startIndex && startIndex < end);
  return findValues(structure.json, pointer).some(holds) ? pointer : undefined;
}

function checkRequest({ text }: PageText, { startIndex = 0 }: ReadRequest): void {
  if (startIndex > 0 && startIndex >= text.length) {
    const length = pluralize(text.length, 'character');
    throw new WebError(
      'invalid_input',
      `\`startIndex\` ${startIndex} is past the end: the page has ${length}. Use a lower one.`,
    );
  }
}

function sectionSpan(structure: Structure, name: string, startIndex: number | undefined, notices: Notice[]): Span {
  const sections = findSections(structure, name);
  const [first, ...others] = sections;
  if (startIndex) {
    const continued = sections.find(({ start, end }) => start <= startIndex && startIndex < end);
    if (continued) return continued;
    const cause = `\`startIndex\` ${startIndex} is outside the section, which runs from ${first.start} to ${first.end}`;
    throw new WebError('invalid_input', `${cause}. Leave out \`startIndex\` or \`section\`.`);
  }
  const starts = others.filter(({ start }) => start >= first.end).map(({ start }) => start);
  if (starts.length > 0) {
    const listed = starts.slice(0, MAX_OTHER_SECTIONS).join(', ');
    notices.push(
      notice(
        'several_sections',
        `This is the first of ${starts.length + 1} matching sections. For another, add \`startIndex\`: ${listed}.`,
      ),
    );
  }
  return first;
}

function answer(structure: Structure, span: Span, query: string, maxLength: number, notices: Notice[]): Reading {
  const { pages, weakMatch, unusedWords, confidence } = rankSpan(
    structure,
    span,
    query,
    Math.max(maxLength, MIN_PASSAGE_LENGTH),
  );
  const passages = pages[0]?.passages ?? [];
  const searched = span.end - span.start < structure.page.text.length ? 'the section' : 'the page';
  const weak = weakMatchNotice({ weakMatch, unusedWords }, { searched, isEmpty: passages.length === 0 });
  const found = { startIndex: span.start, passages, weakMatch, unusedWords, confidence };
  if (passages.length > 0) {
    return {
      ...found,
      content: truncate(formatPassages(passages), maxLength),
      notices: weak ? [weak, ...notices] : notices,
    };
  }
  const entries = new Places(structure).link(buildOutline(structure, span));
  const { content, outline } = outlinePart(entries, 0, Math.min(maxLength, NO_MATCH_OUTLINE_LENGTH));
  const shown = entries.length === 0 ? '' : ` This is ${outline.length < entries.length ? 'part of ' : ''}the outline.`;
  return { ...found, content, outline, notices: [notice('no_match', `${weak?.text}${shown}`), ...notices] };
}

function readPart(structure: Structure, span: Span, start: number, maxLength: number, notices: Notice[]): Reading {
  const end = partEnd(structure, { start, end: span.end }, maxLength);
  const reading: Reading = { content: structure.page.text.slice(start, end), startIndex: start, notices };
  const reopen = start > 0 && missingOpening(structure, start);
  if (reopen) reading.reopen = reopen;
  if (end === span.end) return reading;
  reading.nextIndex = end;
  const reclose = missingClosing(structure, end);
  if (reclose) reading.reclose = reclose;
  const outline = start === span.start ? shortOutline(buildOutline(structure, span)) : [];
  if (outline.length > 1 && formatOutline(outline).length + OUTLINE_LABEL.length <= span.end - end)
    reading.outline = outline;
  return reading;
}
