// What an issue's timeline says of its fix: the pull requests that mention it, and the commit that closed it.

import * as z from 'zod';
import { toWebError } from '../../core/errors.js';
import { type Notice, notice } from '../../core/notice.js';
import { autolink, factLine } from '../document.js';
import type { Listing } from '../paging.js';
import { optional, optionalText } from '../schemas.js';
import type { ReadContext } from '../types.js';
import { loadList, repositoryName } from './api.js';

const MAX_PAGES_WITHOUT_TOKEN = 3;
const MAX_PULL_REQUESTS = 10;

const pullSchema = z.object({
  html_url: z.string(),
  title: optionalText,
  state: optionalText,
  pull_request: z.object({ merged_at: optionalText }),
});
const eventSchema = z.object({
  event: optionalText,
  node_id: optionalText,
  commit_id: optionalText,
  commit_url: optionalText,
  source: optional(z.object({ issue: pullSchema })),
});

type TimelineEvent = z.infer<typeof eventSchema>;

/** Paragraphs of Markdown. The issue is worth having without them, so a failure only gives a notice. */
export async function loadFixes(context: ReadContext): Promise<{ intro: string[]; notices: Notice[] }> {
  const { url, params, api } = context;
  const { items, cutBecause } = await loadList(context, `/issues/${params.number}/timeline`, {
    schema: eventSchema,
    idOf: (event) => JSON.stringify(event),
    maxPages: api.hasToken ? undefined : MAX_PAGES_WITHOUT_TOKEN,
  }).catch((thrown: unknown): Listing<TimelineEvent> => {
    const { status, message } = toWebError(thrown);
    return { items: [], cutBecause: status === 404 ? undefined : message };
  });

  const pulls = new Map(items.flatMap(({ source }) => (source ? [[source.issue.html_url, source.issue]] : [])));
  const mergedFirst = [...pulls.values()].sort(
    (a, b) => Number(!a.pull_request.merged_at) - Number(!b.pull_request.merged_at),
  );
  const intro = mergedFirst.slice(0, MAX_PULL_REQUESTS).map(({ html_url, title, state, pull_request }) => {
    return `Mentioned in pull request ${autolink(html_url)} · ${factLine(pull_request.merged_at ? 'merged' : state, title)}`;
  });
  if (pulls.size > MAX_PULL_REQUESTS) intro.push(`And in ${pulls.size - MAX_PULL_REQUESTS} more.`);

  const closing = items.findLast(({ event }) => event === 'closed' || event === 'reopened');
  if (closing?.commit_id && !cutBecause) {
    const repository =
      /\/repos\/([^/]+\/[^/]+)\/commits\//.exec(closing.commit_url ?? '')?.[1] ?? repositoryName(context);
    intro.unshift(`Closed by ${autolink(`${url.origin}/${repository}/commit/${closing.commit_id}`)}`);
  }
  const text = `Pull requests that mention this issue may be missing. ${cutBecause}`;
  return { intro, notices: cutBecause ? [notice('items_missing', text)] : [] };
}
