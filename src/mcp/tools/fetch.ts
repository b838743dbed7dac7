import { FETCH_MANY_OPTIONS, FETCH_OPTIONS } from '../../api/fetch/options.js';
import type { FetchOutcome, FetchResult } from '../../api/fetch/types.js';
import { fit } from '../../core/budget.js';
import { GATHER_SECONDS } from '../../core/deadline.js';
import { WebError } from '../../core/errors.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { formatFetchOutcomes, formatFetchResult } from '../../present/fetch-result.js';
import { formatPageLinks } from '../../present/page-links.js';
import { spellForModel } from '../../present/untrusted.js';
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
  linksFrom: { type: 'integer', description: 'Only its links, from this number on', min: 1 },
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
  { url, urls = [], linksFrom, ...given }: ParsedOptions<typeof WEB_FETCH_OPTIONS>,
  call: Call,
): Promise<ToolResult> {
  const { web, context } = call;
  const [first, ...others] = new Set(url ? [url, ...urls] : urls);
  if (!first) throw new WebError('invalid_input', 'url is missing. Give an http(s) URL, or urls for several pages.');
  if (given.changes && others.length > 0) {
    const format = ([outcome]: FetchOutcome[]): string =>
      outcome?.page ? formatFetchResult(outcome.page, outcome.url, given) : '';
    const options = { ...given, ...fitted(call, format), timeLimit: GATHER_SECONDS };
    return { content: [{ type: 'text', text: format(await web.fetchMany([first, ...others], options)) }] };
  }
  if (linksFrom) {
    if (others.length > 0)
      throw new WebError('invalid_input', 'links_from belongs to one page. Give it with that one url.');
    const { wholePage, selector, click, loadMore, archived, maxAge } = given;
    const render = given.render || given.screenshot;
    const page = await web.fetch(first, {
      wholePage,
      selector,
      render,
      click,
      loadMore,
      archived,
      maxAge,
      links: true,
      signal: call.signal,
    });
    const text = await fitLinks(call, [page], 0, (count) => formatPageLinks(page, linksFrom, Math.max(1, count)) ?? '');
    return { content: [{ type: 'text', text }] };
  }
  // The text leaves half of the room to the links.
  const half = (limit: number): number => Math.ceil(limit / 2);
  const room =
    given.links && !given.startIndex
      ? { ...call, maxLength: half(call.maxLength), byteLimit: call.byteLimit && half(call.byteLimit) }
      : call;
  if (others.length === 0) {
    const format = (page: FetchResult): string => formatFetchResult(page, first, given);
    const page = await web.fetch(first, { ...given, ...fitted(room, format) });
    const text = await fitLinks(call, [page], page.content.length, (count) =>
      formatFetchResult(page, first, given, formatPageLinks(page, 1, count)),
    );
    return { content: [{ type: 'text', text }, ...images(page)] };
  }
  const format = (outcomes: FetchOutcome[]): string => formatFetchOutcomes(outcomes, given);
  const outcomes = await web.fetchMany([first, ...others], {
    ...given,
    ...fitted(room, format),
    timeLimit: GATHER_SECONDS,
  });
  for (const { error } of outcomes) if (error) context.onFailure?.(error.toJSON());
  const pages = outcomes.flatMap(({ page }) => page ?? []);
  const spent = pages.reduce((sum, { content }) => sum + content.length, 0);
  const text = await fitLinks(call, pages, spent, (count) =>
    formatFetchOutcomes(outcomes, given, (page) => formatPageLinks(page, 1, count)),
  );
  const content: ToolResult['content'] = [{ type: 'text', text }, ...outcomes.flatMap(({ page }) => images(page))];
  return outcomes.some(({ page }) => page) ? { content } : { content, isError: true };
}

/** The text with as many of each page's links as fit beside the `spent` characters of the pages' own text. */
function fitLinks(
  { maxLength, byteLimit }: Call,
  pages: FetchResult[],
  spent: number,
  format: (count: number) => string,
): Promise<string> {
  const most = Math.min(maxLength, Math.max(0, ...pages.map(({ links = [] }) => links.length)));
  // A fetch's `maxLength` does not count the lines around the page's text.
  const frame = spent > 0 && most > 0 ? Math.max(0, format(0).length - spent) : 0;
  return fit({ maxLength: maxLength + frame, byteLimit, print: spellForModel }, { least: 0, most }, format);
}

function images(page: FetchResult | undefined): ToolContent[] {
  return page?.image ? [{ type: 'image', data: page.image.base64, mimeType: page.image.mimeType }] : [];
}
