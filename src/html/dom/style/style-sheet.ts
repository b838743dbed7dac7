import type { Rule } from '../class-list.js';
import { type Document, textOf } from '../tree.js';
import { hashClassName } from './class-names.js';
import { MAX_CSS } from './css-rules.js';
import {
  CELL_BOX,
  DISPLAY_NONE,
  KEEPS_LINES,
  LINE_THROUGH,
  LIST_STYLE,
  LOWERED,
  parseDeclarations,
  parseListStyle,
  RAISED,
  ROW_BOX,
} from './declarations.js';
import { sharedAcrossPages } from './shared-sheets.js';

const MAX_RULE = 2000;
const MAX_RULES_PER_KEY = 16;

/** A declaration that can change what text says, or an at-rule whose rules apply only sometimes. */
const NOTABLE =
  /display\s*:|white-space\s*:\s*(?:pre|break)|vertical-align\s*:\s*(?:su|[.\d]|t)|(?:low|upp)er-[alr]|position\s*:\s*relative;\s*top|@(?:media(?!\s+(?:screen|all)\s*\{)|container|keyframes)/g;
const STEP = /^(>?)\s*([a-z][a-z\d]*)?(?:#([\w-]+))?((?:\.[\w-]+)*)$/;
const MAX_STEPS = 4;
/** The styles that change what text means. Rules with none of them are many and say little, so they may have only two steps. */
const MEANING = RAISED | LOWERED | KEEPS_LINES | LIST_STYLE | ROW_BOX | CELL_BOX;
const OPEN_BRACE = 123;
const CLOSE_BRACE = 125;

function skipAtRule(sheet: string, from: number): number {
  let open = sheet.indexOf('{', from);
  let close = open;
  // Each `}` that has a further `{` before it closes an inner rule.
  while (open >= 0) {
    close = sheet.indexOf('}', close + 1);
    open = sheet.indexOf('{', open + 1);
    if (close < 0) break;
    if (open < 0 || open > close) return close + 1;
  }
  return sheet.length;
}

/** The position after the last brace before `from`, looking back no further than `limit`. */
function afterLastBrace(sheet: string, from: number, limit: number): number {
  let at = from;
  while (at > limit && sheet.charCodeAt(at - 1) !== OPEN_BRACE && sheet.charCodeAt(at - 1) !== CLOSE_BRACE) at--;
  return at;
}

function parseSelector(selector: string, css: number): Rule | undefined {
  if (/[:[+~*]/.test(selector)) return undefined;
  const steps = selector.match(/(?:>\s*)?[^\s>]+/g) ?? [];
  if (steps.length > (css & MEANING ? MAX_STEPS : 2)) return undefined;
  let rule: Rule | undefined;
  for (const step of steps.reverse()) {
    const [isValid, child, tag = '', id = '', names] = STEP.exec(step) ?? [];
    if (!isValid || isValid === '>') return undefined;
    const classes = names ? names.slice(1).split('.').map(hashClassName) : [];
    rule = { tag, id, classes, isChild: child === '>', inner: rule, css };
  }
  return rule;
}

function parseRule(prelude: string, body: string): Rule[] {
  const commentEnd = prelude.lastIndexOf('*/');
  const selectors = commentEnd < 0 ? prelude : prelude.slice(commentEnd + 2);
  // Rules for states and pseudo-elements are most of a sheet and cannot be applied, so they are skipped before parsing.
  const isForState = !selectors.includes(',') && /[:[+~*]/.test(selectors) && !body.includes('counter(');
  if (isForState || selectors.includes('(')) return [];
  // Google Docs and legal texts draw the letters of a list with a counter.
  const isCounter = selectors.trimEnd().endsWith('before') && body.includes('counter(');
  const css = isCounter ? parseListStyle(body) : parseDeclarations(body) & ~(DISPLAY_NONE | LINE_THROUGH);
  if (css === 0) return [];
  return selectors
    .split(',')
    .flatMap(
      (selector) => parseSelector(isCounter ? selector.trim().replace(/::?before$/, '') : selector.trim(), css) ?? [],
    );
}

const readSheet = sharedAcrossPages((sheet): Rule[] => {
  const rules: Rule[] = [];
  let done = 0;
  for (NOTABLE.lastIndex = 0; NOTABLE.test(sheet); NOTABLE.lastIndex = done) {
    const found = NOTABLE.lastIndex;
    const bodyStart = afterLastBrace(sheet, found, done);
    if (sheet.charCodeAt(bodyStart - 1) !== OPEN_BRACE || sheet.slice(bodyStart, found).includes('@')) {
      done = sheet.slice(bodyStart, found).includes('@') ? skipAtRule(sheet, found) : found;
      continue;
    }
    const end = sheet.indexOf('}', found);
    if (end < 0) break;
    const start = afterLastBrace(sheet, bodyStart - 1, done);
    if (bodyStart - start < MAX_RULE)
      rules.push(...parseRule(sheet.slice(start, bodyStart - 1), sheet.slice(bodyStart, end)));
    done = end + 1;
  }
  return rules;
});

function addRule<Key>(index: Map<Key, Rule[]>, key: Key, rule: Rule): void {
  const rules = index.get(key);
  if (!rules) index.set(key, [rule]);
  else if (rules.length < MAX_RULES_PER_KEY) rules.push(rule);
}

/**
 * The rules for layout in the page's own `style` elements whose selectors have only tags, ids and classes. What hides or
 * strikes text is left to `applyStyleRules`.
 */
export class StyleSheet {
  /** Each rule is filed under the id that its selector starts with, or else its first class name, or else its tag. */
  readonly byId = new Map<string, Rule[]>();
  readonly byClass = new Map<number, Rule[]>();
  readonly byTag = new Map<string, Rule[]>();

  constructor({ head }: Document) {
    let room = MAX_CSS;
    for (const element of head) {
      if (element.tag !== 'style' || element.parent?.tag === 'noscript' || element.parent?.tag === 'template') continue;
      if (!/^\s*(?:all|screen)?\s*$/i.test(element.attribute('media')?.slice(0, 100) ?? '')) continue;
      const sheet = textOf(element).slice(0, room);
      room -= sheet.length;
      for (const rule of readSheet(sheet)) {
        const [firstClass] = rule.classes;
        if (rule.id) addRule(this.byId, rule.id, rule);
        else if (firstClass === undefined) addRule(this.byTag, rule.tag, rule);
        else addRule(this.byClass, firstClass, rule);
      }
    }
  }
}
