import { type Spelling, spellNames } from '../core/options/names.js';

/** The library's arguments that a REST request has under another name. */
const FIELDS: Record<string, string> = {
  wholePage: 'onlyMainContent: false',
  raw: 'formats: ["rawHtml"]',
  screenshot: 'formats: ["screenshot"]',
  links: 'formats: ["links"]',
  selector: 'includeTags',
  render: 'waitFor',
  click: 'actions (click)',
  loadMore: 'actions (scroll)',
  cacheOnly: 'lockdown',
  maxPages: 'limit',
  maxResults: 'limit',
  maxDepth: 'maxDiscoveryDepth',
  include: 'includePaths',
  exclude: 'excludePaths',
  freshness: 'tbs',
};
const SAME_NAMES = ['url', 'maxAge', 'query', 'includeDomains', 'excludeDomains'];

const REST_SPELLING: Spelling = {
  call: (name) => `web_${name} (over MCP)`,
  argument(name, value) {
    if (Object.hasOwn(FIELDS, name)) return FIELDS[name] as string;
    return `${name}${value ? `: ${value}` : ''}${SAME_NAMES.includes(name) ? '' : ' (over MCP)'}`;
  },
};

/** Names the arguments in one of the library's messages as a REST request has them. */
export function spellForRest(message: string): string {
  return spellNames(message, REST_SPELLING);
}

/** The `warning` of a reply, which is absent if there is nothing to say. */
export function toWarning(sentences: string[]): { warning?: string } {
  return sentences.length > 0 ? { warning: [...new Set(sentences)].map(spellForRest).join(' ') } : {};
}
