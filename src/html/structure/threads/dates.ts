import { maxBy } from '../../../core/collections.js';
import type { Block } from '../../blocks/block.js';
import { TIME } from '../../dom/tags.js';
import type { Element } from '../../dom/tree.js';
import { elementAt, type Line, labelAbove, MAX_LINE } from '../../values/lines.js';
import { isNamed } from '../../values/page-text.js';
import { DATE_CLASS, findDates, JOINED_WORDS, MAY_HOLD_TIME, parseDate } from '../../values/parse-date.js';
import { pathTo } from '../signature.js';
import type { PostCandidate } from './candidate.js';
import { fillFrom, listSlots, placeOf, type RankedField } from './slots.js';

/** A day that could be read in two ways, or that has no year, is given as the page writes it. */
const UNCERTAIN_DAY =
  /(?<![\d.])\d\d?([-/])\d\d?\1(?:\d{4}|\d\d)(?!\d)|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d\d?(?:st|nd|rd|th)?(?:,? ['’]\d\d)?(?=,? (?:at )?\d\d?:\d\d|$)/i;
/** What introduces a date other than the post's own. */
const OTHER_DATE = new RegExp(
  `(?:${JOINED_WORDS}|edit|modifi|updated|bearbeitet|last (?:seen|visit|active|online)|release date)\\D{0,40}$|\\breleased(?: on)?:? ?$`,
  'i',
);
const OTHER_DATE_CLASS = /join|regist|(?<![a-z])(?:last|post)?edit(?:ed)?(?![a-z])|modified/i;
const MAY_BE_TIME = /\p{Nd}| ago|just now|yesterday|vor |hace |il y a |há /iu;
const UNITS = 'sec|min|hour|hr|day|week|wk|mo|year|yr';
/** A time counted from now, which only the page's own words can give. */
const RELATIVE_TIME = new RegExp(
  [
    `\\b(?:(?:about|over|almost) )?(?:\\d+ ?|an? )(?:(?:${UNITS})[a-z]{0,5}\\.?|[smhdwy]) ago`,
    '\\b(?:vor|hace|il y a|há) (?:\\d+|ein\\w*|une?|una?|uma?) \\p{L}{3,9}',
    '\\d+ \\p{L}{3,9} (?:fa|geleden|temu|sedan|siden|önce|назад)(?!\\p{L})',
    '\\d+ ?(?:秒|分钟?|時間|小时|日|天|週間|周|[かヶ个]月|年)前',
    '(?<!\\p{L})(?:today|yesterday|heute|gestern|aujourd.hui|hier|hoy|ayer|сегодня|вчера),? (?:(?:at|um|à|a las|в) )?\\d\\d?:\\d\\d(?: ?[ap]m)?',
    '(?<=^|· )(?:just now|yesterday|\\d\\d?(?:[hdwy]|mo))$',
  ].join('|'),
  'iu',
);
/** A quick test that every `RELATIVE_TIME` passes. That pattern takes ten times as long to search for. */
const MAY_BE_RELATIVE =
  / ago|vor |hace |il y a |há | (?:fa|geleden|temu|sedan|siden|önce|назад)|前|\d:\d\d|(?:now|day|\d[hdwy]|\dmo)$/i;
/** How much of a block's start is searched for a date. */
const BYLINE_LENGTH = 120;
const DATE_ATTRIBUTES = ['datetime', 'title', 'data-time', 'data-timestamp'];

/** The first date or relative time in a line: as `YYYY-MM-DD` if it is sure, else in the page's words. */
export function findTimeIn(text: string, language: string): { value: string; start: number } | undefined {
  if (!MAY_BE_TIME.test(text)) return undefined;
  const [date] = findDates(text, language);
  if (date) return { value: date.day, start: date.start };
  const match = (MAY_BE_RELATIVE.test(text) ? RELATIVE_TIME.exec(text) : null) ?? UNCERTAIN_DAY.exec(text);
  return match ? { value: match[0], start: match.index } : undefined;
}

export function showsTime({ text, element, runs }: Block, language: string): boolean {
  if (element.descendantFlags & TIME && element.endBlock - element.firstBlock < 5) return true;
  // Prose mentions dates too.
  if (text.length > BYLINE_LENGTH && runs.length < 3) return false;
  const start = text.slice(0, BYLINE_LENGTH);
  return MAY_HOLD_TIME.test(start) && findTimeIn(start, language) !== undefined;
}

function readAttributes(path: Element[], language: string): string | undefined {
  const stated = path.flatMap((element) => DATE_ATTRIBUTES.flatMap((name) => element.attribute(name) || []));
  return stated.map((value) => (value.length < 50 ? parseDate(value, language) : undefined)).find(Boolean);
}

function readLine(line: Line, post: Element, language: string): RankedField | undefined {
  if (line.text.length > MAX_LINE) return undefined;
  const shown = findTimeIn(line.text, language);
  const timePart = line.parts.find(({ element }) => element.tag === 'time' || element.parent?.tag === 'time');
  const start = timePart?.start ?? shown?.start;
  if (start === undefined) return undefined;
  const element = elementAt(line, start);
  const path = pathTo(element, post).slice(0, 3);
  const label =
    line.text.slice(0, start) ||
    (path.some(({ tag }) => tag === 'dd') || /:$/.test(labelAbove(line)) ? labelAbove(line) : '');
  if (OTHER_DATE.test(label) || path.slice(0, 2).some((outer) => isNamed(outer, OTHER_DATE_CLASS))) return undefined;
  const value = readAttributes(path, language) ?? shown?.value;
  const isMarked = timePart !== undefined || path.some((outer) => isNamed(outer, DATE_CLASS));
  // A date with a time of day is more likely a post's than a member's or one in the text.
  const rank = Number(isMarked) + Number(timePart !== undefined || /\d:\d\d|ago/.test(line.text));
  return value && (rank > 0 || line.text.length < MAX_LINE / 3) ? { value, element, line, rank } : undefined;
}

/** The date that each post shows. */
export function findPostDates(candidates: PostCandidate[], language: string): Map<PostCandidate, RankedField> {
  const fieldsByPost = new Map(
    candidates.map((candidate) => [
      candidate,
      candidate.lines.flatMap((line) => readLine(line, candidate.element, language) ?? []),
    ]),
  );
  const slot = maxBy(listSlots(fieldsByPost), ({ rank }) => rank);
  if (!slot) return new Map();
  return fillFrom(
    slot,
    fieldsByPost,
    (field, candidate) => placeOf(field.element, candidate) === slot.place || field.rank > 1,
  );
}

/** The date that a post's microdata or attributes give. */
export function readStatedDate({ element, properties }: PostCandidate, language: string): string | undefined {
  const [property] = properties.get('datePublished') ?? properties.get('dateCreated') ?? [];
  const stated = property?.attribute('content') ?? property?.attribute('datetime');
  return stated ? parseDate(stated, language) : readAttributes([element], language);
}
