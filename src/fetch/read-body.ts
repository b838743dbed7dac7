import { WebError } from '../core/errors.js';
import type { HttpResponse } from '../net/client.js';
import { decodeContent } from '../net/content-encoding.js';
import { type BodyLease, busyFailure } from './body-budget.js';

interface BodyOptions {
  host: string;
  limit: number;
  lease: BodyLease;
  signal: AbortSignal;
}

/** A server may hang up on a reader that has paused for this long, which says nothing about the site. */
const PATIENCE_SECONDS = 1;
const ROOM_GROWTH = 3;

/** Reads and decodes a body as `lease` finds room for it. Undefined past `limit`. */
export async function readBody(
  reply: HttpResponse,
  { host, limit, lease, signal }: BodyOptions,
): Promise<Buffer | undefined> {
  const waitedBefore = lease.secondsWaited;
  const sent = await reply
    .read(limit, (bytes) => lease.take(bytes, signal))
    .catch((error: unknown) => {
      const isCutOff = error instanceof WebError && error.code === 'connection';
      throw isCutOff && lease.secondsWaited - waitedBefore > PATIENCE_SECONDS ? busyFailure(error) : error;
    });
  if (sent.length > limit) return undefined;
  const encoding = reply.headers['content-encoding'];
  if (!encoding) return sent;

  // The decoded size is known only afterwards, so decoding starts again with more room until the body fits.
  for (let room = Math.max(lease.spareBytes + sent.length, 1); ; room *= ROOM_GROWTH) {
    const allowed = Math.min(room, limit);
    await lease.take(allowed - sent.length, signal);
    const body = await decodeContent(sent, { encoding, host, limit: allowed, signal });
    lease.giveBack(allowed - (body ?? sent).length);
    if (body || allowed === limit) return body;
  }
}
