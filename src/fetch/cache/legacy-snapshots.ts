// Release 0.1.0 had no snapshot store: it kept converted pages inside the response's entry, on disk and in Redis.
// Its offsets count that text, which today's converter may not reproduce, so they are served from it.

import { routeOf, withoutAnchor } from '../../core/hosts.js';
import type { PageMetadata } from '../../core/metadata.js';
import { notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { toLoadedPage } from '../loaded-page.js';
import { MAX_REDIRECTS } from '../redirects.js';
import { isRedirect, redirectLocation } from '../response-headers.js';
import type { LoadedPage, PageOptions } from '../types.js';
import { type Cache, SNAPSHOT_SECONDS } from './cache.js';
import type { CachedResponse } from './responses.js';
import { digest } from './store.js';

type LegacyPage = Omit<Page, 'metadata' | 'notices'> & PageMetadata & { warnings: string[] };

/** Pages are by view, or by `rendered:` and the view. */
type LegacyEntry = CachedResponse & { pages?: Record<string, LegacyPage> };

export async function findLegacySnapshot(
  cache: Cache,
  scope: string,
  requested: URL,
  options: PageOptions,
): Promise<LoadedPage | undefined> {
  if (options.selector || options.archived) return undefined;
  const read = (url: string): Promise<LegacyEntry | undefined> => cache.get(digest(scope, url), { memory: false });

  const open = async (url: string, redirects: number): Promise<LoadedPage | undefined> => {
    const entry = (routeOf(requested.hash) && (await read(url + routeOf(requested.hash)))) || (await read(url));
    if (!entry?.pages || redirects > MAX_REDIRECTS) return undefined;
    if (Date.now() > Math.max(entry.freshUntil, entry.checkedAt + SNAPSHOT_SECONDS * 1000)) return undefined;
    const plain = entry.pages[options.view];
    const location = isRedirect(entry) ? redirectLocation(entry.headers) : options.view !== 'raw' && plain?.redirect;
    if (location) return open(withoutAnchor(URL.parse(location, url)?.href ?? ''), redirects + 1);

    const rendered = Boolean(options.render || (plain?.shell && options.view !== 'raw'));
    const page = rendered ? entry.pages[`rendered:${options.view}`] : plain;
    const { storable, checkedAt: fetchedAt } = entry;
    const provenance = {
      requestedUrl: requested.href,
      options,
      storable,
      scope: {},
      validators: { url },
      fetchedAt,
      rendered,
    };
    return page && toLoadedPage(upgrade(page), provenance, { fragment: requested.hash, fromCache: true });
  };
  return open(requested.href.replace(/#.*/, ''), 0);
}

function upgrade({ author, date, language, description, canonical, warnings, ...page }: LegacyPage): Page {
  const notices = warnings.map((text) => notice('stored_warning', text));
  return { ...page, metadata: { author, date, language, description, canonical }, notices };
}
