// A YouTube video's title and description. Its transcript has no official route, and robots.txt forbids the other one.

import { toWebError, WebError } from '../core/errors.js';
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
  const { title = '', author, date, description = '' } = video;
  const lines = description.split('\n').map((line) => factLine(line));
  const text = `This is what the page says of the video, not what is said in it. ${NO_TRANSCRIPT}`;
  const metadata = { author: author && oneLine(author, MAX_AUTHOR), date: dayOf(date), siteName: 'YouTube' };
  const intro = [lines.join('\n').trim()];
  return toPage({ url, http }, { title, intro, sections: [], metadata, notices: [notice('no_transcript', text)] });
}

/** From the player's data in the page, or its meta tags. Where a consent page stands in the way, from oEmbed. */
async function describeVideo(url: URL, http: SiteHttp): Promise<Video> {
  const response = await http.get(url, { follows: ({ hostname }) => !hostname.startsWith('consent.') });
  const { status, headers, body } = response;
  if (status >= 400) throw statusFailure(url, status, headers);
  if (status < 300) {
    const details = readPlayerData(body.toString());
    if (details.title) return details;
    const { title, metadata } = await http.convert({ url: response.url, contentType: 'text/html', bytes: body });
    if (!/^[\s-]*(?:YouTube)?$/.test(title)) return { ...metadata, title };
  }
  const query = new URLSearchParams({ url: url.href, format: 'json' });
  const embed = await http.get(new URL(`/oembed?${query}`, response.url));
  const { title, author_name: author }: Record<string, unknown> = Object(jsonBody(embed));
  if (typeof title === 'string') return { title, author: typeof author === 'string' ? author : undefined };
  throw new WebError('unsupported', 'YouTube does not describe this video: it may be private or removed.');
}

function readPlayerData(html: string): Video {
  const start = html.indexOf('"videoDetails":');
  const field = (name: string): string | undefined => {
    const literal = new RegExp(`"${name}":\\s*("(?:[^"\\\\]|\\\\.){0,20000}")`).exec(html.slice(start))?.[1];
    return literal && JSON.parse(literal);
  };
  if (start < 0) return {};
  return {
    title: field('title'),
    author: field('author'),
    date: field('publishDate'),
    description: field('shortDescription'),
  };
}
