import { CRAWL_OPTIONS } from '../../api/crawl/options.js';
import type { SiteMap } from '../../api/crawl/types.js';
import { PRINT } from '../../core/budget.js';
import { pluralize } from '../../core/text.js';
import { describeCoverage } from '../../present/map.js';
import { type CommandContext, EXIT, note, parseFlags, print, printJson } from '../context.js';
import { hasFailed, noteReport } from '../crawl-outcome.js';

export async function run({ web, input, flags, signal }: CommandContext): Promise<number> {
  const { url, ...options } = parseFlags(CRAWL_OPTIONS, input);
  const format = ({ urls }: SiteMap): string => urls.map((each) => each.url).join('\n');
  const measured = { ...options, signal, [PRINT]: format };
  const map = await web.map(url, measured);
  await (flags.json ? printJson(map) : print(format(map)));
  note(...(map.warnings ?? []));
  noteReport(map.report);
  note(describeCoverage(map.report));
  note(map.remaining > 0 && `${pluralize(map.remaining, 'URL')} did not fit in --max-length.`);
  return hasFailed(map.report) ? EXIT.failure : EXIT.success;
}
