import { WebError } from '../core/errors.js';
import type { Span } from '../core/page-text.js';
import { oneLine } from '../core/text.js';
import { calledName } from '../markdown/entry-headings.js';
import { type Section, type Structure, shortName } from '../markdown/structure.js';
import { apiName, findApiSections, isApiAddress } from './api-sections.js';
import { anchorIndex } from './fragment.js';
import { findValues } from './json-pointer.js';
import { terms } from './rank/terms.js';
import {
  findCaptions,
  findIndentedEntries,
  findPageRange,
  findRows,
  findUnmarkedEntries,
  foldName,
} from './section-targets.js';

const NEAREST = 8;
const MAX_API_NAME = 200;
const NUMBERING =
  /^(?:(?:chapter|section|part|appendix|step) [\da-z]{1,4}(?:\.\d+)*|(?:\d+|[a-z](?=\.))(?:\.\d+)*)[.:)]? /;

type Test = (section: Section) => boolean;

/** The sections that `name` best describes, in page order. `Parent > Child` or `Class.method` tells equal names apart. */
export function findSections(structure: Structure, name: string): [Span, ...Span[]] {
  if (structure.json) return findValues(structure.json, name);
  const { sections } = structure;
  const [inApi, ...othersInApi] = findApiSections(structure, name);
  if (inApi) return [inApi, ...othersInApi];
  if (isApiAddress(structure, name)) throw noSuchSection(structure, name);
  const { strict, loose } = testsFor(structure, name);
  const searches = [
    () => findPageRange(structure, name),
    () => firstMatching(sections, strict),
    () => findCaptions(structure, name),
    () => findRows(structure, name),
    () => findUnmarkedEntries(structure, name),
    () => findIndentedEntries(structure, name),
    () => firstMatching(sections, loose),
    () => findChildren(structure, name),
    () => anchoredSpans(structure, name),
    () => findUnqualified(sections, name),
  ];
  for (const search of searches) {
    const [first, ...others] = search();
    if (first) return [first, ...others];
  }
  throw noSuchSection(structure, name);
}

/** Finds `lists:keyfind/3` or `Vec::push` on the page that leaves out the module and the arity. */
function findUnqualified(sections: Section[], name: string): Section[] {
  const own = name
    .replace(/\/\d+$|\(.*/, '')
    .split(/[:.#]/)
    .at(-1);
  return sections.filter((section) => section.isEntry && (calledName(section.name) ?? section.name) === own);
}

function findChildren(structure: Structure, path: string): Section[] {
  const [parent, child] = path.split(path.includes(' > ') ? ' > ' : '.').slice(-2);
  if (!parent || !child) return [];
  const named = (sections: Section[], name: string): Section[] =>
    firstMatching(sections, Object.values(testsFor(structure, name)).flat());
  const parents = new Set(named(structure.sections, parent));
  return named(
    structure.sections.filter((section) => hasAncestorIn(section, parents)),
    child,
  );
}

/** Finds an entry that only an id marks, such as `pragma_busy_timeout`. It runs to the next id or heading. */
function anchoredSpans({ page, headings }: Structure, name: string): Span[] {
  const wordsOf = (text: string): string =>
    ` ${foldName(text)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()}`;
  const wanted = wordsOf(name);
  const places = [...page.anchors.map(({ index }) => index), ...headings.map(({ start }) => start)].sort(
    (a, b) => a - b,
  );
  const named = page.anchors.filter(
    ({ id, index }) => index < page.text.length && wanted !== ' ' && wordsOf(id).endsWith(wanted),
  );
  return named
    .slice(0, NEAREST)
    .map(({ index }) => ({ start: index, end: places.find((place) => place > index) ?? page.text.length }));
}

function firstMatching(sections: Section[], tests: Test[]): Section[] {
  const test = tests.find((each) => sections.some(each));
  return test ? sections.filter(test) : [];
}

/** Ways in which a section can go by `name`, from the strictest to the most forgiving. */
function testsFor(structure: Structure, name: string): { strict: Test[]; loose: Test[] } {
  // A line copied from an outline has hashes before the name and figures after it.
  const typed = name.replace(/^\s*#+ ?|`| \(\d+\) @\d+(?: #\S+)?\s*$/g, '').trim();
  const folded = foldName(typed);
  const letters = lettersOnly(folded);
  const identifier = typed.replace(/\(.*/, '').trim();
  const path = foldName(identifier);
  const wanted = terms(typed);
  const anchored = anchorIndex(structure, typed);

  const ofHeading =
    (test: Test): Test =>
    (section) =>
      section.kind !== 'definition' && test(section);
  const isExact: Test = (section) => section.name === typed || shortName(section) === typed;
  const hasWords: Test = (section) => headingForms(section).includes(folded);
  const hasNumber: Test = (section) => headingNumber(section) === folded.replace(/\.$/, '');
  const hasLetters: Test = (section) => letters !== '' && headingForms(section).map(lettersOnly).includes(letters);
  const isCalled: Test = ({ name }) => calledName(name) === identifier;
  const defines: Test = (section) => namesIn(section).includes(identifier);
  const definesInAnyCase: Test = (section) => namesIn(section).map(foldName).includes(path);
  const isAnchored: Test = ({ start }) => start === anchored;
  const endsLikePath: Test = (section) =>
    namesIn(section)
      .map(foldName)
      .some((own) => own.endsWith(`.${path}`) || (own.includes('.') && path.endsWith(`.${own}`)));
  const wasShortened: Test = ({ name }) => /.…$/.test(typed) && name.startsWith(typed.slice(0, -1));
  const holdsTerms: Test = ({ name }) => {
    const own = terms(name);
    return wanted.length > 0 && wanted.every((term) => own.includes(term));
  };
  const headingTests = [isExact, hasWords, hasNumber, hasLetters].map(ofHeading);
  const termTests = [isExact, isCalled, defines, definesInAnyCase, isAnchored, endsLikePath];
  return { strict: [...headingTests, ...termTests, wasShortened], loose: [ofHeading(holdsTerms), holdsTerms] };
}

function lettersOnly(text: string): string {
  return text.normalize('NFD').replace(/[^\p{L}\p{N}]/gu, '');
}

/** A heading with and without its number. */
function headingForms({ name }: Section): string[] {
  const folded = foldName(name);
  return [folded, folded.replace(NUMBERING, '')];
}

function headingNumber({ name }: Section): string | undefined {
  return NUMBERING.exec(foldName(name))?.[0].replace(/[.:)]? $/, '');
}

/** What a signature defines: `open` in `async open(path)`, `-v` and `--verbose` in `-v, --verbose`. */
function namesIn({ name, kind }: Section): string[] {
  if (kind !== 'definition' && !/\w\(/.test(name)) return [];
  return name
    .replace(/\([^)]*\)?/g, ' ')
    .split(/[\s,=[]+/)
    .filter(Boolean);
}

function hasAncestorIn(section: Section, ancestors: Set<Section>): boolean {
  for (let step = section.parent; step; step = step.parent) if (ancestors.has(step)) return true;
  return false;
}

function noSuchSection({ sections, page }: Structure, name: string): WebError {
  if (sections.length === 0) {
    return new WebError(
      'invalid_input',
      'The page has no headings, so `section` cannot be used. Use `query` or `startIndex`.',
    );
  }
  const wanted = letterPairs(name);
  const nearest = sections
    .map((section) => {
      const heading = page.format === 'openapi' ? oneLine(apiName(section), MAX_API_NAME) : shortName(section);
      const pairs = letterPairs(heading);
      const shared = [...pairs].filter((pair) => wanted.has(pair)).length;
      return { heading, likeness: shared / (pairs.size + wanted.size + 1) };
    })
    .sort((a, b) => b.likeness - a.likeness);
  const quote = [...new Set(nearest.map(({ heading }) => heading))].slice(0, NEAREST).join('\n');
  const message =
    'No heading matches that section. Use one of the nearest headings, or `outline` to list them all, or `query`.';
  return new WebError('invalid_input', message, { quote });
}

function letterPairs(text: string): Set<string> {
  const letters = [...lettersOnly(foldName(text))];
  return new Set(letters.map((letter, index) => letter + (letters[index + 1] ?? '')));
}
