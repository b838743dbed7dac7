// A template shows each part of a post in the same place, its slot. Choosing one slot for all the posts keeps a name
// or a date that stands elsewhere in one of them, as an editor's or a mention does, from being taken for its own.

import { BLOCK } from '../../dom/tags.js';
import type { Element } from '../../dom/tree.js';
import { groupBy, maxBy } from '../../values/collections.js';
import { pathTo } from '../signature.js';
import type { Draft, Field } from './draft.js';

export interface RankedField extends Field {
  /** How strongly its markup says that it is the part sought. */
  rank: number;
}

export interface Slot {
  place: string;
  rank: number;
  /** Its first candidate in each post that has one. */
  found: Map<Draft, RankedField>;
}

/** The tags of the blocks between a post and an element. Classes would not do: they vary with a member's standing. */
export function placeOf(element: Element, { element: post }: Draft): string {
  const boxes = pathTo(element, post).filter(({ flags }) => flags & BLOCK);
  return boxes.map(({ tag }) => tag).join('<');
}

export function countValues({ found }: Slot): number {
  return new Set([...found.values()].map(({ value }) => value)).size;
}

/** The slots that at least half of the posts fill, in the order in which they appear. */
export function listSlots(candidates: Map<Draft, RankedField[]>): Slot[] {
  const placed = [...candidates].flatMap(([draft, fields]) =>
    fields.map((candidate) => ({ draft, candidate, place: placeOf(candidate.element, draft) })),
  );
  const slots: Slot[] = [];
  for (const members of groupBy(placed, ({ place, candidate }) => `${candidate.rank} ${place}`).values()) {
    const found = new Map<Draft, RankedField>();
    for (const { draft, candidate } of members) if (!found.has(draft)) found.set(draft, candidate);
    const [first] = members;
    if (first && found.size * 2 >= candidates.size)
      slots.push({ place: first.place, rank: first.candidate.rank, found });
  }
  return slots;
}

/** Each post's value in `slot`, or else the best that `isSubstitute` allows among its other candidates. */
export function fillFrom(
  slot: Slot,
  candidates: Map<Draft, RankedField[]>,
  isSubstitute: (candidate: RankedField, draft: Draft) => boolean,
): Map<Draft, RankedField> {
  const filled = new Map(slot.found);
  for (const [draft, fields] of candidates) {
    if (filled.has(draft)) continue;
    const allowed = fields.filter((field) => isSubstitute(field, draft));
    const substitute = maxBy(allowed, ({ rank }) => rank);
    if (substitute) filled.set(draft, substitute);
  }
  return filled;
}
