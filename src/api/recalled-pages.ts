import { untilAborted } from '../core/abort.js';
import type { ListedPage } from '../crawl/search-data/types.js';
import { toRanking } from '../read/rank/rank.js';
import type { PageIndex } from '../recall/page-index.js';
import { parseSite } from '../recall/site-selector.js';

const PATIENCE_MILLISECONDS = 5000;
const RESULT_LENGTH = 8000;

/**
 * The pages below `site` that recall would give, for a crawl to read first. A weak match gives none, and so does an index
 * that is slow or damaged, since the crawl can do without it.
 */
export function recalledPages(
  index: PageIndex,
  site: string,
  query: string,
  outer: AbortSignal,
): Promise<ListedPage[]> {
  const signal = AbortSignal.any([outer, AbortSignal.timeout(PATIENCE_MILLISECONDS)]);
  const search = async (): Promise<ListedPage[]> => {
    await index.prepareSearch();
    const filter = await index.call(
      'selectPages',
      await index.visiblePages(),
      parseSite(site, { withSubdomains: false }),
    );
    await index.catchUp(filter, signal);
    const found = await index.call('searchPages', filter, query, RESULT_LENGTH);
    const { pages, weakMatch } = toRanking(found.scores, RESULT_LENGTH);
    const best = weakMatch ? [] : pages.flatMap((page) => found.pages[page.index] ?? []);
    return best.map(({ url, title }) => ({ url, title }));
  };
  return untilAborted(search(), signal).catch(() => []);
}
