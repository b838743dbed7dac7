// The notices of content that only a browser can get: behind a control, or in a drawing.
import { behindControlNotice, DRAWING_NOTICE, hasDrawingMarker } from '../core/browser-notices.js';
import type { Notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import type { Block } from './blocks/block.js';
import type { Element } from './dom/tree.js';
import type { MoreControl } from './metadata/more-controls.js';
import type { WrittenView } from './views.js';

/** The least share of a view's text that a list or a tab's panel must hold. A smaller one is an aside, such as related posts. */
const DECLARED_SHARE = 0.15;
const UNDECLARED_SHARE = 0.5;
/** A few cards above a button are a teaser and its call to action. */
const UNDECLARED_ITEMS = 5;

/** For a view, the share of its text that some elements hold. */
function shareIn(blocks: Block[], kept: Uint8Array): (elements: Element[]) => number {
  const sums = [0];
  for (const [at, { text }] of blocks.entries()) sums.push((sums[at] ?? 0) + (kept[at] ? text.length : 0));
  return (elements) => {
    const [first, end] = [elements[0]?.firstBlock ?? 0, elements.at(-1)?.endBlock ?? 0];
    return ((sums[end] ?? 0) - (sums[first] ?? 0)) / (sums.at(-1) || 1);
  };
}

/** The notices of the controls that add to a good part of the text. `kept` says which of `blocks` are that text. */
export function controlNotices(
  controls: MoreControl[],
  blocks: Block[],
  kept: Uint8Array | undefined,
  { nextPage, nextIsSeparate }: Pick<Page, 'nextPage' | 'nextIsSeparate'>,
): Notice[] {
  if (controls.length === 0) return [];
  const shareOf = shareIn(blocks, kept ?? new Uint8Array(blocks.length).fill(1));
  const notable = controls.filter(({ kind, content, isDeclared }) => {
    if (kind === 'tab' || isDeclared) return shareOf(content) >= DECLARED_SHARE;
    return content.length >= UNDECLARED_ITEMS && shareOf(content) >= UNDECLARED_SHARE;
  });
  // A link to the next page gives the rest of a list with no browser.
  const lists = nextPage && !nextIsSeparate ? [] : notable.filter(({ kind }) => kind !== 'tab');
  const list = lists.find(({ kind }) => kind === 'button') ?? lists[0];
  const tabs = notable.filter(({ kind }) => kind === 'tab').map(({ label }) => label);
  return [
    ...(list ? [behindControlNotice(list.kind, [list.label])] : []),
    ...(tabs.length > 0 ? [behindControlNotice('tab', tabs)] : []),
  ];
}

export function drawingNotices({ written }: WrittenView): Notice[] {
  return hasDrawingMarker(written.text) ? [DRAWING_NOTICE] : [];
}
