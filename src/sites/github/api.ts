// What GitHub's routes share.

import * as z from 'zod';
import type { Query } from '../api-client.js';
import { type Listing, loadPages } from '../paging.js';
import { optional } from '../schemas.js';
import type { ReadContext } from '../types.js';

const PAGE_SIZE = 100;
/** GitHub takes 2,500 comments on an issue, and lists 3,000 files of a pull request. */
const MAX_PAGES = 30;

/** A deleted account is null. */
export const login = optional(z.object({ login: z.string() }).transform((user) => user.login));

/** `OWNER/REPO`. */
export function repositoryName({ params }: ReadContext): string {
  return `${params.owner}/${params.repo}`;
}

export function repositoryPath(context: ReadContext, rest = ''): string {
  return `/repos/${repositoryName(context)}${rest}`;
}

/**
 * The context of an issue or pull request where its reply says that it is now. The API redirects a transferred issue,
 * but not its comments.
 */
export function relocated(context: ReadContext, reply: { html_url?: string; url?: string }): ReadContext {
  const place = /\/(?<owner>[\w-][\w.-]*)\/(?<repo>[\w.-]+)\/(?:issues|pulls?)\/(?<number>\d+)$/;
  const found = place.exec(URL.parse(reply.html_url ?? reply.url ?? '')?.pathname ?? '');
  return { ...context, params: { ...context.params, ...found?.groups } };
}

/** The query of the `rel="next"` link. The rest of its URL is not used, so a reply cannot send us elsewhere. */
export function nextPageQuery(linkHeader = ''): Query | undefined {
  const next = /<[^<>?]*\?([^<>]*)>\s*;\s*rel="?next\b/.exec(linkHeader)?.[1];
  return next === undefined ? undefined : Object.fromEntries(new URLSearchParams(next));
}

interface ListOptions<Item> {
  schema: z.ZodType<Item>;
  idOf(item: NoInfer<Item>): string | number;
  /** The list's length, where an earlier reply gave it: 0 saves the request. */
  count?: number;
  maxPages?: number;
}

/** A list under the repository. */
export async function loadList<Item>(
  context: ReadContext,
  path: string,
  { schema, idOf, count, maxPages = MAX_PAGES }: ListOptions<Item>,
): Promise<Listing<Item>> {
  if (count === 0) return { items: [] };
  const { api, http } = context;
  let next: Query | undefined;
  return loadPages(http, {
    idOf,
    maxPages,
    async load(page) {
      const query = next ?? { per_page: PAGE_SIZE, page: page > 1 ? page : undefined };
      const response = await api.get(repositoryPath(context, path), query);
      const items = await api.parse(response, z.array(schema));
      next = nextPageQuery(response.headers.link);
      // A proxy may drop the Link header.
      return { items, hasMore: Boolean(next) || (items.length === PAGE_SIZE && page * PAGE_SIZE < (count ?? 0)) };
    },
  });
}
