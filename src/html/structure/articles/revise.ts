import { type Notice, notice } from '../../../core/notice.js';
import { copyBlock } from '../../blocks/block.js';
import { selectMain } from '../../main-content/select.js';
import type { SegmentedPage } from '../../segmented-page.js';
import type { FoundPost } from '../threads/posts.js';
import { areMembers } from '../threads/thread.js';
import { findArticle } from './article.js';
import { findComments } from './comments.js';
import { findTeasers } from './teasers.js';

export interface ArticleRevision {
  kept: Uint8Array;
  /** For each block, 1 if it is in a comment or a teaser. */
  appended: Uint8Array;
  notices: Notice[];
}

/** The share of the kept text from which comments and teasers are taken to have misled the model about the rest. */
const MISLEADING = 0.25;
const COMMENTS_NOTICE = notice(
  'comments_omitted',
  "The article has readers' comments, which are left out; `wholePage` gives them.",
);

/** An article's main content without its comments and teasers. Undefined for any other page, or if it has neither. */
export function reviseArticle(
  page: SegmentedPage,
  chosen: Uint8Array,
  posts: FoundPost[],
): ArticleRevision | undefined {
  const article = findArticle(page, chosen);
  if (!article) return undefined;
  const comments = findComments(page, article, chosen, posts);
  // Folded replies look like teasers.
  if (!comments && areMembers(posts)) return undefined;
  const stretches = [...(comments ? [comments] : []), ...findTeasers(page, article)];
  if (stretches.length === 0) return undefined;
  const appended = new Uint8Array(chosen.length);
  for (const { firstBlock, endBlock } of stretches) appended.fill(1, firstBlock, endBlock);
  // Posts that are not among them are a thread, which a strip of other threads does not make an article.
  const isAppended = ({ candidate }: FoundPost): boolean => appended[candidate.element.firstBlock] === 1;
  if (posts.length > 0 && posts.filter(isAppended).length * 2 < posts.length) return undefined;
  let [inside, total] = [0, 0];
  page.blocks.forEach(({ text }, at) => {
    total += chosen[at] ? text.length : 0;
    inside += chosen[at] && appended[at] ? text.length : 0;
  });
  // The model scores a block against the rest of the page, so it is asked again with those blocks emptied.
  const emptied = (): SegmentedPage['blocks'] =>
    page.blocks.map((block, at) =>
      appended[at]
        ? copyBlock(block, { kind: 'image', text: '', runs: [], linked: 0, links: 0, menu: undefined })
        : block,
    );
  const rechosen = inside > MISLEADING * total ? selectMain({ ...page, blocks: emptied() }) : chosen;
  const kept = rechosen.map((isKept, at) => (appended[at] ? 0 : isKept));
  // A heading goes with the section that it opened.
  for (const { firstBlock } of stretches)
    if (firstBlock - 1 > article.headline && page.blocks[firstBlock - 1]?.kind === 'heading') kept[firstBlock - 1] = 0;
  return { kept, appended, notices: comments ? [COMMENTS_NOTICE] : [] };
}
