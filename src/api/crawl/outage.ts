import type { Visit } from '../../crawl/site-store.js';
import type { TextChange } from './placeholder.js';

/** A changed page is compared with this many of the latest ones, and as many of the latest placeholders. */
const COMPARED_PAGES = 4;
/** Pages that look sound wait only until this many more have come, so an interrupted run loses little. */
const MAX_DOUBTED = 50;
/** All that waits takes at most this many characters, with each link counted as `LINK_LENGTH`. */
const MAX_HELD_LENGTH = 16_000_000;
const LINK_LENGTH = 100;

/** A page that waits to be written, since the site may turn out to be down. */
export interface HeldPage {
  visit: Visit;
  /** The saved URL that it answers for: its own, or one that redirected to it. None for a new page. */
  savedUrl?: string;
  isPlaceholder?: boolean;
}

/**
 * The outage test: more of a site's saved pages are lost than still answer. A page is lost if it has gone, redirects to
 * something else, or gives a placeholder. New text is held back until that is known, within a bound on memory.
 */
export class OutageDetector {
  readonly #answered = new Set<string>();
  readonly #lost = new Set<string>();
  readonly #doubted = new Set<HeldPage>();
  readonly #placeholders = new Set<HeldPage>();
  readonly #latest = { doubted: [] as [HeldPage, TextChange][], placeholders: [] as [HeldPage, TextChange][] };
  readonly #expected: number;
  readonly #resumed: number;
  #heldLength = 0;

  /** `expected` saved pages are yet to be checked. An interrupted run has already done `resumed`. */
  constructor(expected: number, resumed: number) {
    this.#expected = expected;
    this.#resumed = resumed;
  }

  get lostPages(): number {
    return this.#lost.size;
  }

  get isOutage(): boolean {
    const answered = this.#answered.size + [...this.#doubted].filter(isOwnAnswer).length;
    // An outage may have begun since the interrupted run, whose pages therefore count only if the site still answers.
    return this.#lost.size > (answered > 0 ? answered + this.#resumed : 0);
  }

  /** Whether so many pages have answered that the rest cannot make an outage. */
  get isSettled(): boolean {
    return this.#answered.size * 2 >= this.#expected;
  }

  markAnswered(savedUrl: string): void {
    this.#lost.delete(savedUrl);
    this.#answered.add(savedUrl);
  }

  markLost(savedUrl: string): void {
    this.#answered.delete(savedUrl);
    this.#lost.add(savedUrl);
  }

  /** Holds a page back. With a `change`, it and any page that it has merged with become placeholders. */
  hold(page: HeldPage, change?: TextChange): void {
    const { doubted, placeholders } = this.#latest;
    this.#heldLength += lengthOf(page);
    this.#doubted.add(page);
    if (page.isPlaceholder) this.#markPlaceholder(page);
    if (!change) return;
    const isTwin = ([other, theirs]: [HeldPage, TextChange]): boolean =>
      other.savedUrl !== page.savedUrl && change.hasMergedWith(theirs);
    const twins = doubted.filter((entry) => this.#doubted.has(entry[0]) && isTwin(entry));
    for (const [twin] of twins) this.#markPlaceholder(twin);
    if (twins.length > 0 || placeholders.some(isTwin)) this.#markPlaceholder(page);
    const latest = page.isPlaceholder ? placeholders : doubted;
    if (latest.push([page, change]) > COMPARED_PAGES) latest.shift();
  }

  /** Lets go of the pages that need not wait, or for which there is no room. Only sound ones may be written. */
  *overflow(): Generator<{ page: HeldPage; isSound: boolean }> {
    for (const page of [...(this.#heldLength > MAX_HELD_LENGTH ? this.#placeholders : []), ...this.#doubted]) {
      const isFull = this.#heldLength > MAX_HELD_LENGTH;
      if (!this.isSettled && !isFull && this.#doubted.size <= MAX_DOUBTED) return;
      if (page.isPlaceholder && !isFull) continue;
      // An outage's start page often has a text of its own, so nothing else shows it to be a placeholder.
      if (page.visit.depth === 0 && !this.isSettled) continue;
      const isSound = !page.isPlaceholder && !this.isOutage;
      this.#release(page);
      yield { page, isSound };
    }
  }

  /** Lets go of every page, at the end of a run. */
  drain(): HeldPage[] {
    const pages = [...this.#doubted, ...this.#placeholders];
    for (const page of pages) this.#release(page);
    return pages;
  }

  #markPlaceholder(page: HeldPage): void {
    page.isPlaceholder = true;
    if (this.#doubted.delete(page)) this.#placeholders.add(page);
    if (page.savedUrl) this.markLost(page.savedUrl);
  }

  #release(page: HeldPage): void {
    this.#heldLength -= lengthOf(page);
    this.#placeholders.delete(page);
    if (this.#doubted.delete(page) && isOwnAnswer(page)) this.markAnswered(page.visit.url);
  }
}

function isOwnAnswer({ visit, savedUrl }: HeldPage): boolean {
  return visit.url === savedUrl;
}

function lengthOf({ visit: { result } }: HeldPage): number {
  return result ? result.page.text.length + result.page.links.length * LINK_LENGTH : 0;
}
