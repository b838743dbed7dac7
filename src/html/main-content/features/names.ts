// What an element is called: the words of its classes, id and role, and the kinds of region that they or its tag name.
import type { Element } from '../../dom/tree.js';

const MAX_NAME = 200;
/** Elements with less text, such as menu entries, are so many that their further attributes are not read. */
const SHORT_TEXT = 60;
export const HASH_START = 0x1c9dc5;

/** One step of an FNV hash, kept to 30 bits so that V8 stores it without allocating. */
export function mix(hash: number, value: number): number {
  return (Math.imul(hash, 0x1000193) ^ value) & 0x3fffffff;
}

/** Appends the hashes of the words in a class list or id, split at punctuation, digits and camel case. */
function hashWords(name: string, words: number[] = []): number[] {
  const end = Math.min(name.length, MAX_NAME);
  let hash = HASH_START;
  let length = 0;
  let wasLower = false;
  for (let at = 0; at <= end; at++) {
    const code = at < end ? name.charCodeAt(at) : 0;
    const isLower = code >= 97 && code <= 122;
    const isUpper = code >= 65 && code <= 90;
    if (!isLower && (!isUpper || wasLower)) {
      if (length > 1) words.push(hash);
      hash = HASH_START;
      length = 0;
    }
    if (isLower || isUpper) {
      hash = mix(hash, code | 32);
      length++;
    }
    wasLower = isLower;
  }
  return words;
}

/** Kinds of region, each with the tags and the words that developers everywhere use for it. At most 31. */
const REGIONS = {
  navigation: '<nav> nav navbar navigation menu menubar megamenu submenu dropdown topbar',
  header: '<header> header masthead banner',
  footer: '<footer> footer contentinfo copyright colophon',
  sidebar: '<aside> sidebar aside complementary rail',
  main: '<main> main primary',
  article: '<article>',
  post: 'article post entry story blog',
  section: '<section>',
  form: '<form>',
  list: '<ul> <ol> <menu> <dl>',
  quotation: '<blockquote> quote signature',
  figure: '<figure> caption credit',
  control: '<button> <label> button btn',
  content: 'content body text prose markdown rte richtext wysiwyg',
  comments: 'comment comments respond disqus',
  related: 'related recommended recommendations similar popular trending recent latest upsell more',
  sharing: 'share sharing social follow',
  promotion: 'ad ads advert advertisement sponsor sponsored promo newsletter subscribe subscription signup cta login',
  dialog: 'modal dialog popup overlay drawer tooltip offcanvas cookie cookies consent gdpr onetrust',
  pagination: 'breadcrumb breadcrumbs pagination pager prev next toc',
  byline: 'meta byline author date tags categories bio',
  product: 'product price sku',
  reviews: 'review reviews rating testimonial testimonials',
  filters: 'filter filters facet facets sort search',
  card: 'card item tile teaser',
  carousel: 'carousel slider swiper slick slide',
  accordion: '<details> faq accordion tabpanel',
  message: 'message answer question reply thread topic',
  summary: 'description summary excerpt intro lead hero',
  footnotes: 'footnote footnotes references reflist',
  ariaHidden: '',
};

export type Region = keyof typeof REGIONS;
export const REGION_NAMES = Object.keys(REGIONS) as Region[];

export function regionBits(...regions: Region[]): number {
  return regions.reduce((bits, region) => bits | (1 << REGION_NAMES.indexOf(region)), 0);
}

const ARIA_HIDDEN = regionBits('ariaHidden');
const BY_TAG = new Map<string, number>();
const BY_WORD = new Map<number, number>();
for (const region of REGION_NAMES) {
  for (const word of REGIONS[region].split(' ')) {
    if (word.startsWith('<')) BY_TAG.set(word.slice(1, -1), regionBits(region));
    else for (const hash of hashWords(word)) BY_WORD.set(hash, regionBits(region));
  }
}

/** The words of one class list, shared by all the elements of a page that have it. */
export class Name {
  /** A bit for each kind of region that the words name. */
  readonly regions: number;
  /** A hash of the first three words. Later classes are left out, since they vary among siblings (odd, active). */
  readonly styleHash: number;
  /** What the lexicon says of the words, in percent. Set by `applyLexicon`. */
  isKnown = false;
  worst = 0;
  best = 0;
  worstLift = 0;
  lift = 0;

  constructor(readonly words: number[]) {
    this.regions = words.reduce((bits, word) => bits | (BY_WORD.get(word) ?? 0), 0);
    this.styleHash = words.slice(0, 3).reduce(mix, 0);
  }
}

/** Names the elements of one page. */
export class NameTable {
  readonly #empty = new Name([]);
  readonly names: Name[] = [this.#empty];
  readonly #byClassList = new Map<number, Name>();

  /** The words of an element's classes. The body's are ignored: "has-sidebar" there would mark the whole page. */
  classes({ classList, parent }: Element): Name {
    if (classList.id === 0 || !parent) return this.#empty;
    let name = this.#byClassList.get(classList.id);
    if (!name) {
      name = this.#add(hashWords(classList.text));
      this.#byClassList.set(classList.id, name);
    }
    return name;
  }

  /** The words of `classes`, and those of the id, the role, a custom tag and the like. */
  full(element: Element, classes: Name): Name {
    const { tag, id, role, className } = element;
    const purpose =
      element.size > SHORT_TEXT && element.hasOtherAttributes
        ? (element.attribute('itemprop') ?? element.attribute('data-testid') ?? '')
        : '';
    const isCustom = tag.length > 6 && tag.includes('-');
    if (!element.parent || (id === '' && role === '' && purpose === '' && !isCustom)) return classes;
    // An id made from a heading's words says what a section is about, not what it is.
    const isSlug = className === '' && (tag === 'section' || tag === 'dt' || (tag.length === 2 && tag[0] === 'h'));
    const words = classes.words.slice();
    if (!isSlug) hashWords(id, words);
    if (isCustom) hashWords(tag, words);
    if (role !== '') hashWords(role, words);
    if (purpose !== '') hashWords(purpose, words);
    return this.#add(words);
  }

  #add(words: number[]): Name {
    const name = new Name(words);
    this.names.push(name);
    return name;
  }
}

export function regionsOf({ tag, ariaHidden, parent }: Element, { regions }: Name): number {
  return regions | (BY_TAG.get(tag) ?? 0) | (ariaHidden && parent ? ARIA_HIDDEN : 0);
}
