import type { WebSearchResponse, WebSearchResult } from '../api/search/types.js';
import { joinLines } from '../core/text.js';
import { formatPassages } from '../read/format.js';
import { CUSTOM_WARNING, type SearchNotice } from '../search/types.js';

/** The whole entry is outside text. */
export function formatResult({ title, url, snippet, age, passages, failure }: WebSearchResult, index: number): string {
  return joinLines(
    `${index + 1}. ${title}${age ? ` (${age})` : ''}`,
    url,
    snippet,
    passages && (formatPassages(passages) || 'Read, but no passage matches well.'),
    failure && `Not read: ${failure.message}`,
  );
}

export function formatAnswers({ answers = [] }: WebSearchResponse): string[] {
  return answers.map((answer) => `Answer: ${answer}`);
}

export function formatNoResults({ provider, answers }: WebSearchResponse): string {
  if (answers) return `No pages from ${provider}, only a direct answer.`;
  return `No results from ${provider}. Try fewer or other words, or drop a filter.`;
}

/** Each notice, with the words that a provider chose passed through `fence`. */
export function formatNotices(notices: SearchNotice[], fence: (outside: string) => string): string[] {
  const custom = notices.filter(({ code }) => code === CUSTOM_WARNING).map(({ text }) => text);
  const own = notices.filter(({ code }) => code !== CUSTOM_WARNING);
  return [
    ...own.map(({ text, quote }) => joinLines(text, quote && fence(quote))),
    ...(custom.length > 0 ? [joinLines('The provider warns:', fence(custom.join('\n')))] : []),
  ];
}
