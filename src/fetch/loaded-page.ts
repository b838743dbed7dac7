import type { Notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import type { LoadedPage, Provenance } from './types.js';

export function toLoadedPage(
  page: Page,
  provenance: Provenance,
  { url = page.url, fragment, fromCache }: { url?: string; fragment: string; fromCache: boolean },
): LoadedPage {
  const { rendered, validators, fetchedAt } = provenance;
  const cacheAge = fromCache ? Math.max(0, Math.round((Date.now() - fetchedAt) / 1000)) : undefined;
  return { kind: 'page', url, page, fragment, rendered, cacheAge, validators, provenance };
}

/** Copies the page and its main view, each changed by `change`. Cached pages are shared, so they are never mutated. */
export function withChanges(page: Page, change: (view: Page) => Partial<Page>): Page {
  const main = page.main && { ...page.main, page: withChanges(page.main.page, change) };
  return { ...page, ...change(page), ...(main && { main }) };
}

export function withNotices(page: Page, added: Notice[]): Page {
  return added.length > 0 ? withChanges(page, ({ notices }) => ({ notices: [...notices, ...added] })) : page;
}
