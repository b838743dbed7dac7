import { decodeHTML } from 'entities/decode';
import { replaceWebLinks } from '../../markdown/link-syntax.js';

/** What to ask of a provider that would otherwise send whole pages. A snippet keeps about half of it. */
export const EXCERPT_LENGTH = 1000;

export function htmlToText(html: string): string {
  return decodeHTML(html.replace(/<br ?\/?>/gi, ' ').replace(/<\/?[a-z][^<>]*>/gi, ''));
}

/** Titles are not escaped as snippets are: "Vec<T>" arrives just so, and only highlights may be taken for tags. */
export function titleToText(html: string): string {
  return decodeHTML(html.replace(/<(strong|b|em|mark)>([^<]*)<\/\1>/g, '$2'));
}

/** Joins excerpts of a page's Markdown, without the marks of its headings and emphasis or the targets of its links. */
export function excerptsToText(excerpts: unknown[]): string {
  const text = excerpts
    .filter((excerpt) => typeof excerpt === 'string')
    .join(' … ')
    .replace(/(?<!\S)#{2,6} |^# /gm, '')
    .replace(/(?<!\w)\*\*(\w[^*]{0,200})\*\*/g, '$1');
  return replaceWebLinks(text, (label) => label);
}
