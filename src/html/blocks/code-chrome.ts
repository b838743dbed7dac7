// What highlighters put in and around code that is no part of it: line numbers, title bars and the language's name.
import { CODE_LINE, CODE_TITLE_CLASS, COPY, GUTTER } from '../dom/conventions.js';
import { BLOCK_BOX, UNSELECTABLE } from '../dom/style/declarations.js';
import { ANCHOR, BLOCK, CODE, HEADING, PRE, TABLE_PART, UNSEEN } from '../dom/tags.js';
import { childElements, descend, type Element, find, outwardFrom, textOf } from '../dom/tree.js';

/** A title bar holds a file's or a language's name, and a button or two. */
const MAX_TITLE = 100;
/** An element with more children holds the tokens or lines of code, not a title bar beside it. */
const MAX_SIBLINGS = 12;
const FILE_NAME = /^[\w./-]+\.[a-z]{1,5}$/;

/** Whether an element is the line numbers beside code. Its text is checked too, since some highlighters put the class on the code. */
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

/** Whether the rest of the text of the element's parent is mostly in one `code` element. */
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

const LANGUAGE_CLASS =
  /(?:^|\s)(?:(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang)-|brush:\s*|sourceCode\s+(?!sourceCode))([\w+#.-]+)/i;
const BARE_LANGUAGE =
  /(?:^|\s)(rust|python|javascript|js|typescript|ts|java|ruby|go|c|cpp|bash|sh|shell|sql|json|yaml|html|css|php|xml)(?:\s|$)/;
const NO_LANGUAGE =
  /^(?:none|default|text|plain|plaintext|txt|auto|undefined|nohighlight|wrap|wrapper|container|line|code)$/;

export function isLanguageName(text: string): boolean {
  return /^\S+$/.test(text) && BARE_LANGUAGE.test(text.toLowerCase());
}

function languageOn(element: Element): string | undefined {
  const stated = element.attribute('data-language') ?? element.attribute('data-lang') ?? element.attribute('language');
  if (stated) return stated;
  if (element.className === 'mermaid') return 'mermaid';
  const className = element.className.slice(0, 500);
  const named = LANGUAGE_CLASS.exec(className)?.[1];
  if (named || !(element.flags & (PRE | CODE))) return named;
  const lang = element.attribute('lang') ?? '';
  return (BARE_LANGUAGE.exec(className) ?? BARE_LANGUAGE.exec(lang))?.[1];
}

/** The language that the code block, its `code` child or a close wrapper names. */
export function detectLanguage(codeBlock: Element): string {
  const isMainCode = ({ flags, size }: Element): boolean => (flags & CODE) !== 0 && size * 2 > codeBlock.size;
  const inner = codeBlock.descendantFlags & CODE ? find(codeBlock, isMainCode) : undefined;
  const wrappers = outwardFrom(codeBlock, 8).filter(({ size }) => size < codeBlock.size * 2 + 100);
  const language = (inner && languageOn(inner)) || wrappers.map(languageOn).find(Boolean);
  const name = language?.toLowerCase() ?? '';
  return /^[\w+#.-]{1,30}$/.test(name) && !NO_LANGUAGE.test(name) ? name : '';
}
