// Hacker News, from Algolia's API, which gives an item's whole tree in one reply.

import * as z from 'zod';
import { type Notice, notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { pluralize } from '../core/text.js';
import { autolink, type DocumentSection, factLine } from './document.js';
import { optionalNumber, optionalText } from './schemas.js';
import type { ReadContext } from './types.js';
import { toPage } from './worker-tasks.js';

/** The site takes comments on a story for two weeks. */
const OPEN_MILLISECONDS = 14 * 86_400_000;
const WEB_PAGE_TTL_SECONDS = 600;
const READ_WEB_PAGE = '`selector: ".comment-tree"` reads the comments of the web page.';

/** `children` is checked as the tree is walked, so that its depth does not become the stack's. */
const itemSchema = z.object({
  id: z.number(),
  type: optionalText,
  author: optionalText,
  title: optionalText,
  url: optionalText,
  text: optionalText,
  points: optionalNumber,
  created_at: optionalText,
  parent_id: optionalNumber,
  story_id: optionalNumber,
  children: z.array(z.unknown()),
});
const replySchema = itemSchema.extend({ children: z.array(z.unknown()).default([]) });

type Item = z.infer<typeof itemSchema>;

export async function readItem(context: ReadContext): Promise<Page | undefined> {
  const { url, api } = context;
  const id = url.searchParams.get('id') ?? '';
  if (!/^\d+$/.test(id)) return undefined;
  const item = await api.json(`/items/${id}`, itemSchema);
  // The API does not give a poll's options.
  if (item.type === 'poll') return undefined;

  const isComment = !item.title;
  const comments = flatten(item.children, isComment ? 1 : 0);
  const count = comments.filter(({ html }) => html).length;
  const linkTo = (other: number): string => autolink(new URL(`?id=${other}`, url).href);
  return toPage(context, {
    title: item.title || `Comment by ${item.author ?? 'a deleted user'}`,
    intro: [
      autolink(item.url),
      isComment && item.story_id !== undefined && `From the thread ${linkTo(item.story_id)}`,
      factLine('Hacker News', `${pluralize(count, 'comment')}${count > 1 ? ", not in the site's ranked order" : ''}`),
    ],
    sections: [toPost(item, 0), ...comments],
    notices: await checkIndex(context, item, comments),
  });
}

/** Algolia's index can fall days behind with no sign of it, so its comments are compared with the web page's. */
async function checkIndex({ url, http }: ReadContext, item: Item, comments: DocumentSection[]): Promise<Notice[]> {
  const options = { headers: { accept: 'text/html' }, withoutToken: true, minTtl: WEB_PAGE_TTL_SECONDS };
  const response = await http.get(url, options).catch(() => undefined);
  if (response?.status !== 200) {
    const isOpen = Date.now() - Date.parse(item.created_at ?? '') < OPEN_MILLISECONDS;
    const text =
      "The newest comments may be missing: the API's index can lag, and the web page could not be read to check it. Try again later.";
    return isOpen ? [notice('maybe_stale', text)] : [];
  }
  const html = response.body.toString();
  const known = new Set(comments.flatMap(({ ids = [] }) => ids));
  // A flagged or deleted comment has a row, but no text.
  const rows = html
    .split(/<tr\b(?=[^<>]{0,200}\bcomtr\b)/)
    .filter((row, index) => index > 0 && row.includes('commtext'));
  const unknown = rows.filter((row) => !known.has(/\bid=["']?(\d+)/.exec(row)?.[1] ?? '')).length;
  // A long thread has further pages, which only the count above it covers.
  const counted = Number(/>(\d+)(?:&nbsp;|\s)comments?</.exec(html)?.[1] ?? 0);
  const missing = Math.max(unknown, counted - comments.length);
  if (missing <= 0) return [];
  const amount = `At least ${pluralize(missing, 'comment')} ${missing === 1 ? 'is' : 'are'} missing`;
  return [notice('items_missing', `${amount}: the API's index is behind the site. ${READ_WEB_PAGE}`)];
}

/** Depth first. A deleted comment stays only to hold its replies. */
function flatten(children: unknown[], topDepth: number): DocumentSection[] {
  const posts: DocumentSection[] = [];
  const stack = children.map((node) => ({ node, depth: topDepth })).reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const item = replySchema.parse(next.node);
    if (item.text || item.children.length > 0) posts.push(toPost(item, next.depth));
    for (const node of item.children.toReversed()) stack.push({ node, depth: next.depth + 1 });
  }
  return posts;
}

function toPost({ id, author, title, text, points, created_at }: Item, depth: number): DocumentSection {
  const labels = title ? ['story'] : text ? [] : ['deleted'];
  return { author, date: created_at, score: points, labels, depth, html: text, ids: [String(id)] };
}
