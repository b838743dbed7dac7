/** One step of a CSS selector, such as `ul.menu` in `ul.menu > li`. Only the last step's `css` applies; each earlier step has the next as `inner`. */
export interface Rule {
  tag: string;
  id: string;
  /** The hashes of its class names. */
  classes: number[];
  /** Whether the element must be a child of the one that matched the step before. */
  isChild: boolean;
  inner: Rule | undefined;
  css: number;
}

/** Patterns are tested against this much of a class list or an id. */
export const MAX_NAMES = 500;

/** What a `class` attribute means. All of a page's elements with the same attribute share one, so each fact is found once. */
export class ClassList {
  /** The style rules that match these names, but also depend on the element's tag or apply to its descendants. */
  rules: Rule[] | undefined = undefined;
  /** The first class name less any digits. Set by `signatureOf`. */
  stem: string | undefined = undefined;
  /** What `matches` has answered, by the pattern's source. */
  #answers: Map<string, boolean> | undefined;

  constructor(
    /** Numbers the page's class lists from 1; 0 is the empty list. */
    readonly id: number,
    readonly text: string,
    /** The hash of each name. */
    readonly hashes: number[],
    /** Bits from `conventions.ts`, and from `style/declarations.ts`. */
    readonly flags: number,
    public css: number,
  ) {}

  matches(pattern: RegExp): boolean {
    if (this.text === '') return false;
    this.#answers ??= new Map();
    if (!this.#answers.has(pattern.source))
      this.#answers.set(pattern.source, pattern.test(this.text.slice(0, MAX_NAMES)));
    return this.#answers.get(pattern.source) === true;
  }
}

export const NO_CLASS = new ClassList(0, '', [], 0, 0);
