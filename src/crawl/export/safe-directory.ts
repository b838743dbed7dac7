import {
  appendFileSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { systemCode } from '../../core/errors.js';

const DRAFT = '.webtrawl-draft';
const RETRY_MILLISECONDS = [10, 30, 100, 300, 1000];

/** Whether another program, such as Windows' indexer or a virus scanner, may be holding the file. */
export function isFileBusy(error: unknown): boolean {
  return ['EPERM', 'EACCES', 'EBUSY'].includes(systemCode(error));
}

/** Files within one folder. Nothing is written through a link, and nothing is ever half written. */
export class SafeDirectory {
  readonly #folders = new Set<string>();
  readonly #descriptors = new Map<string, number>();
  #mayHaveDraft = true;

  constructor(readonly dir: string) {}

  /** Whether `file` lies inside the folder, with no link or other file on the way to it. */
  isSafe(file: string): boolean {
    return this.inspect(file) !== 'unsafe';
  }

  inspect(file: string): 'present' | 'absent' | 'unsafe' {
    const segments = file.split('/');
    if (segments.some((segment) => /^\.*$|[\\:\0]/.test(segment))) return 'unsafe';
    let path = this.dir;
    for (const [index, segment] of segments.entries()) {
      path += sep + segment;
      const info = lstatSync(path, { throwIfNoEntry: false });
      if (!info) return 'absent';
      if (!(index === segments.length - 1 ? info.isFile() : info.isDirectory())) return 'unsafe';
    }
    return 'present';
  }

  read(file: string): string | undefined {
    const path = join(this.dir, file);
    // The decoder drops the BOM that an editor may have added.
    return existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;
  }

  /** Writes a draft and renames it. There is one draft, so the caller must hold the folder's lock. */
  async write(file: string, text: string): Promise<void> {
    const [draft, path] = [join(this.dir, DRAFT), join(this.dir, file)];
    if (!this.#folders.has(dirname(path))) {
      mkdirSync(dirname(path), { recursive: true });
      this.#folders.add(dirname(path));
    }
    // A killed run or a failed write may have left one.
    if (this.#mayHaveDraft) await this.remove(DRAFT);
    this.#mayHaveDraft = true;
    writeFileSync(draft, text, { flag: 'wx' });
    await retryWhileBusy(() => renameSync(draft, path));
    this.#mayHaveDraft = false;
  }

  copy(file: string, newFile: string): void {
    copyFileSync(join(this.dir, file), join(this.dir, newFile), constants.COPYFILE_EXCL);
  }

  /** The file stays open until `close`. */
  append(file: string, text: string): void {
    const descriptor = this.#descriptors.get(file) ?? openSync(join(this.dir, file), 'a');
    this.#descriptors.set(file, descriptor);
    appendFileSync(descriptor, text);
  }

  remove(file: string): Promise<void> {
    return retryWhileBusy(() => rmSync(join(this.dir, file), { force: true }));
  }

  async close(): Promise<void> {
    for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
    this.#descriptors.clear();
    if (this.#mayHaveDraft) await this.remove(DRAFT);
  }
}

async function retryWhileBusy(operation: () => void): Promise<void> {
  for (const milliseconds of RETRY_MILLISECONDS) {
    try {
      return operation();
    } catch (error) {
      if (!isFileBusy(error)) throw error;
      await delay(milliseconds);
    }
  }
  operation();
}
