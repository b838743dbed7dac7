import { linkedAbortController } from '../../core/abort.js';
import { systemCode, WebError } from '../../core/errors.js';
import { notice, toWarnings } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { pluralize } from '../../core/text.js';
import type { CrawlConfig } from '../../crawl/crawler.js';
import { CrawlDirectory, type FileChange } from '../../crawl/export/crawl-directory.js';
import { lockFolder } from '../../crawl/export/lock.js';
import type { Runtime } from '../runtime.js';
import { resolvePath } from '../settings/resolve.js';
import { type Control, crawlConfig } from './crawl.js';
import type { SAVE_OPTIONS } from './options.js';
import { recrawl } from './recrawl.js';
import type { SavedCrawl } from './types.js';

type SaveRequest = ParsedOptions<typeof SAVE_OPTIONS>;

/** Crawls into a folder, going on from an interrupted run, or else revalidating a finished one. */
export async function saveCrawl(runtime: Runtime, request: SaveRequest, control: Control): Promise<SavedCrawl> {
  const dir = resolvePath(request.dir);
  const config = crawlConfig(runtime, request, { view: 'main', snapshot: false });
  const lockLost = linkedAbortController();
  const controller = linkedAbortController(control.signal, lockLost.signal);
  try {
    const unlock = await lockFolder(dir, control.signal, lockLost.end);
    const run = { config, request: { ...request, dir }, control: { ...control, signal: controller.signal } };
    return await saveLocked(runtime, run, lockLost.signal).finally(unlock);
  } catch (error) {
    if (error instanceof WebError || !/^E[A-Z]+$/.test(systemCode(error))) throw error;
    const message = `Cannot write to ${dir} (${systemCode(error)}). Check its path, permissions and free space.`;
    throw new WebError('invalid_input', message, { cause: error });
  } finally {
    controller.end();
  }
}

async function saveLocked(
  runtime: Runtime,
  { config, request, control }: { config: CrawlConfig; request: SaveRequest; control: Control },
  lockLost: AbortSignal,
): Promise<SavedCrawl> {
  const { dir } = request;
  const directory = await CrawlDirectory.open(dir, config, runtime.observer);
  let isFinished = false;
  try {
    const { notices, isFinished: hasEnded, ...result } = await recrawl(runtime, request, control, directory);
    isFinished = hasEnded;
    const counts = tally(directory);
    const { length: unwritten } = counts.files.unwritten;
    const text = `${pluralize(unwritten, 'file')} could not be written. Close the program that holds them or check their permissions, and run again.`;
    if (unwritten > 0) notices.push(notice('files_unwritten', text, { files: unwritten }));
    const changes = directory.changes.list();
    return { dir, total: directory.size, ...counts, changes, ...result, ...toWarnings(notices) };
  } finally {
    // The folder is another run's once the lock is lost.
    if (!lockLost.aborted) await directory.close(isFinished);
  }
}

function tally({ fileChanges }: CrawlDirectory): Pick<SavedCrawl, 'written' | 'unchanged' | 'removed' | 'files'> {
  const list = (wanted: FileChange): string[] =>
    [...fileChanges].flatMap(([file, change]) => (change === wanted ? file : [])).sort();
  const files = {
    added: list('added'),
    changed: list('changed'),
    repaired: list('repaired'),
    removed: list('removed'),
    unwritten: list('unwritten'),
    backup: list('backup'),
  };
  const written = files.added.length + files.changed.length + files.repaired.length;
  return { written, unchanged: list('unchanged').length, removed: files.removed.length, files };
}
