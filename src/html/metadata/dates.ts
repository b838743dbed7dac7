import type { PageMetadata } from '../../core/metadata.js';
import type { Element } from '../dom/tree.js';
import { elementAt, type Line, labelAbove, MAX_LINE } from '../values/lines.js';
import { anyWord, isNamed, isSentence } from '../values/page-text.js';
import { DATE_CLASS, findDates, JOINED_WORDS, MAY_HOLD_DAY, parseDate, toDay } from '../values/parse-date.js';
import { firstText } from '../values/schema-org.js';
import { metaValues } from './head-data.js';
import type { PageContext } from './page-context.js';
import { findScriptValue, keyPattern } from './script-values.js';

const PUBLISHED_META =
  `article:published_time og:article:published_time og:published_time citation_publication_date citation_date
  citation_online_date dc.date.issued dcterms.issued parsely-pub-date sailthru.date article.published published_time pubdate
  publishdate publish-date publish_date publication_date published-date cxenseparse:recs:publishtime article:published
  article:published_date article:publication_date og:pubdate og:publish_date dc.date.published dc.issued prism.publicationdate
  bepress_citation_date eprints.date publisheddate published_date published_at publicationdate pub_date date_published
  originalpublicationdate original-publish-date publishtime publish_time`.split(/\s+/);
/** Content management systems fill these with any of a page's dates, so the visible byline comes first. */
const VAGUE_META = `date dc.date dcterms.date dcterms.created dc.date.created created datepublished published
  displaydate release_date creation_date`.split(/\s+/);
const MODIFIED_META =
  `article:modified_time og:updated_time dcterms.modified dc.date.modified datemodified last-modified
  lastmod revised article:modified og:article:modified_time updated last-updated last_updated lastmodified`.split(
    /\s+/,
  );
const PUBLISHED_KEY = keyPattern(
  'date_?published|(?:article_?|first_?)?(?:publish(?:ed)?|publication|pub)_?(?:date|time|at)',
);

const SAYS_MODIFIED = anyWord(
  'updated?|modified|edited|revised|reviewed|aktualisiert|aktualisierung|geändert|änderung|bearbeitet|stand',
  'mise? à jour|modifiée?|actualizad[oa]|actualización|atualizad[oa]|aggiorna(?:to|mento)|bijgewerkt|aktualizacja|обновлено|更新|수정',
  'uppdaterad|opdateret|oppdatert|päivitetty|aktualizováno|aktualizované|zaktualizowano|frissítve|actualizat|güncelleme|güncellendi|diperbarui|cập nhật|оновлено|ενημέρωση',
);
/** German and Dutch put the verb after the date. */
const ENDS_MODIFIED = /^[^.|]{0,20} (?:geändert|bearbeitet|aktualisiert|bewerkt|gewijzigd)\.$/;
const SAYS_PUBLISHED = anyWord(
  'published|posted|created|written|veröffentlicht|publiziert|erstellt|erschienen|geschrieben|verfasst',
  'publiée?|posté|publicad[oa]|pubblicato|gepubliceerd|geplaatst|opublikowano|publicerad|опубликовано|发布|發布|公開|投稿|입력',
  'publisert|publiceret|udgivet|julkaistu|publikováno|publikované|publikacji|közzétéve|publicat|objavljeno|yayınlanma|diterbitkan|опубліковано|δημοσίευση|发表|發表|配信|掲載|등록',
);
/** These count as labels only outside a sentence, since a sentence may speak of any date or release. */
const SAYS_DATE = anyWord('date|datum|fecha|released');
const SAYS_JOINED = anyWord(JOINED_WORDS);
/** The text just before a date that is quoted or given as an example. */
const SAYS_EXAMPLE =
  /(?:\be\.g\.|\bexamples?|such as|\bz\. ?B\.|beispiel|e[xj]empl[eo]|esempio|例)[^|]{0,12}$|(?:^|[\s(])['"‘“„«]$|(?:=|→|⇒|->|=>) ?$/i;
/** Countries that write English with the day first. */
const DAY_FIRST_HOST = /\.(?:uk|ie|au|nz|in|pk|sg)$/;
const BYLINE_CLASS = /byline|(?:^|[\s_-]|post)meta/i;
const MODIFIED_CLASS = /updated|modified/i;
const IN_PATH = /(?<!\d)((?:19|20)\d\d)([/_-]?)(\d\d)\2(\d\d)(?!\d)/;
/** As in /2024/3/5/ and /2024/mar/05/. */
const IN_FOLDERS = /\/((?:19|20)\d\d)\/(\d\d?|[a-z]{3,9})\/(\d\d?)\//;
/** A time in UTC that is on another day in some time zones. */
const MAY_SHIFT_DAY = /T(?:0[0-7]|1[4-9]|2\d)[\d:.]*(?:Z|\+00:?00)$/;
const HAS_OFFSET = /:\d\d(?:\.\d+)? ?[+-](?!00:?00)\d\d:?\d\d$/;
/** 01/02/2024, a month or a year: true as written, though it names no single day. */
const NO_SINGLE_DAY = /^(?:(?:0?[1-9]|1[0-2])[/-]){0,2}(?:19|20)\d\d(?:[/-](?:0?[1-9]|1[0-2]))?$/;
const DAY = 86_400_000;

interface ShownDate {
  day: string;
  isModified: boolean;
  /** Whether the markup or a label says that this is the date of a text. */
  isMarked: boolean;
  /** Whether the date is just under the headline, and opens its line or is labelled as the day of publication. */
  isSure: boolean;
}

/** NaN if either day is unknown. */
function daysBetween(from = '', to = ''): number {
  return (Date.parse(to) - Date.parse(from)) / DAY;
}

function findTime(inner: Element): Element | undefined {
  if (inner.tag === 'time' || inner.tag.endsWith('-time')) return inner;
  return inner.parent?.tag === 'time' ? inner.parent : undefined;
}

/** The language by which 05/03/2024 is read. Plain English does not settle the order, but a country's domain may. */
function dateLanguage({ language, url }: PageContext): string {
  return /^(?:en)?$/i.test(language) && DAY_FIRST_HOST.test(url?.hostname ?? '') ? 'en-GB' : language;
}

/** Whether a small box around the element is named for a date. A section with an id such as `date-formats` is not one. */
function isInDateBox(inner: Element): boolean {
  const near = [inner, inner.parent, inner.parent?.parent];
  return near.some(
    (box) => box && ((box.size < 2 * MAX_LINE && isNamed(box, DATE_CLASS)) || isNamed(box, BYLINE_CLASS)),
  );
}

function readLine(line: Line, page: PageContext): ShownDate[] {
  if (line.text.length > MAX_LINE || line.text === page.titles.title) return [];
  const language = dateLanguage(page);
  const written = findDates(line.text, language);
  if (written.length === 0 && !line.parts.some(({ element }) => findTime(element))) return [];
  const timed = line.parts.flatMap(({ start, element }) => {
    const stated = findTime(element)?.attribute('datetime');
    const day = stated && parseDate(stated, language);
    return day ? { day, start, end: start } : [];
  });
  let previousEnd = 0;
  return (written.length > 0 ? written : timed).flatMap(({ day, start, end }) => {
    const label = start === 0 ? labelAbove(line) : line.text.slice(Math.max(previousEnd, start - 35), start);
    previousEnd = end;
    if (SAYS_JOINED.test(label.slice(-16)) || SAYS_EXAMPLE.test(label)) return [];
    const element = elementAt(line, start);
    const isModified =
      SAYS_MODIFIED.test(label) ||
      ENDS_MODIFIED.test(line.text.slice(end)) ||
      (isNamed(element, MODIFIED_CLASS) && !isNamed(element, /publish|entry-date/i));
    const isLabelled = SAYS_PUBLISHED.test(label) || (SAYS_DATE.test(label) && !isSentence(line.text));
    const isMarked = isModified || !!findTime(element) || isLabelled || isInDateBox(element);
    // Manuals and tables are full of dates that are values, so there a date must be marked as the page's.
    if (!isMarked && (page.head.isDocsPage || page.isInTable(line))) return [];
    // A date in a sentence or a heading is one that the text speaks of.
    const room = line.distance > 4 ? 35 : 70;
    const isAlone =
      line.distance !== 0 &&
      line.text.length - (end - start) < room &&
      !/\p{Ll}{2}[.!?]$|:$/u.test(line.text) &&
      !isSentence(line.text);
    const isNear = line.distance >= -4 || !!findTime(element) || isLabelled;
    const opensLine = start === 0 && line.text.length - end < 20;
    const isSure = line.distance > 0 && line.distance <= 5 && (opensLine || /publi|posted|veröffentlicht/i.test(label));
    return isNear && (isMarked || isAlone) ? { day, isModified, isMarked, isSure } : [];
  });
}

function findInPath({ url, language }: PageContext): string | undefined {
  const path = url?.pathname ?? '';
  const [, year, , month, day] = IN_PATH.exec(path) ?? [];
  if (Number(year) >= 1995) return toDay(Number(year), Number(month), Number(day));
  const folders = IN_FOLDERS.exec(path)?.slice(1);
  const written = folders?.join(Number(folders[1]) ? '-' : ' ') ?? /\d\d-\d\d-\d{4}/.exec(path)?.[0];
  return parseDate(written ?? '', language);
}

/** The day in the dateline that opens a news report, such as "Berlin, 5 March 2024 -". */
function findDateline({ bylines, language }: PageContext): string | undefined {
  for (const { text, distance } of bylines) {
    const [date] = distance > 0 ? findDates(text.slice(0, 60), language) : [];
    const isAfterPlace = date && /^(?:[\p{Lu}(][^,.]{2,30}(?:, (?:den )?| ?\(| ))?$/u.test(text.slice(0, date.start));
    if (isAfterPlace && /^\)? ?[-–—.:|)]/.test(text.slice(date.end))) return date.day;
  }
  return undefined;
}

/** The dates below the byline area, unless there are so many that they date the entries of a list. */
function findInBody(page: PageContext): ShownDate[] {
  const dates = page.findBelow(MAY_HOLD_DAY).flatMap((line) => readLine(line, page));
  const marked = dates.filter(({ isMarked }) => isMarked);
  const likely = marked.length > 0 ? marked : dates;
  return new Set(likely.map(({ day }) => day)).size > (marked.length > 0 ? 2 : 1) ? [] : likely;
}

/** When the page was published and last changed. A page that gives only the second is dated by it. */
export function readDates(page: PageContext): Pick<PageMetadata, 'date' | 'modified'> {
  const { works, head } = page;
  const language = dateLanguage(page);
  const stated = (...properties: string[]): string[] => works.flatMap((work) => firstText(work, ...properties) ?? []);
  const firstDay = (values: string[]): string | undefined =>
    values.map((value) => parseDate(value, language)).find(Boolean);
  const published = (dates: ShownDate[]): string | undefined => dates.find(({ isModified }) => !isModified)?.day;
  const changed = (dates: ShownDate[]): string | undefined => dates.find(({ isModified }) => isModified)?.day;

  const declaredValues = [...stated('datePublished'), ...metaValues(head, PUBLISHED_META)];
  if (!firstDay(declaredValues)) declaredValues.push(...stated('dateCreated'));
  const vagueValues = [...metaValues(head, VAGUE_META), ...stated('uploadDate')];
  const shown = page.bylines.flatMap((line) => readLine(line, page));
  const byline = published(shown);
  const inPath = findInPath(page);
  const declaredChange = firstDay([...stated('dateModified'), ...metaValues(head, MODIFIED_META)]);
  let modified = declaredChange ?? changed(shown);

  const days = declaredValues.flatMap((value) => parseDate(value, language) ?? []);
  const [first] = days;
  // A page that is published again gets a new date in some places only, so a clearly earlier one is the true one.
  const mayBeReset = Math.abs(daysBetween(first, declaredChange)) <= 1;
  const earlier = [...days, published(shown.filter(({ isSure }) => isSure && mayBeReset)), inPath].find(
    (day) => daysBetween(day, first) > 1,
  );
  // A timestamp in UTC may be on another day than the one that the page shows.
  const isLocalDay =
    Math.abs(daysBetween(byline, first)) <= 1 && (!declaredChange || MAY_SHIFT_DAY.test(declaredValues[0] ?? ''));
  // Without a byline, the URL or a timestamp with the publisher's own offset has the local day.
  const zoned = firstDay(declaredValues.filter((value) => HAS_OFFSET.test(value)));
  const local = MAY_SHIFT_DAY.test(declaredValues[0] ?? '')
    ? [zoned, inPath].find((day) => Math.abs(daysBetween(day, first)) <= 1)
    : undefined;
  const declared = earlier ?? (isLocalDay ? byline : (local ?? first));
  let date = declared ?? byline ?? inPath ?? findDateline(page) ?? firstDay(vagueValues);
  if (!date) {
    const below = findInBody(page);
    modified ??= changed(below);
    date =
      published(below) ??
      findScriptValue(page.document, PUBLISHED_KEY, (value) => parseDate(value, language)) ??
      changed(shown) ??
      modified;
  }
  date ??= [...declaredValues, ...vagueValues].find((value) => NO_SINGLE_DAY.test(value));
  return { date, modified };
}
