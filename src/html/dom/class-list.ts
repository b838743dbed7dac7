import type { Rule } from './style/style-sheet.js';

/** Patterns are tested against this much of a class list or an id. */
export const MAX_NAMES = 500;

/** For each pattern's source, whether each class list of one page matches it: `YES`, `NO`, or 0 until it is asked. */
export type Answers = Map<string, Uint8Array>;
const YES = 1;
const NO = 2;
/** V8 keeps a typed array of up to this many bytes on its own heap, where it is quick to make. */
const FEW_LISTS = 64;

/** What a `class` attribute means. The elements of a page that have the same one share it, so each fact is found once. */
export class ClassList {
  /** The rules that match these names, but depend on the tag or are for descendants. */
  rules: Rule[] | undefined = undefined;
  /** Its first name less any digits. Set by `signatureOf`. */
  stem: string | undefined = undefined;
  readonly #answers: Answers;

  constructor(
    /** Counts up from 0, which is no class. */
    readonly id: number,
    readonly text: string,
    /** The hash of each name. */
    readonly hashes: number[],
    /** Bits from `conventions.ts`, and from `style/declarations.ts`. */
    readonly flags: number,
    public css: number,
    answers: Answers,
  ) {
    this.#answers = answers;
  }

  matches(pattern: RegExp): boolean {
    if (this.text === '') return false;
    const { id } = this;
    let answers = this.#answers.get(pattern.source);
    if (!answers || id >= answers.length) {
      const earlier = answers;
      answers = new Uint8Array(id < FEW_LISTS ? FEW_LISTS : 8 * id);
      if (earlier) answers.set(earlier);
      this.#answers.set(pattern.source, answers);
    }
    answers[id] ||= pattern.test(this.text.slice(0, MAX_NAMES)) ? YES : NO;
    return answers[id] === YES;
  }
}

export const NO_CLASS = new ClassList(0, '', [], 0, 0, new Map());
