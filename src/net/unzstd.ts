import { Decompress } from 'fzstd';

const MAGIC = 0xfd2fb528;
const RUN_LENGTH_BLOCK = 1;
/** A window is refused if it is over both this and the size limit. fzstd allocates any window up to 2 GB, and moves all of it for each block. */
const MAX_WINDOW_BYTES = 8 * 1024 * 1024;

/** Decodes a zstd body, giving undefined past `limit`. It runs in a thread, since a crafted block can take minutes. */
export function unzstd(bytes: Uint8Array, limit: number): Uint8Array | undefined {
  const blocks: Uint8Array[] = [];
  let length = 0;
  const keep = (block: Uint8Array): void => {
    length += block.length;
    if (length > limit) throw new RangeError('Past the limit.');
    blocks.push(block);
  };
  try {
    for (const { frame, windowBytes } of frames(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))) {
      if (windowBytes > Math.max(MAX_WINDOW_BYTES, limit)) return undefined;
      new Decompress(keep).push(frame, true);
    }
  } catch (error) {
    if (length > limit) return undefined;
    throw error;
  }
  return Buffer.concat(blocks);
}

/** Each frame with the window that its header asks for (RFC 8878, section 3.1), which fzstd cannot be told to limit. */
function* frames(bytes: Buffer): Generator<{ frame: Buffer; windowBytes: number }> {
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    if (bytes.readUInt32LE(start) !== MAGIC) throw new Error('Not a zstd frame.');
    const [flags, window] = [bytes.readUInt8(start + 4), bytes.readUInt8(start + 5)];
    const isSingleSegment = (flags >> 5) & 1;
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : isSingleSegment;
    const dictionaryBytes = (1 << (flags & 3)) >> 1;
    end = start + 6 - isSingleSegment + dictionaryBytes + sizeBytes;
    // A single segment's window is its content's size.
    const windowBytes = isSingleSegment
      ? bytes.readUIntLE(end - sizeBytes, Math.min(sizeBytes, 6))
      : 2 ** (7 + (window >> 3)) * (8 + (window & 7));
    for (let isLast = 0; !isLast; ) {
      const header = bytes.readUIntLE(end, 3);
      isLast = header & 1;
      end += 3 + (((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3);
    }
    // The checksum flag is also the checksum's length.
    end += flags & 4;
    yield { frame: bytes.subarray(start, end), windowBytes };
  }
}
