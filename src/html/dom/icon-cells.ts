import { ICON, LIGATURE } from './conventions.js';
import { CROSS, guessIconSymbol, iconName, iconSymbol, outlinesOf, TICK } from './icon-names.js';
import { accessibleName, iconLabel } from './icons.js';
import { CONTROL, GLYPH, IMAGE, UNSEEN } from './tags.js';
import { descend, type Element, HAS_LABEL } from './tree.js';

const COLOUR = /\b(?:text|fill|stroke|color)-(?:(green|emerald|success)|red|rose|danger|error)\b/;
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const MAX_ELEMENTS = 8;

function isIconLike(element: Element): boolean {
  const { tag, classFlags, flags } = element;
  if (flags & IMAGE) return element.attribute('src')?.endsWith('.svg') === true;
  return tag === 'svg' || (classFlags & (ICON | LIGATURE)) !== 0;
}

/** A tick or a cross for an icon whose label, though too long to write, begins with a word such as "yes" or "not". */
function answerIn(icon: Element): string | undefined {
  const [, no, yes] = /^(?:(not?|excluded|unavailable)|(yes|included|available))\b/i.exec(accessibleName(icon)) ?? [];
  return no ? CROSS : yes && TICK;
}

/** Says what the table cells of one page show where they have no text. An icon is often a cell's whole answer. */
export class IconCells {
  /** Icons that nothing names get a letter each, so that the same and different ones can still be told apart. */
  readonly #letters = new Map<string, string>();

  describe(cell: Element): string | undefined {
    if (cell.descendantFlags & CONTROL) return undefined;
    const inside: Element[] = [];
    descend(cell, (node) => {
      if (typeof node === 'string' || inside.length > MAX_ELEMENTS) return false;
      inside.push(node);
      return !(node.flags & UNSEEN);
    });
    // A picture with a description is written as one.
    if (inside.some((element) => element.flags & IMAGE && element.attribute('alt'))) return undefined;
    const drawn = inside.filter(({ flags }) => flags & (GLYPH | IMAGE));
    const answer =
      drawn.map(iconLabel).find(Boolean) ??
      [...inside.toReversed(), cell].map(iconSymbol).find(Boolean) ??
      drawn.map((icon) => answerIn(icon) ?? guessIconSymbol(icon)).find(Boolean);
    if (answer) return answer;
    const icon = drawn.find(isIconLike);
    if (icon) return this.#marker(icon);
    return cell.attributeFlags & HAS_LABEL ? iconLabel(cell) || undefined : undefined;
  }

  #marker(icon: Element): string {
    const colour = COLOUR.exec(icon.className);
    const name = iconName(icon) ?? (colour && (colour[1] ? 'green' : 'red'));
    if (name) return `[${name} icon]`;
    const sprite = icon.children.find((node) => typeof node !== 'string')?.attribute('href');
    const look = [icon.className, icon.attribute('src'), icon.attribute('fill'), sprite, ...outlinesOf(icon)].join();
    const letter = this.#letters.get(look) ?? LETTERS[this.#letters.size];
    if (!letter) return '[icon]';
    this.#letters.set(look, letter);
    return `[icon ${letter}]`;
  }
}
