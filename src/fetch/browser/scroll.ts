// Scrolls a page a screen at a time, so that it shows the text that waits to come into view.
import { KEEPER } from './kept-text-script.js';
import { OPEN_ROOTS } from './page-scripts.js';
import type { Patience, Tab } from './tab.js';

/** `grew`: a list got longer at its end. `stopped`: time or screens ran out while text was still arriving. */
export type ScrollOutcome = 'end' | 'grew' | 'stopped';

const MAX_SCROLLERS = 4;
const BETWEEN_SCREENS: Patience = { timers: 250, quiet: 0 };
const AT_THE_END: Patience = { timers: 2500, quiet: 50 };

/** Chooses the window and the largest boxes that scroll. Gives how many, which is 0 if no script would notice scrolling. */
function chooseScrollers(isAsked: boolean): string {
  return `(() => {
    const boxes = [document, ...${OPEN_ROOTS}]
      .flatMap((root) => [...root.querySelectorAll('body, body *, :host *')])
      .filter((box) => box.clientHeight >= 100 && box.scrollHeight > box.clientHeight + 20 && box !== document.scrollingElement)
      .filter((box) => /auto|scroll/.test(getComputedStyle(box).overflowY) && !box.closest('nav, pre, textarea, select'))
      .sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
    const isWatched = window.__webtrawlActivity.watchesScrolling || [window, document, ...boxes].some((each) => each.onscroll);
    window.__webtrawlScrollers = document.body && (${isAsked} || isWatched) ? [document.scrollingElement, ...boxes.slice(0, ${MAX_SCROLLERS})] : [];
    return window.__webtrawlScrollers.length;
  })()`;
}

interface Position {
  /** The scroller's whole length, and how far down its view reaches, in pixels. */
  length: number;
  reached: number;
  hasMoved: boolean;
  fits: boolean;
  /** How many rows the page's lists have gained, and how often its text has changed. */
  rows: number;
  changes: number;
}

/** Records what is shown, moves, and gives the position before the page has reacted. A screen overlaps the one before, so no row goes unseen. */
function move(index: number, to: 'top' | 'next' | 'nowhere'): string {
  return `(() => {
    const box = window.__webtrawlScrollers[${index}];
    const isWindow = ${index === 0};
    const [screen, from] = [isWindow ? innerHeight : box.clientHeight, box.scrollTop];
    const rows = ${KEEPER}.record();
    const position = () => ({ length: box.scrollHeight, reached: box.scrollTop + screen, hasMoved: box.scrollTop !== from, fits: box.scrollHeight <= screen, rows, changes: window.__webtrawlActivity.changes });
    if (${to === 'nowhere'}) return position();
    if (!isWindow) box.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    box.scrollTo({ top: ${to === 'top'} ? 0 : from + Math.min(screen, innerHeight) * 0.9, behavior: 'instant' });
    // A list that is too short to scroll may still wait for the event.
    if (${to === 'next'} && box.scrollTop === from) (isWindow ? document : box).dispatchEvent(new Event('scroll', { bubbles: isWindow }));
    return position();
  })()`;
}

interface ScrollOptions {
  /** The caller asked for more, so scroll even if no script seems to watch. */
  isAsked?: boolean;
  /** Wait a little longer at an end where nothing happens, since some pages only look now and then. */
  isPatient?: boolean;
  fromTop?: boolean;
  maxScreens?: number;
}

/** Scrolls the window, and each box that scrolls within it, to the end that it has now. */
export async function scrollToEnd(tab: Tab, options: ScrollOptions): Promise<ScrollOutcome> {
  const count = await tab.step<number>(chooseScrollers(Boolean(options.isAsked)));
  const outcomes: ScrollOutcome[] = [];
  for (let index = 0; index < count; index++) outcomes.push(await scrollOne(tab, index, options));
  return outcomes.includes('stopped') ? 'stopped' : outcomes.includes('grew') ? 'grew' : 'end';
}

async function scrollOne(tab: Tab, index: number, options: ScrollOptions): Promise<ScrollOutcome> {
  const { isAsked, isPatient, fromTop, maxScreens = Number.POSITIVE_INFINITY } = options;
  const look = (): Promise<Position> => tab.page.evaluate<Position>(move(index, 'nowhere'));
  let start = await look();
  if (fromTop && !start.fits) {
    await tab.step(move(index, 'top'));
    await tab.settle(BETWEEN_SCREENS);
    start = await look();
  }
  let [now, end] = [start, start.length];
  for (let screens = 0; screens < maxScreens && tab.hasTime; screens++) {
    const moved = await tab.step<Position>(move(index, 'next'));
    await tab.settle(BETWEEN_SCREENS);
    now = await look();
    if (moved.hasMoved && moved.reached < Math.min(end, moved.length) - 2) continue;
    if (!(await tab.settle(isPatient && now.length <= end ? { ...AT_THE_END, quiet: 400 } : AT_THE_END))) break;
    now = await look();
    // A list that drops its first rows as it adds more keeps its length, but its end moves away.
    const hasReceded = now.reached < moved.reached && now.reached < now.length - 2;
    if (now.rows > start.rows && (now.length > end || now.fits || hasReceded)) return 'grew';
    if (now.length <= end) return 'end';
    // Text that filled in has made the page longer.
    end = now.length;
  }
  return isAsked || now.changes > start.changes ? 'stopped' : 'end';
}
