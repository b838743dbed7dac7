// One rule of a style sheet, and what its declarations say about hiding or striking text.
import { OFF_SCREEN, ZERO_SIZE } from '../hiding.js';
import { NAMES, parseSelectors, type Selector, unescapeName } from './selectors.js';

/**
 * Each is on or off. `place` is on for a box off the screen, `size` for one clipped to nothing, `motion` for one that is
 * animated or transformed, and `paint` for text that is drawn by something other than its colour.
 */
export type Property =
  'display' | 'visibility' | 'opacity' | 'font' | 'color' | 'place' | 'size' | 'strike' | 'motion' | 'paint';

export type Values = Map<Property, { isOn: boolean; isImportant: boolean }>;

const MAY_HIDE_OR_STRIKE =
  /display\s*:\s*none|visibility\s*:\s*[hc]|(?:opacity|font(?:-size)?)\s*:\s*(?:0?\.0|0(?!\.)|1px)|[;\s]color\s*:\s*transparent|:\s*-(?:\d{4}|999)|clip(?:-path)?\s*:|(?:height|width)\s*:\s*[01](?:px)?\s*(?:[;!]|$)|line-through|scale\(0\)/i;
const DECLARATION = /(?:^|;)\s*([a-z-]+)\s*:([^;]*)/g;
const BRACKETED = /\[[^\]]{0,500}\]|\([^()]{0,500}\)/g;
const LAST_TAG = /(?:^|[\s,>+~])([a-z][\w-]*|\*|(?=[[:]))[^\s,>+~]{0,200}\s?(?=,|$)/gi;

function readDeclaration(name: string, value: string, body: string): [Property, boolean] | undefined {
  if (/^(?:inherit|unset)$/.test(value) && /^(?:visibility|font|color)/.test(name)) return undefined;
  switch (name) {
    case 'display':
      return ['display', value === 'none'];
    case 'visibility':
      return ['visibility', value === 'hidden' || value === 'collapse'];
    case 'opacity':
      return ['opacity', Number.parseFloat(value) < 0.02];
    case 'font':
    case 'font-size':
      if (/^(?:0?\.?0+[a-z%]*|1px|0?\.\d+px)(?:$|[\s/])/.test(value)) return ['font', true];
      // A size relative to the parent's leaves a size of zero as it is.
      return /^[\d.]+(?:em|%)$/.test(value) ? undefined : ['font', false];
    case 'color':
      return ['color', value === 'transparent'];
    case 'text-decoration':
    case 'text-decoration-line':
      return ['strike', value.includes('line-through')];
    case 'transform':
      return value === 'scale(0)' ? ['size', true] : ['motion', value !== 'none'];
  }
  if (/^(?:left|top|right|text-indent|margin-left|clip|clip-path)$/.test(name) || value === 'static')
    return ['place', OFF_SCREEN.test(body) && !/padding[a-z-]*\s*:[^;]*\d{3}/.test(body)];
  if (/^(?:max-)?(?:height|width)$/.test(name))
    return ['size', ZERO_SIZE.test(body) && /overflow[-\w]{0,2}\s*:\s*hidden/.test(body) && !/padding/.test(body)];
  if (/transition|animation|will-change/.test(name)) return ['motion', value !== 'none'];
  return /background-clip|text-(?:stroke|shadow|fill)/.test(name) ? ['paint', true] : undefined;
}

export function readValues(declarations: string): Values {
  const body = declarations.toLowerCase();
  const values: Values = new Map();
  for (const [, name = '', written = ''] of body.matchAll(DECLARATION)) {
    const [value = '', priority] = written.split('!', 2);
    const [property, isOn = false] = readDeclaration(name, value.trim(), body) ?? [];
    const isImportant = priority?.trim() === 'important';
    if (property && (isImportant || !values.get(property)?.isImportant)) values.set(property, { isOn, isImportant });
  }
  return values;
}

/** Each fact is worked out on first use. Pages share the rules of a sheet that they have in common, and with them the facts. */
export class CssRule {
  body = '';
  #mayHideOrStrike: boolean | undefined;
  #parsed: { values: Values; selectors: Selector[] } | undefined;
  #mentions: string[] | undefined;

  constructor(
    readonly selectors: string,
    /** The rule applies only on some screens, as one under `@media (max-width: 600px)` does. */
    readonly isConditional: boolean,
    /** A rule in an `@layer` loses to every rule outside one. */
    readonly isLayered: boolean,
    readonly isLinked: boolean,
  ) {}

  /** On every screen. */
  get mayHideOrStrike(): boolean {
    this.#mayHideOrStrike ??= !this.isConditional && MAY_HIDE_OR_STRIKE.test(this.body);
    return this.#mayHideOrStrike;
  }

  /** A rule with none of the values gets no selectors. */
  get parsed(): { values: Values; selectors: Selector[] } {
    if (this.#parsed) return this.#parsed;
    const values = readValues(this.body);
    this.#parsed = { values, selectors: values.size > 0 ? parseSelectors(this.selectors) : [] };
    return this.#parsed;
  }

  /** Each class and id in its selectors, and the tag of each subject, or else `*`. */
  get mentions(): string[] {
    if (this.#mentions) return this.#mentions;
    this.#mentions = this.selectors.match(NAMES)?.map(unescapeName) ?? [];
    for (const [, tag] of this.selectors.replace(BRACKETED, '[]').matchAll(LAST_TAG))
      this.#mentions.push(tag?.toLowerCase() || '*');
    return this.#mentions;
  }
}
