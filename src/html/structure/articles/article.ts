// Weighs whether a page is an article, which makes the posts and cards under it its appendices and not the page.

import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { type PrefixSums, sumEach } from '../../main-content/prefix-sums.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { closest, holdsBlock, similarity, toWords } from '../../values/page-text.js';
import { hasType } from '../../values/schema-org.js';

/** How firmly a page calls itself an article: as news or a blog's post, by a date with other metadata, or faintly. */
export type Claim = 'news' | 'dated' | 'faint' | 'none';

export interface Article {
  /** The index of its headline. */
  headline: number;
  claim: Claim;
  /** Whether the headline is the page's title. On a front page or beside a sidebar's heading, it is not. */
  isTitled: boolean;
  /** The `article` element around its first paragraph, if there is one. */
  box: Element | undefined;
  /** The lengths of the paragraphs under the headline, whatever the model made of them. */
  prose: PrefixSums;
}

/** A block with fewer characters outside links is a byline, a caption or a label. */
const PARAGRAPH = 50;
/** The least prose that makes an article, which is less the more firmly the page claims to be one. */
const MIN_PROSE: Record<Claim, number> = { news: 100, dated: 200, faint: 250, none: 400 };
const SAME_TITLE = 0.5;
const NEWS_TYPE = /NewsArticle|(?<!Live)BlogPosting/;
const MARGIN_TAGS = new Set(['aside', 'nav', 'footer', 'form']);

export function isParagraph({ kind, text, linked }: Block): boolean {
  return kind === 'paragraph' && text.length - linked >= PARAGRAPH;
}

function readClaim({ head, hints, document }: SegmentedPage, isBoxed: boolean): Claim {
  const isNews =
    head.jsonLd.some((thing) => hasType(thing, NEWS_TYPE)) ||
    document.annotated.some((element) => NEWS_TYPE.test(element.attribute('itemtype') ?? ''));
  if (isNews) return 'news';
  if (hints.votes.article > 0 && hints.hasDate) return 'dated';
  return hints.votes.article > 0 || isBoxed ? 'faint' : 'none';
}

/** The headline and the prose under it. `hasTextAbove` then tells whether they make an article. */
export function findArticle(page: SegmentedPage, kept: Uint8Array): Article | undefined {
  const { blocks, head } = page;
  const isMain = ({ kind, level }: Block): boolean => kind === 'heading' && level === 1;
  const headline = [
    (block: Block, at: number) => isMain(block) && kept[at],
    ({ kind, text }: Block) => kind === 'heading' && text.length * 2 > head.title.length && head.title.includes(text),
    (block: Block) => isMain(block) && block.links === 0,
    ({ kind }: Block, at: number) => kind === 'heading' && kept[at],
  ].reduce((found, test) => (found < 0 ? blocks.findIndex(test) : found), -1);
  if (headline < 0 || head.isDocsPage || head.meta.get('og:type')?.startsWith('product')) return undefined;
  const isMargin = (box: Element): boolean => MARGIN_TAGS.has(box.tag) && !holdsBlock(box, headline);
  const isText = (block: Block, at: number): boolean =>
    at > headline &&
    isParagraph(block) &&
    (kept[at] === 1 || (block.element.tag === 'p' && !closest(block.element, isMargin)));
  const box = closest(blocks.find(isText)?.element, ({ tag }) => tag === 'article');
  const prose = sumEach(blocks, (block, at) => (isText(block, at) ? block.text.length : 0));
  const words = toWords(blocks[headline]?.text ?? '');
  const titles = [head.title, head.meta.get('og:title') ?? ''];
  const isTitled = titles.some((title) => similarity(toWords(title), words) >= SAME_TITLE);
  return { headline, isTitled, claim: readClaim(page, box !== undefined && holdsBlock(box, headline)), box, prose };
}

/** Whether there is an article's worth of prose between the headline and the block at `end`. */
export function hasTextAbove({ prose, claim }: Article, end: number): boolean {
  return prose.over(0, end) >= MIN_PROSE[claim];
}
