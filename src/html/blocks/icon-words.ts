import { CROSS, DASH, iconName, iconSymbol } from '../dom/icon-names.js';
import { iconLabel } from '../dom/icons.js';
import { ANCHOR, CONTROL } from '../dom/tags.js';
import { type Element, outwardFrom } from '../dom/tree.js';

const PROSE_TAGS = new Set(['p', 'li', 'dd', 'td', 'table']);
/** What a sentence has before and after a word in its middle. */
const LEADS_ON = /(?:[\p{Ll}\p{Lo}>→›]|\bthe)\s*\(?$/u;
const GOES_ON = /^\s*(?:[\p{Ll}\p{Lo}]|[.,;:)>→›])/u;

/**
 * The words that icons next to each other stand for, between the texts `before` and `after` of one line. Undefined if
 * they only decorate it. `container` is the block that they are in.
 */
export function iconWords(icons: Element[], before: string, after: string, container: Element): string | undefined {
  const drawn = icons.find(({ tag }) => tag !== '#label');
  if (!drawn || (before === '' && after === '')) return undefined;
  // The icon of a link or button that has words of its own only repeats them.
  const control = outwardFrom(drawn, 4).find(({ flags, role }) => flags & (ANCHOR | CONTROL) || role === 'button');
  if (control?.size) return undefined;
  const isProse = PROSE_TAGS.has(container.tag);
  const goesOn = GOES_ON.test(after.slice(0, 40));
  if (before === '') {
    // In a list of features, a cross says the opposite of the words after it.
    const symbol = iconSymbol(drawn);
    if (symbol === CROSS || (symbol && isProse && symbol !== DASH)) return symbol;
    if (!goesOn || !isProse) return undefined;
  } else if (!(goesOn && isProse) && !((goesOn || isProse) && LEADS_ON.test(before.slice(-40)))) return undefined;

  // An icon button that ends a line outside a paragraph, as after a menu's entry, is not part of the text.
  if (after === '' && container.tag !== 'p' && control) return undefined;
  const label = icons.map(iconLabel).find(Boolean);
  const isRepeated = label && `${before.slice(-40)} ${after.slice(0, 40)}`.toLowerCase().includes(label.toLowerCase());
  if (label) return isRepeated && !goesOn ? undefined : `[${label}]`;
  // With no label, only an icon that a sentence would be broken without is named.
  if (before === '' || !isProse || !goesOn) return isProse && after === '' ? iconSymbol(drawn) : undefined;
  const name = /\b(?:click|tap|press|select|choose|on|the|or)\s*\(?$/i.test(before.slice(-20))
    ? iconName(drawn)
    : undefined;
  return name ? `[${name} icon]` : undefined;
}
