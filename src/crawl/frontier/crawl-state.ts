import { LRUCache } from 'lru-cache';
import { withoutAnchor, withoutFragment } from '../../core/hosts.js';
import { cleanUrl, keyOfUrl, pageKey } from '../../core/normalize-url.js';
import type { Link, Page } from '../../core/page.js';
import { isActionLink } from '../../fetch/action-links.js';
import type { PageTask } from '../job.js';
import { LinkPriority, type LinkSource, type LinkStatistics } from '../link-priority.js';
import { LOSSY_SKIPS, type SkipReason } from '../report.js';
import { canonicalKey, Duplicates, htmlTwinKeys, type ReadPageRecord } from './dedup.js';
import { Frontier, type FrontierEntry, type KeyedEntry } from './frontier.js';
import { CrawlScope, type PathFilter } from './scope.js';
import { SessionIds } from './session-ids.js';
import { type KnownLanguages, Translations } from './translations.js';
import { isRunaway, patternName, Traps, type UrlPattern } from './traps.js';

export interface ScopeOptions {
  include: string[];
  exclude: string[];
  /** A cursor or a saved folder cannot hold it. */
  pathFilter?: PathFilter;
  maxDepth?: number;
  obeysNofollow: boolean;
}

/** A `CrawlState` as plain data. Cursors store it, so a change of shape needs a new cursor format. */
export interface CrawlCheckpoint {
  root: string;
  seen: string[];
  frontier: KeyedEntry[];
  pages: ReadPageRecord[];
  patterns?: [string, UrlPattern][];
  linkStatistics?: LinkStatistics;
  languages?: KnownLanguages;
  hasLostPages?: boolean;
  hasDeeperPages?: boolean;
}

type StateOptions = ScopeOptions & { task: PageTask; hasCredentials(origin: string): boolean };

/** The page or sitemap on which some links were found. */
interface LinkingPage extends LinkSource {
  url: string;
  /** Only a page that scripts built can route by fragment. */
  isRendered?: boolean;
  nofollow?: boolean;
}

/** A `LinkingPage` with what all of its links share worked out once. */
type Referrer = LinkingPage & { key: string; pattern: string | undefined };

const ACTION: SkipReason = 'that sign out or change something';
const MAX_KNOWN_URLS = 3_000_000;
const MAX_NORMALIZED_LINKS = 2000;
const MAX_REMEMBERED_SKIPS = 100_000;

/** What a crawl knows of its site: which URLs it has seen, which it will visit, and which pages are the same. */
export class CrawlState {
  readonly scope: CrawlScope;
  readonly frontier: Frontier;
  readonly traps: Traps;
  readonly translations: Translations;
  readonly hosts = new Set<string>();
  readonly skipped: Partial<Record<SkipReason, number>> = {};
  readonly #options: StateOptions;
  readonly #priority: LinkPriority;
  readonly #duplicates: Duplicates;
  readonly #seen: Set<string>;
  readonly #sessionIds: SessionIds;
  /** So that a skipped URL is counted once, and no longer if a later link admits it. */
  readonly #skipReasons = new Map<string, SkipReason>();
  /** Most links are the site's navigation, which every page repeats. */
  readonly #normalized = new LRUCache<string, { url: URL; key: string }>({
    max: MAX_NORMALIZED_LINKS,
    memoMethod: (href) => {
      const url = this.scope.toCanonicalOrigin(cleanUrl(href));
      return { url, key: pageKey(url) };
    },
  });
  readonly #hadDeeperPages: boolean;
  #hasLostPages: boolean;

  constructor(options: StateOptions, checkpoint: CrawlCheckpoint) {
    this.#options = options;
    this.scope = new CrawlScope(checkpoint.root, options.include, options.exclude, options.pathFilter);
    this.traps = new Traps(checkpoint.patterns);
    this.translations = new Translations(checkpoint.languages);
    this.#hadDeeperPages = checkpoint.hasDeeperPages ?? false;
    this.#priority = new LinkPriority(options.task.query, checkpoint.linkStatistics);
    this.frontier = new Frontier(this.#priority);
    this.#duplicates = new Duplicates(checkpoint.pages);
    this.#seen = new Set(checkpoint.seen);
    this.#sessionIds = new SessionIds(this.#seen);
    this.#hasLostPages = checkpoint.hasLostPages ?? false;
    for (const [key, entry] of checkpoint.frontier) {
      // A saved folder may hold pages from a run with a wider scope.
      const url = new URL(entry.url);
      // One that was saved has proved to be a page, whatever its URL suggests.
      const isAction = !this.#duplicates.has(key) && this.#isAction(url);
      const reason = entry.kind === 'page' && (this.#skipReason(url, entry.depth, false) ?? (isAction && ACTION));
      if (reason) this.skip(reason);
      else this.frontier.set(key, entry);
    }
  }

  /** Whether some page in scope will stay unread, since this call or an earlier one failed on it or skipped it. */
  get hasLostPages(): boolean {
    return this.#hasLostPages || LOSSY_SKIPS.some((reason) => this.skipped[reason]);
  }

  /** Whether `maxDepth` kept this call or an earlier one from a page. */
  get hasDeeperPages(): boolean {
    return this.#hadDeeperPages || Boolean(this.skipped['too deep']);
  }

  markLoss(): void {
    this.#hasLostPages = true;
  }

  /** The entry to visit next, which stays in the frontier. Twins, translations and traps are deferred or skipped on the way. */
  peek(): KeyedEntry | undefined {
    const { include, task } = this.#options;
    // A grep's "no match" must be true, and a caller who gives globs has said which URLs are wanted.
    const skipsTraps = !task.grep && include.length === 0;
    // Under a query, the description in llms.txt may be all that leads to a page, so its twin keeps its place.
    const defersTwins = !task.query || task.grep;
    for (let first = this.frontier.first(); first; first = this.frontier.first()) {
      const [key, entry] = first;
      if (entry.kind !== 'page') return first;
      const pattern = patternName(new URL(entry.url));
      const isReadTwin = entry.isTwin && htmlTwinKeys(key).some((twin) => this.#duplicates.has(twin));
      const goesLast = this.traps.isRepetitive(pattern) || (entry.isTwin && defersTwins) || this.translations.has(key);
      if (isReadTwin || this.#sessionIds.isRepeat(key)) {
        this.frontier.delete(key);
        this.skip('duplicates');
      } else if (skipsTraps && this.traps.isExhausted(pattern) && this.traps.isExhausted(entry.sourcePattern)) {
        this.frontier.delete(key);
        this.#seen.delete(key);
        this.#skipOnce(key, 'in endless calendars or parameters');
      } else if (!entry.isDeferred && goesLast) {
        this.frontier.set(key, { ...entry, isDeferred: true });
      } else return first;
    }
    return undefined;
  }

  /** Puts the links that are in scope in the frontier, and gives the new entries. */
  addLinks(links: Link[], source: LinkingPage): FrontierEntry[] {
    this.#priority.observe(source);
    const url = new URL(source.url);
    const referrer = { ...source, key: pageKey(url), pattern: source.depth > 0 ? patternName(url) : undefined };
    const added: FrontierEntry[] = [];
    const handled = new Set<string>();
    // Each answer reads the disk, so an origin is asked about once for all of a page's links.
    const signedIn = new Map<string, boolean>();
    const hasCredentials = (origin: string): boolean => {
      if (!signedIn.has(origin)) signedIn.set(origin, this.#options.hasCredentials(origin));
      return signedIn.get(origin) === true;
    };
    for (const link of links) {
      const href = source.isRendered ? withoutAnchor(link.url) : withoutFragment(link.url);
      // The text of a link to a part of a page names that part.
      const text = link.url.length > href.length + 1 ? '' : link.text;
      if (this.#withholdsAction(href, text, hasCredentials) || handled.has(href)) continue;
      const nofollow = this.#options.obeysNofollow && Boolean(source.nofollow || link.nofollow);
      if (!nofollow) handled.add(href);
      const entry = this.#addLink(href, nofollow, referrer);
      if (entry) added.push(entry);
    }
    return added;
  }

  /** Admits pages as a sitemap at `source` would, and gives each its title and at least its `prior`. Gives the new entries. */
  addTitledPages(pages: { url: string; title: string; prior?: number }[], source: string): FrontierEntry[] {
    return pages.flatMap(({ url, title, prior = Number.NEGATIVE_INFINITY }) => {
      const isNew = this.addLinks([{ url, text: '' }], { url: source, depth: 0, isSitemap: true }).length > 0;
      const { key } = this.#normalized.memo(withoutFragment(url));
      const entry = this.frontier.get(key);
      if (entry?.kind !== 'page') return [];
      const rating = { ...entry.rating, prior: Math.max(prior, entry.rating.prior) };
      const titled = { ...entry, title: title || entry.title, rating };
      this.frontier.set(key, titled);
      return isNew ? titled : [];
    });
  }

  /** Takes a redirect's target in place of the page that gave it, or else says why not. */
  addRedirect(href: string, from: FrontierEntry): SkipReason | undefined {
    const url = cleanUrl(href);
    if (this.#isAction(url)) return ACTION;
    const entry = { ...from, url: url.href, isOptional: false, redirects: (from.redirects ?? 0) + 1 };
    return this.redirectSkipReason(url) ?? (this.addOnce(entry) ? undefined : 'duplicates');
  }

  /** Why a page in scope is left out when it redirects to `target`. */
  redirectSkipReason(target: URL): SkipReason | undefined {
    const reason = this.scope.skipReason(target);
    return !reason || reason === 'assets' || reason === 'excluded' ? reason : 'redirected out of scope';
  }

  /** Puts an entry in the frontier, unless its URL has been seen. */
  addOnce(entry: FrontierEntry, key = keyOfUrl(entry.url)): boolean {
    if (this.#seen.has(key)) return false;
    this.#seen.add(key);
    this.frontier.set(key, entry);
    return true;
  }

  /**
   * Records a page under its address and its content. False if another page had either. A canonical link never makes a
   * duplicate, as sites put them on old versions, translations and later pages, whose text is their own.
   */
  markRead(page: Page, contentHash: string, asked: KeyedEntry): boolean {
    const landed = keyOfUrl(page.url);
    const key = asked[0] || landed;
    this.#sessionIds.observe(key, contentHash);
    // Grep names every URL that matches, so only one path's variants are duplicates.
    const isGrep = Boolean(this.#options.task.grep);
    const path = isGrep ? landed.replace(/\?.*/s, '').replace(/\/$|\.html?$/, '') : '';
    const hash = page.text.trim() ? contentHash + path : null;
    const twins = asked[1].isTwin ? htmlTwinKeys(landed) : [];
    if (this.#duplicates.hashOf(key) !== hash) this.requeueDuplicate(key);
    // A copy is noted under its canonical address too, so that the original is never dropped as the copy's duplicate.
    const canonical = canonicalKey(page);
    const copyOf = canonical ? [`${hash} copies ${canonical}`] : [];
    const isOriginal = this.#duplicates.has(`${hash} copies ${landed}`);
    const aliases = [...new Set([landed, ...twins, ...(hash ? copyOf : [])])].filter((alias) => alias !== key);
    if (!this.#duplicates.tryAdd([key, isOriginal ? null : hash, aliases], asked)) return false;
    // A twin's HTML page stays in the frontier: only it has the site's navigation.
    this.#seen.add(landed);
    this.frontier.delete(landed);
    return true;
  }

  /** A page that an earlier run saved has gone or changed, so what looked like its duplicate is a page of its own. */
  requeueDuplicate(key: string): void {
    const duplicate = this.#duplicates.remove(key);
    if (!duplicate) return;
    this.skip('duplicates', -1);
    this.frontier.set(...duplicate);
  }

  skip(reason: SkipReason, change = 1): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + change;
    if (this.skipped[reason] === 0) delete this.skipped[reason];
  }

  checkpoint(): CrawlCheckpoint {
    return {
      root: this.scope.root.href,
      seen: [...this.#seen],
      frontier: this.frontier.entries(),
      pages: this.#duplicates.records(),
      patterns: this.traps.patterns(),
      linkStatistics: this.#priority.save(),
      languages: this.translations.save(),
      hasLostPages: this.hasLostPages,
      hasDeeperPages: this.hasDeeperPages,
    };
  }

  #isAction(url: URL): boolean {
    return this.#options.hasCredentials(url.origin) && isActionLink(url);
  }

  /** Whether a link would act in the user's name. If so, its URL is kept out of the crawl, whatever else leads to it. */
  #withholdsAction(href: string, text: string, hasCredentials: StateOptions['hasCredentials']): boolean {
    const { url, key } = this.#normalized.memo(href);
    const waiting = this.frontier.get(key);
    const isSettled = waiting ? !text || waiting.kind !== 'page' || this.#duplicates.has(key) : this.#seen.has(key);
    if (isSettled || !hasCredentials(url.origin) || !isActionLink(url, text)) return false;
    this.frontier.delete(key);
    // With no text, as in a sitemap, a link may yet show that the URL is a manual's page.
    if (text && this.#seen.size < MAX_KNOWN_URLS) this.#seen.add(key);
    this.#skipOnce(key, ACTION);
    return true;
  }

  #addLink(href: string, nofollow: boolean, referrer: Referrer): FrontierEntry | undefined {
    const { url, key } = this.#normalized.memo(href);
    const waiting = this.frontier.get(key);
    if (waiting ? nofollow || waiting.kind !== 'page' : this.#seen.has(key)) return undefined;
    const depth = referrer.depth + 1;
    const pattern = patternName(url);
    const twins = htmlTwinKeys(key);
    const isTwin = twins.length > 0 && (referrer.key.endsWith('/llms.txt') || twins.includes(referrer.key));
    if (waiting) {
      this.frontier.set(key, {
        ...waiting,
        depth: Math.min(depth, waiting.depth),
        rating: this.#priority.rate(href, referrer, pattern ? Number.POSITIVE_INFINITY : 0, waiting.rating),
        sourcePattern: referrer.pattern && waiting.sourcePattern,
        isTwin: waiting.isTwin || (isTwin && !waiting.isOptional) || undefined,
      });
      return undefined;
    }

    const reason = this.#skipReason(url, depth, nofollow);
    if (reason) return this.#skipOnce(key, reason);
    const earlier = this.#skipReasons.get(key);
    if (earlier) this.skip(earlier, -1);
    this.#skipReasons.delete(key);
    const entry: FrontierEntry = {
      url: url.href,
      kind: 'page',
      depth,
      rating: this.#priority.rate(href, referrer, this.traps.count(pattern)),
      sourcePattern: pattern && referrer.pattern,
      isTwin: isTwin || undefined,
    };
    this.#seen.add(key);
    this.hosts.add(url.host);
    this.frontier.set(key, entry);
    return entry;
  }

  #skipOnce(key: string, reason: SkipReason): undefined {
    if (this.#skipReasons.has(key)) return;
    this.skip(reason);
    if (this.#skipReasons.size < MAX_REMEMBERED_SKIPS) this.#skipReasons.set(key, reason);
  }

  #skipReason(url: URL, depth: number, nofollow: boolean): SkipReason | undefined {
    const outside = this.scope.skipReason(url);
    if (outside) return outside;
    if (nofollow) return 'nofollow';
    if (depth > (this.#options.maxDepth ?? depth)) return 'too deep';
    if (isRunaway(url)) return 'with a looping or overlong URL';
    return this.#seen.size >= MAX_KNOWN_URLS ? 'beyond the limit on known URLs' : undefined;
  }
}
