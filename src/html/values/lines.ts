import { BLOCK, CODE, CONTROL, PRE } from '../dom/tags.js';
import { type Element, isBlank } from '../dom/tree.js';
import { holdsBlock } from './page-text.js';

/** A line as a browser draws it. Unlike a block, it knows which element holds each of its words. */
export interface Line {
  /** The line's text, cut a little after `MAX_LINE` characters. */
  text: string;
  /** How many blocks after the headline it is; negative before it. */
  distance: number;
  /** Where each text node starts in `text`, and the element around it. */
  parts: { start: number; element: Element }[];
  /** The line before, which may be this one's label. */
  previous: Line | undefined;
}

export interface NearbyLines {
  lines: Line[];
  /** The form controls among them. */
  controls: Element[];
}

interface LineOptions {
  /** The index of the headline's block. */
  headline: number;
  /** How many blocks to read on each side of it. */
  before: number;
  after: number;
  /** Whether to leave out an element that does not hold the headline. */
  skips(element: Element): boolean;
}

/** A longer line is prose, not a byline or a price. */
export const MAX_LINE = 250;
const MAX_LINES = 600;

/** Appends a text node to a line. `hasSpace` says that white space or a skipped element came before the node. */
function addText(line: Line, raw: string, element: Element, hasSpace: boolean): void {
  const trimmed = raw.trim();
  const text = trimmed.length > 2 * MAX_LINE ? trimmed.slice(0, MAX_LINE + 1) : trimmed.replace(/\s\s+|[^\S ]/g, ' ');
  // Neighbouring elements must not fuse two numbers or two words into one.
  const wouldFuse = /^(?:\d\d|[a-z\d][A-Z]|[a-z]\d)/.test(line.text.slice(-1) + text[0]);
  if (line.text !== '' && (hasSpace || raw[0] !== trimmed[0] || wouldFuse)) line.text += ' ';
  line.parts.push({ start: line.text.length, element });
  line.text += text;
}

/** The visible lines around the headline. Only that part of the tree is walked. */
export function readNearbyLines(root: Element, { headline, before, after, skips }: LineOptions): NearbyLines {
  const lines: Line[] = [];
  const controls: Element[] = [];
  let line: Line | undefined;
  let block = root.firstBlock;
  let hasSpace = false;

  function readText(raw: string, parent: Element): void {
    if (block < headline - before || (line && line.text.length > MAX_LINE)) return;
    if (!isBlank(raw)) {
      line ??= { text: '', distance: block - headline, parts: [], previous: lines.at(-1) };
      if (line !== lines.at(-1)) lines.push(line);
      addText(line, raw, parent, hasSpace);
    }
    hasSpace = isBlank(raw) || /\s/.test(raw.slice(-1));
  }

  function readElement(element: Element): void {
    const breaks = element.flags & BLOCK || element.tag === 'br';
    if (breaks) line = undefined;
    block = Math.max(block, element.firstBlock);
    // The cells of a data table have no blocks of their own, so `block` says where they are.
    if (Math.max(block, element.endBlock) >= headline - before && !(element.flags & (PRE | CODE))) {
      if (element.flags & CONTROL) controls.push(element);
      const hasContent = element.size > 0 || element.descendantFlags & CONTROL;
      if (hasContent && (holdsBlock(element, headline) || !skips(element))) readChildren(element);
      else hasSpace = true;
    }
    block = Math.max(block, element.endBlock);
    if (breaks) line = undefined;
  }

  function readChildren(parent: Element): void {
    for (const node of parent.children) {
      if (block > headline + after || lines.length >= MAX_LINES) return;
      if (typeof node === 'string') readText(node, parent);
      else readElement(node);
    }
  }

  readChildren(root);
  return { lines, controls };
}

/** The innermost element around the character at `offset`. */
export function elementAt({ parts }: Line, offset: number): Element {
  return (parts.findLast(({ start }) => start <= offset) ?? (parts[0] as Line['parts'][number])).element;
}

/** The text of the previous line if it may be this line's label: short, and with no digit. Otherwise empty. */
export function labelAbove({ previous }: Line): string {
  return previous && previous.text.length < 35 && !/\d/.test(previous.text) ? previous.text : '';
}
