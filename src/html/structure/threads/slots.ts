// A template shows each part of a post in the same place, its slot. Choosing one slot for all the posts keeps a name
// or a date that stands elsewhere in one of them, as an editor's or a mention does, from being taken for its own.

import { groupBy, maxBy } from '../../../core/collections.js';
import { BLOCK } from '../../dom/tags.js';
import type { Element } from '../../dom/tree.js';
import { pathTo } from '../signature.js';
import type { Field, PostCandidate } from './candidate.js';

export interface RankedField extends Field {
  /** How strongly its markup says that it is the part sought. */
  rank: number;
}

export interface Slot {
  place: string;
  rank: number;
  /** Its first field in each post that has one. */
  found: Map<PostCandidate, RankedField>;
}

/** The tags of the blocks between a post and an element. Classes would not do: they vary with a member's standing. */
export function placeOf(element: Element, { element: post }: PostCandidate): string {
  const boxes = pathTo(element, post).filter(({ flags }) => flags & BLOCK);
  return boxes.map(({ tag }) => tag).join('<');
}

/** The slots that at least half of the posts fill, in the order in which they appear. */
export function listSlots(fieldsByPost: Map<PostCandidate, RankedField[]>): Slot[] {
  const placed = [...fieldsByPost].flatMap(([candidate, fields]) =>
    fields.map((field) => ({ candidate, field, place: placeOf(field.element, candidate) })),
  );
  const groups = groupBy(placed, ({ place, field }) => `${field.rank} ${place}`);
  return [...groups.values()].flatMap((members) => {
    const found = new Map<PostCandidate, RankedField>();
    for (const { candidate, field } of members) if (!found.has(candidate)) found.set(candidate, field);
    const [first] = members;
    return first && found.size * 2 >= fieldsByPost.size ? { place: first.place, rank: first.field.rank, found } : [];
  });
}

/** Each post's value in `slot`, or else the best that `isSubstitute` allows among its other fields. */
export function fillFrom(
  slot: Slot,
  fieldsByPost: Map<PostCandidate, RankedField[]>,
  isSubstitute: (field: RankedField, candidate: PostCandidate) => boolean,
): Map<PostCandidate, RankedField> {
  const filled = new Map(slot.found);
  for (const [candidate, fields] of fieldsByPost) {
    if (filled.has(candidate)) continue;
    const allowed = fields.filter((field) => isSubstitute(field, candidate));
    const substitute = maxBy(allowed, ({ rank }) => rank);
    if (substitute) filled.set(candidate, substitute);
  }
  return filled;
}
