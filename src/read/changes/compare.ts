import { WebError } from '../../core/errors.js';
import type { PageText, Span } from '../../core/page-text.js';
import { Structure } from '../../markdown/structure.js';
import { findSections } from '../section.js';
import { align } from './align.js';
import { compactDiff } from './compact.js';
import { ownLinkEraser } from './own-links.js';
import { Side } from './side.js';
import { unifiedDiff } from './unified.js';

export interface CompareRequest {
  section?: string;
  isUnified: boolean;
  /** The texts are of two URLs, so links that differ only by each page's own base or version are equal. */
  isTwoPages: boolean;
  seconds: number;
}

type Compared = PageText & { url: string };

/** The differences between two pages, or the empty string if there are none. */
export function compare(first: Compared, second: Compared, request: CompareRequest): string {
  const { section, isUnified, isTwoPages, seconds } = request;
  const deadline = performance.now() + seconds * 1000;
  const tooSlow = (): WebError =>
    new WebError(
      'timeout',
      `The texts differ too much to compare in ${seconds} s. Give a \`section\`, or read the page without \`changes\`.`,
    );
  const structures = [new Structure(first), new Structure(second)];
  const spans = spansOf(structures, section);
  const [before, after] = structures.map((each, at) => new Side(each, spans[at] as Span, isUnified)) as [Side, Side];
  const keyOf = isTwoPages ? ownLinkEraser(first, second) : (text: string): string => text;
  const keys = ({ lines }: Side): string[] => lines.map(({ text }) => keyOf(isUnified ? text : text.trimEnd()));
  const edits = align(keys(before), keys(after), { timeout: seconds * 1000 });
  if (!edits) throw tooSlow();
  if (edits.length === 0) return '';
  if (isUnified) return unifiedDiff(before, after, edits);
  return compactDiff(before, after, edits, keyOf, () => {
    if (performance.now() > deadline) throw tooSlow();
  });
}

/** A section that only one page has is empty in the other, so it shows as added or removed. */
function spansOf(structures: Structure[], section: string | undefined): Span[] {
  const failures: WebError[] = [];
  const spans = structures.map((structure) => {
    try {
      return section ? findSections(structure, section)[0] : { start: 0, end: structure.page.text.length };
    } catch (error) {
      if (!(error instanceof WebError)) throw error;
      failures.push(error);
      return { start: 0, end: 0 };
    }
  });
  if (failures.length === structures.length) throw failures.at(-1);
  return spans;
}
