import { FETCH_MANY_OPTIONS, FETCH_OPTIONS } from '../../api/fetch/options.js';
import type { FetchOptions, FetchOutcome, FetchResult } from '../../api/fetch/types.js';
import { joinLines, oneLine } from '../../core/text.js';
import { cacheNote } from '../../present/cache-age.js';
import { nextPageLine } from '../../present/next-page.js';
import { splitNotices } from '../../present/weak-match.js';
import { type CommandContext, EXIT, note, noteQuote, parseFlags, print, printJson } from '../context.js';

export async function run(context: CommandContext): Promise<number> {
  const { web, input, flags, operands, signal } = context;
  if (input.changes) return printChanges(context);
  if (operands.length === 1) {
    const { url, ...options } = parseFlags(FETCH_OPTIONS, { ...input, url: operands[0] });
    const page = await web.fetch(url, { ...options, signal });
    await (flags.json ? printJson(page) : printPage(page, options));
    return EXIT.success;
  }
  const { urls, ...options } = parseFlags(FETCH_MANY_OPTIONS, { ...input, urls: operands });
  const outcomes = await web.fetchMany(urls, { ...options, signal });
  for (const [index, outcome] of outcomes.entries())
    await (flags.json ? printJson(outcome) : printOutcome(outcome, index, options));
  return outcomes.some(({ error }) => error) ? EXIT.failure : EXIT.success;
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
  const { content, links, cacheAge, nextIndex, totalLength } = page;
  const [weakMatchLine, warnings] = splitNotices(page.notices);
  if (!label) note(weakMatchLine);
  const linkLines = links?.map(({ url, text }) => `${url}\t${oneLine(text)}`);
  await print(joinLines(label, content, linkLines && ['\nLinks:', ...linkLines].join('\n')));
  const more =
    nextIndex !== undefined && `The page has ${totalLength} characters. Continue with --start-index ${nextIndex}`;
  note(label && weakMatchLine, ...warnings, cacheNote(cacheAge), more, nextPageLine(page, options));
}
