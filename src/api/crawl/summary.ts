import { fit, type Print, takeWithinBudget, textIn } from '../../core/budget.js';
import { WebError } from '../../core/errors.js';
import { siteOf } from '../../core/normalize-url.js';
import { NoticeTally, toWarnings } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { type PageText, toPageText } from '../../core/page-text.js';
import { oneLine } from '../../core/text.js';
import { type CrawlConfig, Crawler } from '../../crawl/crawler.js';
import type { CrawlCheckpoint } from '../../crawl/frontier/crawl-state.js';
import type { PageResult } from '../../crawl/job.js';
import { UnreadLinks } from '../../crawl/unread-links.js';
import { parseUrl } from '../../net/guard/url.js';
import { Places } from '../../read/place.js';
import { confidenceOf, passageLengths, toRanking } from '../../read/rank/rank.js';
import { openingLines, summarizeSite } from '../../read/summary.js';
import { scorePagesTask } from '../../read/worker-tasks.js';
import { loadCursor, newCursor, saveCursor } from '../cursor.js';
import type { Runtime } from '../runtime.js';
import { type Control, type CrawlRequest, collect, crawlConfig } from './crawl.js';
import { DEFAULT_PAGES } from './options.js';
import { readUntilSure, SURE, stagesOf } from './stages.js';
import type { Survey, SurveyedPage } from './types.js';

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

/** Reads on until the crawl has `maxPages`, for at most `timeLimit` seconds. */
type ReadPages = (maxPages: number, timeLimit: number | undefined, take: (result: PageResult) => void) => Promise<void>;

type Listed = Pick<Survey, 'pages' | 'weakMatch' | 'unusedWords'> & { unlisted: ReadPage[] };

/** The pages read, listed at any size in a range. */
interface Listing {
  sizes: { least: number; most: number };
  list(size: number): Listed;
  /** That the pages answer the query, from 0 to 1. A map has no doubt. */
  confidence: number;
}

const TITLE_LENGTH = 120;
const SHORT_SUMMARY = 60;
const MAX_RANKED_CHARACTERS = 16_000_000;

export async function crawlSummary(
  runtime: Runtime,
  request: CrawlRequest,
  control: Control,
  print: Print<Survey> = ({ pages }) => textIn(pages),
): Promise<Survey> {
  const { maxPages, byteLimit } = request;
  const saved = request.cursor ? await loadCursor<CursorState>(runtime, 'crawl-cursor-4', request.cursor) : undefined;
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
  const earlier = saved?.unlisted ?? [];
  const unread = new UnreadLinks(config);
  const readPages: ReadPages = (limit, timeLimit, take) =>
    collect(crawl, { ...control, timeLimit }, { maxPages: limit, observer: runtime.observer }, (result) => {
      tally.add(result.page.notices);
      if (query) unread.observe(result, crawl.report.scope);
      take(result);
    });
  const passagesLength = request.maxLength ?? runtime.settings.maxLength;
  const { sizes, list, confidence } = query
    ? await readUntilSure(
        crawl,
        stagesOf(maxPages, Boolean(saved)),
        control.timeLimit,
        passageLister(runtime, readPages, earlier, { query, maxLength: passagesLength }, control),
      )
    : await listPages(readPages, earlier, maxPages ?? DEFAULT_PAGES, control);

  const { report } = crawl;
  const checkpoint = crawl.checkpoint();
  const cursor = newCursor();
  const hasUnread = report.waiting > 0 || report.skipped['outside the folder'] || report.skipped['not included'];
  const doubt = (confidence < SURE || unread.pointsOutside) &&
    hasUnread && { mayHaveMissed: true, unreadLinks: unread.best(checkpoint?.frontier ?? []) };
  const toSurvey = ({ unlisted, ...listed }: Listed): Survey => ({
    ...listed,
    query,
    ...(doubt || {}),
    unlisted: unlisted.length,
    ...toWarnings(tally.notices()),
    report,
    cursor: checkpoint && (report.waiting > 0 || unlisted.length > 0) ? cursor : undefined,
  });
  const maxLength = query ? passagesLength : request.maxLength;
  const listed = await fit<Listed>({ maxLength, byteLimit, print: (each) => print(toSurvey(each)) }, sizes, list);
  const survey = toSurvey(listed);
  const state = { config, checkpoint, unlisted: listed.unlisted };
  if (survey.cursor) await saveCursor(runtime, 'crawl-cursor-4', cursor, state);
  return survey;
}

/** A size counts pages with short summaries. The size above their number lists all pages with whole summaries. */
async function listPages(
  readPages: ReadPages,
  earlier: ReadPage[],
  maxPages: number,
  { timeLimit }: Control,
): Promise<Listing> {
  const read = [...earlier];
  const opened: (SurveyedPage & { texts: string[] })[] = [];
  // Pages that are already read come first; reading more now would only lengthen the wait for them.
  await readPages(earlier.length > 0 ? 0 : maxPages, timeLimit, ({ page }) =>
    opened.push({ ...toEntry(page), texts: openingLines(page) }),
  );
  const summaries = summarizeSite(opened);
  for (const [at, { texts: _texts, ...entry }] of opened.entries())
    read.push({ entry: { ...entry, summary: summaries[at] }, score: 0 });
  const whole = read.map(({ entry }) => entry);
  const short = whole.map((entry) => ({ ...entry, summary: oneLine(entry.summary ?? '', SHORT_SUMMARY) }));
  return {
    confidence: 1,
    sizes: { least: 1, most: read.length + 1 },
    list: (size) => ({ pages: size > read.length ? whole : short.slice(0, size), unlisted: read.slice(size) }),
  };
}

/** Gives a function that reads on, and ranks all that this call has read with what an earlier one had no room for. */
function passageLister(
  { pool }: Runtime,
  readPages: ReadPages,
  earlier: ReadPage[],
  { query, maxLength }: { query: string; maxLength: number },
  { signal }: Control,
): (maxPages: number, timeLimit: number | undefined) => Promise<Listing> {
  let read = [...earlier];
  let length = 0;
  const take = ({ page, relevance }: PageResult): void => {
    const entry = toEntry(page);
    read.push({
      entry,
      score: relevance?.score ?? 0,
      text: { ...toPageText(page), title: entry.title },
    });
    length += entry.totalLength;
    if (length > 2 * MAX_RANKED_CHARACTERS) [read, length] = [mostRelevant(read), MAX_RANKED_CHARACTERS];
  };
  return async (maxPages, timeLimit) => {
    await readPages(maxPages, timeLimit, take);
    // In the order of their URLs, so that ties do not depend on which answer came first.
    read = mostRelevant(read).sort((a, b) => Number(a.entry.url > b.entry.url) - Number(a.entry.url < b.entry.url));
    const texts = read.flatMap(({ text }) => text ?? []);
    const scores = await pool.run(scorePagesTask, [texts, query, maxLength], { signal, isQuick: true });
    const places = texts.map((text) => new Places(text));
    const list = (size: number): Listed => {
      const { pages, unlisted, weakMatch, unusedWords } = toRanking(scores, size);
      return {
        pages: pages.map(({ index, passages }) => ({
          ...(read[index] as ReadPage).entry,
          passages: places[index]?.link(passages),
        })),
        unlisted: unlisted.map((index) => read[index] as ReadPage),
        weakMatch,
        unusedWords,
      };
    };
    // A line of an index or of the contents wins only if the page that it points at is unread.
    const confidence = scores.ranked[0]?.features.isNavigation ? 0 : confidenceOf(scores);
    return { sizes: passageLengths(maxLength), list, confidence };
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
