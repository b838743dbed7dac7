import { untilAborted } from '../../core/abort.js';
import { type Notice, notice, toWarnings } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { pluralize } from '../../core/text.js';
import { toLoadedPage } from '../../fetch/loaded-page.js';
import type { LoadedPage } from '../../fetch/types.js';
import type { PageIndex } from '../../recall/page-index.js';
import type { FoundPage } from '../../recall/search.js';
import { parseSite } from '../../recall/site-selector.js';
import type { Runtime } from '../runtime.js';
import { requireIndex } from './open-index.js';
import type { RECALL_OPTIONS } from './options.js';
import type { RecallResult } from './types.js';

/** What a page's age and the lines around it take in a formatted result. */
const PAGE_OVERHEAD = 24;
const MAIN_VIEW = { view: 'main' } as const;

export async function recall(
  runtime: Runtime,
  { query, site, maxLength = runtime.settings.maxLength }: ParsedOptions<typeof RECALL_OPTIONS>,
  signal: AbortSignal,
): Promise<RecallResult> {
  const selector = site ? parseSite(site, { withSubdomains: true }) : undefined;
  const index = requireIndex(runtime);
  const unwritten = await untilAborted(index.prepareSearch(), signal);
  const visible = await index.visiblePages();
  const filter = await index.call('selectPages', visible, selector);
  await untilAborted(index.catchUp(filter, signal), signal);
  const found = await untilAborted(
    index.call('searchPages', filter, query, { maxLength, pageOverhead: PAGE_OVERHEAD }),
    signal,
  );
  const { weakMatch, unusedWords, pagesSearched } = found;
  const [pagesIndexed, sites] = await Promise.all([
    index.call('countPages', visible),
    weakMatch ? index.call('listSites', visible) : undefined,
    ...found.pages.map((page) => keepOffsets(runtime, index, page)),
  ]);
  const pages = found.pages.map(({ url, title, fetchedAt, changedAt, passages }) => ({
    url,
    title,
    fetchedAt: new Date(fetchedAt).toISOString(),
    ...(changedAt !== null && { changedAt: new Date(changedAt).toISOString() }),
    passages,
  }));
  return {
    pages,
    pagesIndexed,
    pagesSearched,
    weakMatch,
    unusedWords,
    ...(sites && { sites }),
    ...toWarnings(noticesOf(found.pagesPending + unwritten, pages.filter(({ changedAt }) => changedAt).length)),
  };
}

/**
 * Ties the offsets to this text, so that they still open it when a fetch has seen another version of the page.
 * The reply waits only if that has happened already: with no snapshot, a fetch asks the index.
 */
async function keepOffsets({ loader }: Runtime, index: PageIndex, found: FoundPage): Promise<void> {
  const offsets = found.passages.map(({ startIndex }) => startIndex);
  const snapshot = await loader.snapshots.find(new URL(found.url), MAIN_VIEW, offsets[0] ?? 0);
  const isSame = snapshot?.provenance.fetchedAt === found.fetchedAt;
  const save = async (): Promise<void> => {
    const loaded = isSame ? snapshot : await loadFromIndex(index, found);
    if (loaded) await loader.snapshots.save(loaded, offsets);
  };
  if (snapshot && !isSame) await save();
  else index.trackCopy(save());
}

async function loadFromIndex(index: PageIndex, { id, url, hash }: FoundPage): Promise<LoadedPage | undefined> {
  const stored = await index.call('getPage', id);
  if (stored?.hash !== hash) return undefined;
  const { page, source, fetchedAt, storable } = stored;
  const provenance = {
    requestedUrl: url,
    options: MAIN_VIEW,
    storable,
    scope: source.scope,
    validators: { url },
    fetchedAt,
    rendered: false,
  };
  return toLoadedPage(page, provenance, { fragment: '', fromCache: true });
}

function noticesOf(pagesPending: number, pagesChanged: number): Notice[] {
  const pending = `Not searched yet: ${pluralize(pagesPending, 'page')} still being indexed. Ask again to include them.`;
  const changed = `A later read found ${pagesChanged} of these pages changed or gone, so a refresh is due: "webtrawl index refresh". \`web.fetch\` gives today's text.`;
  return [
    ...(pagesPending > 0 ? [notice('index_pending', pending, { pages: pagesPending })] : []),
    ...(pagesChanged > 0 ? [notice('index_outdated', changed, { pages: pagesChanged })] : []),
  ];
}
