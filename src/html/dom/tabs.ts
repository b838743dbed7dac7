import { TAB_BAR } from './conventions.js';
import { EMBED, IMAGE, tagNamed } from './tags.js';
import { Element, TOGGLES_TAB, textOf } from './tree.js';

export function isTab(element: Element): boolean {
  if (element.role === 'tab') return true;
  if (element.tag === 'label') return ((element.parent?.classFlags ?? 0) & TAB_BAR) !== 0;
  return (element.attributeFlags & TOGGLES_TAB) !== 0 && (element.tag === 'a' || element.tag === 'button');
}

function moveLabel(tab: Element, panel: Element): void {
  if (tab.size === 0 || tab.size > 100) return;
  // A panel that is filled on a click has nothing to label.
  if (panel.size === 0 && !(panel.descendantFlags & (IMAGE | EMBED))) return;
  const label = new Element(tagNamed('p'), panel);
  const bold = new Element(tagNamed('b'), label);
  label.role = 'tab';
  label.children = [bold];
  bold.children = [textOf(tab)];
  label.size = bold.size = tab.size;
  panel.children = [label, ...panel.children];
  tab.children = [];
  tab.size = 0;
}

export function panelIdOf(tab: Element): string | undefined {
  const selector = tab.attribute('data-bs-target') ?? tab.attribute('data-target') ?? tab.attribute('href');
  return tab.attribute('aria-controls') ?? selector?.slice(1);
}

/** The smallest element around a tab that holds other tabs too. */
function barOf(tab: Element): Element | undefined {
  return tab.parent?.tag === 'li' ? tab.parent.parent : tab.parent;
}

/** Moves each tab's label to the top of its panel. `parts` has the page's tabs and panels in order. */
export function labelPanels(parts: Element[]): void {
  const named = new Map<string, Element>();
  const waiting = new Map<Element | undefined, Element[]>();
  const panelCounts = new Map<Element | undefined, number>();
  for (const part of parts) if (!isTab(part)) panelCounts.set(part.parent, (panelCounts.get(part.parent) ?? 0) + 1);
  let bar: Element[] = [];
  for (const part of parts) {
    if (isTab(part)) {
      if (bar[0] && barOf(bar[0]) !== barOf(part)) bar = [];
      bar.push(part);
      // Tabs may share one panel, which then holds the text of the selected tab.
      for (const key of [part.id, panelIdOf(part)])
        if (key && named.get(key)?.attribute('aria-selected') !== 'true') named.set(key, part);
      continue;
    }
    // Sibling panels take the labels of the bar before them, in order, unless ids pair them.
    // A lone panel holds the text of the selected tab.
    const selected = panelCounts.get(part.parent) === 1 && bar.find((tab) => tab.attribute('aria-selected') === 'true');
    if (bar.length > 0) waiting.set(part.parent, selected ? [selected] : bar.reverse());
    bar = [];
    const next = waiting.get(part.parent)?.pop();
    const tab = named.get(part.attribute('aria-labelledby') ?? '') ?? named.get(part.id) ?? next;
    if (tab) moveLabel(tab, part);
  }
}
