// An Office file is a zip of parts, which name one another through relationships.

import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { unzipSync } from 'fflate';
import { byteSize } from '../../core/text.js';
import { asBuffer, inflatesPast, zipStreams } from '../inflated-size.js';
import { MAX_INFLATED_BYTES, tooLarge } from './limits.js';
import { children, parseXml, type XmlElement } from './xml.js';

interface Relationship {
  /** The last word of the type's URI, which the strict and transitional schemas share. */
  type: string;
  target: string;
}

interface Archive {
  /** By lower-case path, since part names ignore case. */
  files: Map<string, Uint8Array>;
  parts: Map<string, Part>;
}

export class Part {
  #relationships: Map<string | undefined, Relationship> | undefined;
  #root: XmlElement | undefined;

  constructor(
    private readonly archive: Archive,
    readonly path: string,
  ) {}

  get bytes(): Uint8Array {
    return this.archive.files.get(this.path) ?? new Uint8Array();
  }

  get root(): XmlElement | undefined {
    this.#root ??= parseXml(this.bytes);
    return this.#root;
  }

  /** The part that a relationship's id leads to. */
  follow(id: string | undefined): Part | undefined {
    const target = this.#readRelationships().get(id)?.target;
    return target ? this.at(target) : undefined;
  }

  /** The part at a path relative to this one. */
  at(target: string): Part | undefined {
    const path = posix.resolve(posix.dirname(this.path), partName(target));
    const { files, parts } = this.archive;
    if (files.has(path) && !parts.has(path)) parts.set(path, new Part(this.archive, path));
    return parts.get(path);
  }

  /** The first related part of a type, such as `styles`. */
  related(type: string): Part | undefined {
    const found = [...this.#readRelationships()].find(([, relationship]) => relationship.type === type);
    return found && this.follow(found[0]);
  }

  /** The address that a hyperlink's relationship holds. */
  address(id: string | undefined): string | undefined {
    const relationship = this.#readRelationships().get(id);
    return relationship?.type === 'hyperlink' ? relationship.target : undefined;
  }

  #readRelationships(): Map<string | undefined, Relationship> {
    if (this.#relationships) return this.#relationships;
    const { dir, base } = posix.parse(this.path);
    const bytes = this.archive.files.get(posix.join(dir, '_rels', `${base}.rels`));
    this.#relationships = new Map(
      children(bytes && parseXml(bytes), 'Relationship').map(({ attributes: { Id = '', Type = '', Target = '' } }) => [
        Id,
        { type: posix.basename(Type), target: Target },
      ]),
    );
    return this.#relationships;
  }
}

function partName(path: string): string {
  return percentDecode(path).replaceAll('\\', '/').toLowerCase();
}

/** Throws for a zip that unpacks to more than the limit. */
export async function checkUnpackedSize(zip: Uint8Array): Promise<void> {
  const refusal = tooLarge(`unpacks to more than ${byteSize(MAX_INFLATED_BYTES)}`);
  // The stated sizes refuse an honest file at once. They may lie, so the real ones are measured before any is kept.
  let stated = 0;
  unzipSync(zip, {
    filter({ originalSize }) {
      stated += originalSize;
      if (stated > MAX_INFLATED_BYTES) throw refusal;
      return false;
    },
  });
  if (await inflatesPast(zipStreams(asBuffer(zip)), MAX_INFLATED_BYTES)) throw refusal;
}

/** The top of a zip, from which `at` reaches the files that `isWanted` accepts. */
export async function openArchive(zip: Uint8Array, isWanted: (name: string) => boolean): Promise<Part> {
  await checkUnpackedSize(zip);
  const entries = Object.entries(unzipSync(zip, { filter: ({ name }) => isWanted(name) }));
  const files = new Map(entries.map(([name, bytes]) => [posix.resolve('/', partName(name)), bytes]));
  return new Part({ files, parts: new Map() }, '/');
}

/** The package's main part, or the one at `usualPath` if it names none. */
export async function openMainPart(zip: Uint8Array, usualPath: string): Promise<Part | undefined> {
  const root = await openArchive(zip, (name) => /\.(?:xml|rels|bin)$/i.test(name));
  return root.related('officeDocument') ?? root.at(usualPath);
}
