import type { Page } from '../core/page.js';
import type { AccessScope, Provenance } from './types.js';

/** Hears of pages as they are read. */
export interface PageObserver {
  /** `page` is in the view of `provenance.options`, and is shared: do not change it. */
  onPage(page: Page, provenance: Provenance): void;
  /** The URL answered 404 or 410. */
  onGone(url: string): void;
  /** The URL answered 401, 403 or 451. The page may still exist, so a saved copy of a site keeps it. */
  onRefused?(url: string): void;
  /** In a crawl, the URL redirects for the time being, and not to a login. A saved copy of a site keeps its page too. */
  onDiverted?(url: string): void;
}

/** The main view of a page that was kept outside the cache. */
export interface KeptPage {
  page: Page;
  /** In epoch milliseconds. */
  fetchedAt: number;
  /** False if it is `no-store` or depends on a cookie, so that no cache may write it to disk. */
  storable?: boolean;
  source?: { scope: AccessScope };
}

/** The site is down, an offset has no snapshot, or a fetch looks for the copy read before. */
export type FindReason = 'offline' | 'offset' | 'changes';

/** How the index of pages read joins the loader. Its `onGone` hears of refusals and temporary redirects too. */
export interface PageHooks extends Partial<Omit<PageObserver, 'onRefused' | 'onDiverted'>> {
  /** Check `mayShow` first. */
  findPage?(url: URL, reason: FindReason): Promise<KeptPage | undefined>;
}

/** Calls the observers after the current reply has gone out, and ignores their failures, so that they cannot harm a load. */
export class HookRunner implements PageObserver {
  hooks: PageHooks = {};
  readonly #pending: (() => unknown)[] = [];

  onPage(page: Page, provenance: Provenance): void {
    if (this.hooks.onPage) this.#defer(() => this.hooks.onPage?.(page, provenance));
  }

  onGone(url: string): void {
    if (this.hooks.onGone) this.#defer(() => this.hooks.onGone?.(url));
  }

  onRefused(url: string): void {
    this.onGone(url);
  }

  onDiverted(url: string): void {
    this.onGone(url);
  }

  /** Rejects if the index cannot be read. */
  async findPage(url: URL, reason: FindReason): Promise<KeptPage | undefined> {
    return this.hooks.findPage?.(url, reason);
  }

  /** Makes the calls that are still waiting. Call it before closing what the hooks write to. */
  flush(): void {
    for (const call of this.#pending.splice(0)) (async () => call())().catch(() => {});
  }

  #defer(call: () => unknown): void {
    if (this.#pending.push(call) === 1) setImmediate(() => this.flush());
  }
}
