import { MAX_DEPTH } from '../../core/limits.js';
import { strikeOldPrice } from './numbers.js';
import { Pruner } from './pruner.js';
import { applyStyleRules } from './style/apply-rules.js';
import { labelPanels } from './tabs.js';
import { BLOCK } from './tags.js';
import { type Document, descend, type Element, find, isBlank, type Node, textOf } from './tree.js';

const SMALLEST_BODY = 400;

function resize(element: Element, change: number): void {
  for (let outer: Element | undefined = element; outer; outer = outer.parent) {
    outer.size += change;
    outer.descendantFlags |= element.descendantFlags;
  }
}

function longTexts(element: Element): string[] {
  const texts: string[] = [];
  descend(element, (node) => {
    if (typeof node === 'string' && node.length > 60 && !isBlank(node)) texts.push(node.trim());
    return typeof node !== 'string' && node.tag !== 'noscript';
  });
  return texts;
}

/** A `noscript` is content when it holds a lazy image or text that the page lacks; the rest are requests to enable JavaScript. */
function dropNotices(fallbacks: Element[], root: Element): void {
  let shown: Set<string> | undefined;
  for (const fallback of fallbacks) {
    const { size, descendantFlags } = fallback;
    if (size === 0) continue;
    if (size > 600 || (descendantFlags & BLOCK && size * 2 > root.size && !/javascript/i.test(textOf(fallback)))) {
      shown ??= new Set(longTexts(root));
      const texts = longTexts(fallback);
      if (texts.filter((text) => shown?.has(text)).length * 2 <= texts.length) continue;
    }
    fallback.children = [];
    resize(fallback, -size);
  }
}

/**
 * Restores a hidden element that wraps the page's body, since some pages hide that until a script has run. The wrapper
 * is known by holding all the text of `main`, or else the only `h1` and most of the page's text.
 */
function revealWrapper(pruner: Pruner, root: Element): void {
  for (const [wrapper, children] of pruner.hidden) {
    const fillsMain = wrapper.parent?.tag === 'main' && wrapper.parent.size === 0;
    if (pruner.hasTitle && !fillsMain) continue;
    wrapper.children = children;
    const mayBeBody = fillsMain || find(wrapper, ({ tag }) => tag === 'h1');
    if (mayBeBody && textOf(wrapper).length > Math.max(SMALLEST_BODY, fillsMain ? 0 : root.size)) {
      pruner.hidden.delete(wrapper);
      pruner.prune(wrapper, MAX_DEPTH);
      if (wrapper.parent) {
        wrapper.parent.descendantFlags |= wrapper.flags | wrapper.descendantFlags;
        resize(wrapper.parent, wrapper.size);
      }
      return;
    }
    wrapper.children = [];
  }
}

/** Reduces the tree to what a reader can see or unfold, in reading order. Gives each block that stays hidden, with what it held. */
export function keepVisible(document: Document): Map<Element, Node[]> {
  applyStyleRules(document);
  const pruner = new Pruner(document);
  pruner.pruneRoot();
  dropNotices(pruner.fallbacks, document.root);
  revealWrapper(pruner, document.root);
  labelPanels(pruner.tabParts);
  for (const price of pruner.oldPrices) strikeOldPrice(price);
  return pruner.hidden;
}
