import { crc32 } from 'node:zlib';

export { contentHash, digest } from '../../core/digest.js';

/** Bytes by key. A store never fails: trouble is a miss, or a write that did not happen. */
export interface Store {
  get(key: string): Promise<Buffer | undefined>;
  put(key: string, bytes: Buffer, isConfidential?: boolean): Promise<void>;
}

/** JSON data, with bytes kept beside it as they are. */
export interface CacheEntry {
  body: Buffer;
}

export const CACHE_FORMAT = 1;

/** The body of an entry that is all JSON. */
export const NO_BODY = Buffer.alloc(0);

const HEADER_BYTES = 8;

/** Format 1: a CRC-32 of all that follows, the JSON's length, the JSON, the body. */
export function encodeEntry({ body, ...data }: CacheEntry): Buffer {
  const json = JSON.stringify(data);
  const jsonBytes = Buffer.byteLength(json);
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + jsonBytes + body.length);
  bytes.writeUInt32BE(jsonBytes, 4);
  bytes.write(json, HEADER_BYTES);
  bytes.set(body, HEADER_BYTES + jsonBytes);
  bytes.writeUInt32BE(crc32(bytes.subarray(4)), 0);
  return bytes;
}

export function decodeEntry(bytes: Buffer): CacheEntry | undefined {
  if (bytes.length <= HEADER_BYTES || bytes.readUInt32BE(0) !== crc32(bytes.subarray(4))) return undefined;
  const bodyStart = HEADER_BYTES + bytes.readUInt32BE(4);
  return { ...JSON.parse(bytes.toString('utf8', HEADER_BYTES, bodyStart)), body: bytes.subarray(bodyStart) };
}
