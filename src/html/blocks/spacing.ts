// Where words break. Markup often has no space between two texts that the screen shows apart.
import { dropInvisible } from '../../core/text.js';
import { SIGNATURE } from '../dom/conventions.js';
import { BLOCK_BOX, BOXES_CHILDREN, CELL_BOX, INLINE_BOX, OUT_OF_FLOW, SPACED } from '../dom/style/declarations.js';
import { ANCHOR, CODE, HEADING, SCRIPT, STRIKE, TIME } from '../dom/tags.js';
import { type Element, isBlank } from '../dom/tree.js';

/** Two spaces, or a character outside the ranges that hold no white space and nothing invisible. */
const UNUSUAL = /[^ -~¡-¬®-\u167f\u2010-\u2027\u2030-\u205e\u2070-\u2fff\u3001-\ud7ff]| {2}/;

/** Text as a browser shows it: single spaces, and nothing invisible. */
export function collapseWhitespace(text: string): string {
  if (!UNUSUAL.test(text)) return text;
  const spaced = text.replace(/ \s+|[^\S ]\s*/g, ' ');
  if (!UNUSUAL.test(spaced)) return spaced;
  const visible = dropInvisible(spaced);
  return visible.length === spaced.length ? visible : visible.replace(/ {2,}/g, ' ');
}

/** The markup between two texts that touch. */
export interface Seam {
  /** The outermost element with text that ended there, and the outermost that began. */
  closed: Element | undefined;
  opened: Element | undefined;
  /** Whether the edge of a box is there. */
  isBoxEdge: boolean;
}

/** Whether an inline element is laid out as a box of its own. */
export function isBox({ css, parent, tag }: Element): boolean {
  if (css & (BLOCK_BOX | INLINE_BOX | CELL_BOX | SPACED | OUT_OF_FLOW)) return true;
  return tag === 'button' || ((parent?.css ?? 0) & BOXES_CHILDREN) !== 0;
}

// The next five patterns test the last character of one text and the first of the next.
const CAN_BREAK = /^[^([{“‘«\p{Sc}/#@_+−-][\p{L}\p{N}\p{Sc}(“]$|^[\d%+]-$|^\+[\p{L}\p{Sc}]$/u;
const UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー、。，]{2}$/u;
const NEW_WORD = /^(?:[\p{Ll}:!?)%]\p{Lu}|[\p{Ll}%][\p{N}\p{Sc}]|\p{N}[\p{Lu}\p{Sc}])$/u;
const TWO_LETTERS = /^\p{L}{2}$/u;
const TWO_DIGITS = /^\d\d$/;

/** A whole text that is one figure, such as `$145`, `392k` or `90%`. */
const FIGURE = /^\s*[-+~<>]?\p{Sc}?\d[\d.,]{0,15}(?:[%+x]|[kKmMbB]\+?)?$/u;

/** A number, and then a word. */
const PHRASE = /^\d[\d.,]* \p{L}/u;

function isLinkLike({ flags, tag }: Element): boolean {
  return (flags & (ANCHOR | TIME)) !== 0 || tag === 'label';
}

function hasOwnText({ children }: Element): boolean {
  return children.length > 12 || children.some((node) => typeof node === 'string' && !isBlank(node));
}

/** Without the page's style sheets, whether two neighbouring elements are separate boxes is a guess from their texts. */
function looksSeparate(left: string, right: string, closed: Element, opened: Element, container: Element): boolean {
  const pair = left.slice(-1) + right.slice(0, 1);
  if (isLinkLike(closed) && isLinkLike(opened)) return true;
  const isProse = container.tag === 'p' || (container.flags & HEADING) !== 0;
  const isAmongText = closed.parent !== undefined && hasOwnText(closed.parent);
  // Word processors split a paragraph into like runs wherever it was edited.
  const isSplitRun = isProse && closed.tag === opened.tag && closed.className === opened.className;
  if (TWO_DIGITS.test(pair)) {
    // An odometer has an element for each digit.
    if (left.length === 1 && right.length === 1 && closed.className === opened.className) return false;
    if (!isSplitRun) return true;
    return FIGURE.test(left) && (!/^\s*\d+$/.test(left) || (!isAmongText && closed.parent?.elements === 2));
  }
  if (FIGURE.test(left) && /^(?:\p{L}{3}|[-\p{Sc}]?\d)/u.test(right.slice(0, 4))) return true;
  if (isSplitRun) return false;
  // A full stop ends a sentence, but not a qualified name.
  if (/^\.\p{Lu}$/u.test(pair)) return left.trim().includes(' ');
  if (closed.size > 1 && NEW_WORD.test(pair)) return true;
  const isNamed = closed.className.length > 2 && opened.className.length > 2 && closed.size > 1 && opened.size > 1;
  return isNamed && !isProse && !isAmongText && /^[\p{L}:][\p{L}\p{N}]|^\d\p{L}/u.test(pair);
}

/** Whether a space goes between two texts that have none, where `container` is the block that they are in. */
export function breaksWord(
  left: string,
  right: string,
  { closed, opened, isBoxEdge }: Seam,
  container: Element,
): boolean {
  const pair = left.slice(-1) + right.slice(0, 1);
  if (!CAN_BREAK.test(pair)) return false;
  const isCell = ((closed?.css ?? 0) | (opened?.css ?? 0)) & CELL_BOX;
  if (isCell) return true;
  if (UNSPACED_SCRIPT.test(pair) && !(closed && opened && isLinkLike(closed) && isLinkLike(opened))) return false;
  // The decimal mark of a price may have an element of its own.
  if (/^[.,:]\d$/.test(pair) && /^\d?.$/.test(left.slice(-2))) return false;
  if (isBoxEdge) {
    // Drop capitals, animated headings and odometers make a box of a single character.
    if (TWO_LETTERS.test(pair)) return left.length > 1 && right.length > 1;
    return !TWO_DIGITS.test(pair) || left.length > 1 || right.length > 1;
  }
  // In code and in signatures each token has its own element.
  if (container.classFlags & SIGNATURE || (container.tag === 'dt' && !/^\d/.test(pair))) return false;
  const flags =
    (closed ? closed.flags | closed.descendantFlags : 0) | (opened ? opened.flags | opened.descendantFlags : 0);
  if (flags & CODE) return false;
  if (flags & (ANCHOR | SCRIPT | STRIKE | TIME) && TWO_DIGITS.test(pair)) return true;
  if (opened && opened.flags & SCRIPT) return false;
  if (closed && opened) return looksSeparate(left, right, closed, opened, container);
  // A figure set in an element of its own, and its label.
  if (closed) {
    const startsLabel =
      /^\p{L}{3}|^\d+-\p{L}/u.test(right.slice(0, 6)) || (closed.className !== '' && PHRASE.test(right.slice(0, 12)));
    return closed.size === left.length && FIGURE.test(left) && startsLabel;
  }
  if (opened && opened.className !== '' && TWO_DIGITS.test(pair) && PHRASE.test(right.slice(0, 12))) return true;
  return opened !== undefined && FIGURE.test(left) && /^\p{L}{3}|^\d+[-%]/u.test(right.slice(0, 5));
}
