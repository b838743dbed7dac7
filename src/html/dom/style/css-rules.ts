// Cuts a page's style sheets into rules, and says when each applies.
import { type Document, type Element, textOf } from '../tree.js';
import { CssRule } from './css-rule.js';
import { sharedAcrossPages } from './shared-sheets.js';

type Reach = 'always' | 'sometimes' | 'never';

/** The page's `style` elements are read up to this many characters in all. */
export const MAX_CSS = 2_000_000;
const MAX_RULE = 4000;
const MAX_NESTING = 16;
/** No screen is narrower than this many pixels. */
const NARROWEST = 320;
const TOKEN = /[{};]|\/\*|\\.|"[^"\n]{0,4000}"|'[^'\n]{0,4000}'/g;

function queryReach(query: string): Reach {
  if (/^(?:only )?(?:print|speech)\b|^not (?:screen|all)$/.test(query)) return 'never';
  const rest = query
    .replace(/\(\s?min-width\s?:\s?(\d+)(?:px)?\s?\)/g, (all, width) => (Number(width) <= NARROWEST ? '' : all))
    .replace(/\b(?:not print|only|screen|all|and)\b/g, '');
  return rest.trim() === '' ? 'always' : 'sometimes';
}

/** On which screens a list of media queries holds. */
function mediaReach(media: string): Reach {
  const queries = media.slice(0, MAX_RULE).toLowerCase().replace(/\s+/g, ' ').split(',');
  const reaches = queries.map((query) => queryReach(query.trim()));
  return reaches.includes('always') ? 'always' : reaches.includes('sometimes') ? 'sometimes' : 'never';
}

function atRuleReach(prelude: string): Reach {
  if (/^@media/i.test(prelude)) return mediaReach(prelude.slice('@media'.length));
  if (/^@(?:layer|supports\s*\()/i.test(prelude)) return 'always';
  return /^@(?:supports|container|scope)/i.test(prelude) ? 'sometimes' : 'never';
}

/** The selectors of a nested rule, written out in full. */
function nest(outer: string, inner: string): string {
  if (outer === '' || outer.length * inner.length > 10 * MAX_RULE) return outer === '' ? inner : '';
  const join = (parent: string, own: string): string =>
    own.includes('&') ? own.replaceAll('&', () => parent) : `${parent} ${own}`;
  return outer
    .split(',')
    .flatMap((parent) => inner.split(',').map((own) => join(parent.trim(), own)))
    .join();
}

/** `outermost` stands for the sheet itself. */
function readRules(sheet: string, outermost: CssRule): CssRule[] {
  const rules: CssRule[] = [];
  /** The blocks that are open; undefined for one that never applies. */
  const open: (CssRule | undefined)[] = [outermost];
  let text = '';
  let from = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(sheet); match; match = TOKEN.exec(sheet)) {
    const [token] = match;
    if (token.length > 1 && token !== '/*') continue;
    text += sheet.slice(from, match.index);
    from = TOKEN.lastIndex;
    if (token === '/*') {
      from = TOKEN.lastIndex = sheet.indexOf('*/', from) + 2;
      if (from === 1) return rules;
      continue;
    }
    const current = open[open.length - 1];
    if (token === '{') {
      const prelude = text.replace(/<!--|-->/g, '').trim();
      const isAtRule = prelude.startsWith('@');
      const reach = isAtRule ? atRuleReach(prelude) : 'always';
      const rule =
        current && reach !== 'never' && open.length < MAX_NESTING && prelude.length < 4 * MAX_RULE
          ? new CssRule(
              isAtRule ? current.selectors : nest(current.selectors, prelude),
              current.isConditional || reach === 'sometimes',
              current.isLayered || (isAtRule && /^@layer/i.test(prelude)),
              current.isLinked,
            )
          : undefined;
      open.push(rule?.selectors === '' && !isAtRule ? undefined : rule);
      if (rule?.selectors) rules.push(rule);
    } else {
      if (current && current.body.length < MAX_RULE) current.body += `;${text.slice(0, MAX_RULE)}`;
      if (token === '}' && open.length > 1) open.pop();
    }
    text = '';
  }
  // A sheet's end closes its last rule.
  const last = open.at(-1);
  if (last) last.body += `;${sheet.slice(from, from + MAX_RULE)}`;
  return rules;
}

const readerOf =
  (isLinked: boolean, isConditional: boolean) =>
  (sheet: string): CssRule[] =>
    readRules(sheet, new CssRule('', isConditional, false, isLinked));
const readInlineSheet = sharedAcrossPages(readerOf(false, false));
const readLinkedSheet = sharedAcrossPages(readerOf(true, false));

function mediaOf(element: Element): Reach {
  // A sheet that is loaded late says `print` until its `onload` changes that.
  return element.hasAttribute('onload') ? 'always' : mediaReach(element.attribute('media') ?? '');
}

/** The `style` elements and the links to style sheets that can apply on a screen, in order. */
export function sheetElements({ head }: Document): Element[] {
  return head.filter((element) => {
    const { tag, parent } = element;
    if ((tag !== 'style' && tag !== 'link') || parent?.tag === 'noscript' || parent?.tag === 'template') return false;
    const rel = element.attribute('rel') ?? '';
    const isPreloaded = element.attribute('as') === 'style' && element.hasAttribute('onload');
    const isSheet =
      tag === 'style'
        ? /^(?:text\/css)?$/i.test(element.attribute('type') ?? '')
        : (isPreloaded || /stylesheet/i.test(rel)) && !/alternate/i.test(rel) && !element.hasAttribute('disabled');
    return isSheet && mediaOf(element) !== 'never';
  });
}

/** The page's rules in order, and whether it links to a sheet that was not read. */
export function readPageRules(document: Document): { rules: CssRule[]; isPartial: boolean } {
  const rules: CssRule[] = [];
  let isPartial = false;
  let room = MAX_CSS;
  const seen = new Set<string>();
  for (const element of sheetElements(document)) {
    const isLinked = element.tag === 'link';
    const sheet = isLinked ? document.linkedSheet?.(element.attribute('href') ?? '') : textOf(element).slice(0, room);
    if (sheet === undefined) isPartial = true;
    if (sheet === undefined || (isLinked && seen.has(sheet))) continue;
    if (isLinked) seen.add(sheet);
    else room -= sheet.length;
    const readAlways = isLinked ? readLinkedSheet : readInlineSheet;
    const read = mediaOf(element) === 'sometimes' ? readerOf(isLinked, true) : readAlways;
    for (const rule of read(sheet)) rules.push(rule);
  }
  return { rules, isPartial };
}
