// Reddit has no route left for a reader with no account. Its wall takes several forms, and some have the status 200.

import { WebError } from '../core/errors.js';
import type { Page } from '../core/page.js';
import type { SiteHttp } from '../fetch/site-reader.js';

const WALL =
  'Reddit shows its posts only after a login, and retrying or rendering will not help. Use the snippets from `web.search`, or `archived: true` for an older copy.';
const WALL_WORDS =
  /blocked by network security|wait for verification|prove your humanity|whoa there|log in to (?:your )?reddit/i;
const MAX_WALL_LENGTH = 1000;

/** The page, if Reddit gives it, as it does with a login cookie in the `headers` setting. */
export async function readReddit(url: URL, http: SiteHttp): Promise<Page | undefined> {
  const isLogin = (target: URL): boolean => /^\/(?:account\/)?login\b/.test(target.pathname);
  const response = await http.get(url, { follows: (target) => !isLogin(target) });
  const { status, headers, body } = response;
  // A missing page or an outage is reported as on any site.
  if (status === 404 || status === 410 || status >= 500) return undefined;
  if (status < 300) {
    const page = await http.convert({ url: response.url, contentType: headers['content-type'], bytes: body });
    const text = page.text.trim();
    const isWall = !text || (text.length < MAX_WALL_LENGTH && WALL_WORDS.test(`${page.title} ${text}`));
    if (!isWall && !page.shell && !page.challenge) return page;
    await http.evict(response);
  }
  throw new WebError('challenge', WALL, { status });
}
