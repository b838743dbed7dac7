import { withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { toPageText } from '../core/page-text.js';
import type { TaskOptions, WorkerPool } from '../core/workers/pool.js';
import { contentHash } from '../fetch/cache/store.js';
import type { PageLoader } from '../fetch/page-loader.js';
import type { LoadedPage } from '../fetch/types.js';
import type { GrepRequest, MatchGroup } from '../read/grep/grep.js';
import { mainOffsets } from '../read/grep/main-offsets.js';
import type { Match } from '../read/grep/match.js';
import { grepPageTask } from '../read/grep/worker-tasks.js';

export interface PageMatches {
  url: string;
  /** Tells whether a later search of the page sees the same text. */
  textHash: string;
  groups: MatchGroup<Match>[];
}

const GREP_SECONDS = 10;

/**
 * Searches a page that was loaded whole or raw. Offsets point into its main content wherever that has the line, and
 * the page is kept as a snapshot for them. Undefined if nothing matches.
 */
export async function grepLoadedPage(
  loaded: LoadedPage,
  request: GrepRequest,
  { loader, pool }: { loader: PageLoader; pool: WorkerPool },
  { signal, bulk }: TaskOptions,
): Promise<PageMatches | undefined> {
  const { url, page, provenance } = loaded;
  const tooSlow = (): WebError =>
    new WebError('timeout', `The pattern took over ${GREP_SECONDS} s on one page. Use a simpler one.`, {
      retryable: false,
    });
  const found = await pool.withPermit({ signal, bulk }, () =>
    withDeadline(GREP_SECONDS, tooSlow, signal, (limited) =>
      pool.run(grepPageTask, [toPageText(page), request, page.main?.blocks], { signal: limited }),
    ),
  );
  if (found.length === 0) return undefined;

  const isRaw = provenance.options.view === 'raw';
  const toMain = mainOffsets(page);
  const groups = found.map(({ area, matches, total }) => ({
    area,
    total,
    matches: matches.map((match): Match => {
      if (isRaw) return { url, ...match, raw: true };
      if (area === 'boilerplate') return { url, ...match, wholePage: true };
      return { url, ...match, startIndex: toMain(match.startIndex) };
    }),
  }));
  const matches = groups.flatMap((group) => group.matches);
  const offsets = (inMain: boolean): number[] =>
    matches.filter(({ raw, wholePage }) => inMain === !(raw || wholePage)).map(({ startIndex }) => startIndex);
  await loader.snapshots.save(loaded, offsets(false), provenance.options.view);
  if (!isRaw) await loader.snapshots.save(loaded, offsets(true), 'main');
  return { url, textHash: contentHash(page.text), groups };
}
