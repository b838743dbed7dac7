import type { Web } from '../../api/types.js';
import { describeWeb } from '../../api/web.js';
import { webCrawl } from './crawl.js';
import { webFetch } from './fetch.js';
import { webGrep } from './grep.js';
import { webRecall, webRecallAdded } from './recall.js';
import { webSearch } from './search.js';
import type { Tool } from './tool.js';

/**
 * The tools as plain data with handlers, for an agent framework or another MCP server.
 * `web_search` is among them only if it has a provider, or `offerSearch` is `"always"`; `web_recall`, unless the index is off.
 */
export function createTools(web: Web): Tool[] {
  const { maxLength, offerSearch, search, hasIndex, addedOnly } = describeWeb(web);
  const offersSearch = search.usable || offerSearch === 'always';
  const tools = [
    offersSearch && webSearch,
    webFetch,
    webGrep,
    webCrawl,
    hasIndex && (addedOnly ? webRecallAdded : webRecall),
  ];
  return tools.filter((bind) => bind !== false).map((bind) => bind(web, maxLength));
}
