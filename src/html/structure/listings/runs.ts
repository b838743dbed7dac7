import { type Block, copyRun, type Run, STRUCK } from '../../blocks/block.js';
import { tagNamed } from '../../dom/tags.js';
import { Element } from '../../dom/tree.js';
import { labelOf } from './items.js';

export function textRun(text: string, link?: Element): Run {
  return { kind: 'text', text, style: 0, link, source: '' };
}

/** A list item whose marker goes before the block at `index`. */
export function itemAt(index: number): Element {
  return Object.assign(new Element(tagNamed('li')), { firstBlock: index });
}

/** A block's words for the item's line, with no pictures or emphasis, and no link but `link`. */
export function toRuns(block: Block, keepsLink: (link: Element) => boolean): Run[] {
  return block.runs.flatMap((run) => {
    if (run.kind === 'break') return textRun(' ');
    if (run.kind === 'image') return [];
    return copyRun(run, { style: run.style & STRUCK, link: run.link && keepsLink(run.link) ? run.link : undefined });
  });
}

/** An item's name as a link. A line that already has the link keeps it where it is. */
export function nameRuns(block: Block, link: Element): Run[] {
  if (block.kind === 'image') return [textRun(labelOf(block), link)];
  const runs = toRuns(block, (other) => other === link);
  return runs.some((run) => run.link && run.text.trim()) ? runs : runs.map((run) => copyRun(run, { link }));
}
