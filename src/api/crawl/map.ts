import { unescape as percentDecode } from 'node:querystring';
import { fit, type Print, textIn } from '../../core/budget.js';
import { WebError } from '../../core/errors.js';
import { siteOf } from '../../core/normalize-url.js';
import { type CrawlConfig, Crawler } from '../../crawl/crawler.js';
import type { CrawlCheckpoint } from '../../crawl/frontier/crawl-state.js';
import type { MappedUrl } from '../../crawl/mapped-url.js';
import type { CrawlReport } from '../../crawl/report.js';
import { UrlMap } from '../../crawl/url-map.js';
import { parseUrl } from '../../net/guard/url.js';
import { countFrequencies, Scorer } from '../../read/rank/bm25.js';
import { RankQuery } from '../../read/rank/query.js';
import { loadCursor, newCursor, saveCursor } from '../cursor.js';
import type { Runtime } from '../runtime.js';
import { type Control, type CrawlRequest, collect, crawlConfig } from './crawl.js';
import { DEFAULT_PAGES } from './options.js';
import type { SiteMap } from './types.js';

/** How far a map has come. A cursor stands for one of these. */
interface MapState {
  config: CrawlConfig;
  query?: string;
  /** URLs found but not yet given. */
  queue: MappedUrl[];
  /** The keys of all that were found. */
  known: string[];
  report?: CrawlReport;
  /** Set while reading more pages may find more URLs. */
  checkpoint?: CrawlCheckpoint;
}

/** Less than any URL takes, so it bounds how many are worth trying to fit. */
const MIN_LINE = 2;

export async function mapSite(
  runtime: Runtime,
  request: CrawlRequest,
  control: Control,
  print: Print<SiteMap> = ({ urls }) => textIn(urls),
): Promise<SiteMap> {
  const { maxLength, byteLimit } = request;
  const before = await openState(runtime, request);
  const state =
    before.queue.length > 0 ? before : await findUrls(runtime, before, request.maxPages ?? DEFAULT_PAGES, control);
  const { queue, checkpoint } = state;
  const cursor = newCursor();
  const toMap = (count: number): SiteMap => ({
    urls: queue.slice(0, count).map((each) => ({ ...each })),
    remaining: queue.length - count,
    report: state.report as CrawlReport,
    ...((count < queue.length || checkpoint) && { cursor }),
  });
  const most = Math.min(queue.length, Math.ceil((maxLength ?? byteLimit ?? Number.POSITIVE_INFINITY) / MIN_LINE));
  const map = await fit({ maxLength, byteLimit, print }, { least: 1, most }, toMap);
  if (map.cursor) await saveCursor(runtime, 'map-cursor-2', cursor, { ...state, queue: queue.slice(map.urls.length) });
  return map;
}

async function openState(runtime: Runtime, { query, cursor, ...request }: CrawlRequest): Promise<MapState> {
  // The query only orders the list. In the crawl, it would narrow search data to the best pages.
  const task = { view: 'main', snapshot: false, listsUrls: true } as const;
  if (!cursor) return { config: crawlConfig(runtime, request, task), query, queue: [], known: [] };
  const state = await loadCursor<MapState>(runtime, 'map-cursor-2', cursor);
  const sites = [state.config.url, state.report?.scope].map((url) => url && siteOf(new URL(url)));
  if (sites.includes(siteOf(parseUrl(request.url))) && (!query || query === state.query)) return state;
  const message = 'The cursor belongs to a map with another `url` or `query`. Give the same ones, or no `cursor`.';
  throw new WebError('invalid_input', message);
}

async function findUrls(runtime: Runtime, state: MapState, maxPages: number, control: Control): Promise<MapState> {
  const crawler = new Crawler(state.config, runtime.crawlDeps, state.checkpoint);
  const map = new UrlMap();
  await collect(crawler, control, { maxPages, observer: runtime.observer, map }, () => {});
  const { report } = crawler;
  const checkpoint = crawler.checkpoint();
  const known = new Set(state.known);
  const found = [...map.urls(checkpoint?.frontier ?? [])].filter(([key]) => !known.has(key));
  const isAllowed = runtime.loader.robotsFilter(control.signal);
  const allowed: MappedUrl[] = [];
  for (const [, each] of found) if (await isAllowed(new URL(each.url))) allowed.push(each);
  const disallowed = found.length - allowed.length;
  if (disallowed > 0) {
    report.skipped['disallowed by robots.txt'] = (report.skipped['disallowed by robots.txt'] ?? 0) + disallowed;
    report.waiting = Math.max(0, report.waiting - disallowed);
  }
  return {
    ...state,
    queue: ordered(allowed, state.query),
    known: [...known, ...found.map(([key]) => key)],
    report,
    checkpoint: report.waiting > 0 && !(map.isListed && report.stopped !== 'time_limit') ? checkpoint : undefined,
  };
}

/** Those whose title and path match the query best come first; otherwise the shallowest, then by name. */
function ordered(urls: MappedUrl[], text = ''): MappedUrl[] {
  const query = new RankQuery(text);
  const rows = urls.map((mapped) => {
    const path = mapped.url.replace(/^\w+:\/\/[^/]*|\/(?:index\.\w+)?$|\.html?$/g, '');
    const words = text && `${mapped.title ?? ''} ${percentDecode(path).replace(/[/?=&#]/g, ' ')}`;
    return { mapped, depth: path.split('/').length, counts: query.tally(words).counts };
  });
  const scorer = new Scorer(query, countFrequencies(rows.map(({ counts }) => counts)));
  return rows
    .map((row) => ({ ...row, score: row.counts.size > 0 ? scorer.bm25(row.counts) : 0 }))
    .sort((a, b) => b.score - a.score || a.depth - b.depth || (a.mapped.url < b.mapped.url ? -1 : 1))
    .map(({ mapped }) => mapped);
}
