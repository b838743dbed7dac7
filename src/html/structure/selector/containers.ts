import type { Block } from '../../blocks/block.js';
import { BLOCK, LANDMARK, LIST, PRE, TABLE } from '../../dom/tags.js';
import type { Element } from '../../dom/tree.js';

interface Container {
  selector: string;
  count: number;
  characters: number;
  /** The end of the last element counted, so that one inside it is not counted again. */
  endBlock: number;
}

const MAX_LISTED = 12;
/** A name that needs no escape in a selector. */
const PLAIN_NAME = /^[a-z_][\w-]{0,49}$/i;

function selectorFor({ tag, id, className, flags }: Element): string | undefined {
  if (!PLAIN_NAME.test(tag)) return undefined;
  if (PLAIN_NAME.test(id) && !/\d\d/.test(id)) return `${tag}#${id}`;
  const name = className.split(/\s+/, 10).find((candidate) => PLAIN_NAME.test(candidate));
  if (name) return `${tag}.${name}`;
  return flags & (LANDMARK | TABLE | LIST | PRE) ? tag : undefined;
}

/** The page's largest containers, as selectors with the length of their text: `main#content (5200 characters), …`. */
export function listContainers(root: Element, blocks: Block[]): string {
  const offsets = [0];
  for (const { text } of blocks) offsets.push((offsets.at(-1) ?? 0) + text.length);
  const containers = new Map<string, Container>();

  function visit(element: Element, listedLength: number): void {
    const { firstBlock, endBlock, flags, id } = element;
    const length = (offsets[endBlock] ?? 0) - (offsets[firstBlock] ?? 0);
    // A wrapper that holds no less than the container around it adds nothing, unless its name is a better one.
    const isNew = length < listedLength || (flags & (LANDMARK | TABLE)) !== 0 || id !== '';
    const selector = length > 0 && flags & BLOCK && element !== root && isNew ? selectorFor(element) : undefined;
    if (selector) {
      const container = containers.get(selector) ?? { selector, count: 0, characters: 0, endBlock: 0 };
      containers.set(selector, container);
      container.count++;
      if (firstBlock >= container.endBlock) container.characters += length;
      container.endBlock = Math.max(container.endBlock, endBlock);
    }
    for (const child of element.children) if (typeof child !== 'string') visit(child, selector ? length : listedLength);
  }

  visit(root, Number.POSITIVE_INFINITY);
  const listed = [...containers.values()].sort((a, b) => b.characters - a.characters).slice(0, MAX_LISTED);
  return (listed.length > 0 ? listed : [{ selector: 'body', count: 1, characters: offsets.at(-1) }])
    .map(
      ({ selector, count, characters }) =>
        `${selector} (${count > 1 ? `${count} of them, ` : ''}${characters} characters)`,
    )
    .join(', ');
}
