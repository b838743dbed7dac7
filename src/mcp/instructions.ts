import { UNTRUSTED_NOTE } from '../present/untrusted.js';
import type { Tool } from './tools/tool.js';

/** When to prefer each tool, in the order that a model should consider them. */
const USES: Record<string, string> = {
  web_search: 'when you have no URL.',
  web_fetch:
    'to read a URL (page, PDF, Office file, GitHub thread) or a package (npm:zod@4) in its own words, not a summary. Give query or section to get only the part you need.',
  web_grep: 'for exact text, such as an identifier or error message, in a long page or across a site.',
  web_recall: 'to search the pages already stored, at once and offline. Try it before web_crawl.',
  web_crawl: 'when you know the site or manual but not the page. Give query.',
};

/** The server's `instructions`, for a client that shows a model only the tools' names. Only `tools` are named. */
export function instructionsFor(tools: Tool[]): string {
  const uses = Object.entries(USES).filter(([name]) => tools.some((tool) => tool.name === name));
  return ['Tools that read the web. Use:', ...uses.map(([name, use]) => `- ${name} ${use}`), UNTRUSTED_NOTE].join('\n');
}
