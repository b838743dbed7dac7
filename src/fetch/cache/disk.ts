import { randomBytes, randomUUID } from 'node:crypto';
import { type Stats, statSync } from 'node:fs';
import {
  appendFile,
  mkdir,
  readdir,
  readFile,
  rename,
  stat,
  truncate,
  unlink,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { systemCode, WebError } from '../../core/errors.js';
import type { BodyLease } from '../body-budget.js';
import { CACHE_FORMAT, NO_BODY, type Store } from './store.js';

const BLOCK = 4096;
const ENTRY_NAME = /^[\da-f]{40}(\.[\w-]+\.tmp)?$/;
/** A ticket is an empty file that stands for a batch of entries which some process has yet to write. */
const TICKET_NAME = /^[\da-f]{40}\.ticket\.tmp$/;
const ABANDONED_MILLISECONDS = 600_000;

const ignore = (): undefined => undefined;

/** Most look-ups miss, and a blocking call costs far less than a trip to another thread and an error. */
function statNow(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Stops every process's unwritten entries from reaching `folder`, where they would undo a purge. */
async function revokeTickets(folder: string): Promise<void> {
  const tickets = ((await readdir(folder).catch(ignore)) ?? []).filter((name) => TICKET_NAME.test(name));
  await Promise.all(tickets.map((name) => unlink(join(folder, name)).catch(ignore)));
}

/** Deletes the cache's own files under `dir`, of every format, and no others. Unlike a store, it reports a failure. */
export async function clearDiskCache(dir: string): Promise<{ entries: number; bytes: number }> {
  const cleared = { entries: 0, bytes: 0 };
  const ifPresent = (error: unknown): undefined => {
    if (['ENOENT', 'ENOTDIR'].includes(systemCode(error))) return undefined;
    const message = `The cache in ${dir} could not be cleared (${systemCode(error)}). Check the folder's permissions.`;
    throw new WebError('storage', message, { cause: error });
  };
  const list = async (folder: string): Promise<string[]> => (await readdir(folder).catch(ifPresent)) ?? [];
  for (const version of (await list(dir)).filter((name) => /^v\d+$/.test(name))) {
    await revokeTickets(join(dir, version));
    for (const name of await list(join(dir, version))) {
      const path = join(dir, version, name);
      const info = ENTRY_NAME.test(name) || name === 'ledger' ? await stat(path).catch(ifPresent) : undefined;
      if (!info?.isFile()) continue;
      await unlink(path).catch(ifPresent);
      cleared.entries += Number(name !== 'ledger');
      cleared.bytes += info.size;
    }
  }
  return cleared;
}

/**
 * One file an entry, written whole and then renamed, so that processes need no lock.
 * They share a ledger whose length is the blocks in use: appending is atomic, and one `stat` says when to evict.
 */
export class DiskStore implements Store {
  protected readonly folder: string;
  readonly #ledger: string;
  #unreportedBlocks = 0;
  #accounting: Promise<void> = Promise.resolve();

  constructor(
    dir: string,
    protected readonly maxBytes: number,
  ) {
    this.folder = join(dir, `v${CACHE_FORMAT}`);
    this.#ledger = join(this.folder, 'ledger');
  }

  async get(key: string, lease?: BodyLease): Promise<Buffer | undefined> {
    const path = join(this.folder, key);
    const info = statNow(path);
    if (!info) return undefined;
    await lease?.take(info.size);
    const bytes = await readFile(path).catch(ignore);
    // Eviction goes by modification time, so a read counts as one.
    if (bytes) void utimes(path, new Date(), new Date()).catch(ignore);
    return bytes;
  }

  /** Whether an entry is small enough to be written. */
  takes(bytes: Buffer): boolean {
    return bytes.length <= this.maxBytes / 2;
  }

  async put(key: string, bytes: Buffer): Promise<void> {
    if (!this.takes(bytes)) return this.delete(key);
    const path = join(this.folder, key);
    const draft = `${path}.${randomUUID()}.tmp`;
    try {
      await this.#create(draft, bytes);
      await rename(draft, path);
    } catch {
      return unlink(draft).catch(ignore);
    }
    await this.countWritten([bytes]);
  }

  delete(key: string): Promise<void> {
    return this.#remove(key);
  }

  /** Deletes every entry, or those whose bytes `matches` accepts. */
  async purge(matches?: (bytes: Buffer) => boolean): Promise<void> {
    await revokeTickets(this.folder);
    for (const name of (await readdir(this.folder).catch(ignore)) ?? []) {
      if (!ENTRY_NAME.test(name)) continue;
      const bytes = matches && (await readFile(join(this.folder, name)).catch(ignore));
      if (!matches || (bytes && matches(bytes))) await this.#remove(name);
    }
    // This also corrects the ledger.
    await this.#evict().catch(ignore);
  }

  close(): Promise<void> {
    return this.#report();
  }

  /** Makes a ticket, and gives its name. On a disk that refuses it, the ticket is as good as revoked. */
  protected async takeTicket(): Promise<string> {
    const name = `${randomBytes(20).toString('hex')}.ticket.tmp`;
    await this.#create(join(this.folder, name), NO_BODY).catch(ignore);
    return name;
  }

  protected async countWritten(entries: Buffer[]): Promise<void> {
    for (const { length } of entries) this.#unreportedBlocks += Math.ceil(length / BLOCK);
    if (this.#unreportedBlocks * BLOCK > this.maxBytes / 200) await this.#report();
  }

  async #create(path: string, bytes: Buffer): Promise<void> {
    const write = (): Promise<void> => writeFile(path, bytes, { mode: 0o600, flag: 'wx' });
    await write().catch(async (error: unknown) => {
      if (systemCode(error) !== 'ENOENT') throw error;
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await write();
    });
  }

  async #remove(name: string): Promise<void> {
    const path = join(this.folder, name);
    if (statNow(path)) await unlink(path).catch(ignore);
  }

  /** Enters this process's writes in the ledger, and evicts if the cache is full. */
  #report(): Promise<void> {
    this.#accounting = this.#accounting.then(() => this.#account()).catch(ignore);
    return this.#accounting;
  }

  async #account(): Promise<void> {
    const blocks = this.#unreportedBlocks;
    if (blocks === 0) return;
    this.#unreportedBlocks = 0;
    await appendFile(this.#ledger, Buffer.alloc(blocks), { mode: 0o600 });
    const { size } = await stat(this.#ledger);
    // A new ledger knows nothing of the files already there.
    if (size * BLOCK > this.maxBytes || size === blocks) await this.#evict();
  }

  async #evict(): Promise<void> {
    const files = [];
    for (const name of await readdir(this.folder)) {
      const info = ENTRY_NAME.test(name) ? await stat(join(this.folder, name)).catch(ignore) : undefined;
      if (!info) continue;
      if (!name.endsWith('.tmp')) files.push({ name, blocks: Math.ceil(info.size / BLOCK), used: info.mtimeMs });
      else if (Date.now() - info.mtimeMs > ABANDONED_MILLISECONDS) await this.#remove(name);
    }
    let blocks = files.reduce((sum, file) => sum + file.blocks, 0);
    for (const file of files.sort((a, b) => a.used - b.used)) {
      if (blocks * BLOCK <= this.maxBytes * 0.8) break;
      await this.#remove(file.name);
      blocks -= file.blocks;
    }
    await truncate(this.#ledger, blocks);
  }
}
