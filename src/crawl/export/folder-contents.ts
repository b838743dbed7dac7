import { createHash } from 'node:crypto';
import { WebError } from '../../core/errors.js';
import { tryParseJson } from '../../core/json.js';
import type { KnownUrl } from '../../core/kept-site.js';
import { keyOfUrl } from '../../core/normalize-url.js';
import { replaceTargets } from '../../markdown/link-syntax.js';
import { pageHash } from '../frontier/dedup.js';
import {
  FOLDER_FORMAT,
  INDEX,
  JOURNAL,
  journalLine,
  MANIFEST,
  type Manifest,
  parseIndex,
  parseManifest,
  type SavedPage,
} from './manifest.js';
import { type PageFile, parsePageFile } from './page-file.js';
import type { SafeDirectory } from './safe-directory.js';

/** What a folder holds: its manifest, and the journal of an unfinished run on top. All by page key. */
export interface FolderContents extends Pick<Manifest, 'url' | 'root' | 'bounds'> {
  pages: Map<string, SavedPage>;
  /** Every URL that the crawl has found, saved or not. */
  known: Map<string, KnownUrl>;
  /** The pages that the unfinished run has done. */
  done: Set<string>;
}

/** Undefined for a folder that holds no crawl. Throws if a file that we would overwrite is someone else's. */
export function loadFolderContents(files: SafeDirectory): FolderContents | undefined {
  const unsafe = [MANIFEST, INDEX, JOURNAL].find((file) => !files.isSafe(file));
  if (unsafe) throw foreignFile(unsafe, files);
  const text = files.read(MANIFEST);
  const manifest = isLostFile(text) ? rebuildManifest(files) : parseManifest(text, files.dir);
  if (!manifest) return undefined;

  const { url, root, bounds } = manifest;
  const contents: FolderContents = { url, root, bounds, pages: new Map(), known: new Map(), done: new Set() };
  // A manifest may have come from anywhere, so its paths are checked like any other.
  for (const page of manifest.pages) addPage(contents, page, [], files.isSafe(page.file));
  for (const known of manifest.pending) addKnown(contents, known);
  for (const line of files.read(JOURNAL)?.split('\n') ?? []) {
    const { data } = journalLine.safeParse(tryParseJson(line));
    if (!data) continue;
    contents.root = data.root;
    contents.done.add(addPage(contents, data.page, data.found, files.isSafe(data.page.file)));
  }
  return contents;
}

/** Records a page and the links that came with it, and gives its key. */
export function addPage(contents: FolderContents, page: SavedPage, found: KnownUrl[], hasFile = true): string {
  const key = keyOfUrl(page.url);
  if (hasFile) contents.pages.set(key, page);
  contents.known.set(key, { url: page.url, depth: page.depth });
  for (const known of found) addKnown(contents, known);
  return key;
}

export function addKnown({ known }: FolderContents, link: KnownUrl): void {
  const key = keyOfUrl(link.url);
  if (!known.has(key)) known.set(key, link);
}

/** The page's content hash, if its file still has the text that was saved. */
export function verifiedHash({ title, hash }: SavedPage, file: PageFile | undefined): string | undefined {
  if (!file) return undefined;
  const { fields, text } = file;
  const current = pageHash({ url: fields.url, title, text });
  if (current === hash) return current;
  // Release 0.1 hashed a page without its link targets.
  const withoutTargets = createHash('sha1').update(`${title}\n${replaceTargets(text, () => '')}`);
  return withoutTargets.digest('base64url') === hash ? current : undefined;
}

/** Whether a file is missing, or is what a power cut leaves of one. */
export function isLostFile(text: string | undefined): text is undefined {
  return !text || /^[\s\0]*$/.test(text);
}

/** With the manifest lost, our llms.txt names the files, and each file its URL. Every page is downloaded again. */
function rebuildManifest(files: SafeDirectory): Manifest | undefined {
  const text = files.read(INDEX);
  if (isLostFile(text)) return undefined;
  const index = parseIndex(text);
  if (!index) throw foreignFile(INDEX, files);
  const pages = index.files.flatMap((file): SavedPage[] => {
    const saved = files.isSafe(file) && parsePageFile(files.read(file));
    if (!saved) return [];
    const { url, title = '' } = saved.fields;
    const hash = pageHash({ url, title, text: saved.text });
    return [{ url, depth: 1, file, title, summary: '', length: saved.text.length, hash }];
  });
  return { version: FOLDER_FORMAT, url: index.url, bounds: '', pages, pending: [] };
}

function foreignFile(file: string, { dir }: SafeDirectory): WebError {
  return new WebError('invalid_input', `${file} in ${dir} is not webtrawl's. Move it away, or choose another folder.`);
}
