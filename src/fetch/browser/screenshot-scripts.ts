// The screenshot's scripts. They run inside the page, so they are text, and a page can only spoil its own picture.
import { OPEN_ROOTS } from './page-scripts.js';

/** Which part of a page a picture shows. With none of these, it is the top. */
export interface ScreenPlace {
  /** A CSS selector. The screens are those of the elements that match, in order. */
  selector?: string;
  /** From 1. */
  screen?: number;
  /** The words or the id of a heading. */
  heading?: string;
  /** A URL's fragment, without its `#`. */
  fragment?: string;
}

/** What is in the window after `scrollToPlace`. Lengths are in CSS pixels. */
export interface Framing {
  /** The box to capture, from the document's corner. */
  x: number;
  y: number;
  width: number;
  height: number;
  /** The last screen that starts at or above the box, and how many there are. None if the selector matched nothing. */
  screen: number;
  screens: number;
  /** The visible elements that the selector matched. */
  matches: number;
  /** How much wider the window would have to be to show the whole width. */
  hiddenWidth: number;
  /** 1 if the heading or the fragment names nothing on the page. */
  isPlaceMissing: number;
  /** The first words of each piece of text in the box, in order. */
  quotes: string[];
}

/** Screens overlap by this share of their height, so that a line which one of them cuts is whole in the next. */
const OVERLAP = 0.125;
const MIN_PAGE_HEIGHT = 300;
const ELEMENT_MARGIN = 8;
export const MAX_QUOTES = 300;
export const QUOTE_LENGTH = 120;

const DOM_HELPERS = `
  const roots = [document, ...${OPEN_ROOTS}];
  const root = document.scrollingElement ?? document.documentElement;
  const all = (selector) => { try { return roots.flatMap((each) => [...each.querySelectorAll(selector)]); } catch { return []; } };
  const rectOf = (element) => element.getBoundingClientRect();
  const isShown = (element) => rectOf(element).width > 0 && rectOf(element).height > 0 && getComputedStyle(element).visibility === 'visible';
  const lineage = (element) => { const found = []; for (let at = element; at; at = at.parentElement ?? at.getRootNode().host) found.push(at); return found; };
  const floats = (element) => /fixed|sticky/.test(getComputedStyle(element).position);
  const scrolls = (element) => element !== root && element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY)
    && !(element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible');
  const windowOf = (scroller) => {
    if (scroller === root) return { top: 0, bottom: innerHeight };
    const top = rectOf(scroller).top + scroller.clientTop;
    return { top: Math.max(0, top), bottom: Math.min(innerHeight, top + scroller.clientHeight) };
  };
  const texts = function* (within, skips = () => false) {
    for (const each of within) {
      const walker = document.createTreeWalker(each, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT, (node) =>
        node instanceof Text ? NodeFilter.FILTER_ACCEPT : skips(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP);
      while (walker.nextNode()) if (walker.currentNode.parentElement && walker.currentNode.data.trim()) yield walker.currentNode;
    }
  };
  const textRect = (node) => { const range = document.createRange(); range.selectNode(node); return range.getBoundingClientRect(); };`;

/** Defines `findPlace`: the element that a heading's words, an id or a text fragment name. */
const FIND_PLACE = `
  const fold = (text) => text.normalize('NFKC').toLowerCase().replace(/[^\\p{L}\\p{N}]+/gu, '');
  const decode = (text) => { try { return decodeURIComponent(text); } catch { return text; } };
  const isLaidOut = (element) => element.getClientRects().length > 0;
  const byId = (id) => {
    const named = all('[id], a[name]').filter(isLaidOut).map((element) => [element, element.id || element.name]);
    return (named.find(([, name]) => name === id) ?? named.find(([, name]) => name.toLowerCase().replace(/^user-content-/, '') === id.toLowerCase()))?.[0];
  };
  const byHeading = (words, after) => {
    const wanted = fold(words);
    if (!wanted) return undefined;
    const lists = ['h1, h2, h3, h4, h5, h6, [role=heading]', 'dt, caption, figcaption, summary, legend, tr > :first-child'].map((kinds) =>
      all(kinds).filter((element) => isShown(element) && (!after || after.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING))
        .map((element) => [element, fold(element.textContent)]));
    for (const test of [(text) => text === wanted, (text) => text.startsWith(wanted), (text) => text.includes(wanted)])
      for (const list of lists) for (const [element, text] of list) if (test(text)) return element;
  };
  const byWords = (words) => {
    const wanted = fold(words);
    const holders = wanted ? all('body *').filter((element) => element.children.length < 50 && isShown(element) && fold(element.textContent).includes(wanted)) : [];
    return holders.find((element, at) => !element.contains(holders[at + 1] ?? null));
  };
  const findPlace = ({ heading, fragment }) => {
    if (heading) return heading.split(' > ').reduce((parent, name) => byHeading(name, parent), undefined) ?? byId(heading.replace(/^#/, ''));
    const [anchor, directives = ''] = fragment.split(':~:');
    const quoted = /(?:^|&)text=(?:[^,&]*-,)?([^,&]*)/.exec(directives)?.[1];
    const id = /^[/!]/.test(anchor) ? /(?:[?&]id=|#)([^&#]+)/.exec(anchor)?.[1] : anchor;
    const found = (quoted && byWords(decode(quoted))) || (id && (byId(id) ?? byId(decode(id)) ?? byHeading(decode(id))));
    return found || (quoted || (id && id !== 'top') ? undefined : null);
  };`;

/**
 * Scrolls to a place and gives its `Framing`. A page's screens are those of the document, or in an app that fills the
 * window, of its largest scrolling pane. A number past the last screen gives the last.
 */
export function scrollToPlace(place: ScreenPlace): string {
  return `((place) => {
    ${DOM_HELPERS}
    ${FIND_PLACE}
    // Each screen is a new rendering. Parts whose height is only estimated until they are seen would leave gaps between screens.
    for (const each of all('*').filter((element) => getComputedStyle(element).contentVisibility === 'auto'))
      each.style.setProperty('content-visibility', 'visible', 'important');
    const area = (element) => element.clientWidth * element.clientHeight;
    const pageScroller = () => {
      const panes = root.scrollHeight > innerHeight * (1 + ${OVERLAP}) ? [] : all('*').filter((element) => area(element) > (innerWidth * innerHeight) / 4 && scrolls(element));
      return panes.sort((a, b) => area(b) - area(a))[0] ?? root;
    };
    const offsetIn = (scroller, element) => rectOf(element).top - (scroller === root ? 0 : rectOf(scroller).top + scroller.clientTop) + scroller.scrollTop;
    const toStrip = (element) => {
      const scroller = element ? lineage(element).find(scrolls) ?? root : pageScroller();
      const isWhole = !element || element === scroller;
      const visible = Math.max(1, scroller === root ? innerHeight : Math.min(innerHeight, scroller.clientHeight));
      const start = isWhole ? 0 : offsetIn(scroller, element) - ${ELEMENT_MARGIN};
      const length = isWhole ? scroller.scrollHeight : rectOf(element).height + ${ELEMENT_MARGIN};
      const step = Math.ceil(visible * (1 - ${OVERLAP}));
      return { element, scroller, start, length, visible, step, count: 1 + Math.max(0, Math.ceil((length - visible - 1) / step)) };
    };

    const matched = new Set(place.selector ? all(place.selector).filter(isShown) : []);
    const outermost = [...matched].filter((element) => !lineage(element).slice(1).some((parent) => matched.has(parent)));
    const sideways = (each) => (/auto|scroll/.test(getComputedStyle(each).overflowX) ? each.scrollWidth - each.clientWidth : 0);
    // A wide table or code block sits in a box that scrolls sideways, which would cut the picture of it.
    for (const each of new Set(outermost.flatMap(lineage)))
      if (each !== root && sideways(each) > 0 && !scrolls(each)) each.style.setProperty('overflow', 'visible', 'important');
    const strips = place.selector ? outermost.map(toStrip) : [toStrip()];
    if (strips.length === 0) return { screens: 0 };
    let screens = 0;
    for (const strip of strips) { strip.before = screens; screens += strip.count; }

    const named = place.heading || place.fragment ? findPlace(place) : null;
    const holder = named && strips.find(({ element, scroller }) => lineage(named).includes(element ?? scroller) || (!element && scroller === root));
    const wanted = Math.min(place.screen ?? 1, screens) - 1;
    const strip = holder || strips.findLast(({ before }) => before <= wanted);
    const { element, scroller, start, length, visible, step, count } = strip;
    if (holder) named.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const asked = holder ? offsetIn(scroller, named) - start - (visible - step) : (wanted - strip.before) * step;
    const offset = Math.max(0, Math.min(asked, length - visible));
    if (element && scroller !== root) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    if (element && element !== scroller) element.scrollIntoView({ block: 'nearest', inline: 'start', behavior: 'instant' });
    scroller.scrollTo({ top: start + offset, behavior: 'instant' });
    // A lazy image with no stated height moves all that follows it, so those above the place must load too.
    if (!element) for (const image of all('img[loading=lazy]:not([height])').filter((each) => rectOf(each).top < 0)) image.loading = 'eager';
    // Sticky headers and cookie banners would cover content. Only the page's first screen shows them, as a visitor sees it.
    const kept = lineage(element ?? scroller);
    for (const other of element || offset > 0 ? all('*').filter(floats) : []) {
      const isInTheWay = element ? !lineage(other).includes(element) : rectOf(other).height < innerHeight / 2 && !other.closest('table');
      if (!isInTheWay || kept.includes(other)) continue;
      const change = getComputedStyle(other).position === 'fixed' ? ['opacity', '0'] : ['inset', 'auto'];
      other.style.setProperty(...change, 'important');
    }
    for (const animation of document.getAnimations()) try { animation.finish(); } catch { animation.pause(); }

    const box = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    let hiddenWidth = 0;
    if (element) {
      const [rect, frame, family] = [rectOf(element), windowOf(element === scroller ? root : scroller), lineage(element)];
      const spill = getComputedStyle(element).overflowX === 'visible' ? Math.max(0, element.scrollWidth - element.clientWidth) : 0;
      box.left = Math.max(0, rect.left - ${ELEMENT_MARGIN});
      box.right = Math.min(innerWidth, rect.right + spill + ${ELEMENT_MARGIN});
      box.top = Math.max(frame.top, rect.top - ${ELEMENT_MARGIN});
      box.bottom = Math.min(frame.bottom, rect.bottom + ${ELEMENT_MARGIN});
      const clippers = family.slice(1).filter((each) => each !== root && sideways(each) > 0);
      hiddenWidth = Math.max(sideways(element), rect.right + spill - innerWidth, ...clippers.map((each) => rect.right - rectOf(each).right));
    } else {
      const isClipped = [document.documentElement, document.body].some((each) => each && /hidden|clip/.test(getComputedStyle(each).overflowX));
      hiddenWidth = Math.max(isClipped ? 0 : root.scrollWidth - innerWidth, scroller === root ? 0 : sideways(scroller));
      if (screens === 1 && !document.body) {
        const { right, bottom } = rectOf(document.documentElement);
        [box.right, box.bottom] = [Math.min(innerWidth, right), Math.min(innerHeight, bottom)];
      } else if (screens === 1) {
        const bottoms = [...all('body, body *, :host *').map(rectOf), ...[...texts(roots)].map(textRect)].map(({ bottom }) => bottom);
        box.bottom = Math.min(innerHeight, bottoms.reduce((lowest, bottom) => Math.max(lowest, bottom + 2 * ${ELEMENT_MARGIN}), ${MIN_PAGE_HEIGHT}));
      }
    }

    const quotes = [];
    const content = element ?? (scroller === root ? undefined : scroller);
    const isOutside = (each) => { const { top, height } = rectOf(each); return height > 0 && (top >= box.bottom || top + Math.max(height, each.scrollHeight) <= box.top); };
    for (const node of texts(content ? [content] : roots, isOutside)) {
      const { top, bottom, width } = textRect(node);
      if (width === 0 || bottom <= box.top || top >= box.bottom || node.parentElement.closest('nav, aside')) continue;
      const parents = lineage(node.parentElement);
      if (parents.slice(0, content ? parents.indexOf(content) : undefined).some(floats)) continue;
      if (quotes.push(node.data.trim().slice(0, ${QUOTE_LENGTH})) === ${MAX_QUOTES}) break;
    }
    return {
      x: box.left + scrollX, y: box.top + scrollY, width: box.right - box.left, height: box.bottom - box.top,
      screen: strip.before + (offset >= length - visible - 1 ? count : 1 + Math.floor(offset / step)),
      screens, matches: outermost.length, hiddenWidth, isPlaceMissing: named !== null && !holder, quotes,
    };
  })(${JSON.stringify(place)})`;
}
