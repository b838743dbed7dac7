import { linkedAbortController } from '../core/abort.js';
import { PRINT } from '../core/budget.js';
import { abortError, toWebError, WebError } from '../core/errors.js';
import { parseOptions } from '../core/options/parse.js';
import { TIME_LIMIT_OPTION } from '../core/options/specs.js';
import type { WorkerPool } from '../core/workers/pool.js';
import { type SearchStatus, searchStatus } from '../search/choice.js';
import type { LongCallOptions } from './call-options.js';
import { CRAWL_OPTIONS, SAVE_OPTIONS } from './crawl/options.js';
import { FETCH_MANY_OPTIONS, FETCH_OPTIONS } from './fetch/options.js';
import { GREP_OPTIONS } from './grep/options.js';
import { OPERATIONS } from './operations.js';
import {
  INDEX_ADD_OPTIONS,
  INDEX_FOLDER_OPTIONS,
  INDEX_REFRESH_OPTIONS,
  INDEX_REMOVE_OPTIONS,
  RECALL_OPTIONS,
} from './recall/options.js';
import type { Runtime } from './runtime.js';
import { RUNTIME } from './runtime-of.js';
import { SEARCH_OPTIONS } from './search/options.js';
import { checkSettings } from './settings/check.js';
import { resolveSettings } from './settings/resolve.js';
import type { Settings, WebSettings } from './settings/types.js';
import type { Web } from './types.js';

type Loaded<Code> = Code & { runtime: Runtime };

interface LazyWebOptions {
  hasManyUsers?: boolean;
  /** Threads to use in place of the `Web`'s own. Their owner closes them. */
  pool?: WorkerPool;
}

/** What the tools need to know of a `Web`. */
export interface WebDescription extends Pick<Settings, 'maxLength' | 'offerSearch'> {
  search: SearchStatus;
  hasIndex: boolean;
  /** Recall covers added sites, and not the pages that were merely read. */
  addedOnly?: boolean;
}

/** A function under a symbol, so that it survives `{ ...web }` and a Proxy, and printing a `Web` shows no key. */
const DESCRIBE = Symbol('describe');

const { cursor: _cursor, ...ITERATOR_OPTIONS } = CRAWL_OPTIONS;

/**
 * Opens the web under `settings`, which win over `WEBTRAWL_*` variables. It reads no settings file and does no I/O.
 *
 * @throws A `WebError` with the code `invalid_input` that names an unknown key or a bad value.
 */
export function createWeb(settings: WebSettings = {}): Web {
  return createLazyWeb(resolveSettings(checkSettings(settings, (path) => path.join('.') || 'settings')));
}

export function describeWeb(web: Web): WebDescription {
  const describe = Reflect.get(Object(web), DESCRIBE);
  if (!describe) throw new WebError('invalid_input', 'The tools need a Web. Give them the value of createWeb().');
  return describe();
}

/** Checks each call's arguments, and loads the runtime and that call's code on first use. */
export function createLazyWeb(settings: Settings, { hasManyUsers = false, pool }: LazyWebOptions = {}): Web {
  const addedOnly = hasManyUsers && settings.index !== false && !settings.index.shareReads;
  const lifetime = linkedAbortController();
  let loading: Promise<Runtime> | undefined;

  async function load<Code>(loadCode: () => Promise<Code>, signal: AbortSignal): Promise<Loaded<Code>> {
    if (signal.aborted) throw abortError(signal);
    loading ??= import('./runtime.js').then(({ Runtime }) => new Runtime(settings, { addedOnly, hasManyUsers, pool }));
    const [runtime, code] = await Promise.all([loading, loadCode()]);
    if (signal.aborted) throw abortError(signal);
    return { ...code, runtime };
  }

  async function call<Code, T>(
    loadCode: () => Promise<Code>,
    signal: AbortSignal | undefined,
    work: (loaded: Loaded<Code>, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const controller = linkedAbortController(lifetime.signal, signal);
    try {
      return await work(await load(loadCode, controller.signal), controller.signal);
    } catch (error) {
      throw toWebError(error);
    } finally {
      controller.end();
    }
  }

  const web: Web = {
    search: (query, { signal, ...options } = {}) =>
      call(OPERATIONS.search, signal, ({ search, runtime }, stop) =>
        search(runtime, parseOptions(SEARCH_OPTIONS, { ...options, query }), stop, Reflect.get(options, PRINT)),
      ),

    fetch: (url, { signal, ...options } = {}) =>
      call(OPERATIONS.fetch, signal, ({ fetchPage, runtime }, stop) =>
        fetchPage(runtime, parseOptions(FETCH_OPTIONS, { ...options, url }), stop, Reflect.get(options, PRINT)),
      ),

    fetchMany: (urls, { signal, ...options } = {}) =>
      call(OPERATIONS.fetchMany, signal, ({ fetchMany, runtime }, stop) =>
        fetchMany(runtime, parseOptions(FETCH_MANY_OPTIONS, { ...options, urls }), stop, Reflect.get(options, PRINT)),
      ),

    download: (url, { signal } = {}) =>
      call(OPERATIONS.download, signal, ({ download, runtime }, stop) =>
        download(runtime, parseOptions({ url: FETCH_OPTIONS.url }, { url }).url, stop),
      ),

    grep: (url, pattern, { signal, timeLimit, onProgress, ...options } = {}) =>
      call(OPERATIONS.site, signal, ({ grepTarget, runtime }, stop) =>
        grepTarget(
          runtime,
          parseOptions(GREP_OPTIONS, { ...options, url, pattern }),
          checkControl({ timeLimit, onProgress }, stop),
          Reflect.get(options, PRINT),
        ),
      ),

    survey: (url, { signal, timeLimit, onProgress, ...options } = {}) =>
      call(OPERATIONS.site, signal, ({ surveyTarget, runtime }, stop) =>
        surveyTarget(
          runtime,
          parseOptions(CRAWL_OPTIONS, { ...options, url }),
          checkControl({ timeLimit, onProgress }, stop),
          Reflect.get(options, PRINT),
        ),
      ),

    map: (url, { signal, timeLimit, onProgress, ...options } = {}) =>
      call(OPERATIONS.site, signal, ({ mapTarget, runtime }, stop) =>
        mapTarget(
          runtime,
          parseOptions(CRAWL_OPTIONS, { ...options, url }),
          checkControl({ timeLimit, onProgress }, stop),
          Reflect.get(options, PRINT),
        ),
      ),

    async *crawl(url, { signal, timeLimit, onProgress, ...options } = {}) {
      const request = { ...parseOptions(ITERATOR_OPTIONS, { ...options, url }), cursor: undefined };
      const controller = linkedAbortController(lifetime.signal, signal);
      try {
        const control = checkControl({ timeLimit, onProgress }, controller.signal);
        const { crawlTarget, runtime } = await load(OPERATIONS.site, controller.signal);
        return yield* crawlTarget(runtime, request, control);
      } catch (error) {
        throw toWebError(error);
      } finally {
        controller.end();
      }
    },

    save: (url, dir, { signal, timeLimit, onProgress, ...options } = {}) =>
      call(OPERATIONS.site, signal, ({ saveTarget, runtime }, stop) =>
        saveTarget(
          runtime,
          parseOptions(SAVE_OPTIONS, { ...options, url, dir }),
          checkControl({ timeLimit, onProgress }, stop),
        ),
      ),

    recall: (query, { signal, ...options } = {}) =>
      call(OPERATIONS.recall, signal, ({ recall, runtime }, stop) =>
        recall(runtime, parseOptions(RECALL_OPTIONS, { ...options, query }), stop, Reflect.get(options, PRINT)),
      ),

    index: {
      add: (url, { signal, timeLimit, onProgress, ...options } = {}) =>
        call(OPERATIONS.site, signal, ({ addTarget, runtime }, stop) =>
          addTarget(
            runtime,
            parseOptions(INDEX_ADD_OPTIONS, { ...options, url }),
            checkControl({ timeLimit, onProgress }, stop),
          ),
        ),
      addFolder: (dir, { signal } = {}) =>
        call(OPERATIONS.addFolder, signal, ({ addFolder, runtime }, stop) =>
          addFolder(runtime, parseOptions(INDEX_FOLDER_OPTIONS, { dir }).dir, stop),
        ),
      list: ({ signal } = {}) =>
        call(OPERATIONS.manageIndex, signal, ({ listIndex, runtime }, stop) => listIndex(runtime, stop)),
      refresh: (site, { signal, timeLimit, onProgress, ...options } = {}) =>
        call(OPERATIONS.refresh, signal, ({ refreshSites, runtime }, stop) =>
          refreshSites(
            runtime,
            parseOptions(INDEX_REFRESH_OPTIONS, { ...options, site }),
            checkControl({ timeLimit, onProgress }, stop),
          ),
        ),
      remove: (site) =>
        call(OPERATIONS.manageIndex, undefined, ({ removeFromIndex, runtime }) =>
          removeFromIndex(runtime, parseOptions(INDEX_REMOVE_OPTIONS, { site }).site),
        ),
      clear: () => call(OPERATIONS.manageIndex, undefined, ({ clearIndex, runtime }) => clearIndex(runtime)),
    },

    async close() {
      const loaded = loading;
      loading = undefined;
      lifetime.end(new WebError('cancelled', 'This Web was closed. Call createWeb for a new one.'));
      await (await loaded)?.close();
    },
  };
  const { maxLength, offerSearch } = settings;
  const describe = (): WebDescription => ({
    maxLength,
    offerSearch,
    hasIndex: Boolean(settings.index),
    addedOnly,
    search: searchStatus(settings.search),
  });
  const runtime = async (): Promise<Runtime> => (await load(async () => ({}), lifetime.signal)).runtime;
  return Object.assign(web, { [RUNTIME]: runtime, [DESCRIBE]: describe });
}

function checkControl(
  { timeLimit, onProgress }: LongCallOptions,
  signal: AbortSignal,
): LongCallOptions & { signal: AbortSignal } {
  if (onProgress && typeof onProgress !== 'function') {
    throw new WebError('invalid_input', 'onProgress is not valid. Give a function.');
  }
  return { ...parseOptions({ timeLimit: TIME_LIMIT_OPTION }, { timeLimit }), onProgress, signal };
}
