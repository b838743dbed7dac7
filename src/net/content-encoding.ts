import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { systemCode, WebError } from '../core/errors.js';
import type { WorkerPool } from '../core/workers/pool.js';
import { unzstdTask } from './worker-tasks.js';

/** Throws ERR_BUFFER_TOO_LARGE if the result would be longer than `limit`. */
type Decoder = (bytes: Buffer, limit: number) => Promise<Buffer>;
type ZlibFunction = (bytes: Buffer, options: object, done: zlib.CompressCallback) => void;

const GZIP_FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16 };
const ZLIB_HEADER_BYTES = 2;

function fromZlib(decode: ZlibFunction, options = {}): Decoder {
  return (bytes, limit) => promisify(decode)(bytes, { ...options, maxOutputLength: limit, chunkSize: 128 * 1024 });
}

const gunzip = fromZlib(zlib.gunzip);
const inflate = fromZlib(zlib.inflate);
const inflateRaw = fromZlib(zlib.inflateRaw);

/**
 * Browsers read gzip that lacks its trailer, or has other bytes after it. The deflate stream inside marks its own end,
 * so a body that was really cut still fails, as does one whose checksum is there and wrong.
 */
const gunzipLeniently: Decoder = (bytes, limit) =>
  gunzip(bytes, limit).catch(async (error: unknown) => {
    if (systemCode(error) === 'ERR_BUFFER_TOO_LARGE' || bytes.readUInt16BE(0) !== 0x1f8b) throw error;
    const stream = bytes.subarray(gzipHeaderLength(bytes));
    const inflated: unknown = await fromZlib(zlib.inflateRaw, { info: true })(stream, limit);
    const { buffer, engine } = inflated as { buffer: Buffer; engine: zlib.InflateRaw };
    const trailer = stream.subarray(engine.bytesWritten);
    const isCorrupt = trailer.length >= 4 && trailer.readUInt32LE(0) !== zlib.crc32(buffer);
    const hasFailedMember = trailer[8] === 0x1f && trailer[9] === 0x8b;
    if (isCorrupt || hasFailedMember) throw error;
    return buffer;
  });

/** Servers send "deflate" both with and without its zlib wrapper, and with the wrapper's checksum missing. */
const inflateLeniently: Decoder = (bytes, limit) => {
  if ((bytes.readUInt8(0) & 0x0f) !== 8) return inflateRaw(bytes, limit);
  return inflate(bytes, limit).catch((error: unknown) => {
    if (systemCode(error) !== 'Z_BUF_ERROR') throw error;
    return inflateRaw(bytes.subarray(ZLIB_HEADER_BYTES), limit);
  });
};

/** RFC 1952, section 2.3. */
function gzipHeaderLength(bytes: Buffer): number {
  const flags = bytes.readUInt8(3);
  let length = 10;
  if (flags & GZIP_FLAGS.extra) length += 2 + bytes.readUInt16LE(length);
  if (flags & GZIP_FLAGS.name) length = bytes.indexOf(0, length) + 1;
  if (flags & GZIP_FLAGS.comment) length = bytes.indexOf(0, length) + 1;
  return flags & GZIP_FLAGS.headerCrc ? length + 2 : length;
}

const ZLIB_DECODERS = new Map<string, Decoder>([
  ['gzip', gunzipLeniently],
  ['x-gzip', gunzipLeniently],
  ['br', fromZlib(zlib.brotliDecompress)],
  ['deflate', inflateLeniently],
]);

/** zstd is read but not asked for: its decoder is JavaScript, and slower than these. */
export const ACCEPT_ENCODING = 'gzip, br, deflate';

/** Threads for zstd alone, since a search provider's reply has no loader's pool at hand. Idle ones hold no process open. */
let zstdPool: Promise<WorkerPool> | undefined;

async function decodeZstd(bytes: Buffer, limit: number, signal: AbortSignal): Promise<Buffer | undefined> {
  zstdPool ??= import('../core/workers/pool.js').then(({ WorkerPool }) => new WorkerPool());
  const decoded = await (await zstdPool).run(unzstdTask, [bytes, limit], { signal });
  return decoded && Buffer.from(decoded.buffer, decoded.byteOffset, decoded.length);
}

/** Undoes a `Content-Encoding`, giving undefined past `limit`. Like browsers, it ignores names that it does not know. */
export async function decodeContent(
  bytes: Buffer,
  { encoding = '', host, limit, signal }: { encoding?: string; host: string; limit: number; signal: AbortSignal },
): Promise<Buffer | undefined> {
  if (bytes.length > limit) return undefined;
  let decoded = bytes;
  const names = encoding.toLowerCase().split(/[\s,]+/, 5);
  for (const name of names.reverse()) {
    const decode = name === 'zstd' ? decodeZstd : ZLIB_DECODERS.get(name);
    if (!decode || decoded.length === 0) continue;
    try {
      const next = await decode(decoded, limit, signal);
      if (!next) return undefined;
      decoded = next;
    } catch (error) {
      if (systemCode(error) === 'ERR_BUFFER_TOO_LARGE') return undefined;
      if (signal.aborted) throw error;
      const message = `The ${name} body from ${host} is corrupt or cut off. Try again, or use another source.`;
      throw new WebError('bad_response', message, { retryable: true, cause: error });
    }
  }
  return decoded;
}
