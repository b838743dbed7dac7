import { fit, type Print, textIn } from '../../core/budget.js';
import { fromFailure, toWebError, WebError } from '../../core/errors.js';
import { siteOf } from '../../core/normalize-url.js';
import { type Notice, NoticeTally, notice, toWarnings } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { type CrawlConfig, Crawler } from '../../crawl/crawler.js';
import type { CrawlCheckpoint } from '../../crawl/frontier/crawl-state.js';
import { grepLoadedPage } from '../../crawl/grep-page.js';
import type { CrawlReport } from '../../crawl/report.js';
import { SNAPSHOT_SECONDS } from '../../fetch/cache/cache.js';
import type { PageOptions } from '../../fetch/types.js';
import { parseUrl } from '../../net/guard/url.js';
import { checkPattern, type GrepRequest } from '../../read/grep/grep.js';
import { type Control, collect, crawlConfig } from '../crawl/crawl.js';
import { loadCursor, newCursor, saveCursor } from '../cursor.js';
import { actionOptions } from '../fetch/actions.js';
import type { Runtime } from '../runtime.js';
import { MatchCollector, type MatchRange, matchCount, type QueuedMatch } from './match-collector.js';
import type { GREP_OPTIONS } from './options.js';
import type { GrepResult, Match, MatchingPage } from './types.js';

type GrepArguments = ParsedOptions<typeof GREP_OPTIONS>;

/** How far a grep has come. A cursor stands for one of these. */
interface GrepState {
  config: CrawlConfig & { task: { grep: GrepRequest } };
  maxPages: number;
  /** For the one page of a grep with `click` or `loadMore`. */
  acting?: Pick<PageOptions, 'actions' | 'render'>;
  /** Matches found but not yet given. */
  queue: QueuedMatch[];
  totalMatches: number;
  pagesSearched: number;
  /** How many matches each page has. */
  pages: [url: string, matches: number][];
  repeatedLines?: string[];
  report?: CrawlReport;
  /** Set while pages are waiting to be read. */
  checkpoint?: CrawlCheckpoint;
}

type Searched = { state: GrepState; notices: Notice[]; cacheAge?: number };

/** Each page gives this many more than the call returns, for the cursor and for lines that are folded into one. */
const SPARE_MATCHES_PER_PAGE = 200;
const GLOBS_UNUSED = notice('globs_unused', 'Only one page was searched. `include` and `exclude` need `maxPages`.');
const PAGE_CHANGED = notice(
  'page_changed',
  'A page has changed since it was searched, so matches may be repeated or missing. Search again without `cursor`.',
);

export async function grep(
  runtime: Runtime,
  request: GrepArguments,
  control: Control,
  print: Print<GrepResult> = ({ matches }) => textIn(matches),
): Promise<GrepResult> {
  const { maxMatches, maxLength, byteLimit } = request;
  const { state, notices, cacheAge } = await search(runtime, request, control);
  const { totalMatches, pagesSearched, report, checkpoint } = state;
  const cursor = newCursor();
  let { queue } = state;
  /** The result with the first `count` matches of the queue. With 0, it has the first match without its context. */
  const toResult = (count: number): GrepResult => {
    const first = queue.slice(0, count || 1) as Match[];
    const rest = queue.slice(first.length);
    return {
      matches: count > 0 ? first : first.map((match) => ({ ...match, before: [], after: [] })),
      totalMatches,
      remainingMatches: countMatches(rest),
      pages: matchingPages(state, rest),
      pagesSearched,
      cacheAge,
      ...toWarnings(notices),
      report,
      cursor: rest.length > 0 || checkpoint ? cursor : undefined,
    };
  };
  const warn = (added: Notice): void => {
    if (!notices.some(({ text }) => text === added.text)) notices.push(added);
  };

  for (;;) {
    const rangeAt = queue.findIndex((item) => 'count' in item);
    const most = Math.min(rangeAt < 0 ? queue.length : rangeAt, maxMatches);
    const result = rangeAt !== 0 && (await fit({ maxLength, byteLimit, print }, { least: 0, most }, toResult));
    if (result && (result.matches.length !== rangeAt || rangeAt === maxMatches)) {
      const next = {
        ...state,
        queue: queue.slice(result.matches.length),
        report: report && { ...report, failures: [] },
      };
      if (result.cursor) await saveCursor(runtime, 'grep-cursor-3', cursor, next);
      return result;
    }
    // Every match before the range fits, so the result has room for some of the range's own.
    const range = queue[rangeAt] as MatchRange;
    const found = (await searchRange(runtime, state, range, control.signal, warn)).slice(0, range.count);
    const count = found.length > 0 ? range.count - found.length : 0;
    const remainder = count > 0 ? [{ ...range, skip: range.skip + found.length, count }] : [];
    queue = [...queue.slice(0, rangeAt), ...found, ...remainder, ...queue.slice(rangeAt + 1)];
  }
}

/** Searches whatever this call has to: nothing, while an earlier call's matches are waiting. */
async function search(runtime: Runtime, request: GrepArguments, control: Control): Promise<Searched> {
  const { pattern, regex = false, caseSensitive = false, wholeWord, context, maxMatches, maxPages, cursor } = request;
  if (cursor) {
    const state = await loadState(runtime, request, cursor);
    if (state.queue.length > 0) return { state, notices: [] };
    return searchSite(runtime, maxPages > 1 ? { ...state, maxPages } : state, maxMatches, control);
  }
  const grep = { pattern, regex, caseSensitive, wholeWord, context, maxMatches: maxMatches + SPARE_MATCHES_PER_PAGE };
  checkPattern(grep);
  const query = regex ? pattern.replace(/\\\w/g, ' ') : pattern;
  const config = crawlConfig(runtime, request, { view: request.raw ? 'raw' : 'whole', snapshot: false, query });
  const acting = actionOptions(runtime, request);
  if (acting.actions && maxPages > 1)
    throw new WebError('invalid_input', '`click` and `loadMore` belong to one page. Leave out them or `maxPages`.');
  const state: GrepState = {
    acting,
    config: { ...config, task: { ...config.task, grep } },
    maxPages,
    queue: [],
    totalMatches: 0,
    pagesSearched: 0,
    pages: [],
  };
  return (maxPages > 1 ? searchSite : searchPage)(runtime, state, maxMatches, control);
}

async function searchPage(runtime: Runtime, state: GrepState, maxMatches: number, control: Control): Promise<Searched> {
  const { url, include, exclude, task } = state.config;
  const { view, selector, maxAge } = task;
  const { signal } = control;
  const followUp = Boolean(runtime.settings.cache || state.acting?.actions);
  const loaded = await runtime.loader.load(new URL(url), { view, selector, maxAge, followUp, signal, ...state.acting });
  if (loaded.page.unmatched) throw fromFailure(loaded.page.unmatched);
  const found = await grepLoadedPage(loaded, task.grep, runtime, { signal });
  const collector = new MatchCollector(maxMatches);
  if (found) collector.add(found);
  const notices = [...loaded.page.notices, ...(include.length + exclude.length > 0 ? [GLOBS_UNUSED] : [])];
  return { state: withMatches(state, collector, 1), notices, cacheAge: loaded.cacheAge };
}

async function searchSite(runtime: Runtime, state: GrepState, maxMatches: number, control: Control): Promise<Searched> {
  const crawler = new Crawler(state.config, runtime.crawlDeps, state.checkpoint);
  const collector = new MatchCollector(maxMatches, state.repeatedLines);
  const tally = new NoticeTally();
  let cacheAge: number | undefined;
  await collect(crawler, control, { maxPages: state.maxPages, observer: runtime.observer }, (result) => {
    if (result.matches) collector.add(result.matches);
    if (result.cacheAge !== undefined) cacheAge = Math.max(cacheAge ?? 0, result.cacheAge);
    tally.add(result.page.notices);
  });
  const { report } = crawler;
  const checkpoint = report.waiting > 0 ? crawler.checkpoint() : undefined;
  return {
    state: { ...withMatches(state, collector, report.pages), report, checkpoint },
    notices: tally.notices(),
    cacheAge,
  };
}

function withMatches(state: GrepState, collector: MatchCollector, pagesSearched: number): GrepState {
  const queue = collector.queue(pagesSearched);
  const inOrder = new Set([...queue.map(({ url }) => url), ...collector.pages.keys()]);
  return {
    ...state,
    queue,
    totalMatches: state.totalMatches + countMatches(queue),
    pagesSearched: state.pagesSearched + pagesSearched,
    pages: [...state.pages, ...[...inOrder].map((url): [string, number] => [url, collector.pages.get(url) ?? 0])],
    repeatedLines: collector.repeatedLines(),
  };
}

/** Searches a page again, from the cache if it is there, for matches that were counted but not kept. */
async function searchRange(
  runtime: Runtime,
  { config: { task }, acting }: GrepState,
  { url, area, skip, textHash }: MatchRange,
  signal: AbortSignal,
  warn: (notice: Notice) => void,
): Promise<Match[]> {
  const options = { view: task.view, selector: task.selector, maxAge: SNAPSHOT_SECONDS, paced: true, linked: true };
  try {
    const loaded = await runtime.loader.load(new URL(url), { ...options, ...acting, followUp: true, signal });
    const found = await grepLoadedPage(loaded, { ...task.grep, skip }, runtime, { signal });
    if (found?.textHash !== textHash) warn(PAGE_CHANGED);
    return found?.groups.find((group) => group.area === area)?.matches ?? [];
  } catch (error) {
    if (signal.aborted) throw error;
    warn(notice('matches_lost', `A page could not be read again for its later matches. ${toWebError(error).message}`));
    return [];
  }
}

async function loadState(runtime: Runtime, { url, pattern }: GrepArguments, cursor: string): Promise<GrepState> {
  const state = await loadCursor<GrepState>(runtime, 'grep-cursor-3', cursor);
  const { config, report, pages } = state;
  const sites = [config.url, report?.scope, pages[0]?.[0]].map((each) => each && siteOf(new URL(each)));
  if (config.task.grep.pattern === pattern && sites.includes(siteOf(parseUrl(url)))) return state;
  const message = 'The cursor belongs to a grep with another `url` or `pattern`. Give the same ones, or no `cursor`.';
  throw new WebError('invalid_input', message);
}

function countMatches(queue: QueuedMatch[]): number {
  return queue.reduce((sum, item) => sum + matchCount(item), 0);
}

function matchingPages({ pages }: GrepState, rest: QueuedMatch[]): MatchingPage[] {
  const remaining = new Map<string, number>();
  for (const item of rest) remaining.set(item.url, (remaining.get(item.url) ?? 0) + matchCount(item));
  return pages.map(([url, matches]) => ({ url, matches, remaining: remaining.get(url) ?? 0 }));
}
