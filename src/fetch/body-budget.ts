// The process's one budget for large bodies, from their first byte until their page has been converted and stored.
import { type LinkedAbortController, untilAborted, withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { Stopwatch } from '../core/stopwatch.js';

/** A load may hold this many bytes outside the budget, so that an ordinary page never waits. */
const FREE_BYTES = 2_000_000;
/** When all leases together hold more than this, only one at a time is given more. Converting and storing a body takes about ten times its size. */
const SHARED_BYTES = 40_000_000;
/** When all leases together hold more than this, stalled downloads are dropped to make room. */
const CEILING_BYTES = 128_000_000;
/** Room is given as bytes arrive, in steps, so that a slow server holds only what it has sent. */
const STEP_BYTES = 500_000;
/** A download that takes longer over one step has stalled. */
const STALL_MILLISECONDS = 500;
/** The longest that one load waits for room, in total. This leaves an MCP call the time to say "busy" before its own deadline. */
const WAIT_SECONDS = 30;

/** The leases that are past `FREE_BYTES`, or ask to be. */
const large = new Set<BodyLease>();
let leaseCount = 0;
let stallTimer: NodeJS.Timeout | undefined;

export function busyFailure(cause?: unknown): WebError {
  const message = 'webtrawl is busy with other large pages. Try again in 10 s, with fewer large pages at once.';
  return new WebError('rate_limited', message, { retryAfter: 10, cause });
}

/** The bytes that one load holds, its linked files and cache entries included. They count during `keepDuring`. */
export class BodyLease {
  readonly #order = leaseCount++;
  /** The downloads to stop if the lease is dropped. */
  readonly #downloads = new Set<LinkedAbortController>();
  #isDropped = false;
  readonly #waiters = new Set<() => void>();
  readonly #waits = new Stopwatch();
  #users = 0;
  #requests = 0;
  #used = 0;
  #granted = 0;
  #grantedAt = 0;

  constructor(private readonly signal: AbortSignal) {}

  /** The bytes that the lease can still take without waiting for room. */
  get spareBytes(): number {
    return Math.max(0, Math.max(FREE_BYTES, this.#granted) - this.#used);
  }

  get secondsWaited(): number {
    return this.#waits.seconds;
  }

  /** The bytes are given back when the last user ends: a merged download can outlive the load that started it. */
  async keepDuring<T>(work: () => Promise<T>): Promise<T> {
    this.#users++;
    try {
      return await work();
    } finally {
      if (--this.#users === 0 && large.delete(this)) BodyLease.#admit();
    }
  }

  /** Runs `work` that waits on a server. Meanwhile the lease may stall, and then be passed, or dropped, which ends `download`. */
  async request<T>(work: () => Promise<T>, download?: LinkedAbortController): Promise<T> {
    if (download && this.#isDropped) throw busyFailure();
    if (download) this.#downloads.add(download);
    this.#requests++;
    if (large.has(this)) BodyLease.#admit();
    try {
      return await this.keepDuring(work);
    } finally {
      this.#requests--;
      if (download) this.#downloads.delete(download);
    }
  }

  /** Counts `bytes` more. If there is no room yet, it gives a promise to wait for, which may reject as busy. */
  take(bytes: number, signal = this.signal): Promise<void> | undefined {
    // A cancelled load may still read, and nothing would give those bytes back.
    if (this.#users === 0) return undefined;
    this.#used += bytes;
    return this.#used > Math.max(FREE_BYTES, this.#granted) ? this.#wait(signal) : undefined;
  }

  /** Gives back bytes that were taken and not needed. */
  giveBack(bytes: number): void {
    this.#used -= bytes;
    this.#granted = Math.min(this.#granted, this.#used + STEP_BYTES);
  }

  async #wait(signal: AbortSignal): Promise<void> {
    let wake = (): void => {};
    const granted = new Promise<void>((resolve) => {
      wake = resolve;
    });
    this.#waiters.add(wake);
    large.add(this);
    BodyLease.#admit();
    if (!this.#waiters.has(wake)) return;
    const seconds = Math.max(0, WAIT_SECONDS - this.secondsWaited);
    try {
      await this.#waits.time(withDeadline(seconds, busyFailure, signal, (stop) => untilAborted(granted, stop)));
    } finally {
      this.#waiters.delete(wake);
    }
  }

  /**
   * Gives room to the waiting leases, oldest first. With the budget spent, a lease may still grow when no other is about to
   * free bytes, so partly read bodies cannot deadlock, and a slow server cannot hold up the rest.
   */
  static #admit(): void {
    const now = performance.now();
    const leases = [...large].sort((a, b) => a.#order - b.#order);
    const running = leases.filter((lease) => lease.#waiters.size === 0);
    const stalled = running
      .filter((lease) => lease.#requests > 0 && now - lease.#grantedAt > STALL_MILLISECONDS)
      .sort((a, b) => a.#grantedAt - b.#grantedAt);
    const active = running.filter((lease) => !stalled.includes(lease));
    let total = leases.reduce((sum, lease) => sum + lease.#granted, 0);
    let isAnyWaiting = false;

    for (const lease of leases.filter((each) => each.#waiters.size > 0)) {
      const added = lease.#used + STEP_BYTES - lease.#granted;
      const goesFirst = (other: BodyLease): boolean =>
        other.#requests === 0 || other.#order < lease.#order || total > CEILING_BYTES;
      if (total + added > SHARED_BYTES && active.some(goesFirst)) {
        isAnyWaiting = true;
        continue;
      }
      while (total > CEILING_BYTES && stalled.length > 0) {
        const slowest = stalled.shift() as BodyLease;
        total -= slowest.#granted;
        large.delete(slowest);
        slowest.#isDropped = true;
        for (const download of slowest.#downloads) download.end(busyFailure());
      }
      total += added;
      lease.#granted += added;
      lease.#grantedAt = now;
      active.push(lease);
      for (const wake of lease.#waiters) wake();
      lease.#waiters.clear();
    }
    // Nothing announces a stall, so it is looked for while anyone waits.
    clearTimeout(stallTimer);
    if (isAnyWaiting) stallTimer = setTimeout(() => BodyLease.#admit(), STALL_MILLISECONDS / 4).unref();
  }
}
