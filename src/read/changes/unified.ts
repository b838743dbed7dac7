import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk } from 'diff';
import { type Edit, groupEdits } from './align.js';
import type { PageLine, Side } from './side.js';

const CONTEXT_LINES = 3;

/** The edits as a unified diff, which `patch` can apply to the earlier text. */
export function unifiedDiff(before: Side, after: Side, edits: Edit[]): string {
  const hunks = groupEdits(edits, 2 * CONTEXT_LINES).map((group) => toHunk(before.lines, after.lines, group));
  const names = { oldFileName: before.page.url, newFileName: after.page.url };
  return formatPatch({ ...names, oldHeader: undefined, newHeader: undefined, hunks }, FILE_HEADERS_ONLY);
}

function toHunk(olds: PageLine[], news: PageLine[], group: Edit[]): StructuredPatchHunk {
  const first = group[0] as Edit;
  const lead = Math.min(CONTEXT_LINES, first.removed.start);
  let at = first.removed.start - lead;
  const hunk = { oldStart: at + 1, newStart: first.added.start - lead + 1, oldLines: 0, newLines: 0 };
  const lines: string[] = [];
  const add = (sign: ' ' | '-' | '+', added: PageLine[]): void => {
    if (sign !== '+') hunk.oldLines += added.length;
    if (sign !== '-') hunk.newLines += added.length;
    for (const { text } of added) {
      if (text.endsWith('\n')) lines.push(sign + text.slice(0, -1));
      else lines.push(sign + text, '\\ No newline at end of file');
    }
  };
  for (const { removed, added } of group) {
    add(' ', olds.slice(at, removed.start));
    add('-', olds.slice(removed.start, removed.end));
    add('+', news.slice(added.start, added.end));
    at = removed.end;
  }
  add(' ', olds.slice(at, at + CONTEXT_LINES));
  return { ...hunk, lines };
}
