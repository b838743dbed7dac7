// Hacker News, from Algolia's API, which gives an item's whole tree in one reply.

import * as z from '../core/bundled/zod.js';
import type { Page } from '../core/page.js';
import { pluralize } from '../core/text.js';
import { autolink, type DocumentSection, factLine } from './document.js';
import { optionalNumber, optionalText } from './schemas.js';
import type { ReadContext } from './types.js';
import { toPage } from './worker-tasks.js';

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
  });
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
