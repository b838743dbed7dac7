// What an EPUB's package says of the book: its chapters in reading order, their names, and its metadata.

import { WebError } from '../../core/errors.js';
import type { PageMetadata } from '../../core/metadata.js';
import { oneLine } from '../../core/text.js';
import type { Part } from '../office/package.js';
import { child, children, descendants, type XmlElement } from '../office/xml.js';

const MAX_FIELD_LENGTH = 300;

export interface Chapter {
  /** Undefined if the file lacks it. */
  part: Part | undefined;
  mediaType: string;
  /** From the table of contents. */
  label?: string;
}

export interface Book {
  title: string;
  metadata: PageMetadata;
  /** Where the package document is in the zip. */
  packagePath: string;
  chapters: Chapter[];
  hasPictures: boolean;
}

/** The part that an address in `from` leads to, whatever its fragment. */
export function partAt(from: Part, address = ''): Part | undefined {
  return from.at(address.replace(/[?#].*/s, ''));
}

function wordsOf(element: XmlElement | undefined): string {
  return element ? oneLine([...element.children.map(wordsOf), element.text].join(' '), MAX_FIELD_LENGTH) : '';
}

/** The first name that EPUB 3's navigation document, or EPUB 2's NCX, gives each part. */
function readLabels(contents: Part | undefined): Map<Part | undefined, string> {
  const labels = new Map<Part | undefined, string>();
  if (!contents) return labels;
  const add = (address: string | undefined, label: XmlElement | undefined): void => {
    const part = partAt(contents, address);
    if (part && !labels.has(part)) labels.set(part, wordsOf(label));
  };
  const addPoint = (point: XmlElement): void => {
    add(child(point, 'content')?.attributes.src, child(point, 'navLabel'));
    children(point, 'navPoint').forEach(addPoint);
  };
  descendants(contents.root, 'navPoint').forEach(addPoint);
  const toc = descendants(contents.root, 'nav').find(({ attributes }) => attributes.type?.includes('toc'));
  for (const link of descendants(toc, 'a')) add(link.attributes.href, link);
  return labels;
}

/** Many free books list their fonts as encrypted, so only an encrypted chapter means DRM. */
function refuseDrm(root: Part, chapters: Chapter[]): void {
  const references = descendants(root.at('META-INF/encryption.xml')?.root, 'CipherReference');
  const encrypted = new Set(references.map(({ attributes }) => partAt(root, attributes.URI)));
  if (!chapters.some(({ part }) => part && encrypted.has(part))) return;
  throw new WebError(
    'unsupported',
    'This EPUB is locked with DRM, so its text cannot be read. Look for a DRM-free copy.',
  );
}

export function readBook(root: Part, container: Part): Book {
  const opf = partAt(root, descendants(container.root, 'rootfile')[0]?.attributes['full-path']);
  if (!opf) throw new Error('The package document is missing.');
  const items = descendants(opf.root, 'item').map(({ attributes }) => attributes);
  const byId = new Map(items.map((item) => [item.id, item]));
  const spine = descendants(opf.root, 'itemref').map(({ attributes }) => byId.get(attributes.idref));
  const chapters: Chapter[] = [...new Set(spine)].map((item) => ({
    part: partAt(opf, item?.href),
    mediaType: item?.['media-type'] ?? '',
  }));
  refuseDrm(root, chapters);
  const contents =
    items.find(({ properties = '' }) => /\bnav\b/.test(properties)) ??
    items.find((item) => item['media-type']?.includes('ncx'));
  const labels = readLabels(partAt(opf, contents?.href));
  const stated = (name: string): string[] =>
    descendants(child(opf.root, 'metadata'), name).map(wordsOf).filter(Boolean);
  return {
    title: stated('title')[0] ?? '',
    metadata: {
      author: oneLine(stated('creator').join(', '), MAX_FIELD_LENGTH) || undefined,
      date: stated('date')[0]?.replace(/(?<=^\d{4}-\d\d-\d\d)T.*/, ''),
      language: stated('language')[0],
    },
    packagePath: opf.path,
    chapters: chapters.map((chapter) => ({ ...chapter, label: labels.get(chapter.part) })),
    hasPictures: items.some((item) => item['media-type']?.startsWith('image/')),
  };
}
