import { untilAborted } from '../../core/abort.js';
import { type Notice, notice, toWarnings } from '../../core/notice.js';
import { byteSize, pluralize } from '../../core/text.js';
import { type CrawledSite, MAX_INDEXED_LENGTH, type PageIndex, type SiteVisit } from '../../recall/index.js';
import type { IndexUpdate } from './types.js';

/** The crawl waits when this many pages are not yet written, which bounds memory. */
const MAX_UNWRITTEN = 64;

/** Writes one added site's pages, as many a transaction as arrived during the last one, and counts what became of them. */
export class SiteWriter {
  readonly #index: PageIndex;
  readonly #site: CrawledSite;
  readonly #tally = { added: 0, changed: 0, unchanged: 0, unstorable: 0, unread: 0, removed: 0 };
  readonly #unwritten: { visit: SiteVisit; onSaved?(): void }[] = [];
  #writing: Promise<void> = Promise.resolve();
  #hasFailed = false;

  constructor(index: PageIndex, site: CrawledSite) {
    this.#index = index;
    this.#site = { ...site };
  }

  /** `onSaved` is called once the page is committed, so what it reports survives a kill. */
  async add(root: string, visit: SiteVisit, onSaved?: () => void): Promise<void> {
    this.#site.root = root;
    if (this.#unwritten.push({ visit, onSaved }) === 1) {
      this.#writing = this.#writing.then(() => this.#writeBatch());
      this.#writing.catch(() => {
        this.#hasFailed = true;
      });
    }
    if (this.#hasFailed || this.#unwritten.length >= MAX_UNWRITTEN) await this.#writing;
  }

  async remove(urls: string[]): Promise<void> {
    await this.#writing;
    this.#tally.removed += (await this.#index.call('deleteVisits', this.#site.id, urls)).length;
  }

  /** After a failure: writes what has arrived, so that the next run can go on from there. */
  async abandon(): Promise<void> {
    await this.#writing.catch(() => {});
    await this.#index.call('endSite', this.#site.id, false).catch(() => {});
  }

  /** Ends once every page is searchable. */
  async end(
    { isFinished, resumed, notices }: { isFinished: boolean; resumed: number; notices: Notice[] },
    signal: AbortSignal,
  ): Promise<IndexUpdate> {
    await this.#writing;
    const { pages, pagesOfOtherOptions } = await this.#index.call('endSite', this.#site.id, isFinished);
    while (await untilAborted(this.#index.call('indexPending'), signal));
    const { unstorable, unread: _unread, ...tally } = this.#tally;
    const { maxBytes } = this.#index;
    const bytes = await this.#index.call('usedBytes');
    const own = [
      ...(pagesOfOtherOptions > 0 ? [otherOptions(pagesOfOtherOptions)] : []),
      ...(unstorable > 0 ? [notKept(unstorable)] : []),
      ...(bytes > maxBytes ? [overLimit(bytes, maxBytes)] : []),
    ];
    return { site: this.#site.root, pages, resumed, ...tally, ...toWarnings([...notices, ...own]) };
  }

  async #writeBatch(): Promise<void> {
    const batch = this.#unwritten.splice(0);
    const visits = batch.map(({ visit }) => visit);
    for (const outcome of await this.#index.call('saveVisits', this.#site, visits)) this.#tally[outcome]++;
    for (const { onSaved } of batch) onSaved?.();
  }
}

function notKept(pages: number): Notice {
  return notice(
    'index_skipped',
    `Not kept: ${pluralize(pages, 'page')} without text, or over ${MAX_INDEXED_LENGTH / 1e6} million characters.`,
  );
}

function otherOptions(pages: number): Notice {
  return notice(
    'index_other_options',
    `This URL was also added with other options, which reached ${pluralize(pages, 'page')} that these do not. Both are kept and refreshed. To keep only this one, remove the URL and add it again.`,
  );
}

function overLimit(bytes: number, maxBytes: number): Notice {
  return notice(
    'index_over_limit',
    `The index takes ${byteSize(bytes)}, over its limit of ${byteSize(maxBytes)}, as added sites are never evicted. Raise index.maxBytes, or remove a site.`,
  );
}
