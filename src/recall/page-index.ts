import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { toWebError, WebError } from '../core/errors.js';
import type { Page } from '../core/page.js';
import type { FindReason, KeptPage, PageHooks } from '../fetch/page-hooks.js';
import type { AccessScope, Provenance } from '../fetch/types.js';
import { toIndexError } from './failures.js';
import { indexFileOf } from './index-file.js';
import type { Reader } from './reads.js';
import type { Removal } from './removal.js';
import { keepReserve, releaseReserve } from './reserve.js';
import { hasUrl, type SiteSelector } from './site-selector.js';
import { type OperationInput, type OperationName, type OperationResult, ThreadClient } from './thread-client.js';
import type { IndexSource, PageFilter, PageRecord, ReadRecord } from './types.js';
import { WriteQueue } from './write-queue.js';

/** How long a call waits for another process's lock. Compacting a large index holds it longest. */
const PATIENCE_MILLISECONDS = 40_000;
/** A search, and the end of a process, wait only this long. */
const SHORT_PATIENCE_MILLISECONDS = 3000;
/** Tokenizing a backlog stops after this, so that a search ends before a client gives up. */
const CATCH_UP_MILLISECONDS = 30_000;

/** The index as the main thread uses it. It stores the pages that the loader reads, and applies the privacy rules. */
export class PageIndex implements PageHooks {
  readonly path: string;
  readonly maxBytes: number;
  /** Pages that were merely read are neither stored nor shown, so that one client cannot recall another's reading. */
  readonly #addedOnly: boolean;
  readonly #client: ThreadClient;
  readonly #queue = new WriteQueue((records) => this.#saveReads(records));
  readonly #unqueued = new Set<Promise<void>>();
  #copying: Promise<void> = Promise.resolve();
  #giveUpAt = Number.POSITIVE_INFINITY;

  constructor(
    { dir, maxBytes, addedOnly = false }: { dir: string; maxBytes: number; addedOnly?: boolean },
    /** Whether today's settings would still open a page that was read under `scope`. */
    readonly mayShow: (url: string, scope: AccessScope) => boolean,
  ) {
    const file = indexFileOf({ dir, maxBytes });
    this.path = file.path;
    this.maxBytes = maxBytes;
    this.#addedOnly = addedOnly;
    this.#client = new ThreadClient(file);
  }

  get hasFile(): boolean {
    return this.#client.hasFile;
  }

  onPage(page: Page, provenance: Provenance): void {
    const { view, selector, archived, render, actions } = provenance.options;
    // Raw, archived and clicked text is not indexed, since an offset into it would not open with a plain fetch.
    if (view === 'raw' || archived || actions || page.noText) return;
    const record = toRecord({ ...(page.main?.page ?? page), links: [] }, provenance);
    const read = record && { ...record, validators: provenance.validators, selector, isRendered: render };
    // The queue holds one record for a URL, and a selected part must not take the place of the page.
    if (selector) this.#track(this.#saveReads(read ? [read] : []));
    else if (read) this.#queue.add(read);
    else this.onGone(page.url);
  }

  onGone(url: string): void {
    this.#track(this.#saveGone(url, Date.now()));
  }

  /** A URL's stored copy. Any copy resolves an offset, but only an added one stands in for a site that is down. */
  async findPage(url: URL, reason: FindReason): Promise<KeptPage | undefined> {
    const copies = this.hasFile ? await this.#callWithin(0, 'findPages', [url.href]) : [];
    const takesRead = reason !== 'offline' && !this.#addedOnly;
    const usable = reason === 'changes' ? copies.filter(({ isSelection }) => !isSelection) : copies;
    return usable.find(({ isKept, source }) => (isKept || takesRead) && this.#isVisible(source));
  }

  /** Runs one of the operations on the index's thread. */
  call<Name extends OperationName>(name: Name, ...input: OperationInput<Name>): Promise<OperationResult<Name>> {
    return this.#callWithin(PATIENCE_MILLISECONDS, name, input);
  }

  /** Writes the pages that have been read so far. */
  async flush(): Promise<void> {
    await Promise.all([this.#queue.flush(), ...this.#unqueued]);
  }

  /** Writes the pages read, or throws why it cannot. Gives how many still wait for another process's lock. */
  async prepareSearch(): Promise<number> {
    const timer = new AbortController();
    const late = delay(SHORT_PATIENCE_MILLISECONDS, true, timer);
    const isLate = await Promise.race([this.flush(), late]).finally(() => timer.abort());
    // An index that takes no writes would leave out new pages unnoticed.
    await this.call('checkWritable');
    return isLate ? this.#queue.size : 0;
  }

  /** Tokenizes the pages of `filter` that are stored but not searchable, a batch a call, so that other calls get turns. */
  async catchUp(filter: PageFilter, signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + CATCH_UP_MILLISECONDS;
    try {
      while (!signal.aborted && performance.now() < deadline) {
        if (!(await this.#callWithin(SHORT_PATIENCE_MILLISECONDS, 'indexPending', [filter]))) return;
      }
    } catch (error) {
      // Under another process's lock, the search goes ahead with what is ready.
      if (!toWebError(error).retryable) throw error;
    }
  }

  /** Every page that these settings may see. */
  async visiblePages(): Promise<PageFilter> {
    return { ...this.#readerOf(await this.call('listSources')), prefix: '' };
  }

  /** Notes that a page is being copied to the cache. Removals wait for the copy, so that they delete it too. */
  trackCopy(copy: Promise<void>): void {
    this.#copying = Promise.allSettled([this.#copying, copy]).then(() => {});
  }

  /** Deletes a site's pages. Their text stays in the file until `compact`. */
  async remove(site: SiteSelector): Promise<Removal> {
    await this.#copying;
    await this.flush().catch(() => this.#queue.discard((url) => hasUrl(site, url)));
    return this.hasFile ? this.call('removePages', site) : { urls: [], stayed: 0 };
  }

  async compact(): Promise<void> {
    if (!this.hasFile) return;
    await this.call('compact');
    await this.call('truncateWal');
  }

  /** Empties the index in place, as other processes may have it open. A damaged or unusable file is deleted instead. */
  async clear(): Promise<number> {
    await this.#copying;
    await this.flush().catch(() => this.#queue.discard(() => true));
    let pages = 0;
    try {
      if (!this.hasFile) return 0;
      // The pages are counted first, since on a full disk `removeAllPages` fails and gives no count.
      pages = await this.call('countStoredPages');
      pages = await this.call('removeAllPages');
      await this.compact();
    } catch (error) {
      if (!(error instanceof WebError) || error.code !== 'storage' || error.retryable) throw error;
      await this.#client.stop();
      await this.#deleteFiles();
    }
    return pages;
  }

  async close(): Promise<void> {
    this.#giveUpAt = performance.now() + SHORT_PATIENCE_MILLISECONDS;
    await Promise.allSettled([this.flush(), this.#copying]);
    await this.#queue.discard(() => true);
    await this.#client.close();
    if (this.hasFile) await keepReserve(this.path, this.maxBytes);
  }

  releaseReserve(): Promise<void> {
    return releaseReserve(this.path);
  }

  #callWithin<Name extends OperationName>(
    patience: number,
    name: Name,
    input: OperationInput<Name>,
  ): Promise<OperationResult<Name>> {
    const deadline = performance.now() + patience;
    return this.#client.call(name, input, () => performance.now() < Math.min(deadline, this.#giveUpAt));
  }

  #isVisible({ origin, scope }: IndexSource): boolean {
    return this.mayShow(origin, scope);
  }

  #readerOf(sources: IndexSource[]): Reader {
    return {
      sources: sources.flatMap((source) => (this.#isVisible(source) ? source.id : [])),
      addedOnly: this.#addedOnly,
    };
  }

  /** Lets `flush` wait for a write that is not in the queue. A failure is ignored, so that no fetch fails. */
  #track(write: Promise<void>): void {
    const settled = write.catch(() => {});
    this.#unqueued.add(settled);
    void settled.then(() => this.#unqueued.delete(settled));
  }

  /** A page that is not to be stored goes to the thread only if the index may hold a copy to compare or delete. */
  async #saveReads(records: ReadRecord[]): Promise<void> {
    const urls = records.flatMap(({ page, requestedUrl }) => [page.url, requestedUrl]);
    const reader = this.#readerOf(this.hasFile ? await this.call('sourcesAt', urls) : []);
    const isStored = ({ storable, selector }: ReadRecord): boolean => storable && !selector && !this.#addedOnly;
    const wanted = reader.sources.length > 0 ? records : records.filter(isStored);
    if (wanted.length > 0) await this.call('savePages', wanted, reader);
  }

  async #saveGone(url: string, goneAt: number): Promise<void> {
    await this.#queue.discard((queued) => queued === url);
    const reader = this.#readerOf(this.hasFile ? await this.call('sourcesAt', [url]) : []);
    if (reader.sources.length > 0) await this.call('noteGone', url, goneAt, reader);
  }

  async #deleteFiles(): Promise<void> {
    await this.releaseReserve();
    try {
      for (const suffix of ['-wal', '-shm', '']) await rm(this.path + suffix, { force: true });
    } catch (error) {
      throw toIndexError(error, this.path);
    }
  }
}

/** The longest text indexed: several times the longest book. Tokenizing it holds searches up for some seconds. */
export const MAX_INDEXED_LENGTH = 20_000_000;

/** A page as it is stored, or undefined if it has no text or too much. */
export function toRecord(
  page: Page,
  { storable, requestedUrl, scope, fetchedAt }: Pick<Provenance, 'storable' | 'requestedUrl' | 'scope' | 'fetchedAt'>,
): PageRecord | undefined {
  if (page.image || !/\S/.test(page.text) || page.text.length > MAX_INDEXED_LENGTH) return undefined;
  return { page: { ...page, main: undefined }, requestedUrl, scope, storable, fetchedAt: Math.floor(fetchedAt) };
}
