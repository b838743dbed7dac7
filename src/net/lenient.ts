// Reads the malformed replies that browsers and curl read. Node's lenient parser takes most of them; the header lines
// and the chunk framing that even it refuses are repaired first.

import type { RequestOptions } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex, Readable } from 'node:stream';

/** As much as curl takes, which is more than Chromium does. */
export const MAX_HEADER_BYTES = 300 * 1024;

const FIELD_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const INTERIM_STATUS = /^\S+ 1\d\d/;
const CHUNKED_FIELD = /^transfer-encoding:.*chunked/im;

/** Options for one request on `socket`, which closes with it, so that a misread length cannot reach another response. */
export function lenientOptions(socket: Socket): RequestOptions {
  // If the iterator closed the socket, that would be reported in place of the parse error that ended the loop.
  const readable = Readable.from(repairResponse(socket.iterator({ destroyOnReturn: false })), { objectMode: false });
  const createConnection = (): Duplex => Duplex.from({ writable: socket, readable });
  return { createConnection, insecureHTTPParser: true, maxHeaderSize: MAX_HEADER_BYTES };
}

/** Repairs the head of the response, that of each 1xx before it, and the framing of its body. */
async function* repairResponse(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pending = '';
  let headBytes = 0;
  let isInBody = false;
  let framing: ChunkRepairer | undefined;
  const repairBody = (bytes: Buffer): Buffer => {
    const repaired = framing ? framing.push(bytes) : bytes;
    if (!repaired) throw parseError('HPE_INVALID_CHUNK_SIZE');
    return repaired;
  };
  for await (const chunk of chunks) {
    if (isInBody) {
      yield repairBody(chunk);
      continue;
    }
    // A blank line may start in the last two bytes of the chunk before.
    let searched = Math.max(0, pending.length - 2);
    pending = (pending + chunk.toString('latin1')).trimStart();
    while (!isInBody) {
      if (!'HTTP/'.startsWith(pending.slice(0, 5).toUpperCase())) throw parseError('HPE_INVALID_CONSTANT');
      const blankLine = /\n\r?\n/.exec(pending.slice(searched));
      if (!blankLine) break;
      const end = searched + blankLine.index;
      const head = repairHead(pending.slice(0, end));
      [pending, searched, isInBody] = [pending.slice(end + blankLine[0].length), 0, !INTERIM_STATUS.test(head)];
      if (isInBody && CHUNKED_FIELD.test(head)) framing = new ChunkRepairer();
      const body = isInBody ? [repairBody(Buffer.from(pending, 'latin1'))] : [];
      yield Buffer.concat([Buffer.from(head, 'latin1'), ...body]);
    }
    headBytes += chunk.length;
    if (!isInBody && headBytes > MAX_HEADER_BYTES) throw parseError('HPE_HEADER_OVERFLOW');
  }
}

/** Unfolds lines, blanks control bytes, drops lines with no usable name, and merges equal Content-Lengths. */
function repairHead(head: string): string {
  const [statusLine = '', ...lines] = head.replace(/\n[ \t]|[^\n -~\x80-\xff]/g, ' ').split('\n');
  const fields: string[] = [];
  const lengths = new Set<string>();
  for (const line of lines) {
    const colon = line.indexOf(':');
    const [name, value] = [line.slice(0, Math.max(0, colon)).trim().toLowerCase(), line.slice(colon + 1)];
    if (name === 'content-length') {
      for (const length of value.split(',')) lengths.add(length.trim().replace(/^\+?0*(?=\d)/, ''));
    } else if (FIELD_NAME.test(name)) fields.push(`${name}:${value.trim()}`);
  }
  const isChunked = fields.some((field) => CHUNKED_FIELD.test(field));
  // Lengths that disagree are passed on, for the parser to refuse.
  const lengthFields = isChunked ? [] : [...lengths].filter(Boolean).map((length) => `content-length:${length}`);
  const status = statusLine.trim().replace(/^\S+ +/, 'HTTP/1.1 ');
  return [status, ...fields, ...lengthFields, '', ''].join('\r\n');
}

function parseError(code: string): Error {
  return Object.assign(new Error('Parse Error'), { code });
}

const SIZE_LINE = /^([\da-f]+)\s*(?:;|$)/i;
const MAX_LINE_BYTES = 16_384;

/**
 * Rewrites the framing of a chunked body in its strict form: CRLF line ends, bare sizes, no extensions and no trailer
 * fields. It adds no last chunk, so a body that was cut stays incomplete.
 */
class ChunkRepairer {
  #expects: 'size' | 'data end' | 'trailer' | 'nothing' = 'size';
  #dataLeft = 0;
  #line = '';

  /** The repaired form of the body's next bytes, or undefined if the framing cannot be read. */
  push(bytes: Buffer): Buffer | undefined {
    const parts: Buffer[] = [];
    for (let start = 0, end = 0; start < bytes.length && this.#expects !== 'nothing'; start = end) {
      if (this.#dataLeft > 0) {
        end = Math.min(bytes.length, start + this.#dataLeft);
        this.#dataLeft -= end - start;
        parts.push(bytes.subarray(start, end));
        continue;
      }
      end = bytes.indexOf('\n', start) + 1 || bytes.length;
      this.#line += bytes.toString('latin1', start, end);
      if (this.#line.length > MAX_LINE_BYTES) return undefined;
      if (!this.#line.endsWith('\n')) break;
      const repaired = this.#repairLine(this.#line.replace(/\r?\n$/, ''));
      if (repaired === undefined) return undefined;
      parts.push(Buffer.from(repaired));
      this.#line = '';
    }
    return Buffer.concat(parts);
  }

  #repairLine(line: string): string | undefined {
    if (this.#expects === 'size') {
      const size = SIZE_LINE.exec(line.trim())?.[1];
      if (!size) return undefined;
      this.#dataLeft = Number.parseInt(size, 16);
      this.#expects = this.#dataLeft > 0 ? 'data end' : 'trailer';
      return `${size}\r\n`;
    }
    if (line) return this.#expects === 'trailer' ? '' : undefined;
    this.#expects = this.#expects === 'trailer' ? 'nothing' : 'size';
    return '\r\n';
  }
}
