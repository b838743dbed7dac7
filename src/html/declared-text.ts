// Text that a page has only in its JSON-LD, for a script to show: a job's description, a recipe's steps.
import { decodeHTML } from 'entities/decode';
import { notice } from '../core/notice.js';
import { convertFragment } from './fragment.js';
import { ownLength } from './metadata/detect-spa.js';
import type { SegmentedPage } from './segmented-page.js';
import { firstText, hasType, isThing, type Thing, values } from './values/schema-org.js';

export const DECLARED_NOTICE = notice(
  'structured_text',
  "Part of this text is from the page's structured data (JSON-LD), as its HTML does not show it.",
);

export interface DeclaredText {
  /** Markdown; empty for nearly every page. */
  text: string;
  /** Whether a paragraph of the page is a part of the same text, such as the opening of an article. */
  follows(paragraph: string): boolean;
}

const NONE: DeclaredText = { text: '', follows: () => false };

/** Beyond these, the page has text enough of its own, and the data is no text of one page. */
const MAX_PAGE_TEXT = 100_000;
const MAX_DECLARED = 200_000;
const MIN_MISSING = 80;
/** A text of which less than this share is missing is on the page, in other words or with its captions elsewhere. */
const MIN_MISSING_SHARE = 0.4;
/** The missing text must be this large beside the page's own. A description is mostly a summary for search engines. */
const WEIGHT = { body: 0.15, description: 0.5 };
const PROBE = 16;
const DESCRIBED =
  /Event$|Festival|^Product|^Course|^Recipe|^HowTo$|^Dataset|Application$|Listing$|^Book$|^Movie|Episode$/i;

/** A value as HTML, whether it is written as HTML, as escaped HTML or as lines of plain text. */
function asHtml(value: unknown): string {
  if (typeof value !== 'string') return '';
  const text = value.slice(0, MAX_DECLARED);
  const html = /&lt;\/[a-z]+\d?&gt;|&lt;br/i.test(text) && !text.includes('</') ? decodeHTML(text) : text;
  const isMarkup = /<\/[a-z]+\d?>|<(?:br|p|li)\b/i.test(html);
  return isMarkup ? html : html.replaceAll('<', '&lt;').replace(/[\r\n]+/g, '<p>');
}

function paragraphs(thing: Thing, ...properties: string[]): string {
  return properties.flatMap((name) => values(thing, name).map((value) => `<div>${asHtml(value)}</div>`)).join('');
}

/** Ingredients or steps, which may be grouped in sections, as list items. */
function items(list: unknown[], depth = 0): string {
  const write = (item: unknown): string => {
    if (!isThing(item)) return `<li>${asHtml(item)}</li>`;
    const inner = depth < 2 ? items(values(item, 'itemListElement'), depth + 1) : '';
    return `<li>${asHtml(item.text ?? item.name)}${inner && `<ol>${inner}</ol>`}</li>`;
  };
  return list.map(write).join('');
}

function question(thing: Thing): string {
  const answers = [...values(thing, 'acceptedAnswer'), ...values(thing, 'suggestedAnswer')].filter(isThing);
  return `<h2>${asHtml(thing.name)}</h2>${[thing, ...answers].map((each) => paragraphs(each, 'text')).join('')}`;
}

/** The HTML of what is the thing's own text, and not a summary of it. */
function bodyOf(thing: Thing): string {
  if (hasType(thing, /^JobPosting$/i))
    return paragraphs(thing, 'description', 'responsibilities', 'qualifications', 'jobBenefits');
  if (hasType(thing, /Article$|Posting$|^Report$/i))
    return paragraphs(thing, thing.articleBody ? 'articleBody' : 'text');
  if (!hasType(thing, /^(?:Recipe|HowTo)$/i)) return '';
  const steps = [...values(thing, 'recipeInstructions'), ...values(thing, 'step')];
  return `<ul>${items(values(thing, 'recipeIngredient'))}</ul><ol>${items(steps)}</ol>`;
}

/** Letters and digits alone, so that markup, quotation marks and spacing make no difference. */
function letters(text: string): string {
  return text.toLowerCase().replace(/\]\([^)\s]{0,2000}\)|[^\p{L}\p{N}]/gu, '');
}

function isShown(sentence: string, shown: string): boolean {
  const text = letters(sentence.replace(/^\s*\d+\. /, ''));
  if (text.length <= PROBE) return shown.includes(text);
  const starts = [0, (text.length - PROBE) >> 1, text.length - PROBE];
  return starts.filter((start) => shown.includes(text.slice(start, start + PROBE))).length >= 2;
}

/** The lines of `markdown`, less each sentence that the page shows. */
function missingFrom(markdown: string, shown: string): string {
  const lines = markdown.split('\n').flatMap((line) => {
    if (letters(line) === '') return line;
    const [, marker = '', rest = ''] = /^(\s*(?:[-#>]+ |\d+\. )?)(.*)/s.exec(line) ?? [];
    // A sentence of a few letters may be anywhere in the page by chance, so a cut needs some length before it.
    const sentences = rest.match(/.{1,24}.*?(?:[.!?](?:\s+|$)|[。！？]|$)/gs) ?? [];
    const missing = sentences.filter((sentence) => !isShown(sentence, shown));
    return missing.length > 0 ? marker + missing.join('').trimEnd() : [];
  });
  const text = lines.join('\n').replace(/\n{3,}/g, '\n\n');
  return letters(text) === '' ? '' : text.trim();
}

/** What the page's JSON-LD says and its visible text lacks. */
export function findDeclaredText({ head, blocks }: SegmentedPage, url: string): DeclaredText {
  // What a publisher marks as for subscribers is not shown to this reader.
  const things = [...new Set(head.jsonLd.slice(0, 200))].filter(
    (thing) => !/^false$/i.test(String(thing.isAccessibleForFree)),
  );
  const described = things.filter((thing) => hasType(thing, DESCRIBED));
  const isOneSubject = new Set(described.map((thing) => firstText(thing, 'name'))).size === 1;
  const bodies = [...new Set(things.map(bodyOf))].filter(Boolean);
  const candidates = [
    { html: isOneSubject && described[0] ? paragraphs(described[0], 'description') : '', weight: WEIGHT.description },
    // Several bodies belong to the teasers of a list.
    { html: bodies.length === 1 ? bodies.join() : '', weight: WEIGHT.body },
    {
      html: things
        .filter((thing) => hasType(thing, /^Question$/i))
        .map(question)
        .join(''),
      weight: WEIGHT.description,
    },
  ].filter(({ html }) => html.length >= MIN_MISSING);
  if (candidates.length === 0) return NONE;
  const visible = blocks.map(({ text }) => text).join(' ');
  if (visible.length > MAX_PAGE_TEXT) return NONE;
  const own = ownLength(blocks);
  let shown: string | undefined;
  let declared = '';
  const parts: string[] = [];
  for (const { html, weight } of candidates) {
    if (html.length < own * weight) continue;
    shown ??= letters(visible);
    const { text } = convertFragment(html.slice(0, MAX_DECLARED), url);
    const missing = missingFrom(text, shown);
    if (missing.length < Math.max(MIN_MISSING, own * weight, text.length * MIN_MISSING_SHARE)) continue;
    parts.push(missing);
    declared += letters(text);
    shown += letters(missing);
  }
  const follows = (paragraph: string): boolean => paragraph.length > 3 * PROBE && isShown(paragraph, declared);
  return { text: parts.join('\n\n'), follows };
}
