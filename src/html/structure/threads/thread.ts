import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { isNamed } from '../../values/page-text.js';
import { byPosition, contains, pathTo } from '../signature.js';
import { LINKED, MARKED } from './authors.js';
import { isQuote, isWholeComment, REPLY_CLASS } from './patterns.js';
import { type FoundPost, isComplete, readPosts, type ThreadSource } from './posts.js';
import { typeOf } from './stated.js';

const ANSWER_CLASS = /(?:^|\s)answer(?:\s|$)/i;
/** The share of a group's elements that must have an author and a text. */
const MIN_COMPLETE = 0.6;
/** Fewer posts in falling order, or fewer titles, may be chance. */
const MIN_FEED = 5;
/** A link with a longer text, and more than one word, is a title. */
const SHORTEST_TITLE = 12;
/** A reply's subject, a date, an address, or the source of a quotation. */
const NOT_TITLE = /^(?:re|aw|sv|https?):|\d:\d\d|\d{4}$| ago$|:$|^\P{L}*$|#\d/iu;

/** A title above a post's text, or a linked heading in it. A comment's subject counts only if it links elsewhere. */
function findTitle({ candidate, body, header }: FoundPost, { blocks, urls }: SegmentedPage): string | undefined {
  const isComment = isNamed(candidate.element, REPLY_CLASS);
  const isTitle = (text: string): boolean => !NOT_TITLE.test(text) && !(header.author && text.includes(header.author));
  for (const index of candidate.blocks) {
    const { kind, text, runs, linked } = blocks[index] as Block;
    const isAbove = index < (body.core[0] ?? index) || (index === body.core[0] && linked * 2 > text.length);
    if (!isAbove && kind !== 'heading') continue;
    if (kind === 'heading' && index <= (body.core[0] ?? 0) && isTitle(text) && !isComment) return text;
    for (const { link, text: written } of runs) {
      const words = written.trim();
      const isLong = kind === 'heading' || (words.length >= SHORTEST_TITLE && words.includes(' '));
      if (link && isLong && isTitle(words) && urls.target(link.attribute('href') ?? '') !== '') return words;
    }
  }
  return undefined;
}

/** Teasers, as on a blog's front page or a forum's, have a byline and a text too, but each has a title of its own. */
function areTeasers(posts: FoundPost[], page: SegmentedPage): boolean {
  const titles = posts.flatMap((post) => findTitle(post, page) ?? []);
  // A forum may repeat the thread's subject above each post.
  const titled = new Set(titles).size > 1 ? titles.length : 0;
  const inLinks = posts.filter(({ body }) =>
    body.core.every((at) => page.blocks[at]?.linked === page.blocks[at]?.text.length),
  );
  return Math.max(titled, inLinks.length) > Math.max(1, posts.length / 2);
}

/**
 * Whether the posts are a feed, as on a news site's front page: nothing calls the page a forum or the posts replies,
 * and they run from the newest to the oldest, or several have titles of their own.
 */
function isFeed(posts: FoundPost[], page: SegmentedPage): boolean {
  if (page.hints.votes.forum > 0 || posts.some(({ candidate }) => isNamed(candidate.element, REPLY_CLASS, 1)))
    return false;
  const days = posts.flatMap(({ header }) => /^\d{4}-\d\d-\d\d/.exec(header.date ?? '') ?? []);
  const isNewestFirst = new Set(days).size > 1 && days.every((day, at) => day <= (days[at - 1] ?? day));
  const titles = new Set(posts.flatMap((post) => findTitle(post, page) ?? []));
  return (isNewestFirst && posts.length >= MIN_FEED) || titles.size >= Math.max(MIN_FEED, posts.length / 4);
}

function areDated(posts: FoundPost[]): boolean {
  return posts.filter(({ header }) => header.date).length * 2 >= posts.length;
}

/** Whether elements that nothing declares as posts read as posts. With no date, a name over a text may be a staff list. */
export function looksLikeThread(posts: FoundPost[], page: SegmentedPage): boolean {
  const isComment = ({ candidate, name }: FoundPost): boolean =>
    isNamed(candidate.element, REPLY_CLASS, 1) && (name?.rank ?? MARKED) >= MARKED;
  // A single dated post may be chance, so it takes two.
  const hasDates = areDated(posts) && posts.filter(({ header }) => header.date).length > 1;
  return (hasDates || posts.every(isComment)) && !areTeasers(posts, page) && !isFeed(posts, page);
}

/** Whether posts that would join a thread have dates and marked names, which a box of buttons does not. */
export function hasBylines(posts: FoundPost[]): boolean {
  return areDated(posts) && posts.every(({ name }) => (name?.rank ?? MARKED) >= MARKED);
}

/** Whether most names link to a member's page, as on a forum. A blog's commenters have none. */
export function areMembers(posts: FoundPost[]): boolean {
  return posts.filter(({ name }) => (name?.rank ?? 0) >= LINKED).length * 2 > posts.length;
}

function hasText({ body }: FoundPost): boolean {
  return body.blocks.length > 0;
}

/** The posts found so far. They come in groups, each made from one template: answers, their comments, the question. */
export class Thread {
  /** In the page's order. */
  posts: FoundPost[] = [];
  #groups: FoundPost[][] = [];
  readonly #source: ThreadSource;

  constructor(source: ThreadSource) {
    this.#source = source;
  }

  /**
   * Adds a group if most of its posts have an author and a text, the earlier posts keep theirs, and `passes` agrees.
   * With `needsDates`, reading stops early unless half of the posts needed have a date.
   */
  add(elements: Element[], passes: (posts: FoundPost[]) => boolean = () => true, needsDates = false): boolean {
    const all = [...this.posts.map(({ candidate }) => candidate.element), ...elements];
    const needed = Math.max(1, MIN_COMPLETE * elements.length);
    // An answer is a post even if it shows no name. Left out, it would read as part of the comment above it.
    const areAnswers = elements.every((element) => typeOf(element) === 'Answer' || isNamed(element, ANSWER_CLASS));
    const mayBeNameless = areAnswers && (this.posts.length > 0 || elements.every(typeOf));
    const counts = mayBeNameless ? hasText : isComplete;
    const quorum = { authors: mayBeNameless ? 0 : needed, dates: needsDates ? needed / 2 : 0 };
    const added = readPosts(elements, all, this.#groups.length, this.#source, quorum);
    const complete = added.filter(counts);
    if (complete.length < needed || !passes(complete)) return false;
    // A post that is around a new one must be read again without it.
    const around = new Set(elements.flatMap((element) => pathTo(element, undefined)));
    const earlier = this.#groups.map((group, number) => {
      const own = group.map(({ candidate }) => candidate.element);
      return own.some((element) => around.has(element)) ? readPosts(own, all, number, this.#source) : group;
    });
    const posts = [...earlier, added].flat();
    const survives = elements.every(isWholeComment) ? hasText : counts;
    if (posts.filter(survives).length - this.posts.filter(survives).length < needed) return false;
    this.#groups = [...earlier, added];
    this.posts = posts.sort((a, b) => byPosition(a.candidate.element, b.candidate.element));
    return true;
  }

  holds(element: Element): boolean {
    return this.posts.some(({ candidate }) => contains(candidate.element, element));
  }

  /** Those of `elements` that are no post found so far, nor a part of one, nor a mere wrapper around some. */
  unclaimed(elements: Element[]): Element[] {
    const owners = new Map(this.posts.flatMap((post) => post.candidate.blocks.map((index) => [index, post] as const)));
    return elements.filter((element) => {
      const owner = owners.get(element.firstBlock);
      if (pathTo(element, owner?.candidate.element).some(isQuote)) return false;
      if (!owner) return true;
      const holdsName = owner.name !== undefined && contains(element, owner.name.element);
      // A post that shows no name may have been given that of its first comment.
      return (!holdsName || isWholeComment(element)) && element.firstBlock > (owner.body.core[0] ?? element.firstBlock);
    });
  }
}
