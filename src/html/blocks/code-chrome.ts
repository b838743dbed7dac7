// What highlighters put in and around code that is no part of it: line numbers, title bars and language labels.
import { CODE_LINE, CODE_TITLE_CLASS, COPY, GUTTER } from '../dom/conventions.js';
import { BLOCK_BOX, UNSELECTABLE } from '../dom/style/declarations.js';
import { ANCHOR, BLOCK, CODE, HEADING, PRE, TABLE_PART, UNSEEN } from '../dom/tags.js';
import { childElements, descend, type Element, textOf } from '../dom/tree.js';
import { detectLanguage, isLanguageName } from './code-language.js';

/** A title bar holds a file's or a language's name, and a button or two. */
const MAX_TITLE = 100;
/** An element with more children holds the tokens or lines of code, not a title bar beside it. */
const MAX_SIBLINGS = 12;
const FILE_NAME = /^[\w./-]+\.[a-z]{1,5}$/;

/** Line numbers beside code. The class alone does not tell: some highlighters put it on the code. */
export function isGutter(element: Element): boolean {
  const isMarked = element.classFlags & GUTTER || element.css & UNSELECTABLE || element.ariaHidden;
  return Boolean(isMarked) && /^[\d\s:.|]*$/.test(textOf(element));
}

/** What a highlighter draws around a code block: its line numbers, or the name of its language, which the fence gives. */
export function isCodeDecoration(element: Element): boolean {
  const { parent, classFlags, descendantFlags, size, className } = element;
  if (!parent || !(parent.descendantFlags & PRE) || className === '') return false;
  if (classFlags && descendantFlags & PRE) return isGutter(element);
  if (parent.children.length > MAX_SIBLINGS || descendantFlags & PRE || element.flags & (PRE | HEADING)) return false;
  const codeBlock = childElements(parent).find((child) => child.flags & PRE);
  if (!codeBlock) return false;
  if (classFlags & GUTTER) return isGutter(element);
  return size > 0 && size < 20 && textOf(element).trim().toLowerCase() === detectLanguage(codeBlock);
}

/** Whether the rest of its parent's text is mostly in one `code` element. */
function isBesideCode({ parent, size }: Element): boolean {
  if (!parent || !(parent.descendantFlags & (CODE | PRE)) || parent.children.length > MAX_SIBLINGS) return false;
  return childElements(parent).some(
    (sibling) => (sibling.flags | sibling.descendantFlags) & (CODE | PRE) && sibling.size * 2 > parent.size - size,
  );
}

/** Whether an element inside a code block is a title bar or a toolbar, as opposed to a line of the code. */
export function isTitleBar(element: Element, isAfterCode: boolean): boolean {
  const { parent, flags, size, classFlags, className } = element;
  if (!parent || size === 0 || size > MAX_TITLE || size === parent.size || classFlags & CODE_LINE) return false;
  if (flags & TABLE_PART || (flags | element.descendantFlags) & (CODE | PRE)) return false;
  if (isAfterCode && !isBesideCode(element)) return false;
  const isBox = (flags & BLOCK) !== 0 || (element.css & BLOCK_BOX) !== 0;
  const isNamed = CODE_TITLE_CLASS.test(className) && !/hljs|token/.test(className);
  if (isAfterCode) return isNamed || ((flags & ANCHOR) !== 0 && /play|try|run/.test(className));
  if (!isBesideCode(element)) return isBox && isNamed;
  return isBox || isNamed || isLanguageName(textOf(element)) || FILE_NAME.test(textOf(element));
}

/** A title bar's words, less its buttons. */
export function titleWords(bar: Element): string {
  const words: string[] = [];
  descend(bar, (node) => {
    if (typeof node === 'string') words.push(node);
    return typeof node !== 'string' && node.tag !== 'button' && !(node.flags & UNSEEN || node.classFlags & COPY);
  });
  return words.join(' ');
}
