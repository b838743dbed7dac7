import { diffArrays } from 'diff';
import type { Span } from '../../core/page-text.js';

/** The items in `removed` gave way to those in `added`. Either may be empty. */
export interface Edit {
  removed: Span;
  added: Span;
}

/**
 * The edits that turn one list into the other, or undefined if finding them passes `limits`. Items that only one list
 * has are set aside first: they cannot match, and the search takes time with the square of the edits.
 */
export function align(
  before: string[],
  after: string[],
  limits: { timeout: number } | { maxEditLength: number },
): Edit[] | undefined {
  const shared = (own: string[], other: Set<string>): number[] =>
    own.flatMap((item, at) => (other.has(item) ? at : []));
  const [olds, news] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const runs = diffArrays(
    olds.map((at) => before[at]),
    news.map((at) => after[at]),
    limits,
  );
  if (!runs) return undefined;

  const edits: Edit[] = [];
  let [oldStart, newStart, oldAt, newAt] = [0, 0, 0, 0];
  const match = (oldEnd: number, newEnd: number): void => {
    if (oldEnd > oldStart || newEnd > newStart)
      edits.push({ removed: { start: oldStart, end: oldEnd }, added: { start: newStart, end: newEnd } });
    [oldStart, newStart] = [oldEnd + 1, newEnd + 1];
  };
  for (const { added, removed, count } of runs) {
    if (added) newAt += count;
    else if (removed) oldAt += count;
    else for (let step = 0; step < count; step++) match(olds[oldAt++] as number, news[newAt++] as number);
  }
  match(before.length, after.length);
  return edits;
}

/** Groups the edits that have at most `gap` unchanged items between them. */
export function groupEdits(edits: Edit[], gap: number): Edit[][] {
  const groups: Edit[][] = [];
  for (const [at, edit] of edits.entries()) {
    const previous = edits[at - 1];
    if (previous && edit.removed.start - previous.removed.end <= gap) groups.at(-1)?.push(edit);
    else groups.push([edit]);
  }
  return groups;
}
