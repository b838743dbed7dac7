// Finds readers' comments under an article, and tells them from the replies to a forum's opening post.

import { sumBy } from '../../../core/collections.js';
import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { type PrefixSums, sumLengths } from '../../main-content/prefix-sums.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { closest, holdsBlock, isNamed } from '../../values/page-text.js';
import { hasType } from '../../values/schema-org.js';
import { pathTo } from '../signature.js';
import { isProfileLink, isWholeComment } from '../threads/patterns.js';
import type { FoundPost } from '../threads/posts.js';
import { findRepeats } from '../threads/repeats.js';
import { type Article, hasTextAbove, isParagraph } from './article.js';

/** The blocks `[firstBlock, endBlock)`. */
export type Stretch = Pick<Element, 'firstBlock' | 'endBlock'>;

/** A class such as `has-comments` or `comments-open` is on the article itself. */
const COMMENTS_CLASS =
  /(?<!(?:has|with|no)[_-]?)comment(?!ary|ed|able|ator|s?[_-]?(?:open|closed|enabled|allowed))|[kc]omm?ent(?:ar(?!y)|ári)|disqus|reacties/i;
const COMMENTS_HEADING =
  /^(?:\d+ )?(?:\S+ )?(?:comments?|responses|kommentare|commentaires|coment[aá]rios|commenti|reacties|komentarze|комментари\S+|コメント|评论|댓글)(?: ?\(?\d+\)?| (?:on|to|zu) .*)?:?$/i;
const FORUM_TYPE = /DiscussionForumPosting|QAPage/;
/** How many blocks above the first comment its section's heading may stand, with a form between them. */
const HEADING_DISTANCE = 8;
/** Posts that nothing calls comments are readers' if they have so many authors. A live report has only a few. */
const MANY_AUTHORS = 8;
/** A box with more prose above its first comment than a site's house rules take holds the article too. */
const MAX_PREAMBLE = 600;
const ADJACENT = 0.7;
/** How many blocks above the headline its byline may stand. */
const BYLINE_DISTANCE = 4;

/** The addresses of the members' pages that blocks link to, each less the member's name: `/user/` or `/~`. */
function profileFolders(blocks: Block[]): string[] {
  const links = blocks.flatMap(({ runs }) => runs.flatMap(({ link }) => (link && isProfileLink(link) ? link : [])));
  return links.map(
    (link) => /^(?:(?:https?:)?\/\/[^/]*)?(\/?[~@]|\/?[^/=]*)/.exec(link.attribute('href') ?? '')?.[1] ?? '',
  );
}

/** Whether the text above the comments opens a discussion: the page says so, or one of the members wrote it. */
function isDiscussion(
  page: SegmentedPage,
  { claim, headline, isTitled }: Article,
  { firstBlock, endBlock }: Stretch,
): boolean {
  const { blocks, head, hints, document } = page;
  if (claim === 'news') return hints.votes.forum > 1;
  const isDeclared =
    head.jsonLd.some((thing) => hasType(thing, FORUM_TYPE)) ||
    document.annotated.some((element) => FORUM_TYPE.test(element.attribute('itemtype') ?? ''));
  if (isDeclared || hints.votes.forum > Number(claim === 'dated')) return true;
  const members = new Set(profileFolders(blocks.slice(firstBlock, endBlock)));
  const opening = blocks.slice(Math.max(0, headline - BYLINE_DISTANCE), firstBlock);
  const isDoubtful = hints.votes.forum > 0 || (!isTitled && claim !== 'dated');
  return (isDoubtful && members.size > 0) || profileFolders(opening).some((folder) => members.has(folder));
}

function findHeading(blocks: Block[], { firstBlock }: Element): number {
  const start = Math.max(0, firstBlock - HEADING_DISTANCE);
  const at = blocks.slice(start, firstBlock).findLastIndex(isCommentsHeading);
  return at < 0 ? -1 : start + at;
}

/** Whether the elements hold most of the text from the first of them to the last. */
function areAdjacent(elements: Element[], lengths: PrefixSums): boolean {
  const held = sumBy(elements, ({ firstBlock, endBlock }) => lengths.over(firstBlock, endBlock));
  return held >= ADJACENT * lengths.over(elements[0]?.firstBlock ?? 0, elements.at(-1)?.endBlock ?? 0);
}

function isCommentsHeading({ kind, text }: Block): boolean {
  return kind === 'heading' && text.length < 200 && COMMENTS_HEADING.test(text);
}

/** The section of comments under an article. `posts` are those of the page read as a thread, if it reads as one. */
export function findComments(
  page: SegmentedPage,
  article: Article,
  kept: Uint8Array,
  posts: FoundPost[],
): Stretch | undefined {
  const { blocks } = page;
  const isUnder = ({ firstBlock }: Stretch): boolean => hasTextAbove(article, firstBlock);
  const isSection = (box: Element): boolean => isNamed(box, COMMENTS_CLASS) && isUnder(box);
  const replies = posts.filter(({ group }) => group === 0);
  const isCrowd =
    new Set(replies.map(({ header }) => header.author)).size >= Math.max(MANY_AUTHORS, replies.length / 4) &&
    article.claim !== 'none';
  // The search for repeats is costly, and most articles have no sign of comments.
  const hasSign = blocks.some(
    (block, at) =>
      at > article.headline && (isCommentsHeading(block) || (isParagraph(block) && closest(block.element, isSection))),
  );
  const groups = [replies.map(({ candidate }) => candidate.element), ...(hasSign ? findRepeats(blocks, kept) : [])];
  const lengths = sumLengths(blocks);
  for (const elements of groups) {
    const [first] = elements;
    if (!first || (elements.length < 2 && !isWholeComment(first)) || !isUnder(first)) continue;
    const heading = findHeading(blocks, first);
    const section = pathTo(first, undefined).findLast(
      (box) => isSection(box) && article.prose.over(box.firstBlock, first.firstBlock) <= MAX_PREAMBLE,
    );
    if (!section && heading < 0 && !(isCrowd && elements === groups[0])) continue;
    const last = elements.at(-1) as Element;
    // A sidebar's latest comments are about other pages, and a form's fields repeat too.
    if (closest(first, (box) => box.tag === 'form' && !holdsBlock(box, article.headline))) continue;
    if (closest(first, (box) => isUnder(box) && isNamed(box, /(?:recent|latest)[_-]?comment/i))) continue;
    // Comments that are scattered through other text are about its parts, as those on the entries of a catalogue are.
    if (!(section && holdsBlock(section, last.firstBlock)) && !areAdjacent(elements, lengths)) continue;
    const stretch = {
      firstBlock: Math.min((section ?? first).firstBlock, heading < 0 ? first.firstBlock : heading),
      endBlock: elements.reduce((end, { endBlock }) => Math.max(end, endBlock), section?.endBlock ?? 0),
    };
    return isDiscussion(page, article, stretch) ? undefined : stretch;
  }
  return undefined;
}
