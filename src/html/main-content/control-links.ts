// The links that a reference repeats at every entry, such as "source", "Run" and "Edit". They are buttons, not text.
import { type Block, copyBlock, type Run } from '../blocks/block.js';
import type { Element } from '../dom/tree.js';

/** A link that stands apart at one end of a block. */
interface Control {
  at: number;
  link: Element;
  isBesideCode: boolean;
}

const MIN_REPEATS = 4;
const MAX_LABEL = 20;
/** A longer paragraph is prose, and its links are part of what it says. */
const MAX_LINE = 60;
const SEPARATOR = /[·•|]/;
const SIGNATURE = /\w\(|\w::\w|\w<\w/;
const DOWNLOAD = /\.(?:pdf|zip|t?gz|xz|bz2|exe|msi|dmg|deb|rpm|jar|whl|csv)(?:[?#]|$)/i;

const textIn = (runs: Run[]): string => runs.map(({ text }) => text).join('');
const isName = ({ kind }: Block): boolean => kind === 'heading' || kind === 'term';
const hasWords = ({ text }: Run): boolean => /[^\s·•|]/.test(text);

function isCode(block: Block | undefined): boolean {
  if (!block || block.kind === 'code') return block !== undefined;
  return isName(block) && (SIGNATURE.test(block.text) || block.runs.some(({ kind }) => kind === 'code'));
}

/** The label of the link at one end of a block, if brackets, a separator or the end of code set it off from the rest. */
function labelApart(block: Block, link: Element, end: 0 | -1): string | undefined {
  const own = block.runs.filter((run) => run.link === link);
  const label = textIn(own).trim();
  if (label.length > MAX_LABEL || !/\p{L}/u.test(label) || own.some(({ kind }) => kind !== 'text')) return undefined;
  if (link.hasAttribute('download') || DOWNLOAD.test(link.attribute('href') ?? '')) return undefined;
  const rest = block.runs.filter((run) => run.link !== link);
  const words = rest.filter(hasWords);
  // A heading or a list item that is all link names something.
  if (words.length === 0) return isName(block) || block.nesting?.element === block.element ? undefined : label;
  const followsCode = isName(block) && end === -1 && words.every(({ kind }) => kind === 'code');
  const isApart = followsCode || /^\[.+\]$/.test(label) || SEPARATOR.test(textIn(rest).trim().at(end) ?? '');
  return isApart ? label : undefined;
}

function mayHoldControl(block: Block): boolean {
  return block.links > 0 && (isName(block) || (block.kind === 'paragraph' && block.text.length <= MAX_LINE));
}

function standsBesideCode(blocks: Block[], at: number): boolean {
  const block = blocks[at] as Block;
  return isName(block) ? isCode(block) : isCode(blocks[at - 1]) || isCode(blocks[at + 1]);
}

function findControls(blocks: Block[], kept: Uint8Array): Control[] {
  const holders = [...blocks.keys()].filter((at) => kept[at] && mayHoldControl(blocks[at] as Block));
  // A block has at most two controls, one at each end.
  if (2 * holders.filter((at) => standsBesideCode(blocks, at)).length < MIN_REPEATS) return [];
  const byLabel = new Map<string, Control[]>();
  for (const at of holders) {
    const block = blocks[at] as Block;
    const words = block.runs.filter(hasWords);
    for (const end of [-1, 0] as const) {
      const link = words.at(end)?.link;
      const label = link && (end === -1 || link !== words.at(-1)?.link) && labelApart(block, link, end);
      if (!link || !label) continue;
      if (!byLabel.has(label)) byLabel.set(label, []);
      byLabel.get(label)?.push({ at, link, isBesideCode: standsBesideCode(blocks, at) });
    }
  }
  // A name that links to its definition has one target, where a control has one for each entry.
  return [...byLabel.values()].flatMap((same) => {
    const besideCode = same.filter(({ isBesideCode }) => isBesideCode);
    const targets = new Set(besideCode.map(({ link }) => link.attribute('href')));
    return targets.size >= MIN_REPEATS && besideCode.length * 2 > same.length ? same : [];
  });
}

/** The runs less those of `link`, and less the separator that stood between it and the rest. */
function withoutLink(runs: Run[], link: Element): Run[] {
  const rest = runs.filter((run) => run.link !== link);
  const own = rest.slice(Math.max(0, rest.findIndex(hasWords)), rest.findLastIndex(hasWords) + 1);
  return own.map((run, at) => {
    if (run.kind !== 'text') return run;
    const text = at === 0 ? run.text.replace(/^[\s·•|]+/, '') : run.text;
    return { ...run, text: at === own.length - 1 ? text.replace(/\s?[·•|]?\s?$/, '') : text };
  });
}

/** The blocks without their control links. Each keeps its index and its `text`, so offsets still map between views. */
export function dropControlLinks(blocks: Block[], kept: Uint8Array): Block[] {
  const controls = findControls(blocks, kept);
  const revised = controls.length > 0 ? [...blocks] : blocks;
  for (const { at, link } of controls) {
    const block = revised[at] as Block;
    revised[at] = copyBlock(block, { runs: withoutLink(block.runs, link) });
  }
  return revised;
}
