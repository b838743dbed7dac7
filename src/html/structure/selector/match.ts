import { createRequire } from 'node:module';
import type { Options } from 'css-select';
import { messageOf } from '../../../core/errors.js';
import { SELECTOR_OPTION } from '../../../core/options/specs.js';
import { type Document, type Element, isBlank, textOf } from '../../dom/tree.js';
import { type DomElement, listDomElements } from './dom.js';

/** Why a selector cannot be used, as the end of a sentence that starts with its name. */
export class SelectorError extends Error {}

type SelectOptions = Options<DomElement, DomElement>;

/** Loading css-select and nth-check takes longer than converting ten pages, and `extract` is synchronous, so they are required on first use. */
const load = createRequire(import.meta.url);

/** The budget for matching, in looks at an element. It is needed because each descendant combinator multiplies the looks by the page's depth. */
const BASE_STEPS = 20_000_000;
const STEPS_PER_ELEMENT = 100;

function readAttribute({ source }: DomElement, name: string): string | undefined {
  // The root has the classes of both `html` and `body`.
  return name === 'class' && source && !source.parent ? source.className : source?.attribute(name);
}

function createAdapter(maxSteps: number): SelectOptions['adapter'] {
  let steps = 0;
  function counted<T>(value: T, cost = 1): T {
    steps += cost;
    if (steps > maxSteps) throw new SelectorError('takes too long to match on this page. Use a simpler one');
    return value;
  }
  const countedText = <T extends string | undefined>(text: T): T => counted(text, 4 + ((text?.length ?? 0) >> 3));
  return {
    isTag: (_node): _node is DomElement => counted(true),
    getName: ({ tag }) => counted(tag),
    getParent: ({ parent }) => counted(parent ?? null),
    getChildren: ({ children }) => counted(children),
    getSiblings: (element) => counted(element.parent?.children ?? [element]),
    prevElementSibling: ({ parent, index }) => counted(parent?.children[index - 1] ?? null),
    getAttributeValue: (element, name) => countedText(readAttribute(element, name)),
    hasAttrib: (element, name) => countedText(readAttribute(element, name)) !== undefined,
    getText: ({ source, children }) => counted(countedText(source ? textOf(source) : ''), children.length),
    equals: (one, other) => counted(one === other),
    removeSubsets: (elements) => elements,
  };
}

/** css-select counts an element's siblings each time, which is quadratic in a long table. These use the stored `index` instead. */
function positionPseudos(): SelectOptions['pseudos'] {
  const { default: nthCheck } = load('nth-check') as typeof import('nth-check');
  const checks = new Map<string, (index: number) => boolean>();
  const nth =
    (place: (element: DomElement) => number) =>
    (element: DomElement, formula?: string | null): boolean => {
      const check = checks.get(formula ?? '') ?? nthCheck(formula ?? '');
      checks.set(formula ?? '', check);
      return check(place(element));
    };
  return {
    'nth-child': nth(({ index }) => index),
    'nth-of-type': nth(({ typeIndex }) => typeIndex),
    'nth-last-child': nth(({ parent, index }) => (parent?.children.length ?? 1) - 1 - index),
    'nth-last-of-type': nth(({ parent, tag, typeIndex }) => (parent?.typeCounts?.get(tag) ?? 1) - 1 - typeIndex),
  };
}

function isEmpty({ source }: DomElement): boolean {
  return source?.children.every((node) => typeof node === 'string' && isBlank(node)) ?? false;
}

/** The page's own elements that stand for `element`: itself, or the children of an implied one. */
function sourcesOf({ source, children }: DomElement): Element[] {
  return source ? [source] : children.flatMap(sourcesOf);
}

function checkForm(selector: string): void {
  if (selector.length > SELECTOR_OPTION.max)
    throw new SelectorError(`has more than ${SELECTOR_OPTION.max} characters. Use a shorter one`);
  if (/^\(?\.?\//.test(selector)) throw new SelectorError('is XPath. Write it as a CSS selector');
  if (/^$|(?<!\\)[>+~]$/.test(selector)) throw new SelectorError('is not valid CSS (it is unfinished). Correct it');
}

/**
 * The elements that a CSS selector matches, as `querySelectorAll` finds them. Call it before the tree is pruned.
 *
 * @throws A `SelectorError`.
 */
export function matchSelector(document: Document, written: string): Set<Element> {
  const selector = written.trim();
  checkForm(selector);
  const { compile } = load('css-select') as typeof import('css-select');
  const elements = listDomElements(document);
  const adapter = createAdapter(BASE_STEPS + STEPS_PER_ELEMENT * elements.length);
  // Only the library knows the form `:nth-child(2 of .row)`.
  const pseudos = { empty: isEmpty, ...(!/\sof\s/i.test(selector) && positionPseudos()) };
  try {
    const matches = compile(selector, { adapter, pseudos, relativeSelector: false });
    return new Set(elements.filter(matches).flatMap(sourcesOf));
  } catch (error) {
    if (error instanceof SelectorError) throw error;
    const reason = messageOf(error).replace(/ by css-select|`/g, '');
    throw new SelectorError(`is not valid CSS (${reason.slice(0, 100)}). Correct it`);
  }
}
