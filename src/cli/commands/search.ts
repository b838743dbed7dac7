import { SEARCH_OPTIONS } from '../../api/search/options.js';
import { formatAnswers, formatNoResults, formatNotices, formatResult } from '../../present/search-results.js';
import { type CommandContext, EXIT, note, parseFlags, print, printJson } from '../context.js';

export async function run({ web, input, flags, operands, signal }: CommandContext): Promise<number> {
  const { query, ...options } = parseFlags(SEARCH_OPTIONS, { ...input, query: operands.join(' ') });
  const response = await web.search(query, { ...options, signal });
  const entries = [...formatAnswers(response), ...response.results.map(formatResult)];
  if (flags.json) await printJson(response);
  else if (entries.length > 0) await print(entries.join('\n\n'));
  const indent = (quote: string): string => quote.replace(/^/gm, '  > ');
  note(response.results.length === 0 && formatNoResults(response), ...formatNotices(response.notices, indent));
  return entries.length > 0 ? EXIT.success : EXIT.nothingFound;
}
