// An issue, or a pull request with its reviews and line comments.

import * as z from 'zod';
import type { Page } from '../../core/page.js';
import { pluralize } from '../../core/text.js';
import { codeSpan } from '../../markdown/escape.js';
import { autolink, codeBlock, type DocumentSection, dayOf, factLine } from '../document.js';
import { cutNotices, type Listing } from '../paging.js';
import { bodyText, optional, optionalFlag, optionalNumber, optionalText } from '../schemas.js';
import type { ReadContext } from '../types.js';
import { toPage } from '../worker-tasks.js';
import { loadList, login, relocated, repositoryName, repositoryPath } from './api.js';
import { loadFixes } from './timeline.js';

/** As many lines of the diff as GitHub shows above a comment on one line. */
const HUNK_LINES = 4;
const MAX_PLACE_LENGTH = 80;

const postSchema = z.object({
  user: login,
  body: bodyText,
  created_at: optionalText,
  author_association: optionalText,
  /** Set if a moderator has hidden it. */
  minimized: optional(z.object({ reason: optionalText })),
  reactions: optional(z.object({ '+1': z.number() })),
});
const commentSchema = postSchema.extend({ id: z.number() });
const reviewSchema = commentSchema.extend({ state: z.string(), submitted_at: optionalText });
const lineCommentSchema = commentSchema.extend({
  path: z.string(),
  diff_hunk: optionalText,
  line: optionalNumber,
  start_line: optionalNumber,
  original_line: optionalNumber,
  original_start_line: optionalNumber,
  in_reply_to_id: optionalNumber,
  pull_request_review_id: optionalNumber,
});
const issueSchema = postSchema.extend({
  id: optionalNumber,
  url: optionalText,
  html_url: optionalText,
  title: z.string(),
  state: z.string(),
  state_reason: optionalText,
  closed_at: optionalText,
  labels: optional(z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))),
  comments: optionalNumber,
  pull_request: optional(z.object({})),
});
const branch = optional(z.object({ ref: z.string() }));
export const pullSchema = issueSchema.extend({
  merged: optionalFlag,
  merged_at: optionalText,
  draft: optionalFlag,
  head: branch,
  base: branch,
  additions: optionalNumber,
  deletions: optionalNumber,
  changed_files: optionalNumber,
  review_comments: optionalNumber,
});

type Issue = z.infer<typeof issueSchema>;
type Pull = z.infer<typeof pullSchema>;
type Comment = z.infer<typeof commentSchema>;
type Review = z.infer<typeof reviewSchema>;
type LineComment = z.infer<typeof lineCommentSchema>;

const idOf = ({ id }: Comment): number => id;

export async function readIssue(asked: ReadContext): Promise<Page> {
  const issue = await asked.api.json(repositoryPath(asked, `/issues/${asked.params.number}`), issueSchema);
  const context = relocated(asked, issue);
  if (issue.pull_request) return readPullRequest(context);
  const comments = await loadComments(context, issue);
  // The timeline costs a request, which without a token is spent only where there may be a fix.
  const fixes = issue.state === 'closed' || context.api.hasToken ? await loadFixes(context) : undefined;
  const reason = issue.state === 'closed' && issue.state_reason ? ` as ${toWords(issue.state_reason)}` : '';
  return toPage(context, {
    title: issue.title,
    intro: [
      factLine(`Issue ${reference(context)}`, movedFrom(asked, context), ...issueFacts(issue, issue.state + reason)),
      ...(fixes?.intro ?? []),
    ],
    sections: [toPost(issue, [`issue-${issue.id}`]), ...comments.items.map(toComment)],
    notices: [...cutNotices(comments, 'comments', issue.comments), ...(fixes?.notices ?? [])],
  });
}

export async function readPullRequest(asked: ReadContext): Promise<Page> {
  const { url, params, api } = asked;
  const path = `/pulls/${params.number}`;
  const pull = await api.json(repositoryPath(asked, path), pullSchema);
  const context = relocated(asked, pull);
  const comments = await loadComments(context, pull);
  const reviews = await loadList(context, `${path}/reviews`, { schema: reviewSchema, idOf });
  const count = pull.review_comments;
  const lineComments = await loadList(context, `${path}/comments`, { schema: lineCommentSchema, idOf, count });

  // Line comments are written before their review is submitted, and are shown after it.
  const submitted = new Map(reviews.items.map((review) => [review.id, review.submitted_at]));
  const events = [
    ...comments.items.map((comment) => ({ at: comment.created_at, posts: [toComment(comment)] })),
    ...reviews.items.map((review) => ({ at: review.submitted_at, posts: toReview(review) })),
    ...groupReplies(lineComments.items).map(([first, ...replies]) => ({
      at: submitted.get(first.pull_request_review_id ?? 0) ?? first.created_at,
      posts: [toLineComment(first), ...replies.map((reply) => ({ ...toPost(reply, lineIds(reply)), depth: 1 }))],
    })),
  ];
  const time = ({ at = '' }: { at?: string }): number => Date.parse(at) || Number.MAX_SAFE_INTEGER;
  return toPage(context, {
    title: pull.title,
    intro: [
      pullFactLine(asked, pull),
      `Diff: ${autolink(`${url.origin}/${repositoryName(context)}/pull/${params.number}/files`)}`,
    ],
    sections: [
      toPost(pull, [`issue-${pull.id}`]),
      ...events.sort((a, b) => time(a) - time(b)).flatMap(({ posts }) => posts),
    ],
    notices: [
      ...cutNotices(comments, 'comments', pull.comments),
      ...cutNotices(reviews, 'reviews'),
      ...cutNotices(lineComments, 'line comments', count),
    ],
  });
}

export function pullFactLine(asked: ReadContext, pull: Pull): string {
  const context = relocated(asked, pull);
  const { head, base, changed_files: files } = pull;
  const state = pull.merged || pull.merged_at ? 'merged' : pull.draft ? `${pull.state} draft` : pull.state;
  return factLine(
    `Pull request ${reference(context)}`,
    movedFrom(asked, context),
    ...issueFacts(pull, state),
    head && base && `${head.ref} into ${base.ref}`,
    files !== undefined && `${pluralize(files, 'file')} changed, +${pull.additions ?? 0} -${pull.deletions ?? 0}`,
  );
}

function reference(context: ReadContext): string {
  return `${repositoryName(context)}#${Number(context.params.number)}`;
}

function movedFrom(asked: ReadContext, found: ReadContext): string {
  return reference(asked).toLowerCase() === reference(found).toLowerCase() ? '' : `moved from ${reference(asked)}`;
}

function issueFacts({ closed_at, labels = [] }: Issue, state: string): string[] {
  const closed = dayOf(closed_at);
  return [closed ? `${state} on ${closed}` : state, labels.length > 0 ? `labels: ${labels.join(', ')}` : ''];
}

function loadComments(context: ReadContext, { comments: count }: Issue): Promise<Listing<Comment>> {
  return loadList(context, `/issues/${context.params.number}/comments`, { schema: commentSchema, idOf, count });
}

/** `labels` follow the author's role. Of a hidden post only the header shows, unless it was hidden for its age. */
function toPost(post: z.infer<typeof postSchema>, ids: string[], ...labels: string[]): DocumentSection {
  const role = /^(?:OWNER|MEMBER|COLLABORATOR)$/.exec(post.author_association ?? '');
  const { minimized } = post;
  if (minimized) labels.push(minimized.reason ? `hidden as ${toWords(minimized.reason)}` : 'hidden');
  return {
    author: post.user ?? 'ghost',
    date: post.created_at,
    score: post.reactions?.['+1'] || undefined,
    labels: role ? [toWords(role[0]), ...labels] : labels,
    markdown: !minimized || /^(?:outdated|resolved)$/i.test(minimized.reason ?? '') ? post.body : '',
    ids,
  };
}

function toComment(comment: Comment): DocumentSection {
  return toPost(comment, [`issuecomment-${comment.id}`]);
}

/** GitHub makes an empty review for each lone line comment. */
function toReview(review: Review): DocumentSection[] {
  if (review.state === 'COMMENTED' && !review.body.trim()) return [];
  const post = toPost(review, [`pullrequestreview-${review.id}`], `review: ${toWords(review.state)}`);
  return [{ ...post, date: review.submitted_at }];
}

/** The comment that opens a conversation, under the lines that it is about. `line` is null once they have changed. */
function toLineComment(comment: LineComment): DocumentSection {
  const isOutdated = comment.line === undefined && comment.original_line !== undefined;
  const [start, end] = isOutdated
    ? [comment.original_start_line, comment.original_line]
    : [comment.start_line, comment.line];
  const place = `${comment.path}${end ? `:${start && start !== end ? `${start}-` : ''}${end}` : ''}`;
  const isLong = place.length > MAX_PLACE_LENGTH;
  const hunk = comment.diff_hunk?.split('\n').slice(-(HUNK_LINES + (start && end ? end - start : 0)));
  const shownPlace = isLong ? `…${place.slice(1 - MAX_PLACE_LENGTH)}` : place;
  const post = toPost(comment, lineIds(comment), shownPlace, isOutdated ? 'outdated' : '');
  const parts = [isLong && codeSpan(place), hunk?.join('') && codeBlock(hunk.join('\n'), 'diff'), post.markdown];
  return { ...post, markdown: parts.filter(Boolean).join('\n\n') };
}

function lineIds({ id }: LineComment): string[] {
  return [`discussion_r${id}`, `r${id}`];
}

/** Each conversation in order. A reply whose parent is missing opens one. */
function groupReplies(comments: LineComment[]): [LineComment, ...LineComment[]][] {
  const conversations = new Map<number | undefined, [LineComment, ...LineComment[]]>();
  for (const comment of comments) {
    const conversation = conversations.get(comment.in_reply_to_id);
    conversation?.push(comment);
    conversations.set(comment.id, conversation ?? [comment]);
  }
  return [...new Set(conversations.values())];
}

function toWords(name: string): string {
  return name.toLowerCase().replaceAll('_', ' ');
}
