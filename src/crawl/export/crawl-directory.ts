import { setImmediate } from 'node:timers/promises';
import { WebError } from '../../core/errors.js';
import type { KnownUrl } from '../../core/kept-site.js';
import { keyOfUrl } from '../../core/normalize-url.js';
import { oneLine } from '../../core/text.js';
import { took } from '../../fetch/access-scope.js';
import type { PageObserver } from '../../fetch/page-hooks.js';
import type { Provenance } from '../../fetch/types.js';
import { summarize } from '../../read/summary.js';
import type { CrawlConfig } from '../crawler.js';
import type { EarlierCrawl } from '../resume.js';
import { ChangeLog, type SiteStore, type Visit } from '../site-store.js';
import { fileNames, isInstructionFile, UsedPaths } from './file-name.js';
import {
  addKnown,
  addPage,
  type FolderContents,
  isLostFile,
  loadFolderContents,
  verifiedHash,
} from './folder-contents.js';
import { FOLDER_FORMAT, formatIndex, INDEX, JOURNAL, MANIFEST, type Manifest, type SavedPage } from './manifest.js';
import { formatPageFile, parsePageFile } from './page-file.js';
import { isFileBusy, SafeDirectory } from './safe-directory.js';

/** What a run did to a page's file. `unwritten`: another program held it. `backup`: it is a copy of an edited file. */
export type FileChange = 'added' | 'changed' | 'repaired' | 'unchanged' | 'removed' | 'unwritten' | 'backup';

/**
 * Writes a crawl to a folder, whose lock the caller holds. Each page is noted in a journal once its file is whole, so a
 * killed run loses nothing. The manifest is rewritten when a run ends, and the journal goes when a whole pass has.
 */
export class CrawlDirectory implements SiteStore {
  readonly changes = new ChangeLog();
  /** By file. */
  readonly fileChanges = new Map<string, FileChange>();
  readonly #usedPaths = new UsedPaths();
  /** The keys of pages whose file is missing, or no longer has the text that was saved. */
  readonly #damaged = new Set<string>();

  private constructor(
    private readonly files: SafeDirectory,
    private readonly contents: FolderContents,
    private readonly observer: PageObserver,
  ) {
    for (const { file } of contents.pages.values()) this.#usedPaths.add(file);
  }

  /** `observer` hears of each page that is written or removed. */
  static async open(dir: string, config: CrawlConfig, observer: PageObserver): Promise<CrawlDirectory> {
    const { url, include, exclude, maxDepth, task } = config;
    const files = new SafeDirectory(dir);
    const found = loadFolderContents(files);
    if (found && !(URL.canParse(found.url) && keyOfUrl(found.url) === keyOfUrl(url))) {
      const message = `${dir} holds a crawl of ${oneLine(found.url, 200)}. Give that URL, or choose another folder.`;
      throw new WebError('invalid_input', message);
    }
    const bounds = JSON.stringify({ include, exclude, maxDepth, selector: task.selector });
    const fresh = { url, bounds, pages: found?.pages ?? new Map(), known: new Map(), done: new Set<string>() };
    const hasSameBounds = found?.bounds === bounds;
    const directory = new CrawlDirectory(files, hasSameBounds ? { ...found, url } : fresh, observer);
    await directory.#checkFiles(hasSameBounds);
    if (!hasSameBounds) {
      await files.remove(JOURNAL);
      await directory.#writeManifest();
    }
    return directory;
  }

  get size(): number {
    return this.contents.pages.size;
  }

  get earlier(): EarlierCrawl {
    const { root, known, pages, done } = this.contents;
    const urls = [...new Map<string, KnownUrl>([...pages, ...known])];
    return {
      root,
      known: urls.map(([key, link]) => ({ ...link, saved: pages.get(key), isDone: done.has(key) && pages.has(key) })),
    };
  }

  async savedText(url: string): Promise<string | undefined> {
    const page = this.contents.pages.get(keyOfUrl(url));
    return page && parsePageFile(this.files.read(page.file))?.text;
  }

  async record(crawled: Visit, onSaved: () => void): Promise<void> {
    const { url, root, found } = crawled;
    const before = this.contents.pages.get(keyOfUrl(url));
    const page = crawled.result ? await this.#writePage(crawled, crawled.result, before) : before;
    if (!crawled.result && before) this.fileChanges.set(before.file, 'unchanged');
    this.contents.root = root;
    if (page) {
      addPage(this.contents, page, found);
      // The line break comes first, so that a line cut short by a kill never spoils the next.
      this.files.append(JOURNAL, `\n${JSON.stringify({ root, page, found })}`);
    } else for (const link of [{ url, depth: crawled.depth }, ...found]) addKnown(this.contents, link);
    if (crawled.result) this.observer.onPage(crawled.result.page, crawled.result.provenance);
    onSaved();
  }

  async remove(urls: string[]): Promise<void> {
    for (const url of urls) await this.#removePage(url);
  }

  async #removePage(url: string): Promise<void> {
    const key = keyOfUrl(url);
    const page = this.contents.pages.get(key);
    if (!page) return;
    if (this.#damaged.has(key)) this.#backUp(page.file);
    await this.files.remove(page.file);
    this.contents.pages.delete(key);
    this.contents.known.set(key, { url, depth: page.depth, isGone: true });
    this.fileChanges.set(page.file, 'removed');
    this.changes.note(url, 'removed');
    this.observer.onGone(url);
  }

  async close(isPassComplete: boolean): Promise<void> {
    // A first run that read nothing leaves no claim on the folder.
    if (this.size === 0) await this.files.remove(MANIFEST);
    else await this.files.write(INDEX, formatIndex(await this.#writeManifest()));
    await this.files.close();
    if (isPassComplete) await this.files.remove(JOURNAL);
  }

  /** Takes the validators from each page that must be downloaded again, and renames files that an agent would obey. */
  async #checkFiles(hasSameBounds: boolean): Promise<void> {
    for (const [key, page] of this.contents.pages) {
      // Lets the lock's timer run while a large folder is read.
      await setImmediate();
      const content = this.files.read(page.file);
      const hash = verifiedHash(page, parsePageFile(content));
      page.hash = hash ?? page.hash;
      if (!hash) this.#damaged.add(key);
      if (!hash) this.contents.done.delete(key);
      // Under other bounds, links were judged differently, so an unchanged page must show them again.
      if (!hash || !hasSameBounds) Object.assign(page, { etag: undefined, lastModified: undefined });
      if (!isInstructionFile(page.file)) continue;
      const oldFile = page.file;
      page.file = this.#chooseName(page.finalUrl ?? page.url, this.contents.root ?? this.contents.url);
      if (content) await this.files.write(page.file, content);
      await this.files.remove(oldFile);
    }
  }

  /** Undefined if the file stays as it was, because another program holds it. */
  async #writePage(
    { url, depth, root }: Visit,
    { page, provenance, hash, copy }: NonNullable<Visit['result']>,
    before: SavedPage | undefined,
  ): Promise<SavedPage | undefined> {
    const file = before?.file ?? this.#chooseName(page.url, root);
    const content = formatPageFile(page);
    const isDamaged = this.#damaged.has(keyOfUrl(url));
    try {
      if (isDamaged) this.#backUp(file, content);
      if (!before || content !== this.files.read(file)) await this.files.write(file, content);
    } catch (error) {
      if (!isFileBusy(error)) throw error;
      return void this.fileChanges.set(file, 'unwritten');
    }
    const sameText = isDamaged ? 'repaired' : 'unchanged';
    this.fileChanges.set(file, before ? (before.hash === hash ? sameText : 'changed') : 'added');
    if (before?.hash !== hash) this.changes.note(url, before ? 'changed' : 'added');
    const details = { title: page.title, summary: summarize(page), length: page.text.length };
    return { url, depth, file, ...details, ...copy, restrictions: restrictionsOn(provenance) };
  }

  /** Copies a file that someone may have edited. One that was only emptied or cut short holds nothing to keep. */
  #backUp(file: string, replacement = ''): void {
    const content = this.files.read(file);
    if (isLostFile(content) || replacement.startsWith(content.replace(/\0|\ufffd$/g, ''))) return;
    let backup = `${file}.bak`;
    for (let number = 2; this.files.inspect(backup) !== 'absent'; number++) backup = `${file}.${number}.bak`;
    this.files.copy(file, backup);
    this.fileChanges.set(backup, 'backup');
  }

  async #writeManifest(): Promise<Manifest> {
    const { url, root, bounds, pages, known } = this.contents;
    const pending = [...known].flatMap(([key, link]) => (pages.has(key) ? [] : link));
    const manifest: Manifest = { version: FOLDER_FORMAT, url, root, bounds, pages: [...pages.values()], pending };
    await this.files.write(MANIFEST, `${JSON.stringify(manifest, undefined, 1)}\n`);
    return manifest;
  }

  /** A file that is already there is reused only if it is blank, or is this page, left by a run that was killed. */
  #chooseName(url: string, root: string): string {
    const isFree = (file: string): boolean => {
      const status = this.#usedPaths.has(file) ? 'unsafe' : this.files.inspect(file);
      if (status !== 'present') return status === 'absent';
      const content = this.files.read(file);
      return isLostFile(content) || parsePageFile(content)?.fields.url === url;
    };
    for (const name of fileNames(new URL(url), new URL(root))) {
      const file = this.#usedPaths.respell(name);
      if (!isFree(file)) continue;
      this.#usedPaths.add(file);
      return file;
    }
    const message = `Other files in ${this.files.dir} have every name for a page. Choose an empty folder.`;
    throw new WebError('invalid_input', message, { quote: url });
  }
}

/** Only the kinds are saved: a folder gets shared, and a digest of a weak password can be reversed. */
function restrictionsOn({ storable, scope }: Provenance): string[] | undefined {
  const kinds = {
    'no-store': !storable,
    credentials: took(scope, 'credentials'),
    private: took(scope, 'privateAddresses'),
  };
  const present = Object.entries(kinds).flatMap(([kind, applies]) => (applies ? kind : []));
  return present.length > 0 ? present : undefined;
}
