import { ClassList, NO_CLASS, type Rule } from '../class-list.js';
import { FLAGS_BY_TAG } from '../conventions.js';
import { BLOCK, CUSTOM, SCRIPT, STRIKE, TABLE_PART } from '../tags.js';
import type { Document, Element } from '../tree.js';
import { readClassNames } from './class-names.js';
import {
  BLOCK_BOX,
  CELL_BOX,
  cascade,
  DISPLAY_NONE,
  INLINE,
  INLINE_BOX,
  LINE_THROUGH,
  LOWERED,
  parseDeclarations,
  RAISED,
  ROW_BOX,
  TABLE_BOX,
} from './declarations.js';
import { StyleSheet } from './style-sheet.js';

/** Of the rules for descendants that ancestors bring, no more than this many apply at once. */
const MAX_INHERITED_RULES = 24;

const ROLE_DISPLAYS = new Map([
  ...['table', 'grid', 'treegrid'].map((role): [string, number] => [role, TABLE_BOX]),
  ...['cell', 'gridcell', 'columnheader', 'rowheader'].map((role): [string, number] => [role, CELL_BOX]),
  ['row', ROW_BOX],
  ['listitem', BLOCK_BOX],
]);

function matches({ tag, id, classes }: Rule, element: Element, list: ClassList): boolean {
  if ((tag !== '' && tag !== element.tag) || (id !== '' && id !== element.id)) return false;
  return classes.every((hash) => list.hashes.includes(hash));
}

/** Works out each element's style from its utility classes, the page's rules, its `style` attribute, role and tag. */
export class StyleResolver {
  readonly #sheet: StyleSheet;
  readonly #classLists = new Map<string, ClassList>();
  readonly #inlineStyles = new Map<string, number>();
  /** The rules for descendants that the open elements bring, and the element that brings each. */
  readonly #inherited: Rule[] = [];
  readonly #owners: Element[] = [];

  constructor(document: Document) {
    this.#sheet = new StyleSheet(document);
  }

  /** Sets the element's `classList`, `classFlags` and `css`. Call it in document order, and `leave` after the children. */
  enter(element: Element): void {
    const list = element.className === '' ? NO_CLASS : this.#classList(element.className);
    const { byId, byTag } = this.#sheet;
    const inherited = this.#inherited.length;
    let css = cascade(byTag.size > 0 ? this.#applyRules(byTag.get(element.tag), element, list) : 0, list.css);
    if (list.rules) css = cascade(css, this.#applyRules(list.rules, element, list));
    for (let at = 0; at < inherited; at++) {
      const rule = this.#inherited[at];
      if (rule && (!rule.isChild || this.#owners[at] === element.parent))
        css = cascade(css, this.#apply(rule, element, list));
    }
    if (element.id !== '' && byId.size > 0) css = cascade(css, this.#applyRules(byId.get(element.id), element, list));
    if (element.style !== '') css = cascade(css, this.#inlineStyle(element.style));
    // Roles and tags override the style, because they state the meaning however it is drawn.
    if (element.role !== '' && !(css & DISPLAY_NONE)) css = cascade(css, ROLE_DISPLAYS.get(element.role) ?? 0);
    if (element.flags & SCRIPT) css = cascade(css, element.tag === 'sup' ? RAISED : LOWERED);
    else if (element.flags & STRIKE || element.role === 'deletion') css |= LINE_THROUGH;
    element.classList = list;
    element.classFlags = element.flags & CUSTOM ? list.flags | (FLAGS_BY_TAG.get(element.tag) ?? 0) : list.flags;
    element.css = css;
  }

  leave(element: Element): void {
    while (this.#owners.at(-1) === element) {
      this.#owners.pop();
      this.#inherited.pop();
    }
  }

  #applyRules(rules: Rule[] | undefined, element: Element, list: ClassList): number {
    return rules?.reduce((css, rule) => cascade(css, this.#apply(rule, element, list)), 0) ?? 0;
  }

  /** The style that one step of a selector gives. A matching step that is not the last gives none, and puts its next step in force for the descendants. */
  #apply(rule: Rule, element: Element, list: ClassList): number {
    if (!matches(rule, element, list)) return 0;
    if (!rule.inner) return rule.css;
    if (this.#inherited.length < MAX_INHERITED_RULES) {
      this.#inherited.push(rule.inner);
      this.#owners.push(element);
    }
    return 0;
  }

  #inlineStyle(style: string): number {
    const css = this.#inlineStyles.get(style) ?? parseDeclarations(style);
    this.#inlineStyles.set(style, css);
    return css;
  }

  #classList(className: string): ClassList {
    let list = this.#classLists.get(className);
    if (list) return list;
    const { hashes, flags, css } = readClassNames(className);
    list = new ClassList(this.#classLists.size + 1, className, hashes, flags, css);
    if (this.#sheet.byClass.size > 0) this.#addRules(list);
    this.#classLists.set(className, list);
    return list;
  }

  #addRules(list: ClassList): void {
    for (const hash of list.hashes) {
      for (const rule of this.#sheet.byClass.get(hash) ?? []) {
        if (rule.classes.length > 1 && !rule.classes.every((other) => list.hashes.includes(other))) continue;
        if (rule.tag === '' && !rule.inner) list.css = cascade(list.css, rule.css);
        else if (!list.rules) list.rules = [rule];
        else if (list.rules.length < MAX_INHERITED_RULES) list.rules.push(rule);
      }
    }
  }
}

/** Gives an element the tag flags that its style amounts to, so that its ancestors learn of them too. */
export function applyStyleFlags(element: Element): void {
  const { css, parent } = element;
  if (css & LINE_THROUGH) element.flags |= STRIKE;
  if (css & (RAISED | LOWERED) && element.size > 0 && !(element.flags & BLOCK)) element.flags |= SCRIPT;
  if (css & INLINE && element.tag === 'div' && !(element.descendantFlags & BLOCK)) {
    element.flags &= ~BLOCK;
    element.css |= INLINE_BOX;
  }
  if (css & TABLE_BOX && element.descendantFlags & BLOCK) element.flags |= BLOCK;
  if (!(css & ROW_BOX) || element.flags & TABLE_PART || !parent) return;
  element.flags |= BLOCK;
  // As in a browser, rows with no table around them make their parent a table.
  const isInTable = (parent.css | (parent.parent?.css ?? 0) | (parent.parent?.parent?.css ?? 0)) & TABLE_BOX;
  if (!isInTable) (parent.role === 'rowgroup' ? (parent.parent ?? parent) : parent).css |= TABLE_BOX;
}
