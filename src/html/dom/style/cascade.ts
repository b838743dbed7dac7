// The CSS cascade, for the properties that hide or strike text.
import { type CssRule, type Property, readValues, type Values } from './css-rule.js';
import { type Compound, type Placed, RuleMatcher, type Selector } from './selectors.js';

interface Entry extends Selector {
  rule: CssRule;
  order: number;
  values: Values;
  /** Whether the page has every class and id that the selector names. Most rules fail this, and need no matching. */
  isUsed: boolean;
}

/** The declaration that wins for a property. One from a `style` attribute has no entry. */
export interface Winner {
  isOn: boolean;
  rank: number;
  entry?: Entry;
}

const MAX_STEPS = 5_000_000;

/** Orders declarations: by importance, then the `style` attribute, layers, specificity and position. */
function rankOf(isImportant: boolean, entry?: Entry): number {
  const origin = entry ? Number(entry.rule.isLayered === isImportant) : 2;
  return ((Number(isImportant) * 3 + origin) * 1e7 + (entry?.specificity ?? 0)) * 1e7 + (entry?.order ?? 0);
}

function file<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  const values = index.get(key);
  if (!values) index.set(key, [value]);
  else if (values.at(-1) !== value) values.push(value);
}

/** Few rules hide or strike, so only those are parsed at once. The others are parsed when an element needs them. */
export class RuleCascade {
  readonly #rules: CssRule[];
  readonly #matcher = new RuleMatcher(MAX_STEPS);
  readonly #entries = new Map<number, Entry[]>();
  /** The selectors that hide or strike, under one name of their subject, or else its tag, or else `*`. */
  readonly #notable = new Map<string, Entry[]>();
  /** The position of every rule, under each name that it mentions and the tag of each subject. */
  #mentions: Map<string, number[]> | undefined;
  readonly #bySubject = new Map<string, Entry[]>();

  readonly #pageNames: Set<string>;

  constructor(rules: CssRule[], pageNames: Set<string>) {
    this.#pageNames = pageNames;
    this.#rules = rules;
    rules.forEach((rule, order) => {
      if (!rule.mayHideOrStrike) return;
      for (const entry of this.#parse(order).filter(({ isUsed }) => isUsed))
        file(this.#notable, entry.subject.names[0] ?? (entry.subject.tag || '*'), entry);
    });
  }

  /** Whether a rule that may hide or strike matches the element. */
  isNotable(placed: Placed): boolean {
    if (this.#notable.size === 0 || this.#matcher.isSpent) return false;
    const matches = (key: string): boolean =>
      this.#notable.get(key)?.some(({ subject }) => this.#matcher.matches(subject, placed)) === true;
    return placed.names.some(matches) || matches(placed.element.tag) || matches('*');
  }

  /** The winning declarations on every screen. Empty once the budget is spent, since a rule that shows may have been missed. */
  resolve(placed: Placed): Map<Property, Winner> {
    const winners = new Map<Property, Winner>();
    const offer = (values: Values, entry?: Entry): void => {
      for (const [property, { isOn, isImportant }] of values) {
        const rank = rankOf(isImportant, entry);
        if (rank >= (winners.get(property)?.rank ?? 0)) winners.set(property, { isOn, rank, entry });
      }
    };
    for (const entry of this.#candidates(placed)) {
      if (entry.isUsed && this.#matcher.matches(entry.subject, placed) && !entry.rule.isConditional)
        offer(entry.values, entry);
    }
    if (placed.element.style !== '') offer(readValues(placed.element.style));
    return this.#matcher.isSpent ? new Map() : winners;
  }

  /** Whether a rule beats `winner` on another screen or, given `mayGain`, in another state such as `.open` or `:checked`. */
  isUndone(placed: Placed, property: Property, winner: Winner, mayGain?: (name: string) => boolean): boolean {
    const isNamed = Boolean(winner.entry?.subject.names.length);
    const isUndone = this.#candidates(placed).some((entry) => {
      const value = entry.values.get(property);
      if (!value || value.isOn || rankOf(value.isImportant, entry) < winner.rank) return false;
      // A rule for another state must be about this element, or any rule could be: every element may gain a class.
      const { names, tag } = entry.subject;
      const isAbout =
        names.some((name) => placed.names.includes(name)) || (!isNamed && tag === winner.entry?.subject.tag);
      if (!entry.isUsed && !isAbout) return false;
      return this.#matcher.matches(entry.subject, placed, isAbout ? mayGain : undefined);
    });
    return isUndone || this.#matcher.isSpent;
  }

  #candidates({ names, element }: Placed): Entry[] {
    const entries = this.#matcher.isSpent
      ? []
      : this.#withSubject('*').concat(this.#withSubject(element.tag), ...names.map((name) => this.#withSubject(name)));
    this.#matcher.spend(entries.length);
    return entries;
  }

  #withSubject(key: string): Entry[] {
    const known = this.#bySubject.get(key);
    if (known) return known;
    this.#mentions ??= this.#indexMentions();
    const entries = (this.#mentions.get(key) ?? [])
      .flatMap((order) => this.#parse(order))
      .filter(({ subject: { names, tag } }) => names.includes(key) || (tag || (names.length > 0 ? '' : '*')) === key);
    this.#bySubject.set(key, entries);
    return entries;
  }

  #indexMentions(): Map<string, number[]> {
    const mentions = new Map<string, number[]>();
    this.#rules.forEach((rule, order) => {
      for (const name of rule.mentions) file(mentions, name, order);
    });
    return mentions;
  }

  #isUsed({ names, left }: Compound): boolean {
    return names.every((name) => this.#pageNames.has(name)) && (!left || this.#isUsed(left));
  }

  #parse(order: number): Entry[] {
    const known = this.#entries.get(order);
    if (known) return known;
    const rule = this.#rules[order] as CssRule;
    const { values, selectors } = rule.parsed;
    const entries = selectors.map(({ subject, specificity }) => ({
      subject,
      specificity,
      rule,
      order,
      values,
      isUsed: this.#isUsed(subject),
    }));
    this.#entries.set(order, entries);
    return entries;
  }
}
