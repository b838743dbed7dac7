// A Stack Exchange question with its answers and comments, from the API: the pages answer with a bot challenge.

import { isIP } from 'node:net';
import { decodeHTML } from 'entities/decode';
import * as z from 'zod';
import { toWebError, WebError } from '../core/errors.js';
import { hostOf } from '../core/hosts.js';
import { type Notice, notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { pluralize } from '../core/text.js';
import type { SiteResponse } from '../fetch/site-reader.js';
import { jsonBody, type Query } from './api-client.js';
import { autolink, type DocumentSection, factLine } from './document.js';
import { cutNotices, type Listing, loadPages } from './paging.js';
import { optional, optionalFlag, optionalNumber, optionalText } from './schemas.js';
import type { ReadContext } from './types.js';
import { toPage } from './worker-tasks.js';

/** Of a page, and of the ids in one request. */
const MAX_ITEMS = 100;
const MAX_PAGES = 5;
const THROTTLE_VIOLATION = 502;
/** The fields that name a duplicate's originals, which no built-in filter has. */
const ORIGINAL_FIELDS =
  'question.closed_details;closed_details.original_questions;original_question.question_id;original_question.title';
/** A filter never changes or expires. */
const FILTER_TTL_SECONDS = 30 * 86_400;
const NO_QUESTION_TEXT = notice('items_missing', "The question's own text is missing: the API did not give it.");

const postSchema = z.object({
  body: z.string(),
  score: optionalNumber,
  creation_date: optionalNumber,
  content_license: optionalText,
  owner: optional(z.object({ display_name: optionalText })),
});
const questionSchema = postSchema.extend({
  question_id: z.number(),
  title: z.string(),
  body: optionalText,
  link: optionalText,
  tags: optional(z.array(z.string())),
  answer_count: optionalNumber,
  accepted_answer_id: optionalNumber,
  closed_reason: optionalText,
  migrated_to: optional(z.object({ question_id: z.number(), other_site: z.object({ site_url: z.string() }) })),
});
const originalsSchema = z.array(z.object({ question_id: z.number(), title: optionalText }));
const closedSchema = z.object({
  closed_details: optional(z.object({ original_questions: optional(originalsSchema) })),
});
const answerSchema = postSchema.extend({ answer_id: z.number(), is_accepted: optionalFlag });
const commentSchema = postSchema.extend({ comment_id: z.number(), post_id: z.number() });
const errorSchema = z.object({ error_id: z.number(), error_message: optionalText });

type SitePost = Omit<z.infer<typeof postSchema>, 'body'> & { body?: string };
type Question = z.infer<typeof questionSchema>;
type Answer = z.infer<typeof answerSchema>;
type Comment = z.infer<typeof commentSchema>;

interface Thread {
  intro: string[];
  sections: DocumentSection[];
  notices: Notice[];
}

export async function readQuestion(context: ReadContext): Promise<Page> {
  return readThread(context).catch((error: unknown) => {
    const { url, params } = context;
    if (!(error instanceof WebError) || error.code !== 'rate_limited' || !params.question) throw error;
    const message = `${error.message} Its feed has no quota: ${url.origin}/feeds/question/${params.question}`;
    throw new WebError(error.code, message, error.toJSON());
  });
}

async function readThread(context: ReadContext): Promise<Page> {
  const { params } = context;
  const id =
    params.question ??
    (await loadOne(context, `/answers/${params.answer}`, z.object({ question_id: z.number() }))).question_id;
  const question = await loadOne(context, `/questions/${id}`, questionSchema);
  const thread = await loadThread(context, question);
  const originals = question.closed_reason ? await loadOriginals(context, question) : undefined;
  const { migrated_to: moved } = question;
  return toPage(context, {
    title: decodeHTML(question.title),
    intro: [
      ...thread.intro,
      moved && `Moved to ${autolink(`${moved.other_site.site_url}/q/${moved.question_id}`)}`,
      ...(originals?.intro ?? []),
    ],
    sections: [...thread.sections, ...(originals?.sections ?? [])],
    notices: [...thread.notices, ...(originals?.notices ?? [])],
  });
}

/**
 * Links to the questions that a closed one duplicates. If it has no answers, the first of them follows in full, as the
 * site redirects there. `closed_reason` is in the site's language, so it is not used to tell a duplicate.
 */
async function loadOriginals(context: ReadContext, { question_id: id, answer_count }: Question): Promise<Thread> {
  const linkTo = (other: number): string => autolink(`${context.url.origin}/q/${other}`);
  const intro: string[] = [];
  try {
    const query = { site: undefined, filter: undefined, base: 'withbody', include: ORIGINAL_FIELDS, unsafe: 'false' };
    const filters = await load(context, '/filters/create', z.object({ filter: z.string() }), query, FILTER_TTL_SECONDS);
    const { closed_details } = await loadOne(context, `/questions/${id}`, closedSchema, filters.items[0]);
    const originals = closed_details?.original_questions ?? [];
    for (const { question_id, title = '' } of originals)
      intro.push(`Duplicate of ${linkTo(question_id)} ${factLine(decodeHTML(title))}`.trim());
    if (!originals[0] || answer_count) return { intro, sections: [], notices: [] };

    const original = await loadOne(context, `/questions/${originals[0].question_id}`, questionSchema);
    const thread = await loadThread(context, original);
    const opening = {
      heading: `Original question: ${decodeHTML(original.title)}`,
      markdown: thread.intro.join('\n\n'),
    };
    return { intro, sections: [opening, ...thread.sections], notices: thread.notices };
  } catch (error) {
    const what =
      intro.length > 0 ? 'The answers to the original question are' : 'If this is a duplicate, its original is';
    return { intro, sections: [], notices: [notice('items_missing', `${what} missing. ${toWebError(error).message}`)] };
  }
}

async function loadThread(context: ReadContext, question: Question): Promise<Thread> {
  const { params } = context;
  const id = question.question_id;
  const answers = question.answer_count === 0 ? { items: [] } : await loadAnswers(context, id);
  const isAccepted = (answer: Answer): boolean =>
    answer.is_accepted || answer.answer_id === question.accepted_answer_id;
  answers.items.sort((a, b) => Number(isAccepted(b)) - Number(isAccepted(a)) || (b.score ?? 0) - (a.score ?? 0));
  const comments = await loadComments(context, [question.question_id, ...answers.items.map((each) => each.answer_id)]);

  const licence = question.content_license ?? 'CC BY-SA';
  const toPost = (post: SitePost, label = ''): DocumentSection => ({
    author: decodeHTML(post.owner?.display_name ?? ''),
    date: post.creation_date ? new Date(post.creation_date * 1000).toJSON() : undefined,
    score: post.score,
    labels: [label, post.content_license === licence ? '' : (post.content_license ?? '')],
    html: post.body,
  });
  const withComments = (postId: number, post: DocumentSection): DocumentSection[] => [
    { ...post, ids: [String(postId), `answer-${postId}`] },
    ...comments.items
      .filter(({ post_id }) => post_id === postId)
      .map((comment) => ({
        ...toPost({ ...comment, score: comment.score || undefined, content_license: undefined }, 'comment'),
        depth: 1,
        ids: [`comment${comment.comment_id}_${postId}`],
      })),
  ];

  const tags = question.tags?.join(', ');
  return {
    intro: [
      factLine(
        pluralize(question.answer_count ?? answers.items.length, 'answer'),
        question.closed_reason && `closed: ${decodeHTML(question.closed_reason)}`,
        tags && `tags: ${tags}`,
        `licence: ${licence}`,
      ),
      // The licence asks for a link to the source.
      autolink(question.link),
    ],
    sections: [
      ...withComments(question.question_id, toPost(question, 'question')),
      ...answers.items.flatMap((answer) => {
        const accepted = isAccepted(answer);
        const label = String(answer.answer_id) === params.answer ? 'linked answer' : accepted ? '' : 'answer';
        return withComments(answer.answer_id, { ...toPost(answer, label), accepted });
      }),
    ],
    notices: [
      ...(question.body === undefined ? [NO_QUESTION_TEXT] : []),
      ...cutNotices(answers, 'answers', question.answer_count),
      ...cutNotices(comments, 'comments'),
    ],
  };
}

/** The API's name for the site at `url`. An address names no site, so it is taken for a mirror of Stack Overflow. */
export function siteParameter(url: URL): string {
  const host = hostOf(url).replace(/^www\./, '');
  if (isIP(host) || host === 'localhost') return 'stackoverflow';
  return host.replace(/(?:\.stackexchange|(?<=stackoverflow|superuser|serverfault|askubuntu|stackapps))\.com$/, '');
}

async function load<Item>(
  { url, api, http }: ReadContext,
  path: string,
  itemSchema: z.ZodType<Item>,
  query?: Query,
  minTtl?: number,
): Promise<{ items: Item[]; hasMore: boolean }> {
  const errorIn = (reply: SiteResponse): z.infer<typeof errorSchema> | undefined =>
    errorSchema.safeParse(jsonBody(reply)).data;
  const limitIn = async (reply: SiteResponse): Promise<WebError | undefined> => {
    const error = errorIn(reply);
    if (error?.error_id !== THROTTLE_VIOLATION) return undefined;
    if (reply.status < 300) await http.evict(reply);
    const seconds = /(\d{1,9}) seconds/.exec(error.error_message ?? '')?.[1];
    return api.rateLimited(seconds ? Number(seconds) : undefined, reply.status);
  };
  const options = { limitIn, ...(minTtl && { minTtl }) };
  const response = await api.get(path, { site: siteParameter(url), filter: 'withbody', ...query }, options);
  const error = errorIn(response);
  if (error && /\bkey\b/.test(error.error_message ?? '')) throw api.failure({ status: 401, headers: {} });
  const schema = z.object({ items: z.array(itemSchema), has_more: optionalFlag, backoff: optionalNumber });
  const { items, has_more, backoff } = await api.parse(response, schema);
  if (backoff) api.pause(response.checkedAt, backoff, path);
  return { items, hasMore: Boolean(has_more) };
}

async function loadOne<Item>(
  context: ReadContext,
  path: string,
  schema: z.ZodType<Item>,
  query?: Query,
): Promise<Item> {
  const [item] = (await load(context, path, schema, query)).items;
  if (item) return item;
  const message = `${context.api.base.host} has no such post. It may have been deleted: check the URL.`;
  throw new WebError('http_status', message, { status: 404 });
}

function loadAnswers(context: ReadContext, question: string | number): Promise<Listing<Answer>> {
  const query = { sort: 'votes', order: 'desc', pagesize: MAX_ITEMS };
  return loadPages(context.http, {
    load: (page) => load(context, `/questions/${question}/answers`, answerSchema, { ...query, page }),
    idOf: ({ answer_id }) => answer_id,
    maxPages: MAX_PAGES,
  });
}

/** Answers are worth having without their comments, so a failure here only cuts the list. */
async function loadComments(context: ReadContext, posts: number[]): Promise<Listing<Comment>> {
  const path = `/posts/${posts.slice(0, MAX_ITEMS).join(';')}/comments`;
  const query = { sort: 'creation', order: 'asc', pagesize: MAX_ITEMS };
  const listing = await loadPages(context.http, {
    load: (page) => load(context, path, commentSchema, { ...query, page }),
    idOf: ({ comment_id }) => comment_id,
    maxPages: MAX_PAGES,
  }).catch((error: unknown) => ({ items: [], cutBecause: toWebError(error).message }));
  const beyondLimit = posts.length > MAX_ITEMS ? `Only those on the first ${MAX_ITEMS} posts are read.` : undefined;
  return { items: listing.items, cutBecause: listing.cutBecause ?? beyondLimit };
}
