// Finds the elements that a page repeats around a byline and some text. Each such group may be the posts of a thread.

import { groupBy } from '../../../core/collections.js';
import type { Block } from '../../blocks/block.js';
import { TIME, tagNamed } from '../../dom/tags.js';
import { Element } from '../../dom/tree.js';
import { type PrefixSums, sumEach } from '../../main-content/prefix-sums.js';
import { MAY_HOLD_TIME } from '../../values/parse-date.js';
import { byPosition, contains, RUN_TAG, signatureOf } from '../signature.js';
import { AUTHOR_CLASS, isProfileLink, REPLY_CLASS } from './patterns.js';

interface Repeat {
  elements: Element[];
  score: number;
}

/** A longer block is prose, even if it starts with a name. */
const MAX_BYLINE = 120;
const USUAL_BYLINE = 40;
/** How far above its byline a post's element may be. */
const MAX_CLIMB = 24;
/** How much the text that the model dropped counts, beside the text that it kept. */
const DROPPED_WEIGHT = 0.25;
/** The most siblings, blank text included, that one post is taken to have. */
const MAX_RUN = 40;
/** Groups whose scores are this close hold much the same text. */
const NEARLY = 0.98;

function isAuthor({ classList }: Element): boolean {
  return classList.matches(AUTHOR_CLASS);
}

/** Whether a block may say who wrote something, or when. */
function isByline({ kind, text, lead, element, runs, links, menu }: Block): boolean {
  if (menu || kind === 'code' || kind === 'table' || kind === 'image') return false;
  if (isAuthor(lead)) return true;
  if (text.length > MAX_BYLINE) {
    const link = runs[0]?.link;
    const hasFirstLine = runs.length > 2 && runs.slice(0, 8).some((run) => run.kind === 'break');
    return (
      (link !== undefined && isProfileLink(link)) || (hasFirstLine && MAY_HOLD_TIME.test(text.slice(0, MAX_BYLINE / 2)))
    );
  }
  if (isAuthor(element) || element.descendantFlags & TIME || MAY_HOLD_TIME.test(text)) return true;
  const link = links > 0 ? runs.find((run) => run.link)?.link : undefined;
  return link !== undefined && (isAuthor(link) || isProfileLink(link));
}

/** Where a byline and its text are siblings, as in a `dl` or a table's rows, a new element holds each such run. */
function wrapRuns(starts: Element[]): Element[] {
  const parent = starts[0]?.parent;
  if (!parent || parent.children.length > MAX_RUN * starts.length || starts.some((start) => start.parent !== parent))
    return [];
  const isStart = new Set(starts);
  const runs: Element[] = [];
  for (const child of parent.children) {
    if (typeof child === 'string') continue;
    if (isStart.has(child))
      runs.push(Object.assign(new Element(tagNamed(RUN_TAG), parent), { firstBlock: child.firstBlock }));
    const run = runs.at(-1);
    if (!run) continue;
    run.append(child);
    run.endBlock = Math.max(run.endBlock, child.endBlock);
  }
  return runs;
}

/** An element with no name may be known by its first child, which is the same however deep a reply is nested. */
function shapeOf(element: Element, levels = 3): string {
  const child = element.children.find((node) => typeof node !== 'string');
  if (element.className !== '' || !child || levels === 0) return signatureOf(element, 0);
  return `${element.tag}<${shapeOf(child, levels - 1)}`;
}

/** Groups elements by signature, and again by a finer likeness: utility classes such as `flex` are on every other box. */
function groupAlike(elements: Set<Element>): Element[][] {
  const coarse = [...groupBy(elements, (element) => signatureOf(element)).values()];
  const sizes = new Map(coarse.map((group) => [group[0], group.length]));
  const fine = groupBy(elements, (element) =>
    element.className === '' ? shapeOf(element) : element.tag + element.className,
  );
  // A fine group that is part of a coarse one never outscores it, so `odd` and `even` posts stay together.
  return [...coarse, ...[...fine.values()].filter((group) => group.length > 1 && sizes.get(group[0]) !== group.length)];
}

/** The `elements` that have a byline and text outside any of the others nested in them, and the group's score. */
function keepPosts(elements: Element[], bylines: PrefixSums, prose: PrefixSums): Repeat {
  const posts = new Set<Element>();
  const wordless = new Set<Element>();
  let score = 0;
  // A stack of the sums of the posts seen. Elements come last to first, so the posts inside an element are on top.
  const taken: { firstBlock: number; bylines: number; prose: number }[] = [];
  for (const element of elements.toReversed()) {
    const { firstBlock, endBlock } = element;
    const nested = { firstBlock, bylines: 0, prose: 0 };
    for (let last = taken.at(-1); last && last.firstBlock < endBlock; last = taken.at(-1)) {
      nested.bylines += last.bylines;
      nested.prose += last.prose;
      taken.pop();
    }
    const whole = {
      firstBlock,
      bylines: bylines.over(firstBlock, endBlock),
      prose: prose.over(firstBlock, endBlock),
    };
    const isPost = whole.bylines > nested.bylines && whole.prose > nested.prose;
    taken.push(isPost ? whole : nested);
    if (whole.bylines > nested.bylines) (isPost ? posts : wordless).add(element);
    // The square root favours many posts over one wrapper around them all.
    if (isPost) score += Math.sqrt(whole.prose - nested.prose);
  }
  if (posts.size === 0) return { elements: [], score };
  if (wordless.size === 0) return { elements: elements.filter((element) => posts.has(element)), score };
  // A post may be only a link, a picture, or a few words beside its byline.
  const classes = new Set([...posts].flatMap(({ className }) => className || []));
  const lists = new Set([...posts].map(({ parent }) => parent && signatureOf(parent)));
  const isListed = (element: Element): boolean =>
    wordless.has(element) &&
    (element.endBlock - element.firstBlock > 1 || classes.has(element.className)) &&
    lists.has(element.parent && signatureOf(element.parent));
  return { elements: elements.filter((element) => posts.has(element) || isListed(element)), score };
}

/** Each group in the page's order, the likeliest group first. One element may be inside another. */
export function findRepeats(blocks: Block[], kept: Uint8Array): Element[][] {
  const marks = blocks.map(isByline);
  const bylines = sumEach(marks, Number);
  const prose = sumEach(blocks, ({ text, linked }, at) => {
    const length = Math.max(0, text.length - linked - (marks[at] ? USUAL_BYLINE : 0));
    return kept[at] ? length : length * DROPPED_WEIGHT;
  });
  const around = new Set<Element>();
  blocks.forEach((block, at) => {
    let element: Element | undefined = marks[at] ? block.element : undefined;
    for (let left = MAX_CLIMB; element?.parent && left > 0 && !around.has(element); left--) {
      around.add(element);
      element = element.parent;
    }
  });
  const repeats: Repeat[] = [];
  for (const elements of groupAlike(around)) {
    if (elements.length < 2 && !REPLY_CLASS.test(elements[0]?.className ?? '')) continue;
    const own = keepPosts(elements.sort(byPosition), bylines, prose);
    const runs = elements.length > 1 ? keepPosts(wrapRuns(elements), bylines, prose) : own;
    const repeat = runs.score > 2 * own.score ? runs : own;
    // A group of one scores 0: a lone reply may join a thread, but is no thread itself.
    if (repeat.elements.length > 0)
      repeats.push(repeat.elements.length > 1 ? repeat : { elements: repeat.elements, score: 0 });
  }
  repeats.sort((a, b) => b.score - a.score);
  // Of the groups that hold much the same text, the outermost has the votes and the replies too.
  const outermost = repeats.reduce((best, repeat) => {
    const inner = best.elements.at(-1) as Element;
    const isAround = (): boolean => repeat.elements.some((outer) => contains(outer, inner));
    return repeat.score >= NEARLY * (repeats[0]?.score ?? 0) && isAround() ? repeat : best;
  }, repeats[0] as Repeat);
  return [...new Set(repeats.length > 0 ? [outermost, ...repeats] : [])].map(({ elements }) => elements);
}
