// Reads the documents out of an npm tarball, in a worker thread. The archive is streamed, and nothing reaches the disk.

import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { createTarDecoder } from 'modern-tar';
import { WebError } from '../../core/errors.js';
import { byteSize } from '../../core/text.js';

/** What the registry says of the tarball's bytes. */
export interface Checksums {
  /** Subresource Integrity: `sha512-BASE64`, perhaps several. */
  integrity?: string;
  /** SHA-1 in hex, which is all that old versions have. */
  shasum?: string;
}

export interface PackageFiles {
  /** The documents' bytes, one after another. One buffer crosses threads far faster than thousands. */
  bytes: Uint8Array;
  /** Where each document is in `bytes`, by its path in the package. */
  places: Map<string, [start: number, end: number]>;
  /** The paths that a crawl reads, Markdown first. */
  listed: string[];
  readme?: string;
  hasTypes: boolean;
  /** The number of documents whose path no URL can name. */
  oddPaths: number;
  /** Whether the registry gave a checksum. */
  isChecked: boolean;
}

const LIMITS = { unpacked: 500_000_000, entries: 100_000, documents: 80_000_000, path: 1000 };
const STRONGEST_FIRST = ['sha512', 'sha384', 'sha256', 'sha1'];
const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const README = /^readme(?:\.(?:md|markdown|mdx|txt|rst|adoc))?$/i;

export async function unpackDocuments(tarball: Uint8Array, checksums: Checksums): Promise<PackageFiles> {
  const isChecked = checkIntegrity(tarball, checksums);
  const { documents, oddPaths } = await readDocuments(tarball).catch((error: unknown) => {
    if (error instanceof WebError) throw error;
    const message = "The package's tarball is not a whole tar archive. Try again later, or use another version.";
    throw new WebError('bad_response', message, { cause: error });
  });
  const places: PackageFiles['places'] = new Map();
  let end = 0;
  for (const [path, { length }] of documents) {
    places.set(path, [end, end + length]);
    end += length;
  }
  const paths = [...documents.keys()].sort((a, b) => a.split('/').length - b.split('/').length || (a < b ? -1 : 1));
  const readmes = paths.filter((path) => README.test(path));
  const readme = readmes.find((path) => MARKDOWN.test(path)) ?? readmes[0];
  const own = paths.filter((path) => !/(?:^|\/)node_modules\//.test(path));
  const types = own.filter((path) => DECLARATIONS.test(path) && !isTwin(path, documents));
  const listed = [...new Set([...(readme ? [readme] : []), ...own.filter((path) => MARKDOWN.test(path)), ...types])];
  const bytes = Buffer.concat([...documents.values()]);
  return { bytes, places, listed, readme, hasTypes: types.length > 0, oddPaths, isChecked };
}

/** As npm does, it goes by the strongest algorithm given. False if there is none. */
function checkIntegrity(tarball: Uint8Array, { integrity = '', shasum }: Checksums): boolean {
  const given = integrity.split(/\s+/).map((entry) => entry.replace(/\?.*/, ''));
  if (shasum) given.push(`sha1-${Buffer.from(shasum, 'hex').toString('base64')}`);
  const algorithm = STRONGEST_FIRST.find((name) => given.some((entry) => entry.startsWith(`${name}-`)));
  if (!algorithm) return false;
  if (given.includes(`${algorithm}-${createHash(algorithm).update(tarball).digest('base64')}`)) return true;
  throw new WebError(
    'bad_response',
    "The package's tarball failed its integrity check, so it was not read: it is damaged or was altered. Try again later, or use another registry.",
  );
}

async function readDocuments(tarball: Uint8Array): Promise<{ documents: Map<string, Buffer>; oddPaths: number }> {
  const documents = new Map<string, Buffer>();
  let [entries, size, oddPaths] = [0, 0, 0];
  const archive = Readable.toWeb(Readable.from(decompress(tarball))) as ReadableStream<Uint8Array>;
  for await (const { header, body } of archive.pipeThrough(createTarDecoder({ strict: true }))) {
    if (++entries > LIMITS.entries) throw tooLarge(`has over ${LIMITS.entries.toLocaleString('en-US')} files`);
    if (header.size > LIMITS.unpacked) throw tooLarge(`unpacks to over ${byteSize(LIMITS.unpacked)}`);
    // npm drops the top folder, whatever its name, and every link.
    const segments = header.name.split(/[/\\]/).filter((segment) => segment && segment !== '.');
    const path = segments.slice(1).join('/');
    const isWanted = header.type === 'file' && isDocument(path);
    const isOdd = segments.includes('..') || path.length > LIMITS.path || /[\p{Cc}\p{Cs}]/u.test(path);
    if (isWanted && isOdd) oddPaths++;
    if (!isWanted || isOdd) {
      await body.cancel();
      continue;
    }
    size += header.size;
    if (size > LIMITS.documents) throw tooLarge(`has over ${byteSize(LIMITS.documents)} of Markdown and declarations`);
    const chunks: Uint8Array[] = [];
    for await (const chunk of body) chunks.push(chunk);
    documents.set(path, Buffer.concat(chunks));
  }
  return { documents, oddPaths };
}

async function* decompress(tarball: Uint8Array): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of createGunzip({ chunkSize: 256 * 1024 }).end(tarball)) {
    size += chunk.length;
    if (size > LIMITS.unpacked) throw tooLarge(`unpacks to over ${byteSize(LIMITS.unpacked)}`);
    yield chunk;
  }
}

function isDocument(path: string): boolean {
  return MARKDOWN.test(path) || DECLARATIONS.test(path) || README.test(path) || path === 'package.json';
}

/** Whether it is a `.d.cts` or `.d.mts` that differs from the `.d.ts` beside it only in the extensions that it imports. */
function isTwin(path: string, documents: Map<string, Buffer>): boolean {
  const plain = path.replace(/\.[cm]ts$/, '.ts');
  const textOf = (each: string): string | undefined =>
    documents
      .get(each)
      ?.toString()
      .replace(/\.[cm](?=js["']|ts\.map)/g, '.');
  return plain !== path && textOf(plain) === textOf(path);
}

function tooLarge(how: string): WebError {
  return new WebError('too_large', `The package's tarball ${how}, which is the limit. Read its repository instead.`);
}
