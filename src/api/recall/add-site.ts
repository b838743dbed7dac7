import { toWebError, WebError } from '../../core/errors.js';
import { notice } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { hasSecrets } from '../../core/secrets.js';
import { parseUrl } from '../../net/guard/url.js';
import { hasUrl, parseSite } from '../../recall/site-selector.js';
import type { Control } from '../crawl/crawl.js';
import { recrawl } from '../crawl/recrawl.js';
import { packageNamed } from '../packages.js';
import type { Runtime } from '../runtime.js';
import { IndexStore } from './index-store.js';
import { openIndex } from './open-index.js';
import type { INDEX_ADD_OPTIONS, INDEX_REFRESH_OPTIONS } from './options.js';
import { requireVersions } from './package-site.js';
import type { IndexCrawl, IndexRefresh } from './types.js';

type AddRequest = ParsedOptions<typeof INDEX_ADD_OPTIONS>;

const SECRET_DROPPED = notice(
  'index_secret_dropped',
  'The URL holds a token or signature, which is not stored, so a refresh cannot send it. To update the site, add it again with the whole URL.',
);

/** Crawls a site into the index, going on from an interrupted run, or else revalidating a finished one. */
export async function addSite(
  runtime: Runtime,
  request: AddRequest,
  control: Control,
  isRefresh = false,
): Promise<IndexCrawl> {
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
  const store = await IndexStore.open(index, plan);
  try {
    const result = await recrawl(runtime, request, control, store);
    if (hasSecrets(url.href)) result.notices.push(SECRET_DROPPED);
    return { ...(await store.end(result, control.signal)), report: result.report };
  } catch (error) {
    await store.abandon();
    throw error;
  }
}

export async function refreshSites(
  runtime: Runtime,
  { site, forceRemove }: ParsedOptions<typeof INDEX_REFRESH_OPTIONS>,
  control: Control,
): Promise<IndexRefresh[]> {
  const named = site ? packageNamed(runtime, site) : undefined;
  const index = await openIndex(runtime, control.signal);
  const selectors = named
    ? (await requireVersions(index, named)).flatMap(({ sites }) => sites)
    : site && [parseSite(site, { withSubdomains: true })];
  const added = await index.call('addedSites', (await index.visiblePages()).sources);
  const chosen = added.filter(
    ({ url, root }) => !selectors || selectors.some((each) => hasUrl(each, url) || hasUrl(each, root)),
  );
  if (selectors && chosen.length === 0) {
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
