// A Discourse topic, from the JSON that the forum's own scripts load.

import * as z from 'zod';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { pluralize } from '../core/text.js';
import { MAX_REQUESTS, POSTS_PER_REQUEST, pageNumber, topicCrawlUrl } from './discourse-urls.js';
import { type DocumentSection, factLine } from './document.js';
import { AT_LIMIT, cutNotices, type Listing, loadPages } from './paging.js';
import { bodyText, optional, optionalFlag, optionalNumber, optionalText } from './schemas.js';
import type { ReadContext } from './types.js';
import { toPage } from './worker-tasks.js';

const MAX_POSTS = POSTS_PER_REQUEST * MAX_REQUESTS;
/** Deleted posts leave gaps in the numbers, so post N lies before place N of the stream: this far, if the forum does not say. */
const DELETED_MARGIN = 200;
const LIKE_ACTION = 2;
const LINK_LOST = notice(
  'fragment_not_found',
  'The post that the URL names was not found, so reading starts at the top.',
);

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
  slug: optional(z.string().regex(/^(?!\d+$)[\w%-]+$/)),
  posts_count: optionalNumber,
  highest_post_number: optionalNumber,
  closed: optionalFlag,
  tags: optional(z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))),
  accepted_answer: optional(z.object({ post_number: z.number() })),
  /** `stream` has the ids of all posts, unless there are over 10,000. */
  post_stream: z.object({ posts: z.array(postSchema).min(1), stream: optional(z.array(z.number())) }),
});

type Topic = z.infer<typeof topicSchema>;
type TopicPost = z.infer<typeof postSchema>;

/** The posts that were read, and what they are of the topic. */
interface Reading extends Listing<TopicPost> {
  /** How many there should be. */
  total: number;
  /** The one that the URL names, if it was read. */
  linked?: TopicPost;
  /** In a crawl, the `?page=` at which the next part starts. */
  nextPart?: number;
}

export async function readTopic(context: ReadContext): Promise<Page | URL> {
  const { url, params, api, http } = context;
  const path = `${api.base.pathname === '/' ? params.folder : ''}/t/${params.topic}`;
  const topic = await api.json(`${path}.json`, topicSchema);
  const { stream } = topic.post_stream;
  // Only now is it known that the topic's own URL will give these posts. A forum that the settings name has not been
  // asked for the page, so it has had no chance to redirect an old slug.
  const crawlUrl = http.inCrawl && topicCrawlUrl(url, api.isConfigured ? topic.slug : undefined);
  if (crawlUrl && crawlUrl.href !== url.href.replace(/#.*/s, '')) return crawlUrl;

  const reading = await (stream ? loadListed(context, path, topic, stream) : loadUnlisted(context, path, topic));
  const { linked, nextPart } = reading;
  const posts = reading.items.sort((a, b) => a.post_number - b.post_number);
  const total = stream?.length ?? topic.posts_count ?? posts.length;
  const isLinkLost = !linked && !http.inCrawl && (params.post !== undefined || pageNumber(url) > 1);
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
    opensAt: linked && linked !== posts[0] ? `post_${linked.post_number}` : undefined,
    links: nextPart ? [{ url: new URL(`?page=${nextPart}`, url).href, text: 'Later posts' }] : [],
    notices: [...cutNotices(reading, 'posts', reading.total), ...(isLinkLost ? [LINK_LOST] : [])],
  });
}

/** The first posts, then as many as the limit allows: from the start, or from near a later post that the URL names. */
async function loadListed(context: ReadContext, path: string, topic: Topic, stream: number[]): Promise<Reading> {
  const { url, params, http } = context;
  const pageStart = (pageNumber(url) - 1) * POSTS_PER_REQUEST;
  if (http.inCrawl) {
    const part = stream.slice(pageStart, pageStart + MAX_POSTS);
    const listing = await loadByIds(context, path, pageStart === 0 ? topic.post_stream.posts : [], part);
    const nextPart = pageStart + MAX_POSTS < stream.length ? pageNumber(url) + MAX_REQUESTS : undefined;
    return { ...listing, total: part.length, nextPart };
  }

  const { posts } = topic.post_stream;
  const highest = topic.highest_post_number;
  const deleted = highest === undefined ? DELETED_MARGIN : Math.max(0, highest - stream.length);
  const number = params.post === 'last' ? Number.POSITIVE_INFINITY : Number(params.post);
  // The linked post is at this place of the stream or after it.
  const place = Math.max(0, Math.min(params.post ? number - 1 - deleted : pageStart, stream.length - 1));
  const room = MAX_POSTS - posts.length;
  const isInFirstPart = (params.post ? number : pageStart + 1) <= MAX_POSTS;
  const from = isInFirstPart ? 0 : Math.max(0, Math.min(place, stream.length - room));
  const to = from === 0 ? MAX_POSTS : from + room;
  // From the linked post on, then those before it, so that a read that is cut short has what the link is about.
  const listing = await loadByIds(context, path, posts, [...stream.slice(place, to), ...stream.slice(from, place)]);

  const byId = new Map(listing.items.map((post) => [post.id, post]));
  // A deleted post's link leads to the next one, or else to the last.
  const atNumber = stream.findIndex((id) => (byId.get(id)?.post_number ?? 0) >= number);
  const index = params.post ? (atNumber < 0 ? stream.length - 1 : atNumber) : pageStart;
  const reading = { ...listing, total: stream.length, linked: byId.get(stream[index] ?? -1) };
  if (stream.length <= MAX_POSTS) return reading;
  const nextStep = `To read another part, end the URL with the number of a post, such as /${params.topic}/${highest ?? stream.length}.`;
  return { ...reading, cutBecause: `${listing.cutBecause ?? AT_LIMIT} ${nextStep}` };
}

/** `known`, which came with the topic, and the rest of `ids`. */
function loadByIds(
  { api, http }: ReadContext,
  path: string,
  known: TopicPost[],
  ids: number[],
): Promise<Listing<TopicPost>> {
  const wanted = ids.filter((id) => !known.some((post) => post.id === id));
  const freePages = known.length > 0 || wanted.length === 0 ? 1 : 0;
  return loadPages(http, {
    maxPages: MAX_REQUESTS + freePages,
    idOf: ({ id }: TopicPost) => id,
    async load(page) {
      const end = (page - freePages) * POSTS_PER_REQUEST;
      const query = { 'post_ids[]': wanted.slice(end - POSTS_PER_REQUEST, end) };
      const items = end === 0 ? known : (await api.json(`${path}/posts.json`, postsSchema, query)).post_stream.posts;
      return { items, hasMore: end < wanted.length };
    },
  });
}

/** A topic too long for the forum to list its posts: the first ones, and those around the one that the URL names. */
async function loadUnlisted({ url, params, api }: ReadContext, path: string, topic: Topic): Promise<Reading> {
  const { posts } = topic.post_stream;
  const total = topic.posts_count ?? posts.length;
  const page = pageNumber(url);
  const number = params.post === 'last' ? (topic.highest_post_number ?? total) : Number(params.post ?? 0);
  const reply = number
    ? await api.json(`${path}/${number}.json`, postsSchema)
    : page > 1 && (await api.json(`${path}.json`, postsSchema, { page }));
  const near = reply ? reply.post_stream.posts : [];
  const items = [...new Map([...posts, ...near].map((post) => [post.id, post])).values()];
  const cutBecause = `The forum does not list them. To read others, end the URL with the number of a post, such as /${params.topic}/${total}.`;
  const linked = near.find(({ post_number }) => post_number >= number) ?? near.at(-1);
  return { items, total, linked, cutBecause: total > items.length ? cutBecause : undefined };
}
