import { isIP } from 'node:net';
import { abortError } from '../../core/errors.js';
import { hostOf } from '../../core/hosts.js';
import { type Notice, notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { oneLine, pluralize } from '../../core/text.js';
import { type FolderPage, readCrawlFolder } from '../../crawl/export/read-folder.js';
import type { AccessScope } from '../../fetch/types.js';
import { toRecord } from '../../recall/page-index.js';
import type { SiteVisit } from '../../recall/types.js';
import type { Runtime } from '../runtime.js';
import { resolvePath } from '../settings/resolve.js';
import { IndexStore } from './index-store.js';
import { openIndex } from './open-index.js';
import { INDEX_ADD_OPTIONS } from './options.js';
import type { IndexUpdate } from './types.js';

/** Keeps a folder's pages as an added site, with their validators, so that a refresh goes on from the folder's crawl. */
export async function addFolder(runtime: Runtime, dir: string, signal: AbortSignal): Promise<IndexUpdate> {
  const {
    url,
    root = url,
    include = [],
    exclude = [],
    maxDepth,
    selector,
    pending,
    pages,
  } = readCrawlFolder(resolvePath(dir));
  runtime.loader.guard.checkUrl(new URL(root));
  const index = await openIndex(runtime, signal);
  const plan = { url, options: { include, exclude, maxDepth, selector }, maxPages: INDEX_ADD_OPTIONS.maxPages.default };
  const store = await IndexStore.open(index, { ...plan, restoresRemoved: true });
  const left = { damaged: 0, restricted: 0 };
  // A folder may hold only part of its site, so a page goes only if the folder's crawl saw it go.
  const gone = pending.flatMap((link) => (link.isGone ? link.url : []));
  try {
    for (const saved of pages) {
      if (signal.aborted) throw abortError(signal);
      const scope = scopeOf(runtime, saved);
      const { url: own, depth, text } = saved;
      const isReadable = text !== undefined && scope !== undefined;
      if (!isReadable) left[text === undefined ? 'damaged' : 'restricted']++;
      // A page that is left out still joins the frontier, so that a refresh reads it.
      const change = isReadable ? toChange(saved, text, scope) : 'unread';
      await store.add(root, { url: own, depth, change, found: pending.splice(0) });
    }
    await store.remove(gone);
    return await store.end({ isFinished: true, resumed: 0, stale: [], notices: noticesOf(left) }, signal);
  } catch (error) {
    await store.abandon();
    throw error;
  }
}

/**
 * A folder says which kinds of permission a page took, but not which settings gave them, so the page is tied to
 * today's. Undefined if those would not open it.
 */
function scopeOf({ loader }: Runtime, { url, finalUrl = url, restrictions = [] }: FolderPage): AccessScope | undefined {
  const { credentials, allowPrivate } = loader.access.currentScope(finalUrl);
  const scope: AccessScope = {};
  if (restrictions.includes('credentials')) scope.credentials = credentials;
  // The guard judges an address in the URL itself at every search.
  if (restrictions.includes('private') && !isIP(hostOf(new URL(finalUrl)))) scope.allowPrivate = allowPrivate;
  return Object.values(scope).every(Boolean) && loader.access.mayShow(finalUrl, scope) ? scope : undefined;
}

function toChange(saved: FolderPage, text: string, scope: AccessScope): SiteVisit['change'] {
  const { url, finalUrl, title, metadata, fetchedAt, hash, etag, lastModified, converter, restrictions } = saved;
  const page: Page = {
    url: finalUrl ?? url,
    format: 'markdown',
    title: oneLine(title),
    metadata,
    text,
    isMarkdown: true,
    anchors: [],
    definitions: [],
    links: [],
    omittedLength: 0,
    notices: [],
  };
  const record = toRecord(page, { storable: !restrictions?.includes('no-store'), requestedUrl: url, scope, fetchedAt });
  return record ? { record, saved: { finalUrl, hash, etag, lastModified, converter } } : 'unstorable';
}

function noticesOf({ damaged, restricted }: { damaged: number; restricted: number }): Notice[] {
  const texts = [
    damaged > 0 &&
      `Not kept: ${pluralize(damaged, 'page')} whose file is missing or damaged. Crawl into the folder again.`,
    restricted > 0 &&
      `Not kept: ${pluralize(restricted, 'page')} that these settings would not open. Use the allowPrivate setting, the headers setting and the login that the crawl had.`,
  ];
  return texts.flatMap((text) => (text ? notice('index_skipped', text) : []));
}
