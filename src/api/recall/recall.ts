import { untilAborted } from '../../core/abort.js';
import { fit, type Print, textIn } from '../../core/budget.js';
import { type Notice, notice, toWarnings } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import type { Scans } from '../../core/page.js';
import { pluralize } from '../../core/text.js';
import { toLoadedPage } from '../../fetch/loaded-page.js';
import type { LoadedPage } from '../../fetch/types.js';
import { Places } from '../../read/place.js';
import type { Passage } from '../../read/rank/passages.js';
import { passageLengths, toRanking } from '../../read/rank/rank.js';
import type { PageIndex } from '../../recall/page-index.js';
import type { FoundPage } from '../../recall/search.js';
import { parseSite } from '../../recall/site-selector.js';
import { packageNamed } from '../packages.js';
import type { Runtime } from '../runtime.js';
import { requireIndex } from './open-index.js';
import type { RECALL_OPTIONS } from './options.js';
import { requireVersions } from './package-site.js';
import type { RecalledPage, RecallResult } from './types.js';

type ShownPage = FoundPage & { passages: Passage[]; scans?: Scans };

const MAIN_VIEW = { view: 'main' } as const;

export async function recall(
  runtime: Runtime,
  { query, site, maxLength = runtime.settings.maxLength, byteLimit }: ParsedOptions<typeof RECALL_OPTIONS>,
  signal: AbortSignal,
  print: Print<RecallResult> = ({ pages }) => textIn(pages),
): Promise<RecallResult> {
  const named = site ? packageNamed(runtime, site) : undefined;
  const selector = site && !named ? parseSite(site, { withSubdomains: true }) : undefined;
  const index = requireIndex(runtime);
  const unwritten = await untilAborted(index.prepareSearch(), signal);
  const visible = await index.visiblePages();
  const [version] = named ? await requireVersions(index, named) : [];
  const filter = version?.filter ?? (await index.call('selectPages', visible, selector));
  await untilAborted(index.catchUp(filter, signal), signal);
  const found = await untilAborted(index.call('searchPages', filter, query, maxLength), signal);
  const { scores, pagesSearched, pagesPending } = found;
  const { weakMatch, unusedWords } = toRanking(scores, 0);
  const [pagesIndexed, sites] = await Promise.all([
    index.call('countPages', visible),
    weakMatch ? index.call('listSites', visible) : undefined,
  ]);
  const toResult = (shown: ShownPage[]): RecallResult => ({
    pages: shown.map(toRecalledPage),
    pagesIndexed,
    pagesSearched,
    weakMatch,
    unusedWords,
    ...(sites && { sites }),
    ...toWarnings([
      ...(version?.notices ?? []),
      ...noticesOf(pagesPending + unwritten, shown.filter(({ changedAt }) => changedAt).length),
      ...scanNotices(shown),
    ]),
  });
  const places = new Map<number, Promise<{ places: Places; scans?: Scans }>>();
  const toShown = async ({ index: at, passages }: { index: number; passages: Passage[] }): Promise<ShownPage> => {
    const page = found.pages[at] as FoundPage;
    const own = places.get(at) ?? placesOf(index, page);
    places.set(at, own);
    const { places: within, scans } = await own;
    return { ...page, scans, passages: within.link(passages) };
  };
  const shown = await fit<ShownPage[]>(
    { maxLength, byteLimit, print: (pages) => print(toResult(pages)) },
    passageLengths(maxLength),
    (length) => Promise.all(toRanking(scores, length).pages.map(toShown)),
  );
  await Promise.all(shown.map((page) => keepOffsets(runtime, index, page)));
  return toResult(shown);
}

/** Links start with the URL that the index lists, which holds no secret. A page replaced since the search has no places. */
async function placesOf(
  index: PageIndex,
  { id, url, title, hash }: FoundPage,
): Promise<{ places: Places; scans?: Scans }> {
  const stored = await index.call('getPage', id);
  const empty = { title, text: '', isMarkdown: false, anchors: [], definitions: [] };
  const page = stored?.hash === hash ? stored.page : undefined;
  return { places: new Places({ ...(page ?? empty), url }), scans: page?.scans };
}

function toRecalledPage({ url, title, fetchedAt, changedAt, passages }: ShownPage): RecalledPage {
  return {
    url,
    title,
    fetchedAt: new Date(fetchedAt).toISOString(),
    ...(changedAt !== null && { changedAt: new Date(changedAt).toISOString() }),
    passages,
  };
}

/**
 * Ties the offsets to this text, so that they still open it when a fetch has seen another version of the page.
 * The reply waits only if that has happened already: with no snapshot, a fetch asks the index.
 */
async function keepOffsets({ loader }: Runtime, index: PageIndex, found: ShownPage): Promise<void> {
  const offsets = found.passages.flatMap(({ startIndex, nextIndex }) => [startIndex, nextIndex ?? startIndex]);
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

function scanNotices(shown: ShownPage[]): Notice[] {
  const having = (kind: keyof Scans): number => shown.filter(({ scans }) => scans?.[kind].length).length;
  const unread = `Scanned pages in ${having('unread')} of these PDFs were not read, and so not searched. \`web.fetch\` names them, and reads on.`;
  const read = `Text in ${having('read')} of these PDFs is from OCR, which can misread or miss words and figures.`;
  return [
    ...(having('unread') > 0 ? [notice('scanned_pages', unread)] : []),
    ...(having('read') > 0 ? [notice('ocr_text', read)] : []),
  ];
}

function noticesOf(pagesPending: number, pagesChanged: number): Notice[] {
  const pending = `Not searched yet: ${pluralize(pagesPending, 'page')} still being indexed. Ask again to include them.`;
  const changed = `A later read found ${pagesChanged} of these pages changed or gone, so a refresh is due: "webtrawl index refresh". \`web.fetch\` gives today's text.`;
  return [
    ...(pagesPending > 0 ? [notice('index_pending', pending, { pages: pagesPending })] : []),
    ...(pagesChanged > 0 ? [notice('index_outdated', changed, { pages: pagesChanged })] : []),
  ];
}
