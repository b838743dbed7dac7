// The one format of a discussion, whether it was found in HTML or read from a site's API.
import { oneLine } from '../core/text.js';

/** What the line above a post says. A part that is not known is left out. */
export interface PostHeader {
  author?: string;
  /** ISO 8601, of which the day is shown, or else the page's own words, such as "3 days ago". */
  date?: string;
  /** Votes or likes. */
  score?: number;
  accepted?: boolean;
  /** Anything else that a reader needs, in a word or two each: `question`, `approved`, `src/main.ts:12`. */
  labels?: string[];
  /** The author of the post that this one answers. */
  replyTo?: string;
}

const MAX_PART = 80;
const TOP_LEVEL = 2;
const LAST_LEVEL = 6;
const MARKUP = /[\\`*<[\]~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<= )#(?=#*$)/gu;

/** `ada · 2024-03-09 · score 12 · accepted answer`, as plain text. A dot inside a part could forge another part. */
function postHeaderText({ author, date, score, accepted, labels = [], replyTo }: PostHeader): string {
  return [
    author || 'unknown author',
    date?.replace(/^(\d{4}-\d\d-\d\d)[T ].*/, '$1'),
    score !== undefined && `score ${score}`,
    accepted && 'accepted answer',
    ...labels,
    replyTo && `reply to ${replyTo}`,
  ]
    .flatMap((part) => (part ? oneLine(part, MAX_PART).replaceAll('·', '-') : []))
    .join(' · ');
}

/** The level of a post's heading. The thread's title is at level 1, and each reply is one level under its parent. */
function postLevel(depth: number): number {
  return Math.min(TOP_LEVEL + depth, LAST_LEVEL);
}

/** A post's header as a Markdown heading, which makes the post an entry in the outline. */
export function formatPostHeading(header: PostHeader, depth: number): string {
  return `${'#'.repeat(postLevel(depth))} ${postHeaderText(header).replace(MARKUP, '\\$&')}`;
}

/** The level of a heading inside a post, which must not end the post's section. Undefined if none is left. */
export function levelInPost(level: number, depth: number): number | undefined {
  const inner = postLevel(depth) + level;
  return inner <= LAST_LEVEL ? inner : undefined;
}

/**
 * Names the parent's author on each reply, since heading levels stop at six and a passage is read without its parent.
 * `posts` is in reading order. A `depth` of 0 is a post of the thread itself, 1 a reply to one, and so on.
 */
export function withReplyTo<T extends PostHeader & { depth?: number }>(posts: T[]): T[] {
  const ancestors: (string | undefined)[] = [];
  return posts.map((post) => {
    const depth = post.depth ?? 0;
    ancestors.length = depth;
    ancestors.push(post.author);
    return { ...post, replyTo: post.replyTo ?? ancestors[depth - 1] };
  });
}
