import type { PostHeader } from '../../../markdown/posts.js';
import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import type { SegmentedPage } from '../../segmented-page.js';
import type { Line } from '../../values/lines.js';
import { findAuthors, readStatedAuthor } from './authors.js';
import { type Body, BodyFinder } from './bodies.js';
import { findPostDates, readStatedDate } from './dates.js';
import { blockOf, createDrafts, type Draft, type Field } from './draft.js';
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
  draft: Draft;
  header: PostHeader;
  body: Body;
  /** Where the page shows its author. */
  name: RankedField | undefined;
  /** The lines that the header stands for. */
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
  const drafts = createDrafts(elements, all, page.document);
  const dates = findPostDates(drafts, language);
  // JSON-LD can give any post its author and date.
  const lacks = (wanted: number, shown: Map<Draft, Field>, isStated: (draft: Draft) => unknown): boolean =>
    stated.isEmpty &&
    shown.size < wanted &&
    drafts.filter((draft) => shown.has(draft) || isStated(draft)).length < wanted;
  if (lacks(quorum.dates, dates, (draft) => readStatedDate(draft, language))) return [];
  const { authors, addressees } = findAuthors(drafts, language, dates.size * 2 >= drafts.length);
  if (lacks(quorum.authors, authors, readStatedAuthor)) return [];
  const fieldsOf = (draft: Draft): Field[] => [authors, dates, addressees].flatMap((found) => found.get(draft) ?? []);
  const bodies = new BodyFinder(page.blocks, kept, new Map(drafts.map((draft) => [draft, fieldsOf(draft)]))).find();
  const posts = [...bodies].map(([draft, body]): FoundPost => {
    const core = new Set(body.core);
    const name = authors.get(draft);
    const margin = draft.lines.filter((line) => !core.has(blockOf(line)) || line === name?.line);
    const twin = stated.find(body.core.slice(0, 4).map((index) => page.blocks[index] as Block));
    const date = dates.get(draft)?.value;
    const statedDate = readStatedDate(draft, language) ?? twin?.date;
    const header = {
      author: readStatedAuthor(draft) ?? (name && (name.rank > 1 || !twin?.author) ? name.value : twin?.author),
      // The day that the page shows is in the reader's time zone, and the stated one may not be.
      date: date && /^\d{4}-/.test(date) ? date : (statedDate ?? date),
      score: readScore(draft, margin, name?.line) ?? (twin?.score || undefined),
      accepted: twin?.accepted || isAccepted(draft, margin),
      replyTo: addressees.get(draft)?.value,
    };
    const bylines = fieldsOf(draft).map(({ line }) => line);
    return { draft, header, body, name, bylines, statedDepth: twin?.depth, group };
  });
  // A mark on every post is part of the template.
  if (posts.length > 1 && posts.every(({ header }) => header.accepted))
    for (const { header } of posts) header.accepted = false;
  return posts;
}

export function isComplete({ header, body }: FoundPost): boolean {
  return header.author !== undefined && body.blocks.length > 0;
}
