import { FETCH_MANY_OPTIONS, FETCH_OPTIONS } from '../../api/fetch/options.js';
import type { FetchOptions, FetchOutcome, FetchResult } from '../../api/fetch/types.js';
import { WebError } from '../../core/errors.js';
import { joinLines, oneLine } from '../../core/text.js';
import { cacheNote } from '../../present/cache-age.js';
import { nextPageLine } from '../../present/next-page.js';
import { splitNotices } from '../../present/weak-match.js';
import { warmIndexThread } from '../../recall/thread-client.js';
import { type CommandContext, EXIT, note, noteQuote, parseFlags, print, printJson } from '../context.js';
import { save, saveDownload, saveScreenshot } from '../save-fetched.js';
import { withStdinUrls } from '../stdin-urls.js';

const BATCH_SIZE = FETCH_MANY_OPTIONS.urls.max;

export async function run(given: CommandContext): Promise<number> {
  const context = { ...given, operands: await withStdinUrls(given.operands, given.signal) };
  const { web, settings, input, flags, operands, signal } = context;
  // The command ends only once the page is in the index.
  if (settings.index) warmIndexThread();
  if (flags.out !== undefined) return saveOne(context, String(flags.out));
  if (input.changes) return printChanges(context);
  // A list from stdin is printed in one form, however many URLs it has.
  if (operands.length > 1 || given.operands.includes('-')) return printMany(context);
  const { url, ...options } = parseFlags(FETCH_OPTIONS, { ...input, url: operands[0] });
  const page = await web.fetch(url, { ...options, signal });
  await (flags.json ? printJson(page) : printPage(page, options));
  return EXIT.success;
}

/** A list longer than one call takes is read in batches, unless its pages are to be ranked or cut together. */
async function printMany({ web, input, flags, operands, signal }: CommandContext): Promise<number> {
  const size = input.query || input.maxLength ? operands.length : BATCH_SIZE;
  let hasFailure = false;
  for (let start = 0; start < operands.length; start += size) {
    const { urls, ...options } = parseFlags(FETCH_MANY_OPTIONS, {
      ...input,
      urls: operands.slice(start, start + size),
    });
    const outcomes = await web.fetchMany(urls, { ...options, signal });
    for (const [index, outcome] of outcomes.entries())
      await (flags.json ? printJson(outcome) : printOutcome(outcome, start + index, options));
    hasFailure ||= outcomes.some(({ error }) => error);
  }
  return hasFailure ? EXIT.failure : EXIT.success;
}

async function saveOne({ web, input, flags, operands, signal }: CommandContext, file: string): Promise<number> {
  if (operands.length > 1 || input.changes)
    throw new WebError('invalid_input', '-o saves one page or file. For several URLs or `changes`, redirect stdout.');
  if (!file || file === '-')
    throw new WebError('invalid_input', '-o needs the name of a file. Leave it out to print the text.');
  const { url, ...options } = parseFlags(FETCH_OPTIONS, { ...input, url: operands[0] });
  if (options.screenshot) {
    const { image: _saved, ...page } = await saveScreenshot(web, url, file, { ...options, signal });
    await (flags.json ? printJson(page) : printPage(page, options));
    return EXIT.success;
  }
  const page = await saveDownload(web, url, file, { ...options, signal });
  if (page) {
    await save(file, `${(flags.json ? JSON.stringify(page) : pageText(page)).replace(/\n$/, '')}\n`, 'text');
    note(splitNotices(page.notices)[0], ...pageNotes(page, options));
  }
  return EXIT.success;
}

/** Only the diff goes to stdout, so it is empty if nothing has changed. */
async function printChanges({ web, input, flags, operands, signal }: CommandContext): Promise<number> {
  const { urls, diffFormat = 'unified', ...options } = parseFlags(FETCH_MANY_OPTIONS, { ...input, urls: operands });
  const page = (await web.fetchMany(urls, { ...options, diffFormat, signal }))[0]?.page as FetchResult;
  if (flags.json) await printJson(page);
  else {
    if (page.content) await print(page.content);
    note(...page.warnings, page.nextIndex !== undefined && `Continue with --start-index ${page.nextIndex}`);
  }
  return EXIT.success;
}

async function printOutcome({ url, page, error }: FetchOutcome, index: number, options: FetchOptions): Promise<void> {
  if (page) return printPage(page, options, `${index > 0 ? '\n' : ''}==> ${oneLine(url)} <==`);
  const cause = error?.message ?? '';
  note(cause.includes(url) ? cause : `${oneLine(url, 200)}: ${cause}`);
  noteQuote(error?.quote);
}

async function printPage(page: FetchResult, options: FetchOptions, label?: string): Promise<void> {
  const [weakMatchLine] = splitNotices(page.notices);
  if (!label) note(weakMatchLine);
  await print(joinLines(label, pageText(page)));
  const howToSave = `To save the picture, ${label ? 'fetch its URL alone with' : 'add'} -o FILE.`;
  note(label && weakMatchLine, ...pageNotes(page, options), page.image && howToSave);
}

function pageText({ content, links }: FetchResult): string {
  const linkLines = links?.map(({ url, text }) => `${url}\t${oneLine(text)}`);
  return joinLines(content, linkLines && ['\nLinks:', ...linkLines].join('\n'));
}

function pageNotes(page: FetchResult, options: FetchOptions): (string | false | undefined)[] {
  const { notices, cacheAge, nextIndex, totalLength } = page;
  const more =
    nextIndex !== undefined && `The page has ${totalLength} characters. Continue with --start-index ${nextIndex}`;
  return [...splitNotices(notices)[1], cacheNote(cacheAge), more, nextPageLine(page, options)];
}
