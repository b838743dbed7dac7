import { GREP_OPTIONS } from '../../api/grep/options.js';
import type { GrepResult } from '../../api/grep/types.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { formatGrepResult } from '../../present/grep-result.js';
import { type Call, defineTool, fitted, longCall } from './tool.js';

export const webGrep = defineTool({
  name: 'web_grep',
  title: 'Find text in a page or site',
  description:
    'Find exact text, such as an identifier or error message, in all of a page or document or, with max_pages, across a site. Each match has a start_index that web_fetch opens.',
  options: GREP_OPTIONS,
  run,
});

async function run({ url, pattern, ...options }: ParsedOptions<typeof GREP_OPTIONS>, call: Call): Promise<string> {
  const format = (result: GrepResult): string => formatGrepResult(result, pattern, options, call.maxLength);
  const result = await call.web.grep(url, pattern, {
    ...options,
    ...fitted(call, format),
    ...longCall(call, options.maxPages),
  });
  for (const failure of result.report?.failures ?? []) call.context.onFailure?.(failure);
  return format(result);
}
