import { letterFor } from '../../html/blocks/list-items.js';
import { LOWER_ROMAN } from '../../html/dom/style/declarations.js';
import { escapeLineStart } from '../../markdown/escape.js';

const MAX_LETTERED = 3999;
export const MAX_LIST_LEVEL = 8;

export interface ListItem {
  level: number;
  /** As Markdown, such as "1.", "(a)" or "2.3". Empty for a bullet. */
  label: string;
}

/** A block of Markdown, with its place in a list if it has one. */
export interface ListBlock {
  text: string;
  item?: ListItem;
}

export function listLevel(stated: string | undefined): number {
  return Math.min(MAX_LIST_LEVEL, Math.max(0, Math.trunc(Number(stated)) || 0));
}

/** A counter in one of Word's number formats. One that we do not know is given in digits. */
export function formatCounter(count: number, format = ''): string {
  if (format === 'none') return '';
  if (format === 'decimalZero') return String(count).padStart(2, '0');
  if (!/^(?:lower|upper)(?:Letter|Roman)$/.test(format) || !(count >= 1 && count <= MAX_LETTERED)) return String(count);
  // After z, Word counts aa, bb, cc, where a browser counts aa, ab, ac.
  const text = format.endsWith('Letter')
    ? String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26))
    : (letterFor(count, LOWER_ROMAN) ?? '');
  return format.startsWith('upper') ? text.toUpperCase() : text;
}

/** A bullet's character as a label. Only a box or a tick says more than the bullet does. */
export function bulletLabel(character: string): string {
  return /^[☐☑☒✓✔✗✘]$/.test(character) ? character : '';
}

export function writeParagraph(lines: string[]): string {
  return lines.map(escapeLineStart).join('\n');
}

/** Joins blocks, and nests the list items among them. A label that Markdown lacks follows a bullet. */
export function joinBlocks(blocks: ListBlock[]): string {
  const parts: string[] = [];
  let open: { level: number; indent: string }[] = [];
  for (const { text, item } of blocks) {
    if (!text) continue;
    const isInList = open.length > 0;
    open = item ? open.filter(({ level }) => level < item.level) : [];
    if (parts.length > 0) parts.push(item && isInList ? '\n' : '\n\n');
    if (!item) {
      parts.push(text);
      continue;
    }
    const isOrdered = /^\d{1,9}[.)]$/.test(item.label);
    const mark = isOrdered ? `${item.label} ` : '- ';
    const outer = open.at(-1)?.indent ?? '';
    const indent = outer + ' '.repeat(mark.length);
    parts.push(outer, mark, isOrdered || !item.label ? '' : `${item.label} `, text.replaceAll('\n', `\n${indent}`));
    open.push({ level: item.level, indent });
  }
  return parts.join('');
}

/** Blocks as one line, for a table's cell or a note. */
export function flattenBlocks(blocks: ListBlock[], separator = '<br>'): string {
  return blocks
    .filter(({ text }) => text)
    .map(({ text, item }) => (item ? `${item.label || '-'} ${text}` : text).replace(/\n+/g, separator))
    .join(separator);
}
