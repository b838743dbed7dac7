import { notice } from '../../core/notice.js';
import { destination } from '../../markdown/escape.js';
import type { Block } from '../blocks/block.js';
import type { Document } from '../dom/tree.js';
import { isWeb, type UrlResolver } from '../write/urls.js';

export const FRAMES_NOTICE = notice(
  'frames_only',
  'The page has no text of its own, only these frames. Fetch one to read it.',
);

/** Whether the page has `frame` elements. Such a page has no text, yet rendering it as an SPA shell would add none. */
export function isFrameset({ links }: Document): boolean {
  return links.some(({ tag }) => tag === 'frame');
}

/** Whether the page shows nothing but the markers of what it embeds. */
export function hasOnlyEmbeds(blocks: Block[]): boolean {
  return blocks.every(({ kind, runs }) => kind === 'image' && runs.every((run) => run.kind !== 'image'));
}

/** The addresses of the page's frames, as a Markdown list. */
export function listFrames({ links }: Document, urls: UrlResolver): string {
  const frames = links.filter(
    ({ tag, hidden, parent }) => tag.endsWith('frame') && !hidden && parent?.tag !== 'noscript',
  );
  const sources = new Set(frames.flatMap((frame) => frame.attribute('src') || []).map((src) => urls.absolute(src)));
  return [...sources]
    .filter(isWeb)
    .map((url) => `- [Frame](${destination(url)})`)
    .join('\n');
}
