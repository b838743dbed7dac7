// Downloads the other files that a conversion asks for: a page's style sheets, or the targets of an API description's `$ref`s.
import { setMaxListeners } from 'node:events';
import { WebError } from '../core/errors.js';
import type { LinkedFile } from '../formats/source.js';
import type { CachedResponse } from './cache/responses.js';
import { hostRateLimit, type LoadContext, obeysRobots } from './load-context.js';
import { followRedirects, Redirect } from './redirects.js';
import { isRedirect, redirectLocation } from './response-headers.js';
import type { RobotsGate } from './robots/gate.js';
import type { ReaderDeps } from './site-reader.js';
import { TimeBudget } from './time-budget.js';
import type { LoaderSettings } from './types.js';

export interface LinkedFileDeps extends Pick<ReaderDeps, 'guard' | 'client'> {
  robots: RobotsGate;
  settings: LoaderSettings;
}

export interface LinkedFileLimits {
  files: number;
  fileBytes: number;
  totalBytes: number;
  /** The files get this share of the time left, so that a slow one costs a notice and not the page. */
  timeShare: number;
  /** A reply of this content type is not the file. */
  wrongType?: RegExp;
}

const AT_ONCE = 8;

/** Reads one page's files through the guard, robots.txt and the cache. */
export class LinkedFiles {
  /** Every response on the way, for the page's access scope. */
  readonly responses: CachedResponse[] = [];
  isComplete = true;
  readonly #limits: LinkedFileLimits;
  readonly #deps: LinkedFileDeps;
  readonly #context: LoadContext;
  readonly #signal: AbortSignal;
  readonly #lanes: Promise<unknown>[] = [];
  #asked = 0;
  #bytes = 0;

  constructor(limits: LinkedFileLimits, deps: LinkedFileDeps, context: LoadContext) {
    this.#limits = limits;
    this.#deps = deps;
    this.#context = context;
    const milliseconds = Math.ceil(Math.max(0, context.budget.secondsLeft) * limits.timeShare * 1000);
    this.#signal = AbortSignal.any([context.budget.signal, AbortSignal.timeout(milliseconds)]);
    // Each download listens more than once, and Node warns of a leak past ten listeners.
    setMaxListeners(0, this.#signal);
  }

  /** Undefined if the file is refused, missing or past a limit. */
  async read(url: URL | null): Promise<LinkedFile | undefined> {
    try {
      if (!url || this.#asked >= this.#limits.files) throw new WebError('too_large', 'Too many linked files.');
      const lane = this.#asked++ % AT_ONCE;
      const file = Promise.allSettled([this.#lanes[lane]]).then(() => this.#readFile(url));
      this.#lanes[lane] = file;
      return await file;
    } catch {
      this.#context.budget.signal.throwIfAborted();
      this.isComplete = false;
      return undefined;
    }
  }

  async #readFile(url: URL): Promise<LinkedFile> {
    const { totalBytes, wrongType } = this.#limits;
    this.#signal.throwIfAborted();
    if (this.#bytes > totalBytes) throw new WebError('too_large', 'The linked files are too large.');
    const { status, headers, body, url: found } = await this.#download(url);
    if (status !== 200 || wrongType?.test(headers['content-type'] ?? '')) {
      throw new WebError('bad_response', 'Not the linked file.');
    }
    this.#bytes += body.length;
    if (this.#bytes > totalBytes) throw new WebError('too_large', 'The linked files are too large.');
    return { url: found, text: new TextDecoder().decode(body) };
  }

  #download(url: URL): Promise<CachedResponse> {
    const { guard, client, robots, settings } = this.#deps;
    const context = this.#context;
    return followRedirects(url, { guard, linked: true }, async (hop) => {
      const budget = new TimeBudget(context.budget.secondsLeft, this.#signal);
      const rules = obeysRobots(settings, context) ? await robots.check(hop, budget) : undefined;
      const rateLimit = context.paced ? hostRateLimit(settings, rules) : undefined;
      const maxBytes = Math.min(this.#limits.fileBytes, settings.maxBytes);
      // A crawl's pages share their files, so its `maxAge` must not have them downloaded for each.
      const maxAge = context.inCrawl ? undefined : context.maxAge;
      const request = { ...hop, variant: 'file' as const, rateLimit, maxBytes };
      const { response, cookies } = await client.get(request, { ...context, budget, maxAge, inCrawl: false });
      this.responses.push(response);
      return isRedirect(response)
        ? new Redirect(redirectLocation(response.headers), response.status, cookies)
        : response;
    });
  }
}
