import { MAX_DEPTH } from '../../core/limits.js';
import { MASKED, NOTE_NAMED, OLD_PRICE, RATING, SIDENOTE, SR_NAMED, SR_ONLY, TOOLTIP } from './conventions.js';
import { isDecorative, isForScreenReaders, isHidden, isPanel, isUtilityButton, isVariant, unfolds } from './hiding.js';
import { IconCells } from './icon-cells.js';
import { isIconFont, makeGlyph, makeLabel, ratingLabel, showRating } from './icons.js';
import { isTexScript, mayBeFormula, replaceFormula } from './math/formula.js';
import { isInlineNote } from './notes.js';
import { joinCents, joinFraction } from './numbers.js';
import { listOutline } from './outlines.js';
import { plainText, RecentText, skipBlank } from './recent-text.js';
import { isCounter, replaceOpaque, showCounterValue, showGauge, unmaskInCode } from './replacements.js';
import { CELL_BOX, DISPLAY_NONE, OUT_OF_FLOW, RAISED } from './style/declarations.js';
import { applyStyleFlags, StyleResolver } from './style/effective-style.js';
import { isTab } from './tabs.js';
import {
  ANCHOR,
  BLOCK,
  CONTROL,
  CUSTOM,
  EMBED,
  FORMATTING,
  GLYPH,
  IMAGE,
  INLINE_NOTE,
  TABLE_PART,
  UNSEEN,
} from './tags.js';
import { type Document, type Element, HAS_LABEL, isBlank, type Node, textOf } from './tree.js';

/** Text of this length or more, white space included, is not checked for being cents, a numerator or a rating. */
const MAX_NUMBER_PART = 60;

/** One walk that styles each element, drops what is not shown, replaces what is not shown as text, and measures the rest. */
export class Pruner {
  readonly tabParts: Element[] = [];
  readonly fallbacks: Element[] = [];
  readonly oldPrices: Element[] = [];
  /** The children of each hidden block element. The element stays in the tree, emptied, so that `revealWrapper` can refill it. */
  readonly hidden = new Map<Element, Node[]>();
  /** Whether an `h1` is visible. */
  hasTitle = false;
  readonly #styles: StyleResolver;
  readonly #recent = new RecentText();
  readonly #iconCells = new IconCells();

  constructor(private readonly document: Document) {
    this.#styles = new StyleResolver(document);
  }

  pruneRoot(): void {
    const { root } = this.document;
    this.#styles.enter(root);
    // The body's classes describe the page, not the text in it.
    root.classFlags = 0;
    root.css = 0;
    this.prune(root, 0);
  }

  prune(element: Element, depth: number): void {
    // Templates can stack subtrees past the parser's depth limit.
    if (depth > MAX_DEPTH * 2) element.children = [textOf(element)];
    const { children } = element;
    let kept = 0;
    let before: Element | undefined;
    element.size = 0;
    for (let at = 0; at < children.length; at++) {
      const node = children[at] ?? '';
      if (typeof node !== 'string') {
        node.parent = element;
        element.descendantFlags |= node.flags & CONTROL;
        element.elements++;
        if (node.flags & UNSEEN && !(node.flags & (EMBED | CONTROL)) && !isTexScript(node)) continue;
        this.#styles.enter(node);
        const isShown = isOrdinary(node)
          ? this.#admitContent(node, children, at, depth + 1)
          : this.#admit(node, before, children, at, depth + 1);
        this.#styles.leave(node);
        if (!isShown || (before && isVariant(before, node))) continue;
        if (!(node.flags & UNSEEN)) {
          before = node;
          element.size += node.size;
          element.elements += node.elements;
          element.images += node.flags & IMAGE ? 1 : node.images;
        }
        element.descendantFlags |= node.flags | node.descendantFlags;
      } else if (!isBlank(node)) {
        element.size += node.length;
        this.#recent.add(node, element, kept);
      }
      children[kept++] = node;
    }
    if (kept < children.length) children.length = kept;
  }

  /** Whether the element, which is `siblings[index]`, stays in the tree. */
  #admit(element: Element, before: Element | undefined, siblings: Node[], index: number, depth: number): boolean {
    if (isDecorative(element)) return false;
    if (isHidden(element) && !unfolds(element, before, siblings[skipBlank(siblings, index + 1)], this.document)) {
      if (!(element.flags & BLOCK)) return false;
      this.hidden.set(element, element.children);
      element.children = [];
      return true;
    }
    if (element.classFlags & SR_ONLY) return this.#admitLabel(element);
    const isFormula = mayBeFormula(element) || element.tag === 'script';
    if (isFormula && replaceFormula(element, siblings[skipBlank(siblings, index + 1)])) return true;
    if (element.flags & (CONTROL | EMBED) || element.tag === 'svg') {
      replaceOpaque(element, this.#recent.isInParagraph);
      if (element.flags & UNSEEN) return (element.flags & (EMBED | GLYPH)) !== 0;
    } else if (element.classFlags & MASKED) unmaskInCode(element);
    else if (element.tag === 'progress' || element.tag === 'meter') showGauge(element);
    else if (element.tag === 'noscript') this.fallbacks.push(element);
    if (isTab(element) || isPanel(element)) this.tabParts.push(element);

    if (!isIconFont(element) || ratingLabel(element)) return this.#admitContent(element, siblings, index, depth);
    makeGlyph(element);
    return true;
  }

  #admitContent(element: Element, siblings: Node[], index: number, depth: number): boolean {
    const only = soleChild(element);
    if (typeof only === 'string' && only.length < MAX_NUMBER_PART) {
      if (this.#joinNumber(element, only, siblings, index)) return false;
    } else if (element.children.length === 0 && isCounter(element)) showCounterValue(element, '');
    const textBefore = this.#recent.last;
    this.prune(element, depth);
    return this.#settle(element, textBefore);
  }

  /** True if the element's text has become part of the number before it. */
  #joinNumber(element: Element, text: string, siblings: Node[], index: number): boolean {
    if (!/\d/.test(text) && !(element.css & RAISED)) return false;
    const next = siblings[skipBlank(siblings, index + 1)];
    if (!(element.flags & TABLE_PART) && joinCents(element, text, next, this.#recent)) return true;
    if (text.includes('0')) showCounterValue(element, text);
    if (next !== undefined) joinFraction(element, text, siblings, index);
    return false;
  }

  /** Text for screen readers is dropped, unless it gives the score that a row of stars shows. */
  #admitLabel(element: Element): boolean {
    makeLabel(element);
    const followsStars = /^[\s★☆⭐]+$/.test(this.#recent.last.slice(0, MAX_NUMBER_PART));
    if (followsStars || (element.parent?.classFlags ?? 0) & RATING) element.role = 'img';
    const rating = ratingLabel(element);
    if (!rating) return true;
    if (followsStars) this.#recent.replaceLast('');
    element.rename('span');
    element.setText(` ${rating} `);
    return true;
  }

  /** Applies the rules that need the element's pruned size and children. False if the element is to be dropped. */
  #settle(element: Element, textBefore: string): boolean {
    const { classFlags, css, tag } = element;
    if (classFlags & SR_NAMED && isForScreenReaders(element)) return this.#admitLabel(element);
    if (css !== 0) applyStyleFlags(element);
    if (classFlags & OLD_PRICE) this.oldPrices.push(element);
    if (classFlags & (TOOLTIP | SIDENOTE | NOTE_NAMED) || css & OUT_OF_FLOW || element.role !== '') {
      if (isInlineNote(element, textBefore)) element.flags |= INLINE_NOTE;
    }
    if (element.size < MAX_NUMBER_PART && (element.attributeFlags & HAS_LABEL || classFlags & RATING))
      showRating(element);
    if (element.size === 0 && (tag === 'td' || css & CELL_BOX)) {
      const description = this.#iconCells.describe(element);
      if (description) element.setText(description);
    } else if (element.children.length === 0 && (element.flags & ~CUSTOM) === 0) makeGlyph(element);
    else if (tag === 'i' && element.size === 0 && element.elements === 0) makeGlyph(element);
    else if (tag === 'dl') listOutline(element);
    else if (tag === 'h1' && element.size > 0) this.hasTitle = true;
    return tag !== 'button' || !isUtilityButton(element);
  }
}

/** Whether no tag, class or attribute could hide or replace the element. Most are so, and skip the checks of `#admit`. */
function isOrdinary(element: Element): boolean {
  const { tag, flags, classFlags, attributeFlags, css, role, style } = element;
  if (classFlags !== 0 || attributeFlags !== 0 || css & DISPLAY_NONE || role !== '' || style !== '') return false;
  if (isPanel(element)) return false;
  return tag === 'span' || ((flags & (BLOCK | FORMATTING)) !== 0 && tag !== 'dialog');
}

/** An element's only child. For a superscript whose text is wrapped in one more element, that text. */
function soleChild({ children, css }: Element): Node | undefined {
  const only = children.length === 1 ? children[0] : undefined;
  return css & RAISED && typeof only === 'object' && !(only.flags & ANCHOR) ? plainText(only) || only : only;
}
