import type { Element } from '../dom/tree.js';
import { elementAt, type Line, labelAbove, MAX_LINE } from '../values/lines.js';
import { anyWord, isNamed, shortText, toKey } from '../values/page-text.js';
import { findDates } from '../values/parse-date.js';
import { dereference, toText, values } from '../values/schema-org.js';
import { metaValues } from './head-data.js';
import type { PageContext } from './page-context.js';

const AUTHOR_META = `citation_author author article:author dc.creator dcterms.creator parsely-author sailthru.author byl
  og:article:author cxenseparse:author`.split(/\s+/);
const MAX_AUTHORS = 20;

const BY = 'by|von|par|por|door|av|af|przez';
const WRITTEN = `(?:(?:view |see )?(?:all|more) |alle |eine? )?(?:${[
  'written|posted|published|started|words|story|text|articles?|posts|reported|interview',
  'geschrieben|verfasst|veröffentlicht|erstellt|gepostet|(?:gast)?beitrag|beiträge|artikel|kommentar|kolumne|bericht|rezension',
  'écrit|publié|rédigé|posté|escrito|publicado|scritto|geschreven',
].join('|')})`;
const AUTHOR = 'authors?|autor(?:in|en|innen|a|es|e)?|auteure?s?|автор|text|texte|texto|tekst|作者|著者|撰文|筆者';
/** What introduces a name at the start of a line or of one of its parts. */
const LABEL = new RegExp(
  `(?:^|[|·•/–—,] ?|\\d\\.? )(?:(?:${WRITTEN} )?(?:${BY}):? |(?:${AUTHOR}) ?[:：] ?)|^di |(?:作者|著者|撰文|筆者) ?[:：] ?`,
  'i',
);
const LEADING_LABEL = new RegExp(
  `^(?:(?:${WRITTEN} )?(?:${BY})|(?:about (?:the )?)?(?:${AUTHOR}))(?: ?[:：] ?| |$)`,
  'i',
);
/** Every label ends in one of these words. Most lines have none, and so never need the patterns above, which are slow to compile. */
const LABEL_WORD = new RegExp(`(?:${BY}|${AUTHOR}|^di)(?:[ :：]|$)`, 'i');
/** The labels that can be trusted far from the headline. */
const EXPLICIT_LABEL = new RegExp(`^(?:${WRITTEN} (?:${BY}):? |(?:${AUTHOR}) ?[:：] ?|(?:${BY}) (?=\\S+ \\S+$))`, 'i');
const MAY_BE_BYLINE = new RegExp(`^(?:${WRITTEN} (?:${BY})|${BY}|${AUTHOR})[ :：]`, 'i');
/** What ends the names in any value. `AFTER_BYLINE` ends them in visible text too. */
const AFTER_NAMES = / ?[|·•(（]|,? \d{1,4}[./-]\d/;
/** Korean news names a reporter with the job after the name. */
const KOREAN_REPORTER = /(?:^| )([가-힣]{2,4}) (?:기자|특파원)(?: |$)/;
const AFTER_BYLINE =
  / @| [-–—] |,? (?:on|in|at|for|am|vom|um|le|el|op|[Dd]at(?:e|um)|[Uu]pdated|[Pp]ublished|[Pp]osted|[Ll]ast|View|[Aa]ktualisiert|[Vv]eröffentlicht)(?:[ :]|$)|,? \d/;
const JOINER =
  /^(?:and|und|et|y|e|en|och|og|i|и|&|\/|van|von|der|den|de|del|della|da|dos|di|du|la|le|el|al|bin|ter|zu)$/;
const NOT_A_NAME = anyWord(
  '^(?:admin\\w*|webmaster|super user|unknown|anonymous|null|undefined|n/a|default|guest|user|posts?|wordpress)$',
  'authors?|autor(?:in|en)?|comments?|kommentare?|share|follow|subscribe|read more|posts|articles?|profile|log ?in|sign (?:in|up)',
  'https?|www|copyright|fotos?|photos?',
);
const JOB_TITLE = /editor|writer|reporter|correspondent|director|manager|expert|founder|senior|\bceo\b|redakt/i;
const AUTHOR_PAGE =
  /\/(?:authors?|autor(?:en|in|es)?|auteurs?|contributors?|writers?|staff|users?|members?|profiles?)\/./i;
const AUTHOR_CLASS = /author|username|byline|autor|auteur|writer|(?:^|\s)fn(?:$|\s)|posted-?by/i;
const NOT_AUTHOR_CLASS = /bio(?!-?name)|desc|role|job|position|label|date|time|social|avatar|prefix|review/i;

function leadingLabel(text: string): string {
  return (LABEL_WORD.test(text) && LEADING_LABEL.exec(text)?.[0]) || '';
}

/** The names at the start of a text, with their label and what follows them left off. */
function cleanNames(text: string): string | undefined {
  const unlabelled = text.slice(leadingLabel(text).length);
  const end = unlabelled.search(AFTER_NAMES);
  const names = (end < 0 ? unlabelled : unlabelled.slice(0, end)).replace(/^[\s,;:–—-]+|[\s,;:/–—-]+$/g, '');
  return /\p{L}{2}/u.test(names) && !NOT_A_NAME.test(names) && !/\S@\S/.test(text) ? names : undefined;
}

/** `cleanNames` for visible text, where a date, a job title or a section may follow the names. */
function cleanByline(text: string, language: string): string | undefined {
  const undated = text.slice(0, findDates(text, language)[0]?.start).trim();
  const [first = '', ...rest] = undated.split(AFTER_BYLINE)[0]?.split(/, ?/) ?? [];
  const end = rest.findIndex((name) => !isCapitalised(name) || JOB_TITLE.test(name));
  return cleanNames([first, ...(end < 0 ? rest : rest.slice(0, end))].join(', '));
}

/** Whether text that nothing marks as a name is written like one, or like a list of them. */
function isCapitalised(names: string): boolean {
  const words = names.split(' ');
  return (
    words.length <= 14 &&
    !JOINER.test(words.at(-1) ?? '') &&
    words.every((word) => /^[\p{Lu}\p{Lo}]/u.test(word) || JOINER.test(word)) &&
    !/[:?!]/.test(names)
  );
}

function joinNames(names: (string | undefined)[]): string | undefined {
  return [...new Set(names.filter(Boolean))].slice(0, MAX_AUTHORS).join(', ') || undefined;
}

/** "Lima, Ana" in a citation as "Ana Lima", so that commas can separate the authors. */
function inReadingOrder(name: string): string {
  return name.trim().replace(/^([^,]+), ([^,]+)$/, '$2 $1');
}

function listDeclared({ works, head }: PageContext): string[] {
  const clean = (name: string | undefined): string | undefined => name && cleanNames(name.slice(0, MAX_LINE));
  const structured = works.map((work) => {
    const authors = values(work, work.author ? 'author' : 'creator').slice(0, MAX_AUTHORS);
    return joinNames(authors.map((author) => clean(toText(dereference(author, head.jsonLd)))));
  });
  const tagged = AUTHOR_META.filter((key) => head.meta.has(key)).map((key) => {
    const names = toText(metaValues(head, [key])[0])?.split(';') ?? [];
    return joinNames(names.map((name) => clean(key === 'citation_author' ? inReadingOrder(name) : name.trim())));
  });
  const isCardByline = leadingLabel(head.meta.get('twitter:label1') ?? '') !== '';
  const card = isCardByline ? clean(toText(head.meta.get('twitter:data1'))) : undefined;
  return [...structured, ...tagged, card].filter((names) => names !== undefined);
}

function isAuthorLink(element: Element): boolean {
  if (element.tag !== 'a') return false;
  return /author/.test(element.attribute('rel') ?? '') || AUTHOR_PAGE.test(element.attribute('href') ?? '');
}

function isInAuthorLink(element: Element): boolean {
  return isAuthorLink(element) || (element.parent !== undefined && isAuthorLink(element.parent));
}

function isNamedAuthor(element: Element): boolean {
  const levels = (element.parent?.size ?? 0) < 150 ? 1 : 0;
  return isNamed(element, AUTHOR_CLASS, levels) && !isNamed(element, NOT_AUTHOR_CLASS) && !element.attribute('rel');
}

/** The elements of a line whose markup says that they hold an author's name. */
function findMarked({ parts }: Line): Element[] {
  const elements = [...new Set(parts.map(({ element }) => element))];
  const links = elements.filter(isInAuthorLink);
  return links.length > 0 ? links : elements.filter(isNamedAuthor);
}

function readMarked(line: Line, language: string): string | undefined {
  if (!line.parts.some(({ element }) => isInAuthorLink(element) || isNamedAuthor(element))) return undefined;
  const marked = findMarked(line);
  const innermost = marked.filter((element) => !marked.some((other) => other.parent === element));
  const names = innermost.map((element) => cleanByline(shortText(element, 100), language));
  return joinNames(names.filter((name) => name && (isCapitalised(name) || !name.includes(' '))));
}

function readLabelled(line: Line, label: RegExp, language: string): string | undefined {
  const match = LABEL_WORD.test(line.text) && label.exec(line.text);
  if (!match) {
    const above = labelAbove(line);
    const names = above && leadingLabel(above) === above && cleanByline(line.text, language);
    return names && isCapitalised(names) ? names : undefined;
  }
  const start = match.index + match[0].length;
  const names = cleanByline(line.text.slice(start), language);
  if (!names) return undefined;
  const hasOwnElement = line.parts.some((part) => part.start === start);
  const isSetOff = hasOwnElement || match.index > 0 || /:/.test(match[0]) || line.text.length < 25;
  if (isCapitalised(names) && (isSetOff || names.includes(' '))) return names;
  const own = hasOwnElement ? cleanNames(shortText(elementAt(line, start), 60)) : undefined;
  return own && (isCapitalised(own) || !own.includes(' ')) ? own : undefined;
}

function findShown(lines: Line[], label: RegExp, language: string): string | undefined {
  for (const line of lines) {
    if (line.text.length > MAX_LINE || line.distance === 0 || line.distance < -4) continue;
    const names =
      readMarked(line, language) ?? readLabelled(line, label, language) ?? KOREAN_REPORTER.exec(line.text)?.[1];
    if (names) return names;
  }
  return undefined;
}

/** The page's authors, from its structured data, its meta tags or its byline. A person comes before the site itself. */
export function readAuthor(page: PageContext): string | undefined {
  const { titles, language, url } = page;
  const declared = listDeclared(page);
  const site = [titles.siteName ?? '', ...(url?.hostname.split('.') ?? [])].map(toKey);
  const isSite = (names: string): boolean => site.includes(toKey(names));
  const person = declared.find((names) => !isSite(names) && names.includes(' '));
  // "Ana Lima, Coast News" is one author.
  if (person) return joinNames(person.split(', ').filter((name, at) => at === 0 || !isSite(name)));
  return (
    findShown(page.bylines, LABEL, language) ??
    declared.find((names) => !isSite(names)) ??
    findShown(page.findBelow(MAY_BE_BYLINE), EXPLICIT_LABEL, language) ??
    declared[0]
  );
}
