// How a page shows that one post answers another: by nesting their elements, by a number, or by indenting them.
import { type Element, find } from '../../dom/tree.js';
import { contains, pathTo } from '../signature.js';
import type { FoundPost } from './posts.js';
import { wrappersOf } from './votes.js';

const DEPTH_ATTRIBUTES = ['data-depth', 'depth', 'aria-level', 'data-level', 'data-indent', 'indent'];
const DEPTH_CLASS = /(?:^|[\s_-])(?:depth|level|indent|nesting)[_-]{0,2}(\d{1,3})(?:$|\s)/;
const INDENT_STYLE = /(?:margin|padding)-(?:left|inline-start)\s*:\s*(\d{1,4}(?:\.\d{1,4})?)/;

function readIndent(element: Element): number | undefined {
  const stated = DEPTH_ATTRIBUTES.map((name) => element.attribute(name)).find((value) => /^\d{1,3}$/.test(value ?? ''));
  const written = stated ?? DEPTH_CLASS.exec(element.className)?.[1] ?? INDENT_STYLE.exec(element.style)?.[1];
  return written === undefined ? undefined : Number(written);
}

/** A post's indent: a number on its element or a wrapper, or the width of an empty spacer before its first words. */
function indentOf(post: Element): number {
  const own = wrappersOf(post).flatMap((wrapper) => readIndent(wrapper) ?? [])[0];
  if (own !== undefined) return own;
  const isSpacer = (inner: Element): boolean =>
    inner.tag === 'td' && inner.size === 0 && inner.firstBlock === post.firstBlock;
  const spacer = post.tag === 'tr' || post.tag === 'table' ? find(post, isSpacer) : undefined;
  const [image] = spacer?.children ?? [];
  const width = typeof image === 'object' ? Number(image.attribute('width')) : 0;
  return (spacer && readIndent(spacer)) || width || 0;
}

/** Whether `post` is in a box of replies that follows `earlier`. */
function followsInBox(earlier: Element, post: Element): boolean {
  const outer = wrappersOf(earlier).at(-1) ?? earlier;
  if (!outer.parent || !contains(outer.parent, post)) return false;
  return pathTo(post, outer.parent).length > pathTo(earlier, outer.parent).length;
}

/** Each post's depth, from 0. */
export function findDepths(posts: FoundPost[]): number[] {
  const indents = new Map(posts.map((post) => [post, indentOf(post.candidate.element)]));
  const [first] = posts;
  // The last post that is not nested in another, leaving the opening post out of account.
  let outermost: FoundPost | undefined;
  for (const post of posts.slice(1))
    if (!outermost || !contains(outermost.candidate.element, post.candidate.element)) outermost = post;
  const holdsRest = first && outermost && followsInBox(first.candidate.element, outermost.candidate.element);
  // The element of an opening post may be around all the others.
  const isThreadsOwn = ({ group, candidate }: FoundPost): boolean =>
    /Answer/.test(candidate.element.attribute('itemtype') ?? '') ||
    /Posting/.test(first?.candidate.element.attribute('itemtype') ?? '') ||
    (group !== first?.group && group === outermost?.group);
  const answers = (earlier: FoundPost, post: FoundPost): boolean => {
    if (contains(earlier.candidate.element, post.candidate.element)) return earlier !== first || !isThreadsOwn(post);
    if (earlier.statedDepth !== undefined && (post.statedDepth ?? 0) > earlier.statedDepth) return true;
    if (earlier.group !== post.group) return false;
    if ((indents.get(post) ?? 0) > (indents.get(earlier) ?? 0)) return true;
    return (earlier !== first || !holdsRest) && followsInBox(earlier.candidate.element, post.candidate.element);
  };
  const open: FoundPost[] = [];
  return posts.map((post) => {
    while (open.length > 0 && !answers(open.at(-1) as FoundPost, post)) open.pop();
    return open.push(post) - 1;
  });
}
