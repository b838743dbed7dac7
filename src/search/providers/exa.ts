import type { WebError } from '../../core/errors.js';
import { tryParseJson } from '../../core/json.js';
import { SERVICES } from '../catalog.js';
import { at, listAt, textAt, toIsoDate, unlessEmpty } from '../json.js';
import type { SearchQuery } from '../query.js';
import { earliestDate, withSites } from '../query.js';
import type { Reply } from '../reply.js';
import type { Api, ApiRequest, ProviderDefinition, SearchCall } from '../search-call.js';
import type { SearchResult } from '../types.js';
import { readToolResult, toolCall } from './hosted-mcp.js';
import { EXCERPT_LENGTH, excerptsToText } from './snippets.js';

const KEYLESS_INTERVAL = 0.55;

/** The fields that the API and the advanced MCP tool share. */
function searchFields(query: SearchQuery, call: SearchCall): object {
  return {
    query: query.text,
    numResults: query.maxResults,
    includeDomains: unlessEmpty(query.includeDomains),
    excludeDomains: unlessEmpty(query.excludeDomains),
    userLocation: call.countryCode(),
    moderation: call.safesearch && call.safesearch !== 'off',
  };
}

function toResult(result: unknown): SearchResult {
  return {
    title: textAt(result, 'title'),
    url: textAt(result, 'url'),
    snippet: excerptsToText(unlessEmpty(listAt(result, 'highlights')) ?? [at(result, 'text')]),
    age: toIsoDate(textAt(result, 'publishedDate')),
  };
}

/** The plain tool's text: for each result, lines of `Name: value` and then its excerpt, with a rule between results. */
function parseTextResults(text: string): SearchResult[] {
  return text.split(/\n\n---\n\n(?=Title: .*\nURL: )/).map((block) => {
    const [label = '', ...excerpt] = block.split(/^(?:Highlights|Text):/m);
    const field = (name: string): string => new RegExp(`^${name}: (?!N/A$)(.*)`, 'm').exec(label)?.[1] ?? '';
    return {
      title: field('Title'),
      url: field('URL'),
      snippet: excerptsToText(excerpt),
      age: toIsoDate(field('Published')),
    };
  });
}

function readToolReply(reply: Reply): SearchResult[] {
  const { text } = readToolResult(reply);
  if (text.startsWith('No search results found')) return [];
  if (text.startsWith('Title: ')) return parseTextResults(text);
  const results = at(tryParseJson(text), 'results');
  if (!Array.isArray(results)) throw reply.unreadable(text || undefined);
  return results.map(toResult);
}

/** `X-RateLimit-Reset` is a time: in seconds since 1970 from the API, and in milliseconds from the MCP server. */
function rateLimitError(reply: Reply): WebError | undefined {
  const reset = Number(reply.headers['x-ratelimit-reset']);
  if (reply.status !== 429 || reply.retryAfter !== undefined || !(reset > 1e9)) return undefined;
  const milliseconds = (reset > 1e12 ? reset : reset * 1000) - Date.now();
  return reply.error('rate_limited', { retryAfter: Math.max(0, Math.ceil(milliseconds / 1000)) });
}

/** The server offers a tool only if the URL names it. */
function exaToolCall(name: string, input: object): ApiRequest {
  return { ...toolCall(name, input), parameters: { tools: name } };
}

const PLAIN_TOOL: Api = {
  paging: { kind: 'list', maxCount: 100 },
  lacks: ['freshness', 'country', 'language', 'safesearch'],
  interval: KEYLESS_INTERVAL,
  request: (query) =>
    exaToolCall('web_search_exa', {
      query: withSites(query.text, query),
      objective: query.text,
      numResults: query.maxResults,
    }),
  results: readToolReply,
  error: rateLimitError,
};

export const EXA: ProviderDefinition = {
  ...SERVICES.exa,
  paging: PLAIN_TOOL.paging,
  lacks: ['language'],
  interval: 0.11,
  error: rateLimitError,

  request(query, call) {
    const date = earliestDate(query);
    return {
      json: {
        ...searchFields(query, call),
        startPublishedDate: date && `${date}T00:00:00.000Z`,
        contents: { highlights: { maxCharacters: EXCERPT_LENGTH } },
      },
    };
  },
  results: (reply) => reply.list('results').map(toResult),

  // The advanced tool takes filters and answers in JSON, which a page's text cannot imitate.
  keylessApi: {
    interval: KEYLESS_INTERVAL,
    request: (query, call) =>
      exaToolCall('web_search_advanced_exa', {
        ...searchFields(query, call),
        startPublishedDate: earliestDate(query),
        enableHighlights: true,
        highlightsMaxCharacters: EXCERPT_LENGTH,
        textMaxCharacters: EXCERPT_LENGTH,
      }),
    results: readToolReply,
    fallback: PLAIN_TOOL,
  },
};
