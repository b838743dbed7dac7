import { untilAborted } from '../../core/abort.js';
import { type Notice, notice, toWarnings } from '../../core/notice.js';
import { byteSize, pluralize } from '../../core/text.js';
import type { EarlierCrawl } from '../../crawl/resume.js';
import { ChangeLog, type SiteStore, type Visit } from '../../crawl/site-store.js';
import type { PageIndex } from '../../recall/page-index.js';
import { MAX_INDEXED_LENGTH, toRecord } from '../../recall/page-index.js';
import type { SitePlan } from '../../recall/sites.js';
import type { CrawledSite, SiteVisit } from '../../recall/types.js';
import type { RecrawlResult } from '../crawl/recrawl.js';
import type { IndexUpdate } from './types.js';

/** The crawl waits when this many pages are not yet written, which bounds memory. */
const MAX_UNWRITTEN = 64;

/** One added site in the index. Each transaction writes as many pages as arrived during the last one. */
export class IndexStore implements SiteStore {
  readonly #changes = new ChangeLog();
  readonly #tally = { unchanged: 0, unstorable: 0, unread: 0 };
  readonly #unwritten: { visit: SiteVisit; onSaved?(): void }[] = [];
  #writing: Promise<void> = Promise.resolve();
  #hasFailed = false;
  #partlyReadScans = 0;

  private constructor(
    private readonly index: PageIndex,
    private readonly site: CrawledSite,
    readonly earlier: EarlierCrawl,
  ) {}

  static async open(index: PageIndex, plan: SitePlan): Promise<IndexStore> {
    const { id, root, frontier } = await index.call('beginSite', plan);
    // A 304 would leave a page hidden that was read with other credentials, so such a page is downloaded again.
    const known = frontier.map(({ saved, isDone, ...link }) =>
      saved && !index.mayShow(saved.source.origin, saved.source.scope)
        ? { ...link, isDone: false }
        : { ...link, isDone, saved },
    );
    return new IndexStore(index, { id, root: root ?? plan.url, options: plan.options }, { root, known });
  }

  async savedText(url: string): Promise<string | undefined> {
    return (await this.index.findPage(new URL(url), 'offline'))?.page.text;
  }

  record({ url, depth, root, found, result }: Visit, onSaved: () => void): Promise<void> {
    if (!result) return this.add(root, { url, depth, found, change: 'unchanged' }, onSaved);
    if (result.page.scans?.unread.length) this.#partlyReadScans++;
    const record = toRecord(result.page, result.provenance);
    const change = record ? { record, saved: result.copy } : 'unstorable';
    return this.add(root, { url, depth, found, change }, onSaved);
  }

  /** `onSaved` is called once the page is committed, so what it reports survives a kill. */
  async add(root: string, visit: SiteVisit, onSaved?: () => void): Promise<void> {
    this.site.root = root;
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
    for (const url of await this.index.call('deleteVisits', this.site.id, urls)) this.#changes.note(url, 'removed');
  }

  /** After a failure: writes what has arrived, so that the next run can go on from there. */
  async abandon(): Promise<void> {
    await this.#writing.catch(() => {});
    await this.index.call('endSite', this.site.id, false).catch(() => {});
  }

  /** Ends once every page is searchable. */
  async end(
    { isFinished, resumed, stale, notices }: Pick<RecrawlResult, 'isFinished' | 'resumed' | 'stale' | 'notices'>,
    signal: AbortSignal,
  ): Promise<IndexUpdate> {
    await this.#writing;
    const { pages, pagesOfOtherOptions } = await this.index.call('endSite', this.site.id, isFinished);
    while (await untilAborted(this.index.call('indexPending'), signal));
    const { unstorable, unchanged } = this.#tally;
    const changes = this.#changes.list();
    const tally = {
      added: changes.added.length,
      changed: changes.changed.length,
      unchanged,
      removed: changes.removed.length,
    };
    const { maxBytes } = this.index;
    const bytes = await this.index.call('usedBytes');
    const own = [
      ...(pagesOfOtherOptions > 0 ? [otherOptions(pagesOfOtherOptions)] : []),
      ...(unstorable > 0 ? [notKept(unstorable)] : []),
      ...(this.#partlyReadScans > 0 ? [partlyRead(this.#partlyReadScans)] : []),
      ...(bytes > maxBytes ? [overLimit(bytes, maxBytes)] : []),
    ];
    return { site: this.site.root, pages, resumed, ...tally, changes, stale, ...toWarnings([...notices, ...own]) };
  }

  async #writeBatch(): Promise<void> {
    const batch = this.#unwritten.splice(0);
    const visits = batch.map(({ visit }) => visit);
    const outcomes = await this.index.call('saveVisits', this.site, visits);
    for (const [position, { visit, onSaved }] of batch.entries()) {
      const outcome = outcomes[position] ?? 'unread';
      if (outcome === 'added' || outcome === 'changed') this.#changes.note(visit.url, outcome);
      else this.#tally[outcome]++;
      onSaved?.();
    }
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

function partlyRead(count: number): Notice {
  const text = `Some scanned pages of ${pluralize(count, 'PDF')} are not in the index. OCR needs tesseract, and reads as many pages as the timeout setting allows: raise that and refresh.`;
  return notice('scanned_pages', text);
}
