import { takeWithinBudget } from '../core/budget.js';
import { type Notice, notice } from '../core/notice.js';
import type { Span } from '../core/page-text.js';
import { oneLine, pluralize, truncate } from '../core/text.js';
import { type Section, type Structure, shortName } from '../markdown/structure.js';
import { outlineJson } from './json-outline.js';
import { fragmentOf } from './place.js';

export interface OutlineEntry {
  /** How deep it is nested, from 1. */
  level: number;
  heading: string;
  startIndex: number;
  /** A URL that opens a browser, or `fetch`, at the heading. Every entry of a result has one. */
  link?: string;
  /** In characters, subsections included. */
  length: number;
}

export interface OutlinePart {
  content: string;
  outline: OutlineEntry[];
  nextIndex?: number;
  notices: Notice[];
}

const MAX_HEADING = 120;
const MIN_MAIN_ENTRIES = 10;
const SHORT_OUTLINE = 700;
const SHORT_HEADING = 50;
const OUTLINE_LEGEND = 'heading (characters) @start_index';
/** What stands between a part of a page and the outline after it. */
export const OUTLINE_LABEL = '\n\nOutline: ';

export function formatOutline(entries: OutlineEntry[]): string {
  return entries.length === 0 ? '' : [OUTLINE_LEGEND, ...entries.map(formatEntry)].join('\n');
}

/** A text fragment is not printed, since it would only say the heading again. */
function formatEntry({ level, heading, startIndex, length, link }: OutlineEntry): string {
  const id = link?.includes(':~:') ? '' : fragmentOf(link);
  return `${'#'.repeat(level)} ${heading} (${length}) @${startIndex}${id && ` ${id}`}`;
}

/** The headings in `span`. Where they do not divide it, its definitions or its PDF pages do. In JSON, the keys. */
export function buildOutline(structure: Structure, span: Span): OutlineEntry[] {
  if (structure.json) {
    const keys = outlineJson(structure.json, span);
    return keys.map(({ start, end, ...entry }) => ({ ...entry, startIndex: start, length: end - start }));
  }
  const within = (sections: Section[]): Section[] =>
    sections.filter(({ start }) => start >= span.start && start < span.end);
  let sections = within(structure.headings);
  if (sections.length < 2) sections = within(structure.sections);
  else sections = [...sections, ...mainEntries(within(structure.sections), span)].sort((a, b) => a.start - b.start);
  if (sections.length < 2) sections = [...sections, ...within(structure.pdfPages)].sort((a, b) => a.start - b.start);
  const levels = new Map<Section | undefined, number>();
  return sections.map((section) => {
    const level = Math.min((levels.get(section.parent) ?? 0) + 1, 9);
    levels.set(section, level);
    const heading = section.kind === 'heading' ? oneLine(section.name, MAX_HEADING) : termName(section);
    return { level, heading, startIndex: section.start, length: section.end - section.start };
  });
}

/** The definitions that stand directly under one heading, if they are many and fill most of `span`. */
function mainEntries(sections: Section[], span: Span): Section[] {
  const lengths = new Map<Section | undefined, number>();
  const terms = sections.filter(
    ({ kind, parent, partOf }) => kind === 'definition' && parent?.kind !== 'definition' && !partOf,
  );
  for (const { parent, start, end } of terms) lengths.set(parent, (lengths.get(parent) ?? 0) + end - start);
  const main = terms.filter(({ parent }) => 2 * (lengths.get(parent) ?? 0) > span.end - span.start);
  return main.length >= MIN_MAIN_ENTRIES ? main : [];
}

/** A term, less a remark such as `(default: yes)` after a name of one word. */
function termName(section: Section): string {
  return shortName(section).replace(/^(\S+) \(\w+:.*/, '$1');
}

/** The upper levels of an outline in a few lines. Where even one level is too long, its largest sections stand for it. */
export function shortOutline(entries: OutlineEntry[]): OutlineEntry[] {
  const depth = depthFor(entries, SHORT_OUTLINE);
  const largestFirst = entries
    .filter(({ level }) => level <= depth)
    .sort((a, b) => a.level - b.level || b.length - a.length)
    .slice(0, SHORT_OUTLINE / 10)
    .map((entry) => ({ ...entry, heading: oneLine(entry.heading, SHORT_HEADING) }));
  const shown = takeWithinBudget(largestFirst, SHORT_OUTLINE - OUTLINE_LEGEND.length, printedLength, 0);
  return shown.sort((a, b) => a.startIndex - b.startIndex);
}

/** The outline from `startIndex` on, within `maxLength`. The depth is the same for every part. */
export function outlinePart(entries: OutlineEntry[], startIndex: number, maxLength: number): OutlinePart {
  const depth = depthFor(entries, maxLength);
  const upper = entries.filter(({ level }) => level <= depth);
  const remaining = upper.filter((entry) => entry.startIndex >= startIndex);
  const outline = takeWithinBudget(remaining, maxLength - OUTLINE_LEGEND.length, printedLength);
  const dropped = entries.length - upper.length;
  const warning = `The outline leaves out ${pluralize(dropped, 'deeper heading')}. To see more, add \`section\` or raise \`maxLength\`.`;
  return {
    content: truncate(formatOutline(outline), maxLength),
    outline,
    nextIndex: remaining[outline.length]?.startIndex,
    notices: dropped > 0 ? [notice('outline_cut', warning)] : [],
  };
}

/** The deepest level that fits, but not one so shallow that it shows next to nothing. */
function depthFor(entries: OutlineEntry[], maxLength: number): number {
  let length = OUTLINE_LEGEND.length;
  let shown = 0;
  for (let depth = 1; ; depth++) {
    const added = entries.filter(({ level }) => level === depth);
    for (const entry of added) length += printedLength(entry);
    if (added.length === 0 || (length > maxLength && shown > 2)) return depth - 1;
    if (length > maxLength && shown + added.length > 2) return depth;
    shown += added.length;
  }
}

function printedLength(entry: OutlineEntry): number {
  return formatEntry(entry).length + 1;
}
