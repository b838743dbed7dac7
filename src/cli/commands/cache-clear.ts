import { countIndexedPages } from '../../api/recall/doctor.js';
import { WebError } from '../../core/errors.js';
import { byteSize, pluralize } from '../../core/text.js';
import { clearDiskCache } from '../../fetch/cache/disk.js';
import { type CommandContext, EXIT, print } from '../context.js';

export async function run({ settings: { cache, stores } }: CommandContext): Promise<number> {
  if (!cache) throw new WebError('not_configured', 'The cache is off. To clear an old one, name it with --cache-dir.');
  const { entries, bytes } = await clearDiskCache(cache.dir);
  await print(`Removed ${pluralize(entries, 'entry', 'entries')} (${byteSize(bytes)}) from ${cache.dir}.`);
  // An index that cannot be read may hold text too.
  if ((await countIndexedPages(stores.index).catch(() => undefined)) !== 0) {
    await print(`The index in ${stores.index.dir} still has the text of pages. "webtrawl index clear" removes it.`);
  }
  return EXIT.success;
}
