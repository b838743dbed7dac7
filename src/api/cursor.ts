// A cursor is a random name for stored state. The state never changes, so a call that failed can be repeated.
import { randomBytes } from 'node:crypto';
import { WebError } from '../core/errors.js';
import { type CacheEntry, digest, NO_BODY } from '../fetch/cache/store.js';
import type { Runtime } from './runtime.js';

/** Each names one shape of state. */
type CursorFormat = 'crawl-cursor-3' | 'grep-cursor-2' | 'map-cursor-1';

interface CursorEntry extends CacheEntry {
  /** The state may hold signed-in text, so it opens only while these logins are there. */
  loginIds?: Record<string, string | undefined>;
}

/** A cursor is named before its state is known, because the name takes room in the result that decides the state. */
export function newCursor(): string {
  return randomBytes(16).toString('hex');
}

export async function saveCursor(runtime: Runtime, format: CursorFormat, cursor: string, state: object): Promise<void> {
  await runtime.cache.put(
    cursorKey(runtime, format, cursor),
    { ...state, loginIds: runtime.logins.idsInUse(), body: NO_BODY },
    { disk: false },
  );
}

/** The state is shared with other calls: do not change it. */
export async function loadCursor<State>(runtime: Runtime, format: CursorFormat, cursor: string): Promise<State> {
  const state = await runtime.cache.get<State & CursorEntry>(cursorKey(runtime, format, cursor), { memory: false });
  const loginIds = Object.entries(state?.loginIds ?? {});
  if (state && loginIds.every(([origin, id]) => !id || runtime.logins.idOf(origin) === id)) return state;
  const message =
    'The cursor is unknown or has expired. Call again without it; pages already read come from the cache.';
  throw new WebError('invalid_input', message);
}

/** A cursor never opens under other permissions than those that read its pages. */
function cursorKey({ loader, settings }: Runtime, format: CursorFormat, cursor: string): string {
  return digest(format, cursor.trim(), loader.guard.rules, settings.headers);
}
