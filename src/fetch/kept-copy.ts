import { toWebError, WebError } from '../core/errors.js';
import { withoutAnchor } from '../core/hosts.js';
import { notice } from '../core/notice.js';
import type { LoadContext } from './load-context.js';
import { toLoadedPage, withNotices } from './loaded-page.js';
import type { HookRunner, KeptPage } from './page-hooks.js';
import type { LoadedPage } from './types.js';

const DOWN_CODES = ['dns', 'connection', 'tls', 'timeout', 'bad_response'];

/** The index's copy of one URL, for one load: it opens an offset, or stands in for a site that is down. */
export class KeptCopy {
  /** A sentence that says why the index could not be read, once that has happened. */
  unreadable: string | undefined;
  readonly #url: URL;
  readonly #context: LoadContext;
  readonly #startIndex: number | undefined;
  readonly #hooks: HookRunner;

  constructor(url: URL, context: LoadContext, startIndex: number | undefined, hooks: HookRunner) {
    this.#url = url;
    this.#context = context;
    this.#startIndex = startIndex;
    this.#hooks = hooks;
  }

  async forOffset(): Promise<LoadedPage | undefined> {
    return this.#context.options.view === 'main' ? this.#toLoaded(await this.#find('offset')) : undefined;
  }

  /** The copy if `error` means that the site is down. Otherwise `error`, with what there is to say about a copy. */
  async forFailure(error: WebError): Promise<LoadedPage | WebError> {
    if (['blocked', 'invalid_input'].includes(error.code)) return error;
    // A `startIndex` of 0 may come from recall, or be a client's default. So the site is asked first, and the kept copy second.
    const opensOffset = this.#startIndex === 0 && this.#context.options.view === 'main';
    const kept = await this.#find(opensOffset && isDown(error) ? 'offset' : 'offline');
    const loaded = isDown(error) && this.#toLoaded(kept);
    if (loaded) {
      const cause = error.message.split('. ', 1)[0];
      const text = `The site could not be read (${cause}), so this is the copy in the index. \`maxAge: 0\` gives the error instead.`;
      return { ...loaded, page: withNotices(loaded.page, [notice('offline_copy', text)]) };
    }
    const advice = kept
      ? 'The index has a kept copy: a fetch with only `startIndex: 1` reads it, and recall searches it.'
      : this.unreadable;
    return advice ? withAdvice(error, advice) : error;
  }

  async #find(reason: 'offline' | 'offset'): Promise<KeptPage | undefined> {
    try {
      return await this.#hooks.findPage(new URL(withoutAnchor(this.#url.href)), reason);
    } catch (error) {
      this.unreadable = `The index may have a kept copy, but could not be read: ${toWebError(error).message}`;
      return undefined;
    }
  }

  #toLoaded(kept: KeptPage | undefined): LoadedPage | undefined {
    const { options, maxAge = Number.POSITIVE_INFINITY } = this.#context;
    const { view, selector, archived, actions, screenshot } = options;
    // The index has only the main view. It is given for a whole-page request too, since the site cannot be read.
    if (
      !kept ||
      selector ||
      archived ||
      actions ||
      screenshot ||
      view === 'raw' ||
      Date.now() - kept.fetchedAt >= maxAge * 1000
    )
      return undefined;
    const provenance = {
      requestedUrl: this.#url.href,
      options,
      // The index has it on disk already, and `index remove` must leave no copy there.
      storable: false,
      scope: kept.source?.scope ?? {},
      validators: { url: kept.page.url },
      fetchedAt: kept.fetchedAt,
      rendered: false,
    };
    return toLoadedPage(kept.page, provenance, { fragment: this.#url.hash, fromCache: true });
  }
}

export function withAdvice(error: WebError, advice: string): WebError {
  return new WebError(error.code, `${error.message} ${advice}`, { ...error.toJSON(), cause: error });
}

/** Whether the site failed to answer, as opposed to answering that the page is not to be had. */
function isDown({ code, status = 0, retryable }: WebError): boolean {
  if (code === 'http_status') return status >= 500 || status === 408;
  return DOWN_CODES.includes(code) || status === 429 || (code === 'robots' && retryable);
}
