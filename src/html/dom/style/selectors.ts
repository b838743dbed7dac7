// Matches the selectors of style rules. Unlike a caller's selector, these have states that a click or a script can bring about.
import type { Element } from '../tree.js';

/** An element with its place in the tree as parsed. */
export interface Placed {
  element: Element;
  /** Its classes as `.name`, and its id as `#name`. */
  names: string[];
  parent: Placed | undefined;
  previous: Placed | undefined;
  /** Its position among its parent's elements, from 1. */
  position: number;
  isLast: boolean;
}

/** One compound of a selector, such as `li.open`, linked to the one on its left. */
export interface Compound {
  tag: string;
  names: string[];
  /** Tests of attributes and states. Undefined for one that cannot be told here, such as `:hover`. */
  states: (((placed: Placed) => boolean) | undefined)[];
  positions: ((placed: Placed) => boolean)[];
  combinator: string;
  left: Compound | undefined;
}

export interface Selector {
  subject: Compound;
  specificity: number;
}

const MAX_SELECTOR = 500;
const [ID, CLASS, TAG] = [10_000, 100, 1];
const NAME = String.raw`(?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\[^\da-f])+`;
export const NAMES = new RegExp(`[.#]${NAME}`, 'gi');
const PART = new RegExp(
  String.raw`\s*([>+~])\s*|(\s+)|([.#]${NAME})|([\w-]+|\*)|\[([^\]]*)\]|(::?[\w-]+)(?:\(((?:[^()]|\([^()]*\))*)\))?`,
  'iy',
);
const ATTRIBUTE = /^\s*([\w:-]+)\s*(?:([~|^$*]?)=\s*(["']?)(.*?)\3(\s+i)?\s*)?$/;

export function unescapeName(name: string): string {
  if (!name.includes('\\')) return name;
  return name.replace(
    /\\(?:([\da-f]{1,6}) ?|(.))/gi,
    (_, hex, plain) => plain ?? String.fromCharCode(Number(`0x${hex}`)),
  );
}

function attributeTest(source: string): ((placed: Placed) => boolean) | undefined {
  const [, name, operator, , written = '', ignoresCase] = ATTRIBUTE.exec(source) ?? [];
  if (!name) return undefined;
  const wanted = ignoresCase ? written.toLowerCase() : written;
  return ({ element }) => {
    const found = element.attribute(name.toLowerCase())?.slice(0, 2000);
    if (found === undefined || operator === undefined) return found !== undefined;
    const value = ignoresCase ? found.toLowerCase() : found;
    if (operator === '~') return value.split(/\s+/).includes(wanted);
    if (operator === '|') return `${value}-`.startsWith(`${wanted}-`);
    if (operator === '^') return value.startsWith(wanted);
    if (operator === '$') return value.endsWith(wanted);
    return operator === '*' ? value.includes(wanted) : value === wanted;
  };
}

function positionTest(pseudo: string, argument: string): ((placed: Placed) => boolean) | undefined {
  if (pseudo === ':root') return ({ parent }) => !parent;
  if (pseudo === ':first-child') return ({ position }) => position === 1;
  if (pseudo === ':last-child') return ({ isLast }) => isLast;
  if (pseudo === ':nth-child' && /^\d+$/.test(argument)) return ({ position }) => position === Number(argument);
  return undefined;
}

function newCompound(left?: Compound, combinator = ''): Compound {
  return { tag: '', names: [], states: [], positions: [], combinator, left };
}

/** Undefined for a selector of a pseudo-element, or one that is not understood. */
function parseSelector(source: string): Selector | undefined {
  if (source === '' || source.length > MAX_SELECTOR) return undefined;
  let subject = newCompound();
  let specificity = 0;
  for (PART.lastIndex = 0; PART.lastIndex < source.length; ) {
    const [part, combinator, space, name, tag, attribute, pseudo = '', argument = ''] = PART.exec(source) ?? [];
    if (!part || /^::|^:(?:before|after|first-l)/i.test(pseudo)) return undefined;
    if (combinator || space) subject = newCompound(subject, combinator ?? ' ');
    else if (tag) {
      subject.tag = tag === '*' ? '' : tag.toLowerCase();
      specificity += tag === '*' ? 0 : TAG;
    } else {
      const isWrapper = /^:(?:is|where)$/.test(pseudo) && /^[.#][\w-]+$/.test(argument);
      const position = positionTest(pseudo.toLowerCase(), argument.trim());
      if (name || isWrapper) subject.names.push(unescapeName(name ?? argument));
      else if (position) subject.positions.push(position);
      else subject.states.push(attribute === undefined ? undefined : attributeTest(attribute));
      if (pseudo !== ':where') specificity += (name ?? argument).startsWith('#') ? ID : CLASS;
    }
  }
  return { subject, specificity };
}

export function parseSelectors(list: string): Selector[] {
  const sources = /[([]/.test(list)
    ? (list.match(/(?:[^,([]|\([^)]{0,500}\)|\[[^\]]{0,500}\])+/g) ?? [])
    : list.split(',');
  return sources.flatMap((source) => parseSelector(source.trim()) ?? []);
}

/** Matches selectors within a budget of steps, since descendant combinators can backtrack without end. */
export class RuleMatcher {
  constructor(private steps: number) {}

  spend(steps: number): void {
    this.steps -= steps;
  }

  get isSpent(): boolean {
    return this.steps <= 0;
  }

  /** `mayGain` asks whether it could match in another state: any state holds, and so does a class that the function accepts. */
  matches(compound: Compound, placed: Placed, mayGain?: (name: string) => boolean): boolean {
    if (this.steps-- <= 0) return false;
    const { tag, names, states, positions, combinator, left } = compound;
    // The root stands for both `html` and `body`.
    const isRoot = !placed.parent;
    if (tag !== '' && tag !== placed.element.tag && !(isRoot && tag === 'html')) return false;
    for (const name of names) if (!placed.names.includes(name) && !(name[0] === '.' && mayGain?.(name))) return false;
    for (const test of positions) if (!test(placed)) return false;
    if (!mayGain) for (const test of states) if (!test?.(placed)) return false;
    if (!left) return true;
    if (isRoot) return tag === 'body' && this.matches(left, placed, mayGain);
    const step = combinator === '+' || combinator === '~' ? 'previous' : 'parent';
    for (let other = placed[step]; other && !this.isSpent; other = other[step]) {
      if (this.matches(left, other, mayGain)) return true;
      if (combinator === '>' || combinator === '+') break;
    }
    return false;
  }
}
