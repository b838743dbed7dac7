// Finds the entries of a reference that does not mark them up as a definition list.
import type { Element } from '../dom/tree.js';
import { type Block, BOLD, type DefinitionRange, type Layout } from './block.js';
import { trailsParagraph } from './links.js';

/** The blocks `[first, termEnd)` that may open an entry, and the element that holds the entry and its siblings. */
interface Opening {
  first: number;
  termEnd: number;
  parent: Element;
  /** Openings of one shape in one parent are a series. */
  shape: string;
  name: string;
  /** Labelled facts follow the name, as in `Default: 5`, so it needs no series to be known as an entry. */
  hasFacts?: boolean;
}

const MAX_SIGNATURE = 300;
const MAX_CLIMB = 4;
const NAME = /^[\p{L}_$-][\p{L}\p{N}_$.:-]{0,80}$/u;
const CODE_LIKE = /[\p{L}\p{N}](?:[_.]|::)\p{L}|\p{Ll}\p{Lu}|^--?\p{L}|\w\(/u;
const FACT = /^\p{L}+: /u;
const CALL = /\w\(/;

/** The definitions that only the page's repeated shapes show. */
export function findEntries({ blocks, targets, entries }: Layout): DefinitionRange[] {
  const ids = new Map<number, string[]>();
  for (const { id, first: holder, element } of targets) {
    const first = trailsParagraph(element) ? holder + 1 : holder;
    const own = ids.get(first) ?? [];
    if (own.push(id) === 1) ids.set(first, own);
  }
  const marked = new Set(entries.map(({ first }) => first));
  const series = new Map<Element, Map<string, Opening[]>>();
  const found: DefinitionRange[] = [];
  for (const [at, block] of blocks.entries()) {
    if (marked.has(at)) continue;
    if (block.kind === 'heading') found.push(...stackedSignatures(blocks, at));
    if (block.kind !== 'paragraph' || block.nesting || block.text.length > MAX_SIGNATURE) continue;
    const opening = rowOpening(blocks, at) ?? anchoredOpening(block, at, ids.get(at));
    if (!opening) continue;
    const shapes = series.get(opening.parent) ?? new Map<string, Opening[]>();
    const openings = shapes.get(opening.shape) ?? [];
    openings.push(opening);
    series.set(opening.parent, shapes.set(opening.shape, openings));
  }
  for (const shapes of series.values()) {
    const openings = [...shapes.values()].filter(isReference).flat();
    openings.sort((a, b) => a.first - b.first);
    for (const [at, { first, termEnd, parent }] of openings.entries()) {
      const limit = openings[at + 1]?.first ?? parent.endBlock;
      let end = termEnd;
      while (end < limit && blocks[end]?.kind !== 'heading') end++;
      if (end > termEnd) found.push({ first, termEnd, end });
    }
  }
  return found;
}

function isReference(openings: Opening[]): boolean {
  if (openings.every(({ hasFacts }) => hasFacts)) return true;
  return openings.length > 1 && 3 * openings.filter(({ name }) => CODE_LIKE.test(name)).length >= openings.length;
}

/** Several signatures that open an element, and have no other heading of their level in it, share its text. */
function stackedSignatures(blocks: Block[], first: number): DefinitionRange[] {
  const { element, level } = blocks[first] as Block;
  const holderOf = (heading: Element): Element | undefined =>
    closest(heading, (each) => each.endBlock - each.firstBlock > 1);
  const parent = holderOf(element);
  if (parent?.firstBlock !== first) return [];
  const isPeer = (block: Block | undefined): boolean => block?.level === level && holderOf(block.element) === parent;
  let termEnd = first;
  while (isPeer(blocks[termEnd]) && CALL.test(blocks[termEnd]?.text ?? '')) termEnd++;
  const end = parent.endBlock;
  const isStack = termEnd - first > 1 && termEnd < end && !blocks.slice(termEnd, end).some(isPeer);
  return isStack ? [{ first, termEnd, end }] : [];
}

/** A table of one short row, which has a name in its first cell and facts such as the type in the others. */
function rowOpening(blocks: Block[], at: number): Opening | undefined {
  const { element, text } = blocks[at] as Block;
  if (!NAME.test(text)) return undefined;
  const row = closest(element, ({ tag }) => tag === 'tr');
  const table = row && closest(row, ({ tag }) => tag === 'table');
  if (!row || table?.firstBlock !== at || table.endBlock !== row.endBlock || row.firstBlock !== at) return undefined;
  const cells = row.children.filter((node) => typeof node !== 'string').length;
  const parent = closest(table, ({ endBlock }) => endBlock > table.endBlock);
  if (!parent || cells < 2 || table.size > MAX_SIGNATURE) return undefined;
  const hasFacts = row.endBlock - at > 2 && blocks.slice(at + 1, row.endBlock).every((cell) => FACT.test(cell.text));
  return { first: at, termEnd: at + 1, parent, shape: `row of ${cells}`, name: text, hasFacts };
}

/** A line that opens in bold or code, is no sentence, and holds the name that its id ends with. */
function anchoredOpening({ element, text, runs }: Block, at: number, ids: string[] = []): Opening | undefined {
  const lead = ids.length > 0 && runs.find((run) => run.text.trim() !== '');
  if (!lead || !(lead.kind === 'code' || lead.style & BOLD) || /[.!?]$/.test(text)) return undefined;
  const words = text.match(/[\p{L}\p{N}_]+/gu)?.slice(0, 4) ?? [];
  const isNamed = words.some((word) => word.length > 1 && ids.some((id) => id.endsWith(word)));
  const parent = isNamed && closest(element, ({ endBlock }) => endBlock > at + 1);
  return parent ? { first: at, termEnd: at + 1, parent, shape: 'line', name: text } : undefined;
}

/** The element or its nearest ancestor that passes `test`, within a few steps. */
function closest(element: Element, test: (element: Element) => boolean): Element | undefined {
  let step: Element | undefined = element;
  for (let climbed = 0; step && climbed <= MAX_CLIMB; climbed++, step = step.parent) if (test(step)) return step;
  return undefined;
}
