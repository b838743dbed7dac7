// Finds a discussion's posts. repeats.ts and stated.ts propose groups of elements, posts.ts reads each group's
// authors, dates, votes and texts, and a `Thread` takes the groups that read well.

import { groupBy, sumBy } from '../../../core/collections.js';
import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { sumLengths } from '../../main-content/prefix-sums.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { holdsBlock, isNamed, textLength } from '../../values/page-text.js';
import { hasType } from '../../values/schema-org.js';
import { pathTo, signatureOf } from '../signature.js';
import { MARKED } from './authors.js';
import { SENTENCE } from './bodies.js';
import { blockOf } from './candidate.js';
import { showsTime } from './dates.js';
import { isProfileLink, isQuote, POST_CLASS, REPLY_CLASS } from './patterns.js';
import type { FoundPost, ThreadSource } from './posts.js';
import { findRepeats } from './repeats.js';
import { findMarkedPosts, StatedPosts } from './stated.js';
import { areMembers, hasBylines, looksLikeThread, Thread } from './thread.js';

/** How many groups are read before a search gives up, since each costs a pass over its posts. */
const MAX_TRIES = 4;
const MAX_NESTED_GROUPS = 30;
/** How many of the boxes around an opening post's text are searched for its byline. */
const MAX_OPENING_BOXES = 6;
/** A text above longer comments is a discussion's opening post if it is shorter than this, and otherwise an article. */
const MAX_OPENING = 1500;
const NOT_POST_CLASS = /(?<!p)review|testimonial/i;

/** For each of `elements`, the outermost box that holds no other of them and that `fits`; else the element itself. */
function widen(elements: Element[], fits: (box: Element) => boolean): Element[] {
  const paths = elements.map((element) => pathTo(element, undefined));
  const holders = groupBy(paths.flat(), (box) => box);
  return paths.flatMap((path) => path.findLast((box) => holders.get(box)?.length === 1 && fits(box)) ?? path[0] ?? []);
}

/** Whether any post links to a member's page. This quick test saves reading a blog's comments only to refuse them. */
function linksToProfiles(posts: Element[], blocks: Block[]): boolean {
  const hasLink = ({ runs }: Block): boolean => runs.some(({ link }) => link && isProfileLink(link));
  return posts.some(({ firstBlock, endBlock }) => blocks.slice(firstBlock, endBlock).some(hasLink));
}

/** Whether most of the kept text is the paragraphs of one element, as an article's is. */
function isOneText(blocks: Block[], kept: Uint8Array, keptLength: number): boolean {
  const paragraphs = blocks.filter(({ element }, at) => kept[at] && element.tag === 'p');
  const byParent = groupBy(paragraphs, ({ element }) => element.parent);
  return [...byParent.values()].some((siblings) => textLength(siblings) * 2 > keptLength);
}

class ThreadFinder {
  readonly #source: ThreadSource;
  readonly #thread: Thread;
  readonly #marked: Map<string, Element[]>;
  /** Whether the page's schema.org data calls it a forum's page, and whether it calls it an article. */
  readonly #isForum: boolean;
  readonly #isArticle: boolean;
  readonly #keptLength: number;

  constructor(page: SegmentedPage, kept: Uint8Array, language: string) {
    const stated = new StatedPosts(page.head.jsonLd, language);
    this.#source = { page, kept, language, stated };
    this.#thread = new Thread(this.#source);
    this.#marked = findMarkedPosts(page.document);
    this.#isForum =
      !stated.isEmpty || this.#marked.has('DiscussionForumPosting') || this.#marked.get('Question')?.length === 1;
    this.#isArticle = page.head.jsonLd.some((thing) => hasType(thing, /Article|BlogPosting|Recipe/));
    this.#keptLength = sumLengths(page.blocks, kept).total;
  }

  /**
   * Whether these elements are the page's main content, or comments under an article. Long comments under a text that
   * is not declared an article count as main content only if members wrote them, as on a link site.
   */
  #weigh(elements: Element[]): 'main' | 'main if by members' | 'aside' {
    const { page, kept } = this.#source;
    let [keptInside, droppedProse, at] = [0, 0, 0];
    for (const { firstBlock, endBlock } of elements) {
      for (at = Math.max(at, firstBlock); at < endBlock; at++) {
        const { text, linked } = page.blocks[at] as Block;
        if (kept[at]) keptInside += text.length;
        else if (text.length >= SENTENCE) droppedProse += text.length - linked;
      }
    }
    const keptOutside = this.#keptLength - keptInside;
    if (keptInside > keptOutside) return 'main';
    if (!isNamed(elements[0] as Element, this.#isForum ? POST_CLASS : REPLY_CLASS, 1)) return 'aside';
    if (this.#isForum || keptInside > droppedProse) return 'main';
    if (this.#isArticle || keptOutside > 2 * (keptInside + droppedProse)) return 'aside';
    return keptOutside < Math.min(MAX_OPENING, keptInside + droppedProse) ? 'main' : 'main if by members';
  }

  /** Whether most of the first few elements show a date near an end, which an article's sections do not. */
  #mayBePosts(elements: Element[]): boolean {
    const { page, language } = this.#source;
    if (this.#isForum || isNamed(elements[0] as Element, REPLY_CLASS, 1)) return true;
    const sample = elements.slice(0, 4);
    // The boxes of a page's layout repeat too, and one of them has the title.
    const title = page.blocks.findIndex(({ kind, level }) => kind === 'heading' && level === 1);
    if (elements.some((element) => holdsBlock(element, title) && !isNamed(element, POST_CLASS))) return false;
    // Where one of a few boxes has nearly all the text, it is the page's column and the others are its margins.
    const lengths = elements.slice(0, 10).map(({ size }) => size);
    const isLopsided = lengths.length < 10 && Math.max(...lengths) > 0.8 * sumBy(lengths, Number) + MAX_OPENING / 2;
    if (isLopsided && !isNamed(elements[0] as Element, POST_CLASS)) return false;
    const dated = sample.filter(({ firstBlock, endBlock }) => {
      const own = page.blocks.slice(firstBlock, endBlock);
      return [...own.slice(0, 20), ...own.slice(20).slice(-10)].some((block) => showsTime(block, language));
    });
    return dated.length * 2 > sample.length;
  }

  #addRepeated(repeats: Element[][]): void {
    const scopes = new Set(
      [...this.#marked].flatMap(([type, elements]) => (type === 'DiscussionForumPosting' ? [] : elements)),
    );
    for (const elements of repeats.filter(({ length }) => length > 1).slice(0, MAX_TRIES)) {
      const weight = this.#weigh(elements);
      if (weight === 'aside' || !this.#mayBePosts(elements)) continue;
      if (weight !== 'main' && !linksToProfiles(elements, this.#source.page.blocks)) continue;
      const passes = (found: FoundPost[]): boolean =>
        (weight === 'main' || areMembers(found)) && (this.#isForum || looksLikeThread(found, this.#source.page));
      const posts = scopes.size > 0 ? widen(elements, (box) => scopes.has(box)) : elements;
      const needsDates = !this.#isForum && !posts.some((post) => isNamed(post, REPLY_CLASS, 1));
      if (this.#thread.add(posts, passes, needsDates)) return;
    }
  }

  #addMarked(): void {
    for (const type of ['Answer', 'Comment', 'UserComments']) {
      const marked = this.#marked.get(type);
      const isWanted = marked && (this.#isForum || this.#thread.posts.length > 0 || this.#weigh(marked) === 'main');
      if (isWanted) this.#thread.add(this.#thread.unclaimed(marked));
    }
  }

  /** The posts that only JSON-LD marks, found by their text. */
  #addStated(): void {
    const { page, stated } = this.#source;
    const starts = stated.locate(page.blocks).map(({ element }) => element);
    const headline = page.blocks.findIndex(({ kind, level }) => kind === 'heading' && level === 1);
    const boxes = starts.length > 1 ? widen(starts, ({ firstBlock }) => firstBlock > headline) : [];
    const groups = [...groupBy(new Set(boxes), (box) => signatureOf(box)).values()];
    for (const elements of groups.slice(0, 2 * MAX_TRIES)) this.#thread.add(elements);
  }

  /** Adds the groups that are nested with the posts found: comments on answers, or answers around comments. */
  #addNested(repeats: Element[][]): void {
    const posts = this.#thread.posts.map(({ candidate }) => candidate.element);
    const first = posts[0]?.firstBlock ?? 0;
    const end = posts.reduce((last, { endBlock }) => Math.max(last, endBlock), 0);
    const overlapping = repeats.filter(
      (elements) =>
        isNamed(elements[0] as Element, REPLY_CLASS) &&
        elements.some(({ firstBlock, endBlock }) => endBlock > first && firstBlock < end),
    );
    // The box around the replies may share its first class with a box of similar threads.
    const isReply = (element: Element): boolean => isNamed(element, REPLY_CLASS);
    let tries = MAX_TRIES;
    for (const elements of overlapping.slice(0, MAX_NESTED_GROUPS)) {
      const unclaimed = tries > 0 ? this.#thread.unclaimed(elements.filter(isReply)) : [];
      if (unclaimed.length > 0 && !this.#thread.add(unclaimed, hasBylines, true)) tries--;
    }
  }

  /** Whether the text above the posts may open their discussion: on a forum, if it is short, or if members reply. */
  #mayHaveOpening(): boolean {
    const { page, kept } = this.#source;
    const { posts } = this.#thread;
    if (this.#isForum || posts.length === 0) return this.#isForum;
    const keptInPosts = posts.flatMap(({ candidate }) => candidate.blocks).filter((at) => kept[at]);
    const inPosts = sumBy(keptInPosts, (at) => page.blocks[at]?.text.length ?? 0);
    const isShort = !this.#isArticle && this.#keptLength - inPosts < MAX_OPENING;
    return isShort || areMembers(posts);
  }

  /** Adds an opening post whose markup differs from the replies': a question, or a link with some words about it. */
  #addOpening(): void {
    const { page, kept, stated } = this.#source;
    const end = this.#thread.posts.find(({ group }) => group === 0)?.candidate.element.firstBlock ?? page.blocks.length;
    const above = page.blocks.slice(0, end);
    const text = page.document.annotated.find(
      (element) => element.size > 0 && /^(?:text|articleBody)$/.test(element.attribute('itemprop') ?? ''),
    );
    const start =
      (this.#isForum ? text : undefined) ??
      stated.locate(above)[0]?.element ??
      above.find((block, at) => kept[at] && block.kind !== 'heading' && block.text.length - block.linked >= SENTENCE)
        ?.element;
    if (!start || this.#thread.holds(start)) return;
    const isOpening = ([post]: FoundPost[]): boolean => {
      // The page's body has the names and the votes of its sidebar too.
      if (!post?.body.blocks.includes(start.firstBlock) || (post.name && post.candidate.element.tag === 'body'))
        return false;
      const isShown = post.name !== undefined && post.name.rank >= MARKED && blockOf(post.name.line) < end;
      return isShown ? this.#isForum || post.header.date !== undefined : post.name === undefined;
    };
    // A box that adds only a line or two to the one inside it, as a column of votes does, is tried in its place.
    const boxes = pathTo(start, undefined).filter(({ firstBlock, endBlock, parent }) => {
      if (!parent || parent.endBlock > end)
        return !parent || parent.endBlock - parent.firstBlock > endBlock - firstBlock;
      const added = page.blocks
        .slice(parent.firstBlock, firstBlock)
        .concat(page.blocks.slice(endBlock, parent.endBlock));
      return added.length > 3 || added.some(({ kind }) => kind === 'heading');
    });
    boxes.slice(0, MAX_OPENING_BOXES).some((box) => this.#thread.add([box], isOpening));
  }

  find(): FoundPost[] {
    const { page, kept, stated } = this.#source;
    if (this.#isArticle && !this.#isForum && isOneText(page.blocks, kept, this.#keptLength)) return [];
    const repeats = findRepeats(page.blocks, kept).filter(
      ([first]) => first && !isNamed(first, NOT_POST_CLASS, 1) && !isQuote(first),
    );
    this.#addRepeated(repeats);
    this.#addMarked();
    if (this.#thread.posts.length === 0 && !stated.isEmpty) this.#addStated();
    if (this.#thread.posts.length > 0) this.#addNested(repeats);
    if (this.#mayHaveOpening()) this.#addOpening();
    // A form for a reply has the markup of a post.
    return this.#thread.posts.filter(({ header, body }) => header.author || body.blocks.length > 0);
  }
}

/** The posts of a page that is a discussion, in order; none for any other page. `kept` is the model's choice of blocks. */
export function findThread(page: SegmentedPage, kept: Uint8Array, language: string): FoundPost[] {
  return page.head.isDocsPage ? [] : new ThreadFinder(page, kept, language).find();
}
