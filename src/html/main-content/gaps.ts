// Blocks that the model dropped from the midst of a text.
import type { Block } from '../blocks/block.js';
import type { Element } from '../dom/tree.js';
import type { ContainerTree } from './features/containers.js';
import { regionBits } from './features/names.js';
import { hasText } from './features/page-stats.js';
import type { BlockSelection } from './selection.js';

/** What sites set between the paragraphs of a text. */
const INSERTS = regionBits(
  'navigation',
  'related',
  'sharing',
  'promotion',
  'dialog',
  'pagination',
  'control',
  'byline',
  'figure',
  'ariaHidden',
);
const MAX_GAP = 8;
const MAX_LINK_DENSITY = 0.3;

function isRunningText({ kind, element }: Block): boolean {
  return element.tag === 'p' || kind === 'heading';
}

function isInInsert({ element }: Block, body: Element, containers: ContainerTree): boolean {
  for (let inner: Element | undefined = element; inner && inner !== body; inner = inner.parent) {
    if ((containers.all[inner.box]?.regions ?? 0) & INSERTS) return true;
  }
  return false;
}

/**
 * Keeps what stands between two kept paragraphs of one body, such as a statistic, a checklist or a form, unless it is
 * mostly links or its name calls it an advertisement or the like.
 */
export function fillGaps(blocks: Block[], selection: BlockSelection, containers: ContainerTree): void {
  const { kept, reasons } = selection;
  const lastParagraph = new Map<Element, number>();
  for (let end = 0; end < blocks.length; end++) {
    const block = blocks[end] as Block;
    const body = block.element.parent;
    if (!kept[end] || !body || !isRunningText(block)) continue;
    const first = (lastParagraph.get(body) ?? end) + 1;
    lastParagraph.set(body, end);
    if (end - first > MAX_GAP || !kept.subarray(first, end).includes(0)) continue;
    const gap = blocks.slice(first, end);
    if (gap.reduce((sum, { linked, text }) => sum + linked - MAX_LINK_DENSITY * text.length, 0) > 0) continue;
    gap.forEach((inner, step) => {
      const at = first + step;
      if (reasons[at] === 'score' && hasText(inner) && !isInInsert(inner, body, containers))
        selection.keep('between_content', at);
    });
  }
}
