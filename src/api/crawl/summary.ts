import { takeWithinBudget } from '../../core/budget.js';
import { WebError } from '../../core/errors.js';
import { siteOf } from '../../core/normalize-url.js';
import { NoticeTally, toWarnings } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { type PageText, toPageText } from '../../core/page-text.js';
import { oneLine } from '../../core/text.js';
import { type CrawlConfig, Crawler } from '../../crawl/crawler.js';
import type { CrawlCheckpoint } from '../../crawl/frontier/crawl-state.js';
import type { PageResult } from '../../crawl/job.js';
import { parseUrl } from '../../net/guard/url.js';
import { summarize } from '../../read/summary.js';
import { rankPagesTask } from '../../read/worker-tasks.js';
import { findCursor, saveCursor, unknownCursor } from '../cursor.js';
import type { Runtime } from '../runtime.js';
import { type Control, type CrawlRequest, collect, crawlConfig } from './crawl.js';
import { type CursorV1, upgradeCursor } from './cursor-v1.js';
import type { Survey, SurveyedPage } from './summary-types.js';

/** What a cursor stands for. */
interface CursorState {
  config: CrawlConfig;
  checkpoint: CrawlCheckpoint;
  unlisted: ReadPage[];
}

interface ReadPage {
  entry: SurveyedPage;
  /** With a query: how well it matched by itself, and its text. */
  score: number;
  text?: PageText & { url: string };
}

interface Limits {
  maxPages: number;
  maxLength: number;
  byteLimit: number | undefined;
}

type ReadPages = (maxPages: number, take: (result: PageResult) => void) => Promise<void>;

type Listed = Pick<Survey, 'pages' | 'weakMatch' | 'unusedWords'> & { unlisted: ReadPage[] };

const TITLE_LENGTH = 120;
const ENTRY_OVERHEAD = 24;
const SHORT_SUMMARY = 60;
const MAX_RANKED_CHARACTERS = 16_000_000;

export async function crawlSummary(runtime: Runtime, request: CrawlRequest, control: Control): Promise<Survey> {
  const { maxPages, maxLength = Number.POSITIVE_INFINITY, byteLimit } = request;
  const saved = request.cursor ? await loadCursor(runtime, request.cursor) : undefined;
  const config = saved?.config ?? crawlConfig(runtime, request, { view: 'main', snapshot: true });
  const { query } = config.task;
  if (request.query && request.query !== query) {
    throw new WebError('invalid_input', 'The cursor belongs to a crawl with another query. Leave out one of the two.');
  }

  const sites = [config.url, saved?.checkpoint.root ?? config.url].map((url) => siteOf(new URL(url)));
  if (!sites.includes(siteOf(parseUrl(request.url)))) {
    throw new WebError('invalid_input', 'The cursor belongs to a crawl of another site. Give that url, or no cursor.');
  }
  const crawl = new Crawler(config, runtime.crawlDeps, saved?.checkpoint);
  const tally = new NoticeTally();
  const readPages: ReadPages = (limit, take) =>
    collect(crawl, control, { maxPages: limit, observer: runtime.observer }, (result) => {
      tally.add(result.page.notices);
      take(result);
    });
  const { unlisted, ...listing } = query
    ? await listPassages(runtime, readPages, control, saved?.unlisted ?? [], {
        query,
        maxPages,
        byteLimit,
        maxLength: request.maxLength ?? runtime.settings.maxLength,
      })
    : await listPages(readPages, saved?.unlisted ?? [], { maxPages, maxLength, byteLimit });
  const { report } = crawl;
  const checkpoint = report.waiting > 0 || unlisted.length > 0 ? crawl.checkpoint() : undefined;
  const cursor = checkpoint && (await saveCursor(runtime, 'crawl-cursor-3', { config, checkpoint, unlisted }));
  return { ...listing, query, unlisted: unlisted.length, ...toWarnings(tally.notices()), report, cursor };
}

/** The first pages that fit, and always one. Summaries are shortened before any page is put off. */
async function listPages(
  readPages: ReadPages,
  earlier: ReadPage[],
  { maxPages, maxLength, byteLimit = Number.POSITIVE_INFINITY }: Limits,
): Promise<Listed> {
  const read = [...earlier];
  // Pages that are already read come first; reading more now would only lengthen the wait for them.
  await readPages(read.length > 0 ? 0 : maxPages, ({ page }) => {
    read.push({ entry: { ...toEntry(page), summary: summarize(page) }, score: 0 });
  });
  /** As a share of the tighter limit. */
  const cost = ({ url, title, summary = '' }: SurveyedPage): number => {
    const text = url + title + summary;
    return Math.max((text.length + ENTRY_OVERHEAD) / maxLength, (Buffer.byteLength(text) + ENTRY_OVERHEAD) / byteLimit);
  };
  const isTight = read.reduce((sum, { entry }) => sum + cost(entry), 0) > 1;
  const entries = read.map(({ entry }) =>
    isTight ? { ...entry, summary: oneLine(entry.summary ?? '', SHORT_SUMMARY) } : entry,
  );
  const pages = takeWithinBudget(entries, 1, cost);
  return { pages, unlisted: read.slice(pages.length) };
}

/** Ranks the pages that this call reads together with those that an earlier call had no room for. */
async function listPassages(
  { pool }: Runtime,
  readPages: ReadPages,
  control: Control,
  earlier: ReadPage[],
  { query, maxPages, maxLength, byteLimit }: Limits & { query: string },
): Promise<Listed> {
  let read = [...earlier];
  let length = 0;
  await readPages(maxPages, ({ page, relevance }) => {
    const entry = toEntry(page);
    read.push({
      entry,
      score: relevance?.score ?? 0,
      text: { ...toPageText(page), title: entry.title },
    });
    length += entry.totalLength;
    if (length > 2 * MAX_RANKED_CHARACTERS) [read, length] = [mostRelevant(read), MAX_RANKED_CHARACTERS];
  });
  // In the order of their URLs, so that ties do not depend on which answer came first.
  read = mostRelevant(read).sort((a, b) => Number(a.entry.url > b.entry.url) - Number(a.entry.url < b.entry.url));
  const texts = read.flatMap(({ text }) => text ?? []);
  const ranking = await pool.run(rankPagesTask, [texts, query, { maxLength, byteLimit }], { signal: control.signal });
  return {
    pages: ranking.pages.map(({ index, passages }) => ({ ...(read[index] as ReadPage).entry, passages })),
    unlisted: ranking.unlisted.map((index) => read[index] as ReadPage),
    weakMatch: ranking.weakMatch,
    unusedWords: ranking.unusedWords,
  };
}

/** Bounds the memory and the time that ranking takes after a long crawl. */
function mostRelevant(read: ReadPage[]): ReadPage[] {
  const ordered = [...read].sort((a, b) => b.score - a.score);
  return takeWithinBudget(ordered, MAX_RANKED_CHARACTERS, ({ entry }) =>
    Math.min(entry.totalLength, MAX_RANKED_CHARACTERS / 4),
  );
}

function toEntry({ url, title, text }: Page): SurveyedPage {
  return { url, title: oneLine(title, TITLE_LENGTH), totalLength: text.length };
}

async function loadCursor(runtime: Runtime, cursor: string): Promise<CursorState> {
  const saved = await findCursor<CursorState>(runtime, 'crawl-cursor-3', cursor);
  if (saved) return saved;
  const old = await findCursor<CursorV1>(runtime, 'cursor', cursor);
  if (!old) throw unknownCursor();
  return { ...upgradeCursor(old), unlisted: old.unlisted.map((entry) => ({ entry, score: 0 })) };
}
