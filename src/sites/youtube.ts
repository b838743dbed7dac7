// A YouTube video's title and description. Its transcript has no official route, and robots.txt forbids the other one.

import { toWebError, WebError } from '../core/errors.js';
import { tryParseJson } from '../core/json.js';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import type { SiteHttp } from '../fetch/site-reader.js';
import { statusFailure } from '../net/status.js';
import { jsonBody } from './api-client.js';
import { dayOf, factLine } from './document.js';
import { toPage } from './worker-tasks.js';

const NO_TRANSCRIPT =
  "YouTube gives no transcript to a program. Look for one with `web.search`, or ask the user to paste it from the video's page.";
const MAX_AUTHOR = 100;
/** A description has at most 5,000 characters. */
const MAX_DETAILS_LENGTH = 100_000;
const MAX_DETAILS_TRIED = 10;

interface Video {
  title?: string;
  author?: string;
  date?: string;
  description?: string;
}

export async function readVideo(url: URL, http: SiteHttp): Promise<Page> {
  const video = await describeVideo(url, http).catch((thrown: unknown) => {
    const error = toWebError(thrown);
    throw new WebError(error.code, `${error.message} ${NO_TRANSCRIPT}`, { ...error.toJSON(), cause: error });
  });
  const { title = '', author, date, description } = video;
  const lines = (description ?? '').split('\n').map((line) => factLine(line));
  const scope =
    description === undefined
      ? "YouTube withheld the video's description."
      : 'This is what the page says of the video, not what is said in it.';
  const text = `${scope} ${NO_TRANSCRIPT}`;
  const metadata = { author: author && oneLine(author, MAX_AUTHOR), date: dayOf(date), siteName: 'YouTube' };
  const intro = [lines.join('\n').trim()];
  return toPage({ url, http }, { title, intro, sections: [], metadata, notices: [notice('no_transcript', text)] });
}

/** From the player's data in the page, or its meta tags. Behind a consent page, a sign-in check or a limit, from oEmbed. */
async function describeVideo(url: URL, http: SiteHttp): Promise<Video> {
  const follows = ({ hostname, pathname }: URL): boolean =>
    !/^(?:consent|accounts)\./.test(hostname) && !pathname.startsWith('/sorry');
  const response = await http.get(url, { follows });
  const { status, headers, body } = response;
  let tags: Video | undefined;
  if (status < 300) {
    const details = readPlayerData(body.toString());
    if (details) return details;
    const { title, metadata } = await http.convert({ url: response.url, contentType: 'text/html', bytes: body });
    if (!/^[\s-]*(?:YouTube)?$/.test(title)) tags = { ...metadata, title };
  }
  const embed = await readEmbed(url, response.url, http).catch((error: unknown) => {
    if (!tags && status < 400) throw error;
  });
  // Tags that do not have the video's title are those of a wall.
  if (embed) return tags?.title?.includes(embed.title) ? { ...tags, ...embed } : embed;
  if (tags) return tags;
  if (status >= 400) throw statusFailure(url, status, headers);
  throw new WebError('unsupported', 'YouTube does not describe this video: it may be private or removed.');
}

async function readEmbed(url: URL, base: string, http: SiteHttp): Promise<(Video & { title: string }) | undefined> {
  const query = new URLSearchParams({ url: url.href, format: 'json' });
  const { title, author_name } = Object(jsonBody(await http.get(new URL(`/oembed?${query}`, base))));
  return typeof title === 'string' ? { title, author: asText(author_name) } : undefined;
}

/** The page has other objects named `videoDetails`, such as an overlay's. Only the player's has a title that is a string. */
function readPlayerData(html: string): Video | undefined {
  for (const match of [...html.matchAll(/"videoDetails":\s*(?=\{)/g)].slice(0, MAX_DETAILS_TRIED)) {
    const start = match.index + match[0].length;
    const { title, author, shortDescription } = Object(leadingObject(html.slice(start, start + MAX_DETAILS_LENGTH)));
    if (typeof title !== 'string' || !title) continue;
    const date = /"publishDate":\s*"([\d-]{10})/.exec(html.slice(start))?.[1];
    return { title, author: asText(author), date, description: asText(shortDescription) ?? '' };
  }
  return undefined;
}

/** The JSON object with which `text` starts. */
function leadingObject(text: string): unknown {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"?|[{}]/g)) {
    if (token === '{') depth++;
    else if (token === '}' && --depth === 0) return tryParseJson(text.slice(0, index + 1));
  }
  return undefined;
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
