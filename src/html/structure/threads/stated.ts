// The posts that a page declares with schema.org, as microdata or as JSON-LD.

import { groupBy } from '../../../core/collections.js';
import type { PostHeader } from '../../../markdown/posts.js';
import type { Block } from '../../blocks/block.js';
import type { Document, Element } from '../../dom/tree.js';
import { toKey } from '../../values/page-text.js';
import { parseDate } from '../../values/parse-date.js';
import { dereference, firstText, hasType, isThing, type Thing, toText, values } from '../../values/schema-org.js';

interface StatedPost extends PostHeader {
  /** How many comments it is inside. */
  depth: number;
}

const OPENING_TYPE = /^(?:DiscussionForumPosting|Question)$/;
const POST_TYPE = /schema\.org\/(DiscussionForumPosting|Question|Answer|Comment|UserComments)\b/;
/** So many letters and digits from its start tell one post's text from another's. */
const KEY_LENGTH = 30;
const MAX_DEPTH = 50;

/** The type of post that microdata gives an element; empty if none. */
export function typeOf(element: Element): string {
  return POST_TYPE.exec(element.attribute('itemtype') ?? '')?.[1] ?? '';
}

/** The elements that microdata marks as posts, by type. */
export function findMarkedPosts({ annotated }: Document): Map<string, Element[]> {
  // The questions of an FAQ have no author.
  if (!annotated.some((element) => element.attribute('itemprop') === 'author')) return new Map();
  const marked = annotated.filter((element) => element.endBlock > element.firstBlock && typeOf(element) !== '');
  return groupBy(marked, typeOf);
}

function keyOf(text: string): string {
  return toKey(text.slice(0, 10 * KEY_LENGTH)).slice(0, KEY_LENGTH);
}

function readLikes(thing: Thing): string | undefined {
  const likes = values(thing, 'interactionStatistic')
    .filter(isThing)
    .find(({ interactionType }) => /\bLikeAction/.test(JSON.stringify(interactionType) ?? ''));
  const count = firstText(likes, 'userInteractionCount');
  return count === '0' ? undefined : count;
}

/** The posts of a page's JSON-LD. They are matched to the page's own by how their text starts. */
export class StatedPosts {
  /** The posts by the start of their text. The value is undefined where two posts start alike. */
  readonly #byKey = new Map<string, StatedPost | undefined>();
  readonly #things: Thing[];
  readonly #language: string;

  constructor(things: Thing[], language: string) {
    this.#things = things.slice(0, 200);
    this.#language = language;
    const openings = this.#things.filter((thing) => hasType(thing, OPENING_TYPE) && thing.author);
    // Several opening posts are the topics of a forum's index or the questions of an FAQ, not a thread.
    if (new Set(openings.map((thing) => firstText(thing, 'text', 'articleBody'))).size > 1) return;
    for (const thing of openings) this.#add(thing, -1, false);
  }

  get isEmpty(): boolean {
    return this.#byKey.size === 0;
  }

  #add(thing: Thing, depth: number, accepted: boolean): void {
    const key = keyOf(firstText(thing, 'text', 'articleBody')?.replace(/<[^<>]*>/g, '') ?? '');
    const score = Number(firstText(thing, 'upvoteCount') ?? readLikes(thing));
    const post: StatedPost = {
      author: toText(dereference(values(thing, 'author')[0], this.#things))?.replace(/^https?:.*/, '') || undefined,
      date: parseDate(firstText(thing, 'datePublished', 'dateCreated') ?? '', this.#language),
      score: Number.isInteger(score) ? score : undefined,
      accepted,
      depth: Math.max(0, depth),
    };
    const twin = this.#byKey.get(key);
    // An accepted answer may be listed again among the suggested ones.
    if (key !== '' && !(twin && twin.author === post.author))
      this.#byKey.set(key, this.#byKey.has(key) ? undefined : post);
    if (depth >= MAX_DEPTH) return;
    for (const name of ['acceptedAnswer', 'suggestedAnswer', 'comment']) {
      const below = name === 'comment' && hasType(thing, /^Question$/) ? 1 : depth + 1;
      for (const reply of values(thing, name).filter(isThing)) this.#add(reply, below, name === 'acceptedAnswer');
    }
  }

  /** The post whose text starts as these blocks do. */
  find(blocks: Block[]): StatedPost | undefined {
    if (this.isEmpty) return undefined;
    return this.#byKey.get(keyOf(blocks.map(({ text }) => text.slice(0, 10 * KEY_LENGTH)).join('')));
  }

  /** For each post, the first block of the page that starts its text. */
  locate(blocks: Block[]): Block[] {
    const starts = new Map<StatedPost, Block>();
    blocks.forEach((block, at) => {
      if (this.isEmpty || block.kind === 'heading' || block.text === '' || block.linked === block.text.length) return;
      const post = this.find([block]) ?? this.find(blocks.slice(at, at + 4));
      if (post && !starts.has(post)) starts.set(post, block);
    });
    return [...starts.values()];
  }
}
