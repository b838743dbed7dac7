import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { INDEX_ADD_OPTIONS } from '../../api/recall/options.js';
import type { IndexCrawl, IndexedSite, IndexUpdate } from '../../api/recall/types.js';
import { WebError } from '../../core/errors.js';
import { byteSize, oneLine, pluralize } from '../../core/text.js';
import { ageOf, formatSites } from '../../present/recalled.js';
import { type CommandContext, EXIT, note, noteQuote, parseFlags, print, printJson } from '../context.js';
import { hasFailed, needsAction, noteReport, noteUpdate } from '../crawl-outcome.js';
import { type ProgressBar, progressBar } from '../progress.js';

/** Written as a path, so it is no URL even if there is no such folder. */
const PATH = /^(?:[.~\\]|\/(?!\/)|[a-z]:[\\/])/i;
const LOG_MILLISECONDS = 5000;

export async function add(context: CommandContext): Promise<number> {
  const { web, input, flags, signal } = context;
  const [target = ''] = context.operands;
  if (isFolder(target)) return addFolder(context, target);
  const { url, ...options } = parseFlags(INDEX_ADD_OPTIONS, { ...input, url: target });
  const bar = showProgress(options.maxPages);
  const crawl = await web.index.add(url, { ...options, signal, onProgress: bar.show }).finally(() => {
    bar.clear();
    if (signal.aborted) note('Interrupted. The same command resumes the crawl.');
  });
  await (flags.json ? printJson(crawl) : print(formatUpdate(crawl)));
  return noteCrawl(crawl);
}

export async function list({ web, flags, signal }: CommandContext): Promise<number> {
  const sites = await web.index.list({ signal });
  if (flags.json) await printJson(sites);
  else if (sites.length > 0) await print(formatTable(sites));
  else note('The index is empty. Pages enter it as they are read, and "webtrawl index add URL" keeps a whole site.');
  return EXIT.success;
}

export async function refresh({ web, flags, operands: [site], signal }: CommandContext): Promise<number> {
  const bar = showProgress(Number.POSITIVE_INFINITY);
  const options = { forceRemove: Boolean(flags.forceRemove), signal, onProgress: bar.show };
  const results = await web.index.refresh(site, options).finally(() => {
    bar.clear();
    if (signal.aborted) note('Interrupted. The same command resumes the refresh.');
  });
  if (flags.json) await printJson(results);
  if (results.length === 0) note('No site has been added. "webtrawl index add URL" adds one.');
  let status: number = EXIT.success;
  for (const result of results) {
    if (result.error) {
      note(`${oneLine(result.site, 200)} was not refreshed. ${result.error.message}`);
      noteQuote(result.error.quote);
    } else if (!flags.json) await print(formatUpdate(result));
    status = Math.max(status, result.error ? EXIT.failure : noteCrawl(result));
  }
  return status;
}

export async function remove({ web, flags, operands: [site = ''] }: CommandContext): Promise<number> {
  const result = await web.index.remove(site);
  if (flags.json) await printJson(result);
  else if (result.removed > 0)
    await print(`Removed ${pluralize(result.removed, 'page')} from the index and the cache.`);
  if (result.stayed)
    note(
      `The site is removed, but another added site holds ${result.stayed} of its pages. The same command again takes out those under that URL.`,
    );
  if (result.removed > 0 || result.stayed) return EXIT.success;
  note('The index has no page under that host or URL.', formatSites(await web.index.list()));
  return EXIT.nothingFound;
}

export async function clear({ web, flags }: CommandContext): Promise<number> {
  const result = await web.index.clear();
  await (flags.json ? printJson(result) : print('The index and the cache are empty.'));
  return EXIT.success;
}

async function addFolder({ web, input, flags, signal }: CommandContext, dir: string): Promise<number> {
  const [option] = Object.keys(input).filter((name) => name in flags);
  if (option) throw new WebError('invalid_input', `A folder is taken in as it was crawled. Leave out \`${option}\`.`);
  const update = await web.index.addFolder(dir, { signal });
  await (flags.json ? printJson(update) : print(formatUpdate(update)));
  note(...update.warnings);
  return update.pages > 0 ? EXIT.success : EXIT.failure;
}

/** A folder may be named after its site, so only one that a crawl wrote wins over a host of the same name. */
function isFolder(target: string): boolean {
  if (target.includes('://')) return false;
  if (PATH.test(target)) return true;
  const mayBeHost = /^[^/\\]*[.:]|^localhost\b/.test(target);
  return existsSync(mayBeHost ? join(target, 'manifest.json') : target);
}

/** A bar on a terminal. A log gets a line now and then, since a site can take many minutes. */
function showProgress(maxPages: number): ProgressBar {
  if (process.stderr.isTTY) return progressBar(maxPages);
  let shownAt = performance.now();
  return {
    show({ pages, waiting }): void {
      if (performance.now() < shownAt + LOG_MILLISECONDS) return;
      shownAt = performance.now();
      note(`${pluralize(pages, 'page')} done, ${waiting} more found.`);
    },
    clear(): void {},
  };
}

function noteCrawl(crawl: IndexCrawl): number {
  noteReport(crawl.report);
  noteUpdate(crawl);
  return crawl.pages === 0 || needsAction(crawl) || hasFailed(crawl.report) ? EXIT.failure : EXIT.success;
}

function formatUpdate({ site, pages, resumed, added, changed, unchanged, removed }: IndexUpdate): string {
  const counts = Object.entries({ resumed, added, changed, unchanged, removed });
  const parts = counts.flatMap(([name, amount]) => (amount > 0 ? `${amount} ${name}` : []));
  return `${pluralize(pages, 'page')} of ${site} in the index${parts.length > 0 ? ` (${parts.join(', ')})` : ''}`;
}

function formatTable(sites: IndexedSite[]): string {
  const rows = sites.map(({ site, kept, unfinished, pages, bytes, fetchedAt }) => {
    const state = unfinished ? 'unfinished' : kept ? 'added' : 'read';
    const sizes = `${pluralize(pages, 'page').padStart(12)}  ${byteSize(bytes).padStart(8)}`;
    return `${state.padEnd(10)}${sizes}  ${`${ageOf(fetchedAt)} old`.padStart(12)}  ${site}`;
  });
  return rows.join('\n');
}
