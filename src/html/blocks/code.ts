// Reads the text of code, to the character.
import { dropInvisible, oneLine } from '../../core/text.js';
import { markScript } from '../../markdown/scripts.js';
import { CODE_LINE, COPY, POPUP_CLASS } from '../dom/conventions.js';
import { KEEPS_LINES, RAISED } from '../dom/style/declarations.js';
import { BLOCK, BREAK, CODE, INLINE_NOTE, PRE, SCRIPT, STRIKE, TABLE_PART, UNSEEN } from '../dom/tags.js';
import { type Element, isBlank, textOf } from '../dom/tree.js';
import { detectLanguage, isGutter, isLanguageName, isTitleBar, titleWords } from './code-chrome.js';
import { type Change, diffSign, markChanges } from './diff.js';

const MAX_TITLES = 4;

/** What an editor shows on hover, such as a name's type. */
function isPopup(element: Element): boolean {
  const { parent, classFlags, className, ariaHidden, size } = element;
  if (element.flags & INLINE_NOTE) return true;
  if (!parent || size >= parent.size || classFlags & CODE_LINE) return false;
  if (classFlags !== 0 && POPUP_CLASS.test(className)) return true;
  return ariaHidden && size > 3 && !(parent.flags & (PRE | CODE));
}

class CodeReader {
  text = '';
  readonly titles: string[] = [];
  readonly changes: Change[] = [];
  /** A line element has ended, and the source may or may not follow it with a newline of its own. */
  #pendingNewline = false;
  #atLineStart = true;
  /** A superscript has just ended, so a letter or digit after it needs a space first. */
  #afterScript = false;
  #hasCode = false;
  /** Within a line that is a `span`, blocks are only wrappers. */
  #isInLine = false;
  readonly #isBlock: boolean;
  /** Outside a `pre`, the newlines of the source next to a `br` or a line element are not shown. */
  readonly #isPreformatted: boolean;
  #endedByMarkup = false;

  constructor(code: Element, isBlock: boolean) {
    this.#isBlock = isBlock;
    this.#isPreformatted = (code.flags & PRE) !== 0 || (code.css & KEEPS_LINES) !== 0;
    this.#read(code);
  }

  #read(element: Element): void {
    const hasLines =
      element.descendantFlags & TABLE_PART &&
      element.children.some((node) => typeof node !== 'string' && node.flags & TABLE_PART);
    for (const node of element.children) {
      if (typeof node !== 'string') this.#readElement(node);
      else if (!hasLines)
        this.#add(this.#endedByMarkup && !this.#isPreformatted ? node.replace(/^[ \t]*\n[ \t\n]*/, '') : node);
    }
  }

  #readElement(element: Element): void {
    const { flags, classFlags, tag } = element;
    if (flags & BREAK) {
      this.#add('\n');
      this.#endedByMarkup = true;
    }
    if ((flags & UNSEEN && !(classFlags & CODE_LINE)) || isPopup(element) || tag === 'button') return;
    if ((classFlags & COPY && element.size < 20) || isGutter(element)) return;
    if (this.#isBlock && this.titles.length < MAX_TITLES && isTitleBar(element, this.#hasCode)) {
      this.titles.push(oneLine(titleWords(element)));
      return;
    }
    const isLine = (flags & BLOCK && tag !== 'td' && !this.#isInLine) || classFlags & CODE_LINE;
    if (isLine && (this.#pendingNewline || (!this.#atLineStart && flags & BLOCK))) this.#add('\n');
    const start = this.text.length;
    if (flags & SCRIPT && !this.#atLineStart) {
      this.#add(markScript(element.css & RAISED ? 'sup' : 'sub', readInlineCode(element).trim()));
      this.#afterScript = true;
    } else {
      const isInLine = this.#isInLine;
      if (classFlags & CODE_LINE) this.#isInLine = !(flags & BLOCK);
      this.#read(element);
      this.#isInLine = isInLine;
    }
    const sign = element.size > 0 ? diffSign(element) : undefined;
    if (sign) this.changes.push({ sign, start, end: this.text.length, isStruck: (flags & STRIKE) !== 0 });
    const isEmptyLine = this.text.length === start && (classFlags & CODE_LINE || tag === 'tr');
    if (isLine && (!this.#atLineStart || isEmptyLine)) this.#pendingNewline = true;
    if (isLine && flags & BLOCK) this.#endedByMarkup = true;
  }

  #add(text: string): void {
    if (text === '') return;
    if (this.#pendingNewline && !text.startsWith('\n')) this.text += '\n';
    else if (this.#afterScript && /^[\p{L}\p{N}]/u.test(text)) this.text += ' ';
    this.text += text;
    this.#pendingNewline = this.#afterScript = this.#endedByMarkup = false;
    this.#atLineStart = text.endsWith('\n');
    this.#hasCode ||= !isBlank(text);
  }
}

interface CodeBlock {
  /** The exact code, less blank lines at its ends. */
  text: string;
  language: string;
  /** What a title bar inside the block says, unless that is only the language. */
  title: string;
}

function trimBlankLines(code: string): string {
  const first = code.length - code.trimStart().length;
  if (first === code.length) return '';
  const lastLineEnd = code.indexOf('\n', code.trimEnd().length);
  return code.slice(code.lastIndexOf('\n', first) + 1, lastLineEnd < 0 ? code.length : lastLineEnd);
}

export function readCode(element: Element): CodeBlock {
  const reader = new CodeReader(element, true);
  const { text: marked, isDiff } = markChanges(reader.text, reader.changes);
  const text = trimBlankLines(dropInvisible(marked).replaceAll('\u00a0', ' ').replace(/\r\n?/g, '\n'));
  const language = detectLanguage(element) || (reader.titles.find(isLanguageName)?.toLowerCase() ?? '');
  const title = reader.titles
    .filter((name) => name.toLowerCase() !== language)
    .join(' ')
    .trim();
  return { text, language: isDiff ? 'diff' : language, title };
}

/** The text of a code span. */
export function readInlineCode(element: Element): string {
  if (!(element.descendantFlags & (SCRIPT | STRIKE | INLINE_NOTE))) return textOf(element);
  const reader = new CodeReader(element, false);
  return markChanges(reader.text, reader.changes, false).text;
}
