import type { PostHeader } from '../../../markdown/posts.js';
import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import type { SegmentedPage } from '../../segmented-page.js';
import type { Line } from '../../values/lines.js';
import { findAuthors, readStatedAuthor } from './authors.js';
import { type Body, BodyFinder } from './bodies.js';
import { blockOf, createCandidates, type Field, type PostCandidate } from './candidate.js';
import { findPostDates, readStatedDate } from './dates.js';
import type { RankedField } from './slots.js';
import type { StatedPosts } from './stated.js';
import { isAccepted, readScore } from './votes.js';

/** What the search for a thread knows of a page. */
export interface ThreadSource {
  page: SegmentedPage;
  /** The blocks that the model chose. */
  kept: Uint8Array;
  language: string;
  stated: StatedPosts;
}

export interface FoundPost {
  candidate: PostCandidate;
  header: PostHeader;
  body: Body;
  /** Where the page shows its author. */
  name: RankedField | undefined;
  /** The lines that show the author, date and addressee, which the header replaces. */
  bylines: Line[];
  /** The depth that JSON-LD gives it. */
  statedDepth: number | undefined;
  /** The posts made from the same template have the same number. */
  group: number;
}

/** How many posts must have a date, and how many an author, for the reading of their group to be worth finishing. */
interface Quorum {
  dates: number;
  authors: number;
}

/**
 * Reads elements that were made from one template as posts. `all` is every post of the page, these included.
 * Gives none as soon as `quorum` is out of reach.
 */
export function readPosts(
  elements: Element[],
  all: Element[],
  group: number,
  source: ThreadSource,
  quorum: Quorum = { dates: 0, authors: 0 },
): FoundPost[] {
  const { page, kept, language, stated } = source;
  if (elements.length === 0) return [];
  const candidates = createCandidates(elements, all, page.document);
  const dates = findPostDates(candidates, language);
  // JSON-LD can give any post its author and date.
  const lacks = (
    wanted: number,
    shown: Map<PostCandidate, Field>,
    isStated: (candidate: PostCandidate) => unknown,
  ): boolean =>
    stated.isEmpty &&
    shown.size < wanted &&
    candidates.filter((candidate) => shown.has(candidate) || isStated(candidate)).length < wanted;
  if (lacks(quorum.dates, dates, (candidate) => readStatedDate(candidate, language))) return [];
  const { authors, addressees } = findAuthors(candidates, language, dates.size * 2 >= candidates.length);
  if (lacks(quorum.authors, authors, readStatedAuthor)) return [];
  const fieldsOf = (candidate: PostCandidate): Field[] =>
    [authors, dates, addressees].flatMap((found) => found.get(candidate) ?? []);
  const bodies = new BodyFinder(
    page.blocks,
    kept,
    new Map(candidates.map((candidate) => [candidate, fieldsOf(candidate)])),
  ).find();
  const posts = [...bodies].map(([candidate, body]): FoundPost => {
    const core = new Set(body.core);
    const name = authors.get(candidate);
    const margin = candidate.lines.filter((line) => !core.has(blockOf(line)) || line === name?.line);
    const twin = stated.find(body.core.slice(0, 4).map((index) => page.blocks[index] as Block));
    const date = dates.get(candidate)?.value;
    const statedDate = readStatedDate(candidate, language) ?? twin?.date;
    const header = {
      author: readStatedAuthor(candidate) ?? (name && (name.rank > 1 || !twin?.author) ? name.value : twin?.author),
      // The day that the page shows is in the reader's time zone, and the stated one may not be.
      date: date && /^\d{4}-/.test(date) ? date : (statedDate ?? date),
      score: readScore(candidate, margin, name?.line) ?? (twin?.score || undefined),
      accepted: twin?.accepted || isAccepted(candidate, margin),
      replyTo: addressees.get(candidate)?.value,
    };
    const bylines = fieldsOf(candidate).map(({ line }) => line);
    return { candidate, header, body, name, bylines, statedDepth: twin?.depth, group };
  });
  // An "accepted" mark on every post is part of the template, and says nothing.
  if (posts.length > 1 && posts.every(({ header }) => header.accepted))
    for (const { header } of posts) header.accepted = false;
  return posts;
}

export function isComplete({ header, body }: FoundPost): boolean {
  return header.author !== undefined && body.blocks.length > 0;
}
