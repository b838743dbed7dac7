import { NEVER_ABORTED } from '../../core/abort.js';
import { withoutAnchor } from '../../core/hosts.js';
import { MemoryRateLimiter } from '../../core/memory-rate-limiter.js';
import { notice } from '../../core/notice.js';
import type { Page, View } from '../../core/page.js';
import { toLoadedPage } from '../loaded-page.js';
import type { LoadedPage, PageOptions, Provenance } from '../types.js';
import { type Cache, type CachePlacement, type CacheRead, SNAPSHOT_SECONDS } from './cache.js';
import { isFresh } from './freshness.js';
import { type CacheEntry, contentHash, digest, NO_BODY } from './store.js';

/** One text that a URL has had. The page itself is stored apart, by `hash`, so that adding an offset is cheap. */
interface Version {
  hash: string;
  /** The URL that answered. */
  url: string;
  provenance: Provenance;
  /** The offsets that were handed out for it. */
  offsets: number[];
  savedAt: number;
}

/** Newest first. */
type VersionList = CacheEntry & { versions: Version[] };

const MAX_VERSIONS = 16;
const MAX_OFFSETS = 10_000;
/** A page that is loaded again after this long is written again, which renews its TTL. */
const RENEW_MILLISECONDS = 60_000;

const PAGE_CHANGED = notice(
  'page_changed',
  'The page has changed, and `startIndex` may be from an earlier version, so offsets may have moved. This is the newest version: read from the start to be sure.',
);

/** The texts that offsets were handed out for, kept for an hour, so that an offset opens the version that gave it. */
export class SnapshotStore {
  readonly #locks = new MemoryRateLimiter();
  readonly #hashes = new WeakMap<Page, string>();
  /** Pages that came from a snapshot. Saving one again must neither renew its version nor make that the newest. */
  readonly #restored = new WeakSet<Page>();

  constructor(
    private readonly cache: Cache,
    private readonly scope: string,
  ) {}

  /**
   * Keeps the page, and records `offsets` as handed out for it. With no `view`, they are offsets into the view that
   * was loaded, and the main view of a `withMain` load is kept too.
   */
  async save(loaded: LoadedPage, offsets: (number | undefined)[] = [], view?: View): Promise<void> {
    const { view: loadedView, withMain } = loaded.provenance.options;
    const given = offsets.filter((offset): offset is number => Boolean(offset));
    await Promise.all([
      this.#saveView(loaded, view ?? loadedView, given),
      !view && withMain && loadedView === 'whole' && this.#saveView(loaded, 'main', []),
    ]);
  }

  /** Whether another version of the page has handed out `offset`. If so, end the part elsewhere. */
  async isTaken({ page, provenance }: LoadedPage, offset: number): Promise<boolean> {
    const versions = await this.#versions(this.#listKey(provenance.requestedUrl, provenance.options));
    return versions.some(({ hash, offsets }) => offsets.includes(offset) && hash !== this.#hash(page));
  }

  /** The version that gave `offset`. If several versions could have, it gives the newest of them, with a notice. */
  async find(url: URL, options: PageOptions, offset: number, read?: CacheRead): Promise<LoadedPage | undefined> {
    const versions = await this.#versions(this.#listKey(url.href, options));
    const owners = versions.filter(({ offsets }) => offsets.includes(offset));
    const [version, ...rivals] = owners.length > 0 ? owners : versions;
    const loaded = version && (await this.#restore(version, url, options, read));
    if (!loaded) return undefined;
    // Versions that agree up to the offset can be continued as one.
    for (const rival of rivals) {
      const isSameSoFar = (await this.#page(rival, read))?.text.startsWith(loaded.page.text.slice(0, offset));
      if (!isSameSoFar) return { ...loaded, offsetNotice: PAGE_CHANGED };
    }
    return loaded;
  }

  /** With Redis, the newest version if it is fresh: another machine may have loaded it, and responses are not shared. */
  async findFresh(url: URL, options: PageOptions, maxAge: number | undefined): Promise<LoadedPage | undefined> {
    if (!this.cache.isShared || options.withMain || options.screenshot) return undefined;
    const [newest] = await this.#versions(this.#listKey(url.href, options));
    if (
      !newest?.provenance.storable ||
      !isFresh(newest.provenance.fetchedAt, newest.provenance.freshUntil ?? 0, maxAge)
    )
      return undefined;
    return this.#restore(newest, url, options);
  }

  async #restore(version: Version, url: URL, options: PageOptions, read?: CacheRead): Promise<LoadedPage | undefined> {
    const page = await this.#page(version, read);
    if (!page) return undefined;
    const copy = { ...page };
    this.#hashes.set(copy, version.hash);
    this.#restored.add(copy);
    const provenance = { ...version.provenance, requestedUrl: url.href, options };
    return toLoadedPage(copy, provenance, { url: version.url, fragment: url.hash, fromCache: true });
  }

  /** The page is listed under the URL asked for and the one that answered, since a later call may give either. */
  async #saveView({ url, page: loadedPage, provenance }: LoadedPage, view: View, offsets: number[]): Promise<void> {
    const page = view === 'main' && loadedPage.main ? loadedPage.main.page : loadedPage;
    const version = { hash: this.#hash(page), url, provenance, offsets, savedAt: Date.now() };
    const urls = new Set([provenance.requestedUrl, url, page.url].map(withoutAnchor));
    const keys = [...urls].map((each) => this.#listKey(each, { ...provenance.options, view }));
    const isRestored = this.#restored.has(page);
    let written: Promise<void> | undefined;
    const writePage = (): Promise<void> => {
      // Only `findFresh` needs the links.
      const entry = {
        page: { ...page, links: this.cache.isShared ? page.links : [], main: undefined },
        body: NO_BODY,
      };
      written ??= this.cache.put(this.#pageKey(version), entry, placementOf([provenance]));
      return written;
    };
    await Promise.all(keys.map((key) => this.#addToList(key, version, isRestored, writePage)));
  }

  async #addToList(key: string, added: Version, isRestored: boolean, writePage: () => Promise<void>): Promise<void> {
    const unlock = await this.#locks.take(key, { concurrency: 1, interval: 0 }, NEVER_ABORTED);
    try {
      const listed = await this.#versions(key);
      const known = listed.find(({ hash }) => hash === added.hash);
      const isRecent = known && added.savedAt - known.savedAt < RENEW_MILLISECONDS;
      const isStored = known && (isRestored || (isRecent && this.cache.isInMemory(this.#pageKey(known))));
      const offsets = [...new Set([...(known?.offsets ?? []), ...added.offsets])].slice(-MAX_OFFSETS);
      const isListed = known === listed[0] && known?.provenance.fetchedAt === added.provenance.fetchedAt;
      if (isStored && (isRestored || isListed) && added.offsets.every((each) => known.offsets.includes(each))) return;

      const version = { ...added, offsets, savedAt: isStored ? known.savedAt : added.savedAt };
      const versions =
        known && isRestored
          ? listed.map((each) => (each === known ? { ...known, offsets } : each))
          : [version, ...listed.filter((each) => each !== known)].slice(0, MAX_VERSIONS);
      const placement = placementOf(versions.map(({ provenance }) => provenance));
      await Promise.all([isStored || writePage(), this.cache.put(key, { versions, body: NO_BODY }, placement)]);
    } finally {
      unlock();
    }
  }

  async #versions(key: string): Promise<Version[]> {
    const { versions = [] } = (await this.cache.get<VersionList>(key)) ?? {};
    return versions.filter(({ savedAt }) => Date.now() - savedAt < SNAPSHOT_SECONDS * 1000);
  }

  async #page(version: Version, read: CacheRead | undefined): Promise<Page | undefined> {
    return (await this.cache.get<CacheEntry & { page: Page }>(this.#pageKey(version), read))?.page;
  }

  #hash(page: Page): string {
    const hash = this.#hashes.get(page) ?? contentHash(page.text);
    this.#hashes.set(page, hash);
    return hash;
  }

  #listKey(url: string, options: PageOptions): string {
    return digest('version-list', this.scope, withoutAnchor(url), ...optionsKey(options));
  }

  #pageKey(version: Version): string {
    return snapshotKey(this.scope, version);
  }
}

/** The parts of a key that tell one URL's texts apart. They and their order are part of the stored format. */
export function optionsKey({ view, selector, render, archived, actions }: PageOptions): unknown[] {
  return [view, selector, Boolean(render), Boolean(archived), ...(actions ? [actions] : [])];
}

export function snapshotKey(scope: string, { url, hash }: Pick<Version, 'url' | 'hash'>): string {
  return digest('snapshot', scope, url, hash);
}

/** An entry that describes several pages is stored only in the tiers that all of them allow. */
export function placementOf(pages: Pick<Provenance, 'storable' | 'scope'>[]): CachePlacement {
  const disk = pages.every(({ storable }) => storable);
  return { disk, isConfidential: !disk || pages.some(({ scope }) => scope.credentials) };
}
