// A cursor is a random name for stored state. The state never changes, so a call that failed can be repeated.
import { randomBytes } from 'node:crypto';
import { WebError } from '../core/errors.js';
import { type CacheEntry, digest, NO_BODY } from '../fetch/cache/store.js';
import type { Runtime } from './runtime.js';

/** Each names one shape of state. `cursor` is format 1 of a crawl's, which is only read. */
type CursorFormat = 'cursor' | 'crawl-cursor-3' | 'grep-cursor-2';

export async function saveCursor(runtime: Runtime, format: CursorFormat, state: object): Promise<string> {
  const cursor = randomBytes(16).toString('hex');
  await runtime.cache.put(cursorKey(runtime, format, cursor), { ...state, body: NO_BODY }, { disk: false });
  return cursor;
}

/** The state is shared with other calls: do not change it. */
export function findCursor<State>(runtime: Runtime, format: CursorFormat, cursor: string): Promise<State | undefined> {
  return runtime.cache.get<State & CacheEntry>(cursorKey(runtime, format, cursor), { memory: false });
}

export function unknownCursor(): WebError {
  const message =
    'The cursor is unknown or has expired. Call again without it; pages already read come from the cache.';
  return new WebError('invalid_input', message);
}

/** A cursor never opens under other permissions than those that read its pages. */
function cursorKey({ loader, settings }: Runtime, format: CursorFormat, cursor: string): string {
  return digest(format, cursor.trim(), loader.guard.rules, settings.headers);
}
