import { byteSize, pluralize } from '../../core/text.js';
import { PageIndex } from '../../recall/page-index.js';
import type { Settings } from '../settings/types.js';

/** What an index holds, or undefined if there is none yet. It reads the whole file, and throws if that is unusable. */
export async function describeIndex(settings: Exclude<Settings['index'], false>): Promise<string | undefined> {
  const index = new PageIndex(settings, () => true);
  try {
    if (!index.hasFile) return undefined;
    await index.call('checkWritable');
    await index.call('checkIntegrity');
    const pages = await index.call('countPages', await index.visiblePages());
    return `${pluralize(pages, 'page')} in ${byteSize(await index.call('usedBytes'))}`;
  } finally {
    await index.close();
  }
}

/** Hidden pages count too. */
export async function countIndexedPages(settings: Settings['stores']['index']): Promise<number> {
  const index = new PageIndex(settings, () => true);
  try {
    return index.hasFile ? await index.call('countStoredPages') : 0;
  } finally {
    await index.close();
  }
}
