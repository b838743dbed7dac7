import { oneLine } from '../../core/text.js';
import { COPY, DECORATIVE, FOLD, HIDES, PANEL, SR_NAMED, SR_ONLY } from './conventions.js';
import { DISPLAY_NONE } from './style/declarations.js';
import { BLOCK, CONTROL, HEADING, PRE } from './tags.js';
import { CONCEALED, childElements, type Document, type Element, type Node, STYLED_AWAY, textOf } from './tree.js';

const NOT_RENDERED = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))/i;
export const OFF_SCREEN =
  /(?:^|[;\s])(?:(?:left|top|right|text-indent|margin-left)\s*:\s*-(?:\d{4}|999)|clip\s*:\s*rect\(\s*[01](?:px)?[\s,]+[01](?:px)?[\s,]+[01]|clip-path\s*:\s*inset\(\s*(?:50|100)%)/i;
export const ZERO_SIZE = /(?:^|[;\s])(?:max-)?(?:height|width)\s*:\s*[01](?:px)?\s*(?:[;!]|$)/i;
const INVISIBLE_TEXT = /(?:^|[;\s])(?:font-size\s*:\s*(?:0(?:\.0+)?[a-z%]*|1px)|color\s*:\s*transparent)\s*(?:[;!]|$)/i;
const ZERO_OPACITY = /(?:^|[;\s])opacity\s*:\s*0(?:\.0+)?\s*(?:[;!]|$)/i;
const COLOUR = /(?:^|[;\s])color\s*:([^;]+)/i;
const BACKGROUND = /(?:^|[;\s])background(?:-color)?\s*:([^;]+)/i;
const MAY_HIDE = /none|hidden|collapse|clip|:\s*(?:-|[01]|transparent)|background/i;
const QUESTION_LENGTH = 200;
const BUTTON_LENGTH = 30;
const READ_MORE =
  /^\W*(?:(?:read|show|see|view) (?:more|(?:\w+ )?(?:details|description))|(?:more|product) details|continue reading|weiterlesen|mehr (?:anzeigen|lesen)|lire la suite|voir plus|(?:leer|ver) más|leggi di più|(?:leia|ver) mais|lees meer)\W*$/i;
/** Hidden text beside a "Read more" button is kept from this length. Shorter text is a label such as "Show less" or "Loading". */
const SHORTEST_CONTINUATION = 60;
const COPY_LABEL = /^\s*(?:copy|copied)/i;

function hasOnlyText(element: Element): boolean {
  return element.children.every((node) => typeof node === 'string' || (!(node.flags & BLOCK) && node.style === ''));
}

function isCollapsed(style: string): boolean {
  if (NOT_RENDERED.test(style)) return true;
  return ZERO_SIZE.test(style) && /overflow[-\w]{0,2}\s*:\s*hidden/i.test(style) && !/padding/i.test(style);
}

/** An animated accordion closes its panel by fading it and shrinking it to nothing. */
function isFadedShut(style: string): boolean {
  return ZERO_OPACITY.test(style) && ZERO_SIZE.test(style);
}

/** Whether an inline style puts the text off the screen, or gives it no size or visible colour. No click shows such text. */
function isConcealed(element: Element, style: string): boolean {
  if (OFF_SCREEN.test(style)) return true;
  // Layouts zero the font of a wrapper and set it again inside, and gradient text is transparent.
  if (INVISIBLE_TEXT.test(style)) return hasOnlyText(element) && !/background/i.test(style);
  // Content that fades in also starts transparent. A transition or a script's `data-` attribute is the sign of that.
  if (ZERO_OPACITY.test(style)) {
    return (
      !/transform|transition|animation|will-change|filter/i.test(style) &&
      !element.attributeNames().some((name) => name.startsWith('data-')) &&
      element.children.every((node) => typeof node === 'string' || hasOnlyText(node))
    );
  }
  const colour = COLOUR.exec(style)?.[1]?.trim().toLowerCase();
  if (colour === undefined || colour === 'inherit' || colour === 'initial' || colour === 'unset') return false;
  return colour === BACKGROUND.exec(style)?.[1]?.trim().toLowerCase();
}

export function isHidden(element: Element): boolean {
  if (element.hidden || element.attributeFlags & STYLED_AWAY || element.css & DISPLAY_NONE) return true;
  // A script overrides a hiding class by giving the element an inline `display`.
  if (element.classFlags & HIDES && !element.style.includes('display')) return true;
  if (element.tag === 'dialog' && element.attribute('open') === undefined) return true;
  const { style } = element;
  return style !== '' && MAY_HIDE.test(style) && (isCollapsed(style) || isConcealed(element, style));
}

export function isPanel(element: Element): boolean {
  if (element.role === 'tabpanel' || element.classFlags & PANEL) return true;
  return element.parent?.className === 'blocks' && element.parent.parent?.className.includes('code-group') === true;
}

/** Whether an element looks like the handle of the hidden box after it: a button, or a question. */
function isToggle(element: Element): boolean {
  const { tag, flags, descendantFlags, classFlags, size } = element;
  if (classFlags & FOLD || element.attribute('aria-expanded') !== undefined) return true;
  if ((flags & HEADING && descendantFlags & CONTROL) || (tag === 'button' && descendantFlags & HEADING)) return true;
  if (tag === 'p' || size === 0 || size >= QUESTION_LENGTH) return false;
  return /[?？؟][\s+]*$/.test(textOf(element).trimEnd().slice(-20));
}

/** A control such as "Read more" that acts on this page, or a wrapper that holds only that. */
function isReadMore(node: Node | undefined): boolean {
  if (typeof node !== 'object' || node.size + node.elements > 4 * BUTTON_LENGTH) return false;
  let control: Element | undefined = node;
  while (control && control.tag !== 'button' && control.tag !== 'a' && control.role !== 'button') {
    const [only, other]: Element[] = control.children.length > 3 ? [] : childElements(control);
    control = other ? undefined : only;
  }
  if (!control || !/^(?:#|javascript:|$)/.test(control.attribute('href') ?? '')) return false;
  return control.children.length <= 5 && READ_MORE.test(oneLine(textOf(control), 2 * BUTTON_LENGTH));
}

/** Whether a hidden element is one click from being read: a tab's panel, a folded answer, or the rest of a text. */
export function unfolds(
  element: Element,
  before: Element | undefined,
  after: Node | undefined,
  document: Document,
): boolean {
  if (isPanel(element)) return true;
  if (element.attributeFlags & CONCEALED) return false;
  const { style } = element;
  if (style !== '' && !isCollapsed(style) && !isFadedShut(style) && isConcealed(element, style)) return false;
  if (element.role === 'menu' || element.role === 'dialog' || element.tag === 'dialog') return false;
  if (element.id !== '' && document.controlled.has(element.id)) return true;
  if (element.role === 'region' && element.attribute('aria-labelledby')) return true;
  // A script can unfold only what it can find: a block, or something with a name.
  const isFindable = element.flags & BLOCK || element.className !== '' || element.id !== '';
  if (isFindable && (element.classFlags | (element.parent?.classFlags ?? 0)) & FOLD) return true;
  const hasButton = isFindable && (isReadMore(before) || isReadMore(after));
  if (hasButton && oneLine(textOf(element)).length >= SHORTEST_CONTINUATION) return true;
  if (!before || !(element.flags & BLOCK)) return false;
  return (before.tag === 'dt' && element.tag === 'dd') || isToggle(before);
}

function isShortLabel(button: Element): boolean {
  const label = oneLine(textOf(button));
  return label.length < BUTTON_LENGTH && !label.endsWith('?');
}

/** Whether an element is no part of the text even if visible: edit links, copy buttons and closed menus. */
export function isDecorative(element: Element): boolean {
  const { classFlags, tag } = element;
  if (classFlags & DECORATIVE) return true;
  if (tag !== 'button' && element.role !== 'button') return false;
  // A class named `copy` may also mean body text, so the label must be short too.
  if (classFlags & COPY && isShortLabel(element)) return true;
  return COPY_LABEL.test(element.attribute('aria-label') ?? element.attribute('title') ?? '');
}

/** Whether an element is only for screen readers. A class that merely mentions them counts if the text is short and has no heading. */
export function isForScreenReaders({ classFlags, size, descendantFlags }: Element): boolean {
  return (classFlags & SR_ONLY) !== 0 || ((classFlags & SR_NAMED) !== 0 && size < 200 && !(descendantFlags & HEADING));
}

/** A button that copies, or that shows and hides, whose label is no part of the text. */
export function isUtilityButton(element: Element): boolean {
  if (element.tag !== 'button' || element.size >= BUTTON_LENGTH) return false;
  const isSwitch = element.size < 8 && element.parent?.tag === 'p' && element.attribute('onclick') !== undefined;
  return isSwitch || COPY_LABEL.test(textOf(element));
}

/** Whether `element` repeats the text of `before`. Site builders write a section once for each screen width, and show one copy. */
export function isVariant(before: Element, element: Element): boolean {
  if (element.size !== before.size || element.size < 40 || element.className === before.className) return false;
  if (element.tag !== 'div' && element.tag !== 'section') return false;
  return !(element.descendantFlags & PRE) && !isPanel(element) && textOf(element) === textOf(before);
}
