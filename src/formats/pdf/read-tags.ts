// A tagged PDF names the role of its text in a structure tree, whose leaves are the page's marked content.

import { oneLine } from '../../core/text.js';
import { marker } from '../../markdown/spans.js';
import { OUT_OF_FLOW_ROTATION, type PdfRun, type PdfTag } from './types.js';

/** An element of PDF.js's structure tree, with a standard `role`, or a leaf with the `id` of some marked content. */
export interface StructureNode {
  role?: string;
  id?: string;
  alt?: string;
  children?: StructureNode[];
}

/** PDF.js lists all of an element's children again for each page, so the time to read a long document's tags is quadratic. */
export const MAX_TAGGED_PAGES = 200;
/** The share of a page's characters that the tree must reach. The rest are artifacts, such as running headers. */
const MIN_COVER = 0.8;
const MAX_DEPTH = 100;
const MAX_ALT_LENGTH = 1000;
const HEADING = /^(?:H([1-6])?|Title)$/;
const INLINE = /^(?:Span|Link|Annot|NonStruct|Em|Strong|Code|Quote|Reference|Sub|Lbl|LBody|Ruby|R[BTP])$/;
const ROW_GROUP = /^T(?:Head|Body|Foot)$/;

function hasDescendant(node: StructureNode, role: RegExp, depth = 0): boolean {
  const matches = (child: StructureNode): boolean =>
    role.test(child.role ?? '') || hasDescendant(child, role, depth + 1);
  return depth < MAX_DEPTH && (node.children ?? []).some(matches);
}

/** The cells of a table of data, by row. A table with merged or untagged cells gives none. */
function gridOf(table: StructureNode): StructureNode[][] | undefined {
  const rows = (table.children ?? [])
    .flatMap((child) => (ROW_GROUP.test(child.role ?? '') ? (child.children ?? []) : [child]))
    .filter((child) => child.role === 'TR')
    .map((row) => row.children ?? []);
  const width = rows[0]?.length ?? 0;
  const isRectangular = rows.length > 1 && width > 1 && rows.every((row) => row.length === width);
  return isRectangular ? rows : undefined;
}

/** The tag of each piece of marked content, by its id. */
function tagsById(root: StructureNode): Map<number, PdfTag> {
  const tags = new Map<number, PdfTag>();
  const cells = new Map<StructureNode, PdfTag['cell']>();
  let blocks = 0;
  const visit = (node: StructureNode, outer: PdfTag, isInsideBlock: boolean, depth: number): void => {
    const { role = '', id, children = [] } = node;
    const markedId = /_mc(\d+)$/.exec(id ?? '')?.[1];
    if (markedId) tags.set(Number(markedId), outer);
    if (id || depth > MAX_DEPTH) return;
    const heading = isInsideBlock ? null : HEADING.exec(role);
    let tag = { ...outer, cell: cells.get(node) ?? outer.cell };
    if (heading) tag.level = Number(heading[1] ?? 1);
    if (role === 'Figure') tag.alt = node.alt;
    if (role === 'LI' && !isInsideBlock) tag.item = ++blocks;
    // A table that holds headings or tables lays out the page.
    if (role === 'Table' && !hasDescendant(node, /^(?:Table|H[1-6]?)$/)) {
      tag.isInTable = true;
      for (const [row, members] of (gridOf(node) ?? []).entries())
        for (const [column, cell] of members.entries()) cells.set(cell, { row, column });
    }
    const isWhole = isInsideBlock || heading !== null || tag.isInTable || role === 'Figure';
    for (const child of children) {
      const opensBlock = !isWhole && !child.id && !INLINE.test(child.role ?? '');
      const count = blocks;
      visit(child, opensBlock ? { ...tag, block: ++blocks } : tag, isWhole, depth + 1);
      // Text after a nested block comes after that block.
      if (!isWhole && blocks > count) tag = { ...tag, block: ++blocks };
    }
  };
  visit(root, { block: 0 }, false, 0);
  return tags;
}

/** Describes each picture that has alt text, and gives each run its `tag`, unless the tree misses much of the page's text or holds all of the text in one block. */
export function applyTags(runs: PdfRun[], tree: StructureNode | null | undefined): void {
  if (!tree) return;
  const tags = tagsById(tree);
  const tagOf = (run: PdfRun): PdfTag | undefined => tags.get(run.markedId ?? -1);
  for (const run of runs) {
    const alt = run.text === marker('image') && oneLine(tagOf(run)?.alt ?? '', MAX_ALT_LENGTH);
    if (alt) run.spans = [{ ...run.spans?.[0], text: `[image: ${alt}]` }];
  }
  const text = runs.filter((run) => run.rotation !== OUT_OF_FLOW_ROTATION);
  const tagged = text.filter(tagOf);
  const length = (some: PdfRun[]): number => some.reduce((sum, run) => sum + run.text.length, 0);
  const hasParts = new Set(tagged.map((run) => tagOf(run)?.block)).size > 1 || tagged.some((run) => tagOf(run)?.cell);
  if (!hasParts || length(tagged) < MIN_COVER * length(text)) return;
  for (const run of tagged) run.tag = tagOf(run);
}
