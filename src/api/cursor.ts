// A cursor is a random name for stored state. The state never changes, so a call that failed can be repeated.
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRaw } from 'node:zlib';
import { WebError } from '../core/errors.js';
import { type CacheEntry, digest } from '../fetch/cache/store.js';
import type { Runtime } from './runtime.js';

/** Each names one shape of state. */
type CursorFormat = 'crawl-cursor-4' | 'grep-cursor-3' | 'map-cursor-2';

/** The body is the state, as deflated JSON. Few cursors are ever used, and as objects an hour's worth would swell a service's heap. */
interface CursorEntry extends CacheEntry {
  /** The state may hold signed-in text, so it opens only while these logins are there. */
  loginIds?: Record<string, string | undefined>;
}

/** A cursor is named before its state is known, because the name takes room in the result that decides the state. */
export function newCursor(): string {
  return randomBytes(16).toString('hex');
}

export async function saveCursor(runtime: Runtime, format: CursorFormat, cursor: string, state: object): Promise<void> {
  const packed = await promisify(deflateRaw)(JSON.stringify(state), { level: constants.Z_BEST_SPEED });
  // zlib's result is a view of a far larger buffer, which a copy does not keep alive.
  const entry: CursorEntry = { loginIds: runtime.logins.idsInUse(), body: Buffer.from(new Uint8Array(packed).buffer) };
  await runtime.cache.put(cursorKey(runtime, format, cursor), entry, { disk: false });
}

export async function loadCursor<State>(runtime: Runtime, format: CursorFormat, cursor: string): Promise<State> {
  const entry = await runtime.cache.get<CursorEntry>(cursorKey(runtime, format, cursor), { memory: false });
  const loginIds = Object.entries(entry?.loginIds ?? {});
  if (entry && loginIds.every(([origin, id]) => !id || runtime.logins.idOf(origin) === id))
    return JSON.parse((await promisify(inflateRaw)(entry.body)).toString());
  const message =
    'The cursor is unknown or has expired. Call again without it; pages already read come from the cache.';
  throw new WebError('invalid_input', message);
}

/** A cursor never opens under other permissions than those that read its pages. */
function cursorKey({ loader, settings }: Runtime, format: CursorFormat, cursor: string): string {
  return digest(format, cursor.trim(), loader.guard.rules, settings.headers);
}
