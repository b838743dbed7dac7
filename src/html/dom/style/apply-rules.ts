// Marks what the page's style rules hide or strike. Losing text is worse than keeping hidden text, so a sign that
// a reader gets to see an element keeps it.
import { MAX_DEPTH } from '../../../core/limits.js';
import { oneLine } from '../../../core/text.js';
import { RESPONSIVE, SR_NAMED, SR_ONLY } from '../conventions.js';
import { hasPrice, MAX_OFFER_LINE, STOCK } from '../offer-lines.js';
import { BLOCK, CONTROL, EMBED, HEADING, IMAGE, STRIKE, UNSEEN } from '../tags.js';
import { CONCEALED, type Document, descend, type Element, isBlank, type Node, STYLED_AWAY } from '../tree.js';
import { RuleCascade, type Winner } from './cascade.js';
import { readClassNames } from './class-names.js';
import type { Property } from './css-rule.js';
import { readPageRules } from './css-rules.js';
import { DISPLAY } from './declarations.js';
import type { Placed } from './selectors.js';

/** The properties that hide an element with all that is in it, and those that a descendant can set again. */
const BOX_PROPERTIES: Property[] = ['display', 'place', 'size', 'opacity'];
const INHERITED_PROPERTIES: Property[] = ['visibility', 'font', 'color'];
const NOTHING: Property[] = [];
const NO_NAMES: string[] = [];

const ANIMATED =
  /anim|fade|reveal|appear|scroll|slide|swiper|carousel|lazy|cloak|elementor-invisible|\b(?:wow|aos|sal|gsap)\b/i;
/** A class that a click adds, as opposed to one that the server adds for a sale. */
const CHOSEN = /active|open|show|visible|current|selected|expand|checked/i;
const OVERLAY = /modal|popup|dialog|overlay|lightbox|menu|nav|cookie|consent/i;
/** How many nodes of an element are looked at to tell what it holds. */
const SAMPLE_NODES = 60;

/** The start of an element's text, and the tag flags of what is around that text. */
function sample(element: Element): { text: string; flags: number; isWhole: boolean } {
  let [text, flags, left] = ['', 0, SAMPLE_NODES];
  descend(element, (node) => {
    if (left-- <= 0) return false;
    if (typeof node === 'string') text += node.slice(0, 1000);
    else flags |= node.flags;
    return typeof node !== 'string' && !(node.flags & UNSEEN);
  });
  return { text: oneLine(text), flags, isWhole: left >= 0 };
}

function isElement(node: Node): boolean {
  return typeof node !== 'string';
}

function isAnimated(element: Element): boolean {
  const data = element.attributeNames().filter((name) => name.startsWith('data-'));
  return ANIMATED.test(`${element.className} ${data.join(' ')}`) || data.includes('data-w-id');
}

class RuleApplier {
  readonly #document: Document;
  readonly #cascade: RuleCascade;
  /** Whether the page has a sheet that was not read, which may set a font size or a colour again. */
  readonly #isPartial: boolean;
  readonly #hasScripts: boolean;
  readonly #hasRules: boolean;
  readonly #classNames = new Map<string, string[]>();
  /** The ids that a link or a click handler names. */
  readonly #targets = new Set<string>();
  readonly #hiddenWithId: Element[] = [];

  constructor(document: Document) {
    const { rules, isPartial } = readPageRules(document);
    this.#document = document;
    this.#isPartial = isPartial;
    this.#hasRules = rules.length > 0;
    this.#cascade = new RuleCascade(rules, this.#hasRules ? this.#readNames() : new Set());
    this.#hasScripts = document.head.some(
      (each) => each.tag === 'script' && !/json/i.test(each.attribute('type') ?? ''),
    );
  }

  run(): void {
    if (!this.#hasRules && !this.#document.setsVisibility) return;
    this.#visitChildren(this.#place(this.#document.root), NOTHING, 0);
    if (this.#hiddenWithId.length === 0) return;
    for (const link of this.#document.links) {
      const href = link.attribute('href');
      if (href?.startsWith('#')) this.#targets.add(href.slice(1));
    }
    // A box that a link or a button names is a tab's panel or the like.
    for (const element of this.#hiddenWithId) {
      const isOpened =
        this.#targets.has(element.id) && !OVERLAY.test(`${element.id} ${element.className} ${element.role}`);
      if (isOpened) element.attributeFlags &= ~STYLED_AWAY;
    }
  }

  /** Splits each `class` attribute once, and gives all of the page's classes and ids. */
  #readNames(): Set<string> {
    const { root, byId } = this.#document;
    const all = new Set([root.id, ...byId.keys()].map((id) => `#${id}`));
    const read = (node: Node): boolean => {
      if (typeof node === 'string' || node.className === '' || this.#classNames.has(node.className)) return true;
      const names = (node.className.match(/\S+/g) ?? []).map((name) => `.${name}`);
      this.#classNames.set(node.className, names);
      for (const name of names) all.add(name);
      return true;
    };
    read(root);
    descend(root, read);
    return all;
  }

  #place(element: Element, parent?: Placed, previous?: Placed, isLast = true): Placed {
    const { className, id } = element;
    const names = (this.#hasRules && this.#classNames.get(className)) || NO_NAMES;
    const position = (previous?.position ?? 0) + 1;
    return { element, names: id === '' ? names : [...names, `#${id}`], parent, previous, position, isLast };
  }

  /** `unseen` has the properties that hide the element's own text. False if nothing inside it shows. */
  #visitChildren(placed: Placed, unseen: Property[], depth: number): boolean {
    const { element } = placed;
    const last = element.children.findLast(isElement);
    if (!last) return unseen.length === 0;
    const blank: [Element, Property[]][] = [];
    let shows = unseen.length === 0;
    let previous: Placed | undefined;
    for (const child of element.children) {
      if (typeof child === 'string') continue;
      previous = this.#place(child, placed, previous, child === last);
      if (child.flags & UNSEEN && !(child.flags & (EMBED | CONTROL))) continue;
      const own = this.#style(previous, unseen);
      const isPicture = (child.flags & (IMAGE | EMBED) || child.tag === 'svg') && !own.includes('visibility');
      if (isPicture || depth > MAX_DEPTH || this.#visitChildren(previous, own, depth + 1)) shows = true;
      else blank.push([child, own]);
    }
    if (!shows) return false;
    for (const [child, own] of blank) {
      // An element with no text is an icon or a picture that is still to load.
      if (sample(child).text !== '') this.#hide(child, !own.includes('visibility'));
    }
    if (unseen.length > 0) {
      element.children = element.children.map((node) => (typeof node === 'string' && !isBlank(node) ? ' ' : node));
      element.style = element.style.replace(/visibility\s*:[^;]*/gi, '');
    }
    return true;
  }

  #hide(element: Element, isConcealed: boolean): void {
    element.attributeFlags |= isConcealed ? STYLED_AWAY | CONCEALED : STYLED_AWAY;
    if (element.id !== '' && !isConcealed) this.#hiddenWithId.push(element);
  }

  /** Marks the element, and gives the inherited properties that hide its text. */
  #style(placed: Placed, inherited: Property[]): Property[] {
    const { element } = placed;
    if (this.#hasRules && element.hasOtherAttributes) {
      for (const word of element
        .attribute('onclick')
        ?.slice(0, 200)
        .match(/[\w-]+/g) ?? [])
        this.#targets.add(word);
    }
    const setsVisibility = element.style !== '' && /visibility/i.test(element.style);
    if (inherited.length === 0 && !setsVisibility && !this.#cascade.isNotable(placed)) return NOTHING;
    const winners = this.#cascade.resolve(placed);
    if (winners.get('strike')?.isOn && winners.get('strike')?.entry) element.flags |= STRIKE;
    const hides = (property: Property): boolean => this.#hides(placed, property, winners);
    const cause = BOX_PROPERTIES.find(hides);
    if (cause) this.#hide(element, cause === 'place');
    return INHERITED_PROPERTIES.filter((property) => {
      if (winners.has(property)) return hides(property);
      if (!inherited.includes(property)) return false;
      if (this.#cascade.isUndone(placed, property, { isOn: true, rank: 0 }, () => true)) return false;
      if (property === 'visibility') return true;
      // Layouts zero the font of a wrapper and set it again inside. Controls and links have defaults of their own.
      const mayBeSet = this.#isPartial && (element.className !== '' || element.flags & BLOCK || element.tag === 'a');
      return !mayBeSet && !(element.flags & CONTROL) && !(property === 'color' && element.tag === 'a');
    });
  }

  #hides(placed: Placed, property: Property, winners: Map<Property, Winner>): boolean {
    const winner = winners.get(property);
    if (!winner?.isOn) return false;
    // `isHidden` judges the `style` attribute, but does not know what a descendant sets again.
    if (!winner.entry) return property === 'visibility';
    const { element } = placed;
    const named = readClassNames(element.className);
    if (named.flags & (SR_ONLY | SR_NAMED)) return false;
    if (property === 'display' && this.#isPartial && (named.flags & RESPONSIVE || named.css & DISPLAY)) return false;
    if (property === 'color' && winners.has('paint')) return false;
    const { text, flags, isWhole } = sample(element);
    const isShort = isWhole && text.length <= MAX_OFFER_LINE;
    const isStock = isShort && STOCK.test(text);
    const isPrice = isShort && hasPrice(text);
    // Linked sheets are read for the offer alone. Scripts undo much else that they hide, such as a description's tabs.
    if (winner.entry.rule.isLinked && !isStock && !isPrice) return false;
    if (!isStock && (property === 'opacity' || property === 'visibility' || property === 'size')) {
      if (winners.get('motion')?.isOn || isAnimated(element)) return false;
      if (property !== 'visibility' && (text === '' || (this.#hasScripts && flags & (HEADING | IMAGE)))) return false;
    }
    const mayGain = isStock ? undefined : (name: string): boolean => !isPrice || CHOSEN.test(name);
    return !this.#cascade.isUndone(placed, property, winner, mayGain);
  }
}

/** Sets `STYLED_AWAY`, `CONCEALED` and `STRIKE`, and blanks the hidden text around an element that shows again. */
export function applyStyleRules(document: Document): void {
  new RuleApplier(document).run();
}
