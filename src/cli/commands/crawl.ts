import type { CrawlRequest } from '../../api/crawl/crawl.js';
import { CRAWL_OPTIONS } from '../../api/crawl/options.js';
import type { SavedCrawl } from '../../api/crawl/save.js';
import { resolvePath } from '../../api/settings/resolve.js';
import { joinLines, pluralize } from '../../core/text.js';
import { WorkerPool } from '../../core/workers/pool.js';
import type { CrawlReport } from '../../crawl/report.js';
import { convertTask } from '../../extract/worker-tasks.js';
import { formatPages } from '../../mcp/format/pages.js';
import { weakMatchLine } from '../../mcp/format/weak-match.js';
import { tuneCompilerForCrawl } from '../compiler-flags.js';
import { type CommandContext, EXIT, note, parseFlags, print, printJson, spellFlags } from '../context.js';
import { hasFailed, noteReport } from '../crawl-outcome.js';
import { type ProgressBar, progressBar } from '../progress.js';

const SAVED_PAGES = 10_000;
const NAMED_FILES = 50;

interface Ending {
  report: CrawlReport;
  /** What the user must act on. It makes the command fail. */
  problem?: string;
}

type Mode = (context: CommandContext, request: CrawlRequest, bar: ProgressBar) => Promise<Ending>;

export async function run(context: CommandContext): Promise<number> {
  const { input, flags } = context;
  const request = parseFlags(CRAWL_OPTIONS, { maxPages: flags.out ? SAVED_PAGES : undefined, ...input });
  if (flags.out) tuneCompilerForCrawl();
  const bar = progressBar(request.maxPages);
  const mode = flags.out ? save : flags.json ? stream : survey;
  const { report, problem } = await mode(context, request, bar).finally(bar.clear);
  note(problem);
  noteReport(report);
  return problem || hasFailed(report) ? EXIT.failure : EXIT.success;
}

const survey: Mode = async ({ web, signal }, { url, ...options }, bar) => {
  const result = await web.survey(url, { ...options, signal, onProgress: bar.show });
  const { pages, unlisted, report } = result;
  bar.clear();
  note(weakMatchLine(result, 'the pages read', pages.length === 0));
  if (pages.length > 0) await print(formatPages(pages));
  note(...result.warnings);
  note(unlisted > 0 && `${pluralize(unlisted, 'page')} did not fit in --max-length.`);
  return { report };
};

const stream: Mode = async ({ web, signal }, { url, cursor: _cursor, ...options }, bar) => {
  const pages = web.crawl(url, { ...options, signal, onProgress: process.stdout.isTTY ? undefined : bar.show });
  for (;;) {
    const next = await pages.next();
    if (next.done) return { report: next.value };
    await printJson(next.value);
  }
};

const save: Mode = async ({ settings, flags, signal }, request, bar) => {
  // The converter's thread loads its code while this one loads the crawler's.
  const pool = new WorkerPool();
  pool.warm(convertTask);
  const [{ Runtime }, { saveCrawl }] = await Promise.all([
    import('../../api/runtime.js'),
    import('../../api/crawl/save.js'),
  ]);
  // The folder is this crawl's cache, and a large site would push everything else out of the real one.
  const runtime = new Runtime({ ...settings, cache: false }, { pool });
  try {
    const options = { dir: resolvePath(String(flags.out)), forceRemove: Boolean(flags.forceRemove), spell: spellFlags };
    const saved = await saveCrawl(runtime, request, options, { signal, onProgress: bar.show });
    bar.clear();
    await (flags.json ? printJson(saved) : print(describeSaved(saved)));
    return { report: saved.report, problem: describeProblem(saved) };
  } finally {
    bar.clear();
    if (signal.aborted) note('Interrupted. The same command resumes the crawl.');
    await runtime.close();
  }
};

/** The counts and, unless the folder is new, the files that changed. */
function describeSaved({ dir, total, resumed, written, unchanged, removed, files }: SavedCrawl): string {
  const counts = Object.entries({ resumed, written, unchanged, removed }).filter(([, amount]) => amount > 0);
  const summary = counts.map(([name, amount]) => `${amount} ${name}`).join(', ');
  const isNewFolder = files.added.length + resumed === total;
  const named = Object.entries({ ...files, added: isNewFolder ? [] : files.added }).flatMap(([change, list]) => [
    ...list.slice(0, NAMED_FILES).map((file) => `${change}: ${file}`),
    list.length > NAMED_FILES && `${change}: ${list.length - NAMED_FILES} more, which --json lists`,
  ]);
  return joinLines(`${pluralize(total, 'page')} in ${dir}${summary && ` (${summary})`}`, ...named);
}

function describeProblem({ kept, startFailed, files: { unwritten } }: SavedCrawl): string {
  return joinLines(
    kept > 0 &&
      `Nothing was removed: ${pluralize(kept, 'saved page is', 'saved pages are')} gone from the site, which looks like an outage. Run again later, or add --force-remove if that is right.`,
    startFailed && kept === 0 && 'The start page could not be read, so new pages may be missing. Run again later.',
    unwritten.length > 0 &&
      `${pluralize(unwritten.length, 'file')} could not be written. Close the program that holds them or check their permissions, and run again.`,
  );
}
