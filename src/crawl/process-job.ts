import { fromFailure, toWebError, WebError } from '../core/errors.js';
import { pageKey } from '../core/normalize-url.js';
import type { SearchData } from '../core/page.js';
import type { WorkerPool } from '../core/workers/pool.js';
import { isActionLink } from '../fetch/action-links.js';
import type { Logins } from '../fetch/logins/logins.js';
import type { PageLoader } from '../fetch/page-loader.js';
import { isRedirect } from '../fetch/response-headers.js';
import { leadsToSignIn } from '../fetch/sign-in.js';
import type { CrawlLoadResult, OnDownloaded } from '../fetch/types.js';
import { statusFailure } from '../net/status.js';
import { isDeadLink, SIGN_IN_REDIRECT } from './failure-log.js';
import { grepLoadedPage } from './grep-page.js';
import type { Job, JobResult, PageResult } from './job.js';
import { listSearchData } from './search-data-job.js';
import { assessPageTask, parseSitemapTask } from './worker-tasks.js';

interface JobDeps {
  loader: PageLoader;
  logins: Logins;
  pool: WorkerPool;
  maxBytes: number;
  onDownloaded?: OnDownloaded;
}

/** The protocol's "50 MB" is 52,428,800 bytes. A `maxBytes` of 50 MB, which is the default, must admit it. */
const SITEMAP_BYTES = { nominal: 50_000_000, legal: 52_428_800 };

/** Does one job of a crawl, here or on a worker. It never throws: one bad page must not end a crawl. */
export async function processJob(job: Job, deps: JobDeps, signal: AbortSignal): Promise<JobResult> {
  try {
    if (job.needsLogin) requireLogin(new URL(job.url), deps.logins);
    if (job.searchData) return await readSearchData(job.searchData, job, deps, signal);
    return await (job.kind === 'sitemap' ? readSitemap : readPage)(job, deps, signal);
  } catch (error) {
    return { kind: 'failure', failure: toWebError(error).toJSON() };
  }
}

/** Without this check, a worker that lacks the caller's login would give the pages as a stranger sees them. */
function requireLogin({ origin }: URL, logins: Logins): void {
  if (logins.has(origin)) return;
  throw new WebError(
    'login',
    `The process that reads this crawl's pages has no login for ${origin}. ${logins.adviceFor(origin)}`,
  );
}

async function readPage(job: Job, deps: JobDeps, signal: AbortSignal): Promise<JobResult> {
  const loaded = await loadPage(job, deps, signal);
  if (loaded.kind !== 'page') return loaded;

  const { page, rendered, cacheAge, provenance, robots } = loaded;
  const { query, grep } = job.task;
  const options = { signal, bulk: true };
  const result: PageResult = { kind: 'page', page, rendered, cacheAge, provenance, robots };
  if (query) {
    const { url, title, text, isMarkdown, links } = page;
    result.relevance = await deps.pool.run(assessPageTask, [{ url, title, text, isMarkdown, links }, query], options);
  }
  if (grep && !page.unmatched) result.matches = await grepLoadedPage(loaded, grep, deps, options);
  return result;
}

/** A selector fails on a document that is not HTML. Its links may still lead to pages, so it is loaded without one. */
async function loadPage(
  { kind, task, validators, trail, url: href }: Job,
  { loader, onDownloaded }: JobDeps,
  signal: AbortSignal,
): Promise<CrawlLoadResult> {
  const { view, selector, maxAge, render, snapshot, skipsCache } = task;
  const url = new URL(href);
  let lastHop = url;
  const follows = (target: URL, hasCookies: boolean): boolean => {
    lastHop = target;
    // Cookies last for one chain of redirects, so a chain that set one cannot be handed back.
    return pageKey(target) === pageKey(url) || ((kind === 'start' || hasCookies) && !actsForUser(target, loader));
  };
  const options = { view, maxAge, render, signal, linked: kind !== 'start' };
  // A crawl that neither searches nor lists its pages keeps them, so it needs their whole text.
  const readsAllScans = !snapshot && !task.grep && !task.listsUrls;
  const crawl = { snapshot, skipsCache, readsAllScans, follows, validators, trail, onDownloaded };
  try {
    return await loader.loadForCrawl(url, { ...options, selector }, crawl);
  } catch (error) {
    const unmatched = toWebError(error).toJSON();
    // A sign-in page that is missing or barred says nothing of the page that led to it.
    const isBarred = unmatched.code === 'robots' || isDeadLink(unmatched);
    if (isBarred && lastHop !== url && leadsToSignIn(url, lastHop)) throw fromFailure(SIGN_IN_REDIRECT);
    if (!selector || unmatched.code !== 'invalid_input') throw error;
    const loaded = await loader.loadForCrawl(url, options, { ...crawl, snapshot: false });
    if (loaded.kind !== 'page' || loaded.page.format === 'html') throw error;
    return { ...loaded, page: { ...loaded.page, text: '', unmatched } };
  }
}

function actsForUser(url: URL, { access }: PageLoader): boolean {
  return access.hasCredentials(url.origin) && isActionLink(url);
}

/** Search data only helps, so whatever keeps it from being read is no failure: it then lists no pages. */
async function readSearchData(data: SearchData, { task }: Job, deps: JobDeps, outer: AbortSignal): Promise<JobResult> {
  const { loader, pool } = deps;
  const maxAge = task.skipsCache ? 0 : task.maxAge;
  const follows = (target: URL): boolean => !actsForUser(target, loader);
  const download = async (url: URL, room: number, signal: AbortSignal): Promise<Uint8Array> => {
    if (!follows(url)) return new Uint8Array();
    const maxBytes = Math.min(room, deps.maxBytes);
    const { status, body } = await loader.loadFile(url, signal, { maxAge, maxBytes, follows });
    return status < 300 ? body : new Uint8Array();
  };
  const pages = await listSearchData(data, task.query, { download, pool }, outer).catch(() => []);
  return { kind: 'search-data', pages };
}

async function readSitemap({ url: href, task }: Job, deps: JobDeps, signal: AbortSignal): Promise<JobResult> {
  const { loader, pool } = deps;
  const maxBytes = deps.maxBytes < SITEMAP_BYTES.nominal ? deps.maxBytes : Math.max(deps.maxBytes, SITEMAP_BYTES.legal);
  const maxAge = task.skipsCache ? 0 : task.maxAge;
  const allows = (target: URL): boolean => !actsForUser(target, loader);
  if (!allows(new URL(href))) return { kind: 'withheld' };
  const response = await loader.loadFile(new URL(href), signal, { maxAge, maxBytes, follows: allows });
  if (isRedirect(response)) return { kind: 'withheld' };
  const { url, status, headers, body } = response;
  if (status >= 300) throw statusFailure(new URL(url), status, headers);
  const options = { signal, bulk: true };
  const sitemap = await pool.run(parseSitemapTask, [body, url, maxBytes], options);
  const asPage = { url, title: '', text: '', isMarkdown: false, links: sitemap.pages };
  const relevance = task.query ? await pool.run(assessPageTask, [asPage, task.query], options) : undefined;
  return { kind: 'sitemap', ...sitemap, relevance };
}
