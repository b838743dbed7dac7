import { FETCH_MANY_OPTIONS, FETCH_OPTIONS } from '../../api/fetch/options.js';
import type { FetchOutcome, FetchResult } from '../../api/fetch/types.js';
import { GATHER_SECONDS } from '../../core/deadline.js';
import { WebError } from '../../core/errors.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { formatFetchOutcomes, formatFetchResult } from '../../present/fetch-result.js';
import { type Call, defineTool, fitted, type ToolContent, type ToolResult } from './tool.js';

const { url: URL_SPEC, ...PAGE_OPTIONS } = FETCH_OPTIONS;
export const WEB_FETCH_OPTIONS = {
  url: { ...URL_SPEC, required: false },
  urls: {
    ...FETCH_MANY_OPTIONS.urls,
    description: 'Up to 10 pages, in place of url',
    required: false,
    min: 0,
    max: 10,
  },
  ...PAGE_OPTIONS,
} as const;

export const webFetch = defineTool({
  name: 'web_fetch',
  title: 'Read a page',
  description:
    "Read a web page, PDF, Office file, feed or image by URL, as Markdown in the page's own words. Long pages come in parts: to find something, give query or section rather than reading on.",
  options: WEB_FETCH_OPTIONS,
  run,
});

async function run(
  { url, urls = [], ...given }: ParsedOptions<typeof WEB_FETCH_OPTIONS>,
  call: Call,
): Promise<ToolResult> {
  const { web, context } = call;
  const [first, ...others] = new Set(url ? [url, ...urls] : urls);
  if (!first) throw new WebError('invalid_input', 'url is missing. Give an http(s) URL, or urls for several pages.');
  if (others.length === 0) {
    const format = (page: FetchResult): string => formatFetchResult(page, first, given);
    const page = await web.fetch(first, { ...given, ...fitted(call, format) });
    return { content: [{ type: 'text', text: format(page) }, ...images(page)] };
  }
  const format = (outcomes: FetchOutcome[]): string => formatFetchOutcomes(outcomes, given);
  const outcomes = await web.fetchMany([first, ...others], {
    ...given,
    ...fitted(call, format),
    timeLimit: GATHER_SECONDS,
  });
  for (const { error } of outcomes) if (error) context.onFailure?.(error.toJSON());
  const text = format(outcomes);
  const content: ToolResult['content'] = [{ type: 'text', text }, ...outcomes.flatMap(({ page }) => images(page))];
  return outcomes.some(({ page }) => page) ? { content } : { content, isError: true };
}

function images(page: FetchResult | undefined): ToolContent[] {
  return page?.image ? [{ type: 'image', data: page.image.base64, mimeType: page.image.mimeType }] : [];
}
