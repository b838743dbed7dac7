import type { Page, Request } from 'playwright-core';
import { type Notice, notice } from '../../core/notice.js';
import { forbidsStoring } from '../response-headers.js';

/** How long to wait for what a step set off, in milliseconds. */
export interface Patience {
  /** For timers, and for text that keeps changing. */
  timers: number;
  /** With nothing pending. */
  quiet: number;
}

export const AFTER_PRESS: Patience = { timers: 3000, quiet: 150 };

export function ranOutNotice(progress: string): Notice {
  const text = `${progress}, so more remains. This is what the page had by then; the operator can raise the timeout setting.`;
  return notice('actions_unfinished', text);
}

interface Tick {
  timers: number;
  changes: number;
}

const REQUEST_MILLISECONDS = 8000;
/** Chromium never finishes a `no-store` request whose body no script reads. */
const UNREAD_BODY_MILLISECONDS = 1000;
/** The kinds of request whose replies can become text. */
export const TEXT_REQUESTS = new Set(['document', 'script', 'stylesheet', 'xhr', 'fetch']);

/** A loaded page that is being scrolled or clicked. It waits only for what each step set off, so a page's clock costs no time. */
export class Tab {
  /** Until when each open request is waited for. */
  readonly #requests = new Map<Request, number>();
  #activeAt = 0;

  constructor(
    readonly page: Page,
    /** When to stop, on the `performance` clock. */
    public deadline: number,
  ) {
    const finish = (request: Request): void => {
      if (this.#requests.delete(request)) this.#activeAt = performance.now();
    };
    page.on('request', (request) => {
      if (TEXT_REQUESTS.has(request.resourceType()))
        this.#requests.set(request, performance.now() + REQUEST_MILLISECONDS);
    });
    page.on('response', (response) => {
      const mayNeverFinish = this.#requests.has(response.request()) && forbidsStoring(response.headers());
      if (mayNeverFinish) this.#requests.set(response.request(), performance.now() + UNREAD_BODY_MILLISECONDS);
    });
    page.on('requestfinished', finish).on('requestfailed', finish);
  }

  get hasTime(): boolean {
    return performance.now() < this.deadline;
  }

  /** Runs a script as the start of a step: the timers that the page sets from now on are waited for. */
  step<Result>(script: string): Promise<Result> {
    return this.page.evaluate<Result>(`window.__webtrawlActivity.mark(), ${script}`);
  }

  /** Waits until the page has done what the last step set off. Gives false if the deadline came first. */
  async settle({ timers, quiet }: Patience): Promise<boolean> {
    const started = performance.now();
    let changes: number | undefined;
    let busyAt = started;
    while (this.hasTime && !this.page.isClosed()) {
      const asked = performance.now();
      // A navigation fails the script, and counts as a change.
      const tick = await this.page.evaluate<Tick>('window.__webtrawlActivity.tick()').catch(() => undefined);
      const now = performance.now();
      const isLoading = [...this.#requests.values()].some((until) => now < until);
      const hasChanged = changes !== undefined && tick?.changes !== changes;
      const isWorking = !tick || tick.timers > 0 || hasChanged;
      const isFetching = (isLoading || this.#activeAt > asked) && now - started < REQUEST_MILLISECONDS;
      changes = tick?.changes;
      if (isFetching || (isWorking && now - Math.max(started, this.#activeAt) < timers)) busyAt = now;
      else if (now - busyAt >= quiet) return true;
      if (now - started > REQUEST_MILLISECONDS + timers) return true;
    }
    return false;
  }
}
