import type { CrawlRequest } from '../../api/crawl/crawl.js';
import { CRAWL_OPTIONS, DEFAULT_PAGES, mostPages, SAVE_OPTIONS } from '../../api/crawl/options.js';
import type { SavedCrawl, Survey } from '../../api/crawl/types.js';
import { PRINT } from '../../core/budget.js';
import { joinLines, pluralize } from '../../core/text.js';
import type { CrawlReport } from '../../crawl/report.js';
import { describeDoubt, formatPages, formatUnreadLinks } from '../../present/survey.js';
import { weakMatchLine } from '../../present/weak-match.js';
import { type CommandContext, EXIT, note, noteQuote, parseFlags, print, printJson } from '../context.js';
import { hasFailed, needsAction, noteReport, noteUpdate } from '../crawl-outcome.js';
import { type ProgressBar, progressBar } from '../progress.js';

const NAMED_FILES = 50;

interface Ending {
  report: CrawlReport;
  /** The user must act on something, so the command fails. */
  hasProblem?: boolean;
}

type Mode = (context: CommandContext, request: CrawlRequest, bar: ProgressBar) => Promise<Ending>;

export async function run(context: CommandContext): Promise<number> {
  const { input, flags } = context;
  const request = parseFlags(CRAWL_OPTIONS, {
    maxPages: flags.out ? SAVE_OPTIONS.maxPages.default : undefined,
    ...input,
  });
  const bar = progressBar(flags.json ? (request.maxPages ?? DEFAULT_PAGES) : mostPages(request));
  const mode = flags.out ? save : flags.json ? stream : survey;
  const { report, hasProblem } = await mode(context, request, bar).finally(bar.clear);
  noteReport(report);
  return hasProblem || hasFailed(report) ? EXIT.failure : EXIT.success;
}

const survey: Mode = async ({ web, signal }, { url, ...options }, bar) => {
  const measured = { ...options, [PRINT]: ({ pages }: Survey) => formatPages(pages) };
  const result = await web.survey(url, { ...measured, signal, onProgress: bar.show });
  const { pages, unlisted, report } = result;
  bar.clear();
  note(weakMatchLine(result, 'the pages read', pages.length === 0));
  if (pages.length > 0) await print(formatPages(pages));
  noteQuote(formatUnreadLinks(result));
  note(describeDoubt(result), ...result.warnings);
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

const save: Mode = async ({ web, flags, signal }, { url, cursor: _cursor, byteLimit: _limit, ...crawl }, bar) => {
  const options = { ...crawl, forceRemove: Boolean(flags.forceRemove), signal, onProgress: bar.show };
  const saved = await web.save(url, String(flags.out), options).finally(() => {
    bar.clear();
    if (signal.aborted) note('Interrupted. The same command resumes the crawl.');
  });
  await (flags.json ? printJson(saved) : print(describeSaved(saved)));
  noteUpdate(saved);
  return { report: saved.report, hasProblem: needsAction(saved) };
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
