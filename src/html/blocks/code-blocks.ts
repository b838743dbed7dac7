// What counts as a code block.
import { CODE_BOX, CODE_LINE, EDITOR, GUTTER } from '../dom/conventions.js';
import { BLOCK_BOX, KEEPS_LINES, MONOSPACE } from '../dom/style/declarations.js';
import { ANCHOR, BLOCK, BREAK, CODE, HEADING, LIST, PRE, TABLE, TABLE_PART } from '../dom/tags.js';
import { childElements, type Element, find, textOf } from '../dom/tree.js';
import { readCode } from './code.js';
import { isGutter } from './code-chrome.js';

/** A line comment. Code that has one must keep its lines: joined, the comment would swallow the code after it. */
const LINE_COMMENT = /^[ \t]*(?:#|\/\/|--) /m;

function hasSeveralLines(element: Element): boolean {
  const lines = element.descendantFlags & (BREAK | BLOCK) ? readCode(element).text : textOf(element).trim();
  return lines.includes('\n');
}

/** A `code` element that is shown as a block although no `pre` is around it. */
function isMultilineCode(code: Element): boolean {
  const { descendantFlags, parent, children } = code;
  if (descendantFlags & BLOCK) return children.length > 1 || hasSeveralLines(code);
  if (descendantFlags & BREAK) return hasSeveralLines(code);
  if (code.elements > 1 && childElements(code).filter(({ classFlags }) => classFlags & CODE_LINE).length > 1)
    return true;
  // In a sentence, a newline is only where the source was wrapped.
  const standsAlone =
    parent?.size === code.size &&
    (parent.tag === 'div' || (code.css | parent.css) & (KEEPS_LINES | BLOCK_BOX) || LINE_COMMENT.test(textOf(code)));
  return Boolean(standsAlone || (code.css & KEEPS_LINES && code.style !== '')) && hasSeveralLines(code);
}

/** A table with line numbers in one column and code in the other. */
function isListingTable(table: Element): boolean {
  const isNamed = /highlight|hljs-ln|diff/.test(table.className + (table.parent?.className ?? ''));
  return isNamed && find(table, (inner) => (inner.classFlags & GUTTER) !== 0 && isGutter(inner)) !== undefined;
}

/** Whether an element that is monospace or named as code is a listing. Links or headings in it suggest a monospace page instead. */
function isTypedCode(element: Element): boolean {
  const { flags, descendantFlags, className, css } = element;
  if (flags & TABLE_PART || descendantFlags & (ANCHOR | HEADING | TABLE | CODE)) return false;
  // Lines that are elements of their own are indented with no-break spaces.
  if (descendantFlags & BLOCK && / \u00a0[ \u00a0]/.test(textOf(element))) return hasSeveralLines(element);
  if (descendantFlags & LIST) return false;
  if (flags & BLOCK && (css & KEEPS_LINES || className.includes('ql-code'))) return true;
  return (descendantFlags & BREAK) !== 0 && !(descendantFlags & BLOCK) && hasSeveralLines(element);
}

export function mayBeCodeBlock({ flags, css }: Element): boolean {
  return (flags & CODE) !== 0 || (css & MONOSPACE) !== 0;
}

/** A `pre`, or one of the ways in which editors, forums and highlighters do without it. */
export function isCodeBlock(element: Element): boolean {
  const { flags, className, css } = element;
  if (flags & PRE) return true;
  if (element.descendantFlags & PRE) return false;
  if (flags & CODE) return isMultilineCode(element);
  if (flags & TABLE) return isListingTable(element);
  if ((css & MONOSPACE || element.classFlags & CODE_BOX) && isTypedCode(element)) return true;
  // Indentation that the author asked to keep has no other form in Markdown.
  if (css & KEEPS_LINES && element.elements === 0 && /white-space:\s*pre\s*(?:;|$)/.test(element.style)) {
    return /\n[ \t]+\S/.test(textOf(element).trim());
  }
  // A diagram's source, unless a script has already drawn it.
  if (className === 'mermaid') return element.children.every((node) => typeof node === 'string');
  return (element.classFlags & EDITOR) !== 0;
}
