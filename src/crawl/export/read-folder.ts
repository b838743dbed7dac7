import { statSync } from 'node:fs';
import { join } from 'node:path';
import { WebError } from '../../core/errors.js';
import { tryParseJson } from '../../core/json.js';
import type { KnownUrl, SavedCopy } from '../../core/kept-site.js';
import type { PageMetadata } from '../../core/metadata.js';
import { loadFolderContents, verifiedHash } from './folder-contents.js';
import type { SavedPage } from './manifest.js';
import { parsePageFile } from './page-file.js';
import { SafeDirectory } from './safe-directory.js';

export interface FolderPage extends KnownUrl, SavedCopy, Pick<SavedPage, 'restrictions'> {
  title: string;
  /** Undefined if its file is missing or has lost its front matter. */
  text?: string;
  metadata: PageMetadata;
  /** When its file was written, in epoch milliseconds. */
  fetchedAt: number;
}

interface CrawlFolder {
  url: string;
  root?: string;
  include?: string[];
  exclude?: string[];
  maxDepth?: number;
  selector?: string;
  /** Links that have no file. */
  pending: KnownUrl[];
  /** Each file is read when its turn comes. */
  pages: Iterable<FolderPage>;
}

/** Reads a folder that `crawl --out` wrote, without changing it. */
export function readCrawlFolder(dir: string): CrawlFolder {
  const files = new SafeDirectory(dir);
  const contents = statSync(dir, { throwIfNoEntry: false })?.isDirectory() && loadFolderContents(files);
  if (!contents) {
    throw new WebError('invalid_input', `${dir} holds no crawl. Give a folder that "webtrawl crawl --out" wrote.`);
  }
  const { url, root, bounds, pages, known } = contents;
  const { include, exclude, maxDepth, selector } = Object(tryParseJson(bounds));
  const pending = [...known].flatMap(([key, link]) => (pages.has(key) ? [] : link));
  function* readPages(): Generator<FolderPage> {
    for (const page of pages.values()) yield readFolderPage(files, page);
  }
  return { url, root, include, exclude, maxDepth, selector, pending, pages: { [Symbol.iterator]: readPages } };
}

function readFolderPage(files: SafeDirectory, saved: SavedPage): FolderPage {
  const { url, depth, finalUrl, title, restrictions, etag, lastModified, converter } = saved;
  const file = parsePageFile(files.read(saved.file));
  const { author, date, modified, language, siteName, description, canonical }: Record<string, string> =
    file?.fields ?? {};
  const hash = verifiedHash(saved, file);
  return {
    ...{ url, depth, finalUrl, title, restrictions },
    // Validators would confirm a text that has been edited or damaged.
    ...(hash ? { hash, etag, lastModified, converter } : { hash: saved.hash }),
    text: file?.text,
    metadata: { author, date, modified, language, siteName, description, canonical },
    fetchedAt: file ? Math.floor(statSync(join(files.dir, saved.file)).mtimeMs) : 0,
  };
}
