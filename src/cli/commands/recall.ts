import { RECALL_OPTIONS } from '../../api/recall/options.js';
import type { RecallResult } from '../../api/recall/types.js';
import { PRINT } from '../../core/budget.js';
import { WebError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { describeMiss, formatRecalled, formatSites } from '../../present/recalled.js';
import { warmPlaces } from '../../read/warm-places.js';
import { indexFileOf } from '../../recall/index-file.js';
import { type EarlySearch, searchEarly } from '../../recall/thread-client.js';
import { type CommandContext, EXIT, note, parseFlags, print, printJson } from '../context.js';

export async function run({ web, settings, input, flags, operands, signal }: CommandContext): Promise<number> {
  // The query may be a flag of some other program, such as --no-verify. Beside other words, it may be a misspelt flag.
  const flag =
    operands.length > 1 && !process.argv.includes('--') && operands.find((word) => /^--?[a-z]\S*$/i.test(word));
  if (flag)
    throw new WebError(
      'invalid_input',
      `Unknown flag ${oneLine(flag, 60)}. To search for it, put the query in quotes.`,
    );
  const { query, ...options } = parseFlags(RECALL_OPTIONS, { ...input, query: operands.join(' ') });
  const search: EarlySearch['search'] = options.site ? undefined : [query, options.maxLength ?? settings.maxLength];
  if (settings.index) searchEarly({ catchUp: indexFileOf(settings.index), search });
  warmPlaces();
  const measured = { ...options, [PRINT]: ({ pages }: RecallResult) => formatRecalled(pages) };
  const result = await web.recall(query, { ...measured, signal });
  if (result.weakMatch) note(describeMiss(result));
  if (flags.json) await printJson(result);
  else if (result.pages.length > 0) await print(formatRecalled(result.pages));
  note(...result.warnings);
  if (!result.weakMatch) return EXIT.success;
  note(formatSites(result.sites ?? []), 'To add a site, run "webtrawl index add URL".');
  return EXIT.nothingFound;
}
