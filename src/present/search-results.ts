import type { WebSearchResponse, WebSearchResult } from '../api/search/types.js';
import { fit, type Room } from '../core/budget.js';
import { joinLines, oneLine, pluralize } from '../core/text.js';
import { formatPassages } from '../read/rank/passages.js';
import { CUSTOM_WARNING, type SearchNotice } from '../search/types.js';
import { spellForModel, untrusted } from './untrusted.js';
import { isWeakMatch } from './weak-match.js';

const SNIPPET = { least: 60, most: 500 };

/** The first `count` results, with snippets of up to `snippetLength`. */
export function formatSearchResponse(
  response: WebSearchResponse,
  count = response.results.length,
  snippetLength = SNIPPET.most,
): string {
  const { provider, results, notices } = response;
  const entries = results.slice(0, count).map(({ snippet, failure, ...result }) => ({
    ...result,
    snippet: snippetLength < SNIPPET.least ? '' : oneLine(snippet, snippetLength),
    failure: failure && { ...failure, message: spellForModel(failure.message) },
  }));
  const found = [...formatAnswers(response), ...entries.map(formatResult)].join('\n\n');
  return joinLines(
    notices.find(isWeakMatch)?.text,
    results.length > 0 ? `${pluralize(results.length, 'result')} from ${provider}:` : formatNoResults(response),
    found && untrusted(found),
    ...formatNotices(
      notices.filter((each) => !isWeakMatch(each)),
      untrusted,
    ),
    count < results.length && `Only the first ${count} fit. Page with a smaller \`maxResults\`, or leave out \`read\`.`,
  );
}

/** Snippets are shortened before any result is dropped: a size counts results, and past them a snippet's characters. */
export function fitSearchResponse(response: WebSearchResponse, limits: Omit<Room<string>, 'print'>): Promise<string> {
  const { length } = response.results;
  return fit<string>({ ...limits, print: String }, { least: 1, most: length + SNIPPET.most }, (size) =>
    spellForModel(formatSearchResponse(response, size, size - length)),
  );
}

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
