import { CODE_LINE, DIFF_ADDED, DIFF_REMOVED } from '../dom/conventions.js';
import { BLOCK, CODE, PRE, STRIKE } from '../dom/tags.js';
import type { Element } from '../dom/tree.js';

/** A stretch of code that the page colours as removed or added. */
export interface Change {
  sign: '-' | '+';
  start: number;
  end: number;
  /** Whether the stretch is struck through. Only then is part of a line marked, since a class there may mean something else. */
  isStruck: boolean;
}

const REMOVED = 1;
const ADDED = 2;
const STRUCK = 4;

/** A line's attribute that tells of a change, as `name=value`: `data-diff=remove`, `data-line-type=added`, `data-deleted=`. */
const CHANGE_ATTRIBUTE =
  /^data-(?:[\w-]*=(?:diff[- ])?|(?:\w+-)?(?=\w+=(?:true)?$))(?:(-$|del(?:et\w+)?\b|remov\w+)|\+$|add(?:ed|ition)?\b|ins(?:ert\w*)?\b)/;

/** Whether the page marks an element in code as removed or as added. */
export function diffSign(element: Element): Change['sign'] | undefined {
  const { classFlags, flags, tag, parent } = element;
  if (flags & STRIKE || classFlags & DIFF_REMOVED) return '-';
  if (tag === 'ins' || classFlags & DIFF_ADDED) return '+';
  const mayBeLine = classFlags & CODE_LINE || flags & BLOCK || (parent?.flags ?? 0) & (CODE | PRE);
  if (!mayBeLine || !element.hasOtherAttributes) return undefined;
  for (const name of element.attributeNames()) {
    const [isChange, isRemoval] = CHANGE_ATTRIBUTE.exec(`${name}=${element.attribute(name)}`.slice(0, 60)) ?? [];
    if (isChange) return isRemoval ? '-' : '+';
  }
  return undefined;
}

/** The mark bits that every visible character of `[start, end)` has. */
function sharedMarks(code: string, marks: Uint8Array, start: number, end: number): number {
  let shared = -1;
  for (let at = start; at < end; at++) if (code.charCodeAt(at) > 32) shared &= marks[at] ?? 0;
  return Math.max(shared, 0);
}

/** Writes a line that has struck parts as `git diff --word-diff` does. */
function markStruckWords(line: string, marks: Uint8Array): string {
  if (!marks.some((mark) => mark & STRUCK)) return line;
  let marked = '';
  for (let start = 0, end = 0; start < line.length; start = end) {
    const mark = marks[start] ?? 0;
    while (end < line.length && marks[end] === mark) end++;
    const part = line.slice(start, end);
    marked += mark & STRUCK ? `[-${part}-]` : mark & ADDED ? `{+${part}+}` : part;
  }
  return marked;
}

/**
 * Code with its removed parts marked, so that they cannot be read as live. If whole lines are removed it becomes a
 * unified diff, unless its lines have their signs already.
 */
export function markChanges(code: string, changes: Change[], allowsDiff = true): { text: string; isDiff: boolean } {
  if (!changes.some(({ sign }) => sign === '-')) return { text: code, isDiff: false };
  const marks = new Uint8Array(code.length);
  for (const { sign, start, end, isStruck } of changes) {
    const mark = (sign === '-' ? REMOVED : ADDED) | (isStruck ? STRUCK : 0);
    for (let at = start; at < end; at++) marks[at] = (marks[at] ?? 0) | mark;
  }
  let start = 0;
  const lines = code.split('\n').map((text) => {
    const end = start + text.length;
    const shared = allowsDiff ? sharedMarks(code, marks, start, end) : 0;
    const sign = shared & REMOVED ? '-' : shared & ADDED ? '+' : ' ';
    const line = { sign, text: sign === '-' ? text : markStruckWords(text, marks.subarray(start, end)) };
    start = end + 1;
    return line;
  });
  const isSigned = lines.every(({ sign, text }) => sign === ' ' || text.startsWith(sign) || /^[<>!] /.test(text));
  const isDiff = !isSigned && lines.some(({ sign }) => sign === '-');
  return { text: lines.map(({ sign, text }) => (isDiff && text !== '' ? sign + text : text)).join('\n'), isDiff };
}
