// What an icon shows, going by its class, file, ligature or outline.
import { ICON, LIGATURE } from './conventions.js';
import { SHAPE } from './tags.js';
import { childElements, descend, type Element, textOf } from './tree.js';

export const TICK = '✓';
export const CROSS = '✗';
export const DASH = '–';
const EMPTY_BOX = '☐';
const MAX_NAME = 30;

/** What icon sets put before an icon's name. */
const ICON_SETS = new Set(
  'fa bi mdi ri ti ph bx la pi lucide feather glyphicon dashicons octicon codicon tabler ion uil ico ic i icon icons heroicon heroicons'.split(
    ' ',
  ),
);
/** Words for an icon's weight, frame, colour or place, which leave its meaning as it is. */
const MODIFIERS = new Set(
  `o alt lg sm md xs xl fw fill filled solid regular light thin bold outline outlined line round rounded sharp circle square
  small big large mark sign green red grey gray black white is has feature cell status value svg png gif webp img`.split(
    /\s+/,
  ),
);
const SYMBOLS = new Map(
  Object.entries({
    [TICK]: 'check checkmark tick ticked yes ok done true included supported available ✓ ✔',
    [CROSS]: 'x xmark times cross close cancel clear no false ban remove excluded unsupported unavailable ✗ ✘ ✕ ×',
    [DASH]: 'minus dash',
  }).flatMap(([symbol, names]) => names.split(' ').map((name): [string, string] => [name, symbol])),
);
const NAMING_ATTRIBUTES = ['data-icon', 'data-lucide', 'data-feather', 'data-testid', 'icon', 'name'];

/** The first numbers in the outlines of Heroicons, Feather and Lucide, and Material Icons, which are often pasted with no name. */
const OUTLINES = new Map(
  Object.entries({
    [TICK]: '4.5 12.75 6 6|5 13 4 4|16.704 4.153|16.707 5.293|9 12.75 11.25 15|20 6 9 17|9 16.17|9 16.2',
    [CROSS]: '6 18 18 6|6.28 5.22|4.293 4.293|18 6 6 18|19 6.41',
  }).flatMap(([symbol, starts]) => starts.split('|').map((start): [string, string] => [`${start} `, symbol])),
);
const EMPTY_BOX_NAME = /(?:^|\s)(?:fa|bi|lucide|icon)-square(?:-o)?(?:\s|$)|check_box_outline_blank|unchecked/;
/** Words that are an icon's name wherever they stand in a longer one. */
const TELLING_WORD =
  /^(?:check(?:mark)?|tick|yes|(?:in|ex)cluded|(?:un)?(?:available|supported)|cross|xmark|close|times)$/;

/** Each name that the markup has for an icon: its classes, its file or sprite, its ligature. */
function namesOf(icon: Element): string[] {
  const names = icon.className.slice(0, 300).split(/\s+/);
  const use = icon.tag === 'svg' ? childElements(icon).find(({ tag }) => tag === 'use') : undefined;
  const address = use ? (use.attribute('href') ?? use.attribute('xlink:href')) : icon.attribute('src');
  if (address && address.length < 500) names.push(address.split('?')[0]?.split(/[/#]/).at(-1) ?? '');
  for (const attribute of NAMING_ATTRIBUTES) names.push(icon.attribute(attribute)?.slice(0, 50) ?? '');
  if (icon.classFlags & (LIGATURE | ICON)) names.push(textOf(icon).slice(0, 50));
  return names.filter(Boolean);
}

function splitName(name: string): string[] {
  return (name.match(/\p{Lu}?\p{Ll}+|\p{Lu}+|[\p{So}×]/gu) ?? []).map((word) => word.toLowerCase());
}

/** The words of a name that say what the icon shows: the last part of a BEM name, less set prefixes and modifiers. */
function ownWords(name: string): string[] {
  return splitName(name.split(/__|--/).at(-1) ?? '').filter((word) => !ICON_SETS.has(word) && !MODIFIERS.has(word));
}

/** A tick, cross, dash or empty box, if that is what the icon's names say. */
export function iconSymbol(icon: Element): string | undefined {
  const names = namesOf(icon);
  if (names.some((name) => EMPTY_BOX_NAME.test(name))) return EMPTY_BOX;
  const symbols = names.map((name) => {
    const [first = '', ...rest] = ownWords(name);
    if (first === 'not' && SYMBOLS.get(rest.join()) === TICK) return CROSS;
    return rest.length === 0 ? SYMBOLS.get(first) : undefined;
  });
  // A cross wins over a tick, as in `class="check no"`.
  return symbols.includes(CROSS) ? CROSS : symbols.find(Boolean);
}

/** An icon's name in its icon set, such as "gear" for `fa-gear`. */
export function iconName(icon: Element): string | undefined {
  const names = namesOf(icon);
  const isNamed = (name: string): boolean =>
    ICON_SETS.has(splitName(name)[0] ?? '') && ownWords(name).join('').length > 2;
  const name = icon.classFlags & LIGATURE ? names.at(-1) : names.find(isNamed);
  return (name && ownWords(name).join(' ').slice(0, MAX_NAME)) || undefined;
}

/** The numbers that an `svg` is drawn from, one string for each shape. */
export function outlinesOf(icon: Element): string[] {
  const outlines: string[] = [];
  descend(icon, (node) => {
    if (typeof node === 'string') return false;
    const path = node.flags & SHAPE ? (node.attribute('d') ?? node.attribute('points')) : undefined;
    const numbers = path?.slice(0, 100).match(/\d*\.?\d+/g);
    if (path) outlines.push(`${numbers?.join(' ')} `);
    return true;
  });
  return outlines;
}

/** As `iconSymbol`, from weaker signs, for a place where a tick or a cross is to be expected. */
export function guessIconSymbol(icon: Element): string | undefined {
  for (const words of namesOf(icon).map(splitName)) {
    const at = words.findLastIndex((word) => TELLING_WORD.test(word));
    if (at >= 0) return /^not?$/.test(words[at - 1] ?? '') ? CROSS : SYMBOLS.get(words[at] ?? '');
  }
  const outlines = outlinesOf(icon);
  return [...OUTLINES].find(([start]) => outlines.some((outline) => outline.startsWith(start)))?.[1];
}
