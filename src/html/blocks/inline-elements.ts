// Adds what an inline element shows to the line.

import { oneLine } from '../../core/text.js';
import { scriptText } from '../../markdown/scripts.js';
import { describeEmbed } from '../dom/markers.js';
import { BLOCK_BOX, BOXES_CHILDREN, RAISED } from '../dom/style/declarations.js';
import { ANCHOR, BLOCK, CODE, EMBED, GLYPH, HEADING, IMAGE, INLINE_NOTE, SCRIPT } from '../dom/tags.js';
import { type Element, find, textOf } from '../dom/tree.js';
import { BOLD, ITALIC, STRUCK } from './block.js';
import { readInlineCode } from './code.js';
import { addImage } from './image.js';
import type { LineBuilder } from './line-builder.js';
import { findFootnoteId, isPermalink } from './links.js';
import { checkboxState } from './list-items.js';
import type { Walk } from './walk.js';

/** Menus and accordions are opened by a checkbox that is not shown, beside a label that is. */
const SWITCH_NAME = /toggle|menu|nav|drawer|accordion/i;

function emphasisFor(tag: string): number {
  if (tag === 'strong' || tag === 'b') return BOLD;
  return tag === 'em' || tag === 'i' ? ITALIC : 0;
}

/** Whether an inline element is styled as a block. Children of a flex or grid box, and texts of up to three characters, usually stay in a row. */
function standsOnOwnLine({ css, size, parent, flags }: Element): boolean {
  return (css & BLOCK_BOX) !== 0 && size > 3 && !((parent?.css ?? 0) & BOXES_CHILDREN) && !(flags & INLINE_NOTE);
}

/** Writes a checkbox that starts a line, or is in a cell or a list item. One that starts an item is already in the item's marker. */
function addCheckbox({ line, inCell }: Walk, element: Element): boolean {
  const isTicked = checkboxState(element);
  if (isTicked === undefined || SWITCH_NAME.test(element.className + element.id)) return false;
  const isPlaced =
    line.lastText === '' ? element.parent?.size : line.container.tag === 'li' && element.parent?.tag === 'li';
  if (!inCell && !isPlaced) return false;
  if (line.lastText !== '') line.addSpace();
  line.add('mark', isTicked ? '[x] ' : '[ ] ');
  return true;
}

/** Adds a code span. A link that fills the span is written around it, since Markdown has no links inside code. */
function addCodeSpan(line: LineBuilder, code: Element): void {
  const outer = line.link;
  if (!outer && code.elements > 0) line.link = find(code, (inner) => inner.tag === 'a' && inner.size === code.size);
  line.addText(readInlineCode(code), code, 'code');
  line.link = outer;
}

/** A browser draws the quotation marks of a `q`. */
function readQuotation(walk: Walk, element: Element): void {
  const [opening = '', closing = ''] = walk.quotationDepth++ % 2 ? '‘’' : '“”';
  const needsMarks = element.size > 0 && !(element.descendantFlags & BLOCK) && !/^\s*["“„«‘「]/.test(textOf(element));
  if (needsMarks) walk.line.open(opening, element);
  walk.readAll(element.children, element);
  if (needsMarks) walk.line.close(closing, element);
  walk.quotationDepth--;
}

/** A tooltip or side note goes in brackets, so that it is not read as part of its sentence. */
function readNote(walk: Walk, element: Element): void {
  const { line } = walk;
  const hasBrackets = /^\s*[([]/.test(textOf(element));
  line.addSpace();
  if (!hasBrackets) line.open('(', element);
  walk.readAll(element.children, element);
  if (!hasBrackets) line.close(')', element);
  line.endWord();
}

/** Raised or lowered text longer than this is small print, and is written as plain text. */
const MAX_SCRIPT = 60;

/** A footnote's number, in brackets unless it has some. */
function addNoteReference(line: LineBuilder, element: Element): void {
  const text = oneLine(textOf(element));
  line.attach(/^[[(]/.test(text) ? text : `[${text}]`, element);
}

/** Writes a superscript or subscript so that it cannot merge with its base. False if its children are still to be read. */
function addScript(line: LineBuilder, element: Element, language: string): boolean {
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

function readLink(walk: Walk, element: Element): void {
  const { line } = walk;
  if (isPermalink(element)) return;
  const { link, showsLink } = line;
  if (element.hasAttribute('href')) {
    line.link = element;
    line.showsLink = !(element.descendantFlags & HEADING) || walk.singleLine !== undefined;
  }
  const isBareReference = element.size < 4 && element.elements === 0 && line.lastText !== '' && findFootnoteId(element);
  if (isBareReference && /^\d+$/.test(textOf(element)) && !/[[(^]$/.test(line.lastText.slice(-1))) {
    addNoteReference(line, element);
  } else walk.readAll(element.children, element);
  line.link = link;
  line.showsLink = showsLink;
}

/** Adds an element that has no text of its own: an icon, a checkbox, or an embed that leaves a marker. */
export function readDrawn(walk: Walk, element: Element): void {
  const marker = element.flags & EMBED ? describeEmbed(element) : undefined;
  if (marker) walk.line.addMarker(marker);
  else if (element.flags & GLYPH && !addCheckbox(walk, element)) walk.line.addIcon(element);
}

export function readInline(walk: Walk, element: Element): void {
  const { line } = walk;
  const { tag, flags } = element;
  const isInTitle = walk.singleLine !== undefined && !walk.inCell;
  const isOwnLine = standsOnOwnLine(element) && !line.link && !isInTitle;
  if (isOwnLine && line.lastText !== '') line.addBreak();
  line.enter(element);
  if (flags & SCRIPT && addScript(line, element, walk.language)) walk.output.recordTargetsInside(element);
  else if (flags & ANCHOR) readLink(walk, element);
  else if (flags & CODE && !(element.descendantFlags & BLOCK) && (element.size > 0 || element.elements === 0)) {
    walk.output.recordTargetsInside(element);
    addCodeSpan(line, element);
  } else if (flags & IMAGE) addImage(line, element, walk.inCell);
  else if (tag === '#math') line.addText(String(element.children[0]), element, 'math');
  else if (tag === 'q') readQuotation(walk, element);
  else if (flags & INLINE_NOTE && line.lastText !== '' && !(element.descendantFlags & BLOCK)) readNote(walk, element);
  else if (element.size > 0 || !addCheckbox(walk, element)) {
    // Emphasis is clutter in a title or within a link, and one kind at a time is enough.
    if (!line.link && !isInTitle && !(line.style & ~STRUCK)) line.style |= emphasisFor(tag);
    walk.readAll(element.children, element);
  }
  line.leave(element);
  if (isOwnLine) line.addBreak();
}
