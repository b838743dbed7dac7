import { toWebError, WebError } from '../../core/errors.js';
import { notice } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { pluralize } from '../../core/text.js';
import { parseUrl } from '../../net/guard/url.js';
import { hasUrl, parseSite, type SiteVisit, toRecord } from '../../recall/index.js';
import type { Control } from '../crawl/crawl.js';
import { type RecrawledPage, recrawl } from '../crawl/recrawl.js';
import type { Runtime } from '../runtime.js';
import { openIndex } from './open-index.js';
import type { INDEX_ADD_OPTIONS, INDEX_REFRESH_OPTIONS } from './options.js';
import { SiteWriter } from './site-writer.js';
import type { IndexCrawl, IndexRefresh } from './types.js';

type AddRequest = ParsedOptions<typeof INDEX_ADD_OPTIONS>;

/** Crawls a site into the index, going on from an interrupted run, or else revalidating a finished one. */
export async function addSite(
  runtime: Runtime,
  request: AddRequest,
  control: Control,
  isRefresh = false,
): Promise<IndexCrawl> {
  const { onProgress, ...quiet } = control;
  const { include = [], exclude = [], maxDepth, selector, maxPages } = request;
  const url = parseUrl(request.url);
  runtime.loader.guard.checkUrl(url);
  const index = await openIndex(runtime, control.signal);
  const plan = {
    url: url.href,
    options: { include, exclude, maxDepth, selector },
    maxPages,
    restoresRemoved: !isRefresh,
  };
  const { id, root, frontier } = await index.call('beginSite', plan);
  // A 304 would leave a page hidden that was read with other credentials, so such a page is downloaded again.
  const known = frontier.map(({ saved, isDone, ...link }) =>
    saved && !index.mayShow(saved.source.origin, saved.source.scope)
      ? { ...link, isDone: false }
      : { ...link, isDone, saved },
  );
  const writer = new SiteWriter(index, { id, root: root ?? url.href, options: plan.options });
  try {
    const pages = recrawl(runtime, request, quiet, { root, known });
    let next = await pages.next();
    try {
      for (; !next.done; next = await pages.next()) {
        const { report } = next.value;
        await writer.add(next.value.root, toVisit(next.value), () => onProgress?.(report));
      }
    } finally {
      await pages.return(undefined as never);
    }
    const { report, gone, kept } = next.value;
    await writer.remove(gone);
    const text = `Most of the site seems gone, so its ${pluralize(kept, 'missing page')} stayed in the index. \`forceRemove\` removes them.`;
    const ending = {
      isFinished: report.stopped !== 'time_limit' && report.stopped !== 'interrupted',
      resumed: known.filter(({ isDone }) => isDone).length,
      notices: kept > 0 ? [notice('removal_withheld', text)] : [],
    };
    return { ...(await writer.end(ending, control.signal)), report };
  } catch (error) {
    await writer.abandon();
    throw error;
  }
}

export async function refreshSites(
  runtime: Runtime,
  { site, forceRemove }: ParsedOptions<typeof INDEX_REFRESH_OPTIONS>,
  control: Control,
): Promise<IndexRefresh[]> {
  const selector = site ? parseSite(site, { withSubdomains: true }) : undefined;
  const index = await openIndex(runtime, control.signal);
  const added = await index.call('addedSites', (await index.visiblePages()).sources);
  const chosen = added.filter(({ url, root }) => !selector || hasUrl(selector, url) || hasUrl(selector, root));
  if (selector && chosen.length === 0) {
    throw new WebError(
      'invalid_input',
      'No added site lies under that host or URL. "webtrawl index list" shows the sites, and "webtrawl index add URL" adds one.',
    );
  }
  const deadline = control.timeLimit && performance.now() + control.timeLimit * 1000;
  const results: IndexRefresh[] = [];
  for (const { url, root, options, maxPages } of chosen) {
    // The sites share the time limit. A limit of 0 would mean none.
    const timeLimit = deadline && Math.max(0.001, (deadline - performance.now()) / 1000);
    const request = { url, ...options, maxPages, forceRemove } as AddRequest;
    try {
      results.push(await addSite(runtime, request, { ...control, timeLimit }, true));
    } catch (error) {
      if (control.signal.aborted || toWebError(error).code === 'storage') throw error;
      results.push({ site: root, error: toWebError(error).toJSON() });
    }
  }
  return results;
}

function toVisit({ url, depth, found, result, isUnconfirmed }: RecrawledPage): SiteVisit {
  if (!result) return { url, depth, found, change: isUnconfirmed ? 'unread' : 'unchanged' };
  const { page, facts, hash } = result;
  const record = toRecord(page, facts);
  const { etag, lastModified } = facts.validators;
  return {
    url,
    depth,
    found,
    change: record
      ? { record, saved: { finalUrl: page.url, title: page.title, hash, etag, lastModified } }
      : 'unstorable',
  };
}
