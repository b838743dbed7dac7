import { Runtime } from '../api/runtime.js';
import type { Settings, SiteName } from '../api/settings/types.js';
import { toWebError } from '../core/errors.js';
import { pluralize } from '../core/text.js';
import type { SiteReader } from '../fetch/site-reader.js';
import { checkProviders } from '../search/check.js';
import { missingTokenMessage, readToken } from '../sites/token.js';
import type { CommandContext } from './context.js';

/** One line of `doctor`. */
export interface Check {
  name: string;
  /** `missing` is an optional part that is absent; `broken` is one that was asked for and cannot work. */
  status: 'ok' | 'missing' | 'warning' | 'broken';
  detail: string;
}

const READER_TIMEOUT_SECONDS = 15;

/** `doctor --online`: one real query to each configured search provider and site reader. */
export async function checkOnline({ settings, signal }: CommandContext): Promise<Check[]> {
  return (await Promise.all([checkSearch(settings, signal), checkReaders(settings, signal)])).flat();
}

async function checkSearch(settings: Settings, signal: AbortSignal): Promise<Check[]> {
  const providers = await checkProviders(settings, signal);
  return providers.map((outcome) =>
    outcome.ok
      ? {
          name: outcome.provider,
          status: 'ok',
          detail: `${pluralize(outcome.results, 'result')} in ${Math.round(outcome.milliseconds)} ms`,
        }
      : broken(outcome.provider, outcome.error),
  );
}

async function checkReaders(settings: Settings, signal: AbortSignal): Promise<Check[]> {
  const timeout = Math.min(settings.timeout, READER_TIMEOUT_SECONDS);
  const runtime = new Runtime({ ...settings, timeout, cache: false, index: false, redisUrl: undefined });
  const checks = runtime.readers.flatMap((reader) =>
    reader.sample ? checkReader(runtime, reader, reader.sample, signal) : [],
  );
  return Promise.all(checks).finally(() => runtime.close());
}

/** Only a reader that the settings name can be `broken`: the others were not asked for, and fall back to the page. */
async function checkReader(runtime: Runtime, reader: SiteReader, sample: URL, signal: AbortSignal): Promise<Check> {
  const { name } = reader;
  const own = runtime.settings.sites[name as SiteName];
  if (typeof own === 'object' && own.tokenEnv && !readToken(own.tokenEnv)) {
    return { name, status: 'broken', detail: missingTokenMessage(name) };
  }
  const started = performance.now();
  try {
    const page = await runtime.loader.checkReader(reader, sample, signal);
    const milliseconds = Math.round(performance.now() - started);
    if (page) return { name, status: 'ok', detail: `read ${sample.href} in ${milliseconds} ms` };
  } catch (error) {
    if (toWebError(error).status !== 404) return { ...broken(name, error), status: own ? 'broken' : 'warning' };
  }
  // A server of one's own has other pages than the public site.
  const detail = `Its API answers, but does not have ${sample.href}. Fetch a page that you know, to check the rest.`;
  return { name, status: 'warning', detail };
}

function broken(name: string, error: unknown): Check {
  const { message, quote } = toWebError(error);
  return { name, status: 'broken', detail: quote ? `${message} It said: ${JSON.stringify(quote)}` : message };
}
