import { oneLine } from '../../core/text.js';
import { scriptText } from '../../markdown/scripts.js';
import { RAISED } from '../dom/style/declarations.js';
import { ANCHOR, SCRIPT } from '../dom/tags.js';
import { type Element, find, textOf } from '../dom/tree.js';
import { readInlineCode } from './code.js';
import type { LineBuilder } from './line-builder.js';

/** Longer raised text is small print. */
const MAX_SCRIPT = 60;

/** A footnote's number, in brackets unless it has some. */
export function addNoteReference(line: LineBuilder, element: Element): void {
  const text = oneLine(textOf(element));
  line.attach(/^[[(]/.test(text) ? text : `[${text}]`, element);
}

/** Writes a superscript or subscript so that it cannot merge with its base. False if its children are still to be read. */
export function addScript(line: LineBuilder, element: Element, language: string): boolean {
  const before = line.lastText;
  if (element.size === 0 || before === '') return false;
  const kind = element.css & RAISED ? 'sup' : 'sub';
  const text = oneLine(element.descendantFlags & SCRIPT ? readInlineCode(element) : textOf(element));
  if (text.length > MAX_SCRIPT) {
    line.addSpace();
    return false;
  }
  const inner = element.flags & ANCHOR ? element : find(element, ({ flags }) => (flags & ANCHOR) !== 0);
  const link =
    inner ?? (element.parent?.tag === 'a' && element.parent.size === element.size ? element.parent : undefined);
  if (kind === 'sup' && link) {
    if (/^[[(]/.test(text)) return false;
    const isNote = link.attribute('href')?.includes('#') === true;
    if (isNote) addNoteReference(line, element);
    else line.attach('^', element);
    return isNote;
  }
  // An exponent may be split over two elements, as its sign and its digits.
  const written = /\^[-−+]$/.test(before.slice(-2)) ? text : scriptText(kind, text, before, '', language);
  if (written === text && text !== '' && !/\^[-−+]$/.test(before.slice(-2))) return false;
  const spaced = textOf(element);
  line.attach(/\s$/.test(spaced.slice(-1)) ? `${written} ` : written, element);
  line.endWord();
  return true;
}
