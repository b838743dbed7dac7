// A Discourse topic, from the JSON that the forum's own scripts load.

import * as z from '../core/bundled/zod.js';
import type { Page } from '../core/page.js';
import { pluralize } from '../core/text.js';
import { type DocumentSection, factLine } from './document.js';
import { AT_LIMIT, cutNotices, type Listing, loadPages } from './paging.js';
import { bodyText, optional, optionalFlag, optionalNumber, optionalText } from './schemas.js';
import type { ReadContext } from './types.js';
import { toPage } from './worker-tasks.js';

const POSTS_PER_REQUEST = 20;
/** A forum allows 50 requests in 10 seconds by default. */
const MAX_REQUESTS = 45;
const MAX_POSTS = POSTS_PER_REQUEST * MAX_REQUESTS;
/** Deleted posts leave gaps in the numbers, so post N may be this far before place N of the stream. */
const DELETED_MARGIN = 200;
const LIKE_ACTION = 2;

const postSchema = z.object({
  id: z.number(),
  post_number: z.number(),
  username: optionalText,
  created_at: optionalText,
  cooked: bodyText,
  reply_to_post_number: optionalNumber,
  hidden: optionalFlag,
  accepted_answer: optionalFlag,
  /** What a notice announces, such as `closed.enabled`. */
  action_code: optionalText,
  actions_summary: optional(z.array(z.object({ id: z.number(), count: optionalNumber }))),
});
const postsSchema = z.object({ post_stream: z.object({ posts: z.array(postSchema) }) });
const topicSchema = z.object({
  title: z.string(),
  posts_count: optionalNumber,
  closed: optionalFlag,
  tags: optional(z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))),
  accepted_answer: optional(z.object({ post_number: z.number() })),
  /** `stream` has the ids of all posts, unless there are over 10,000. */
  post_stream: z.object({ posts: z.array(postSchema).min(1), stream: optional(z.array(z.number())) }),
});

type Topic = z.infer<typeof topicSchema>;
type TopicPost = z.infer<typeof postSchema>;

export async function readTopic(context: ReadContext): Promise<Page> {
  const { params, api } = context;
  const path = `${api.base.pathname === '/' ? params.folder : ''}/t/${params.topic}`;
  const topic = await api.json(`${path}.json`, topicSchema);
  const listing = await loadPosts(context, path, topic);
  const posts = listing.items.sort((a, b) => a.post_number - b.post_number);
  const total = topic.post_stream.stream?.length ?? topic.posts_count ?? posts.length;
  const authors = new Map(posts.map((post) => [post.post_number, post.username]));

  const toPost = (post: TopicPost): DocumentSection => {
    const { post_number: number, reply_to_post_number: parent, action_code: action } = post;
    return {
      author: post.username,
      date: post.created_at,
      score: post.actions_summary?.find(({ id }) => id === LIKE_ACTION)?.count || undefined,
      accepted: post.accepted_answer || topic.accepted_answer?.post_number === number,
      labels: [`post ${number}`, post.hidden ? 'hidden' : '', action ?? ''],
      replyTo: parent === undefined ? undefined : (authors.get(parent) ?? `post ${parent}`),
      html: post.cooked,
      ids: [`post_${number}`],
    };
  };
  const tags = topic.tags?.join(', ');
  return toPage(context, {
    title: topic.title,
    intro: [factLine(pluralize(total, 'post'), topic.closed && 'closed', tags && `tags: ${tags}`)],
    sections: posts.map(toPost),
    notices: cutNotices(listing, 'posts', total),
  });
}

/** The first posts, then as many as the limit allows: from the start, or from near a later post that the URL names. */
async function loadPosts({ params, api, http }: ReadContext, path: string, topic: Topic): Promise<Listing<TopicPost>> {
  const { posts, stream } = topic.post_stream;
  if (!stream) {
    const cutBecause = 'The forum does not list them: `render` reads the web page.';
    return (topic.posts_count ?? 0) > posts.length ? { items: posts, cutBecause } : { items: posts };
  }
  const known = new Set(posts.map(({ id }) => id));
  const linked = Number(params.post ?? 0);
  const from =
    linked > MAX_POSTS ? Math.max(0, Math.min(linked - DELETED_MARGIN, stream.length - MAX_POSTS + known.size)) : 0;
  const wanted = stream.slice(from).filter((id) => !known.has(id));

  const { items, cutBecause } = await loadPages(http, {
    maxPages: MAX_REQUESTS,
    idOf: ({ id }: TopicPost) => id,
    async load(page) {
      const end = (page - 1) * POSTS_PER_REQUEST;
      const query = { 'post_ids[]': wanted.slice(end - POSTS_PER_REQUEST, end) };
      const reply = page === 1 ? topic : await api.json(`${path}/posts.json`, postsSchema, query);
      return { items: reply.post_stream.posts, hasMore: end < wanted.length };
    },
  });
  if (stream.length <= MAX_POSTS) return { items, cutBecause };
  const nextStep = `To read another part, end the URL with the number of a post, such as /${params.topic}/${stream.length}.`;
  return { items, cutBecause: `${cutBecause ?? AT_LIMIT} ${nextStep}` };
}
