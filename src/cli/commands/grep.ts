import { GREP_OPTIONS } from '../../api/grep/options.js';
import type { GrepResult, Match } from '../../api/grep/types.js';
import { dropInvisible } from '../../core/text.js';
import { noticeLine } from '../../present/weak-match.js';
import { type CommandContext, EXIT, note, parseFlags, printExactly, printJson } from '../context.js';
import { hasFailed, noteReport } from '../crawl-outcome.js';
import { progressBar } from '../progress.js';

const COLOR = { color: { type: 'string', description: '', choices: ['auto', 'always', 'never'] } } as const;
const STYLES = { url: '35', line: '32', hit: '1;31' };

type Paint = (style: keyof typeof STYLES, text: string) => string;

export async function run({ web, input, flags, signal }: CommandContext): Promise<number> {
  const urlsOnly = Boolean(flags.filesWithMatches);
  const defaults = { context: flags.json ? undefined : 0, maxMatches: urlsOnly ? 1 : GREP_OPTIONS.maxMatches.max };
  const { url, pattern, ...options } = parseFlags(GREP_OPTIONS, { ...defaults, ...input });
  const hasCapital = /\p{Lu}/u.test(options.regex ? pattern.replace(/\\./g, '') : pattern);
  const caseSensitive = options.caseSensitive ?? (hasCapital && !flags.ignoreCase);
  const paint = painter(parseFlags(COLOR, { color: flags.color }).color);

  const bar = progressBar(options.maxPages);
  const result = await web
    .grep(url, pattern, { ...options, caseSensitive, signal, onProgress: bar.show })
    .finally(bar.clear);
  const { matches, totalMatches, pages, report } = result;
  // A cursor does not outlive the process.
  if (flags.json) await printJson(urlsOnly ? pages.map((page) => page.url) : { ...result, cursor: undefined });
  else {
    const output = urlsOnly
      ? pages.map((page) => paint('url', page.url)).join('\n')
      : formatAll(result, options.context, paint);
    if (output) await printExactly(output);
    note(
      ...result.notices.map((each) => noticeLine(each)),
      !urlsOnly &&
        matches.length < totalMatches &&
        `Showing ${matches.length} of ${totalMatches} matches. Raise --max-matches or --max-length, or list the pages with -l.`,
      matches.length === 0 && caseSensitive && !options.caseSensitive && 'No match in this letter case; -i ignores it.',
    );
    if (report) noteReport(report);
  }
  if (report && hasFailed(report)) return EXIT.failure;
  return matches.length > 0 ? EXIT.success : EXIT.nothingFound;
}

function formatAll({ matches, report }: GrepResult, context: number, paint: Paint): string {
  return matches
    .map((match, at) => format(withTableHeader(match, matches[at - 1]), Boolean(report), paint))
    .join(context > 0 ? '\n--\n' : '\n');
}

/** A table's first match gets the header as a line of context, since a row says little without it. */
function withTableHeader(match: Match, previous: Match | undefined): Match {
  const { url, tableHeader, before } = match;
  const isKnown = previous?.url === url && [previous.tableHeader, previous.text].includes(tableHeader);
  return !tableHeader || isKnown || before.includes(tableHeader)
    ? match
    : { ...match, before: [tableHeader, ...before] };
}

function painter(when = 'auto'): Paint {
  const isTerminal = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  const isColoured = when === 'always' || (when === 'auto' && isTerminal);
  return (style, text) => (isColoured ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
}

function format(match: Match, withUrl: boolean, paint: Paint): string {
  const { url, line, text, ranges, before, after, repeatedOn, page } = match;
  let shown = '';
  let shownTo = 0;
  for (const [start, end] of ranges) {
    shown += dropInvisible(text.slice(shownTo, start)) + paint('hit', dropInvisible(text.slice(start, end)));
    shownTo = end;
  }
  shown += dropInvisible(text.slice(shownTo));
  const prefix = (mark: string): string => (withUrl ? paint('url', url) + mark : '');
  const around = (context: string): string =>
    `${prefix('-')}${' '.repeat(String(line).length)}-${dropInvisible(context)}`;
  const remark = repeatedOn ? `  (same on ${repeatedOn} pages)` : page ? `  (page ${page})` : '';
  return [
    ...before.map(around),
    `${prefix(':')}${paint('line', String(line))}:${shown}${remark}`,
    ...after.map(around),
  ].join('\n');
}
