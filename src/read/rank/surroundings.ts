// The text around a hit that makes it a whole answer. Each function gives places in `chunks`, nearest first.
import type { Corpus } from './candidates.js';
import { pointerOf, type Segment, splitIntoChunks } from './chunks.js';
import { announces, isUnfinished, type PlacedChunk } from './endings.js';
import type { Excerpt } from './excerpts.js';
import { CHUNK_WEIGHTS, type ScoredChunk } from './features.js';
import { statesDefault } from './passages.js';

/** How many of the best chunks get the excerpts around them, and how many characters of those on each side. */
const SURROUNDED = 12;
const REACH = 3000;
const SHORT_PAGE = 1500;
/** In a longer table or list of links, a row or a link is an answer by itself. */
const MAX_WHOLE_ROWS = 10;
/** Between two excerpts that follow each other lies white space, or a PDF's page marker. */
const MAX_DISTANCE = 40;
/** A sentence or a code block is completed with up to this many characters, and a list or a table with up to that. */
const MAX_ENDING = 900;
const MAX_GROUP = 500;
const NO_FEATURES = Object.fromEntries(Object.keys(CHUNK_WEIGHTS).map((name) => [name, 0])) as never;

/** Adds the chunks of the excerpts that the best hits may read on into, since the shortlist has only those that match. */
export function withSurroundings(
  { pages }: Corpus,
  chunks: ScoredChunk[],
  ranked: ScoredChunk[],
  maxChunk: number,
): ScoredChunk[] {
  const present = new Set(chunks.map(({ candidate }) => candidate.excerpt));
  const all = [...chunks];
  for (const { candidate } of ranked.slice(0, SURROUNDED)) {
    const own = candidate.excerpt;
    const excerpts = pages[candidate.source]?.excerpts ?? [];
    for (const excerpt of excerpts) {
      const isNear = excerpt.start <= endOf(own) + REACH && endOf(excerpt) >= own.start - REACH;
      if (!isNear || present.has(excerpt)) continue;
      present.add(excerpt);
      const neighbour = { ...candidate, excerpt, linked: [] };
      for (const chunk of splitIntoChunks(excerpt, maxChunk)) {
        all.push({ candidate: neighbour, chunk, features: NO_FEATURES, score: 0 });
      }
    }
  }
  return all.sort(({ candidate: a }, { candidate: b }) => a.source - b.source || a.excerpt.start - b.excerpt.start);
}

export function placed({ candidate, chunk }: ScoredChunk): PlacedChunk {
  return { excerpt: candidate.excerpt, chunk };
}

/** The rest of the chunk's entry, with the entries inside it, or else of its section: after it (1) or before it (-1). */
export function restOfUnit(chunks: ScoredChunk[], index: number, step: 1 | -1, limit = REACH): number[] {
  const { source, excerpt: own } = (chunks[index] as ScoredChunk).candidate;
  const pointer = pointerOf((chunks[index] as ScoredChunk).chunk);
  const places: number[] = [];
  for (let at = index + step, length = 0; chunks[at]?.candidate.source === source && length < limit; at += step) {
    const [left, right] = [Math.min(at, at - step), Math.max(at, at - step)].map(
      (place) => (chunks[place] as ScoredChunk).candidate.excerpt,
    ) as [Excerpt, Excerpt];
    const isInUnit = own.entry ? endOf(left) > own.entry.start && right.start < own.entry.end : left.continues;
    if (left !== right && !(isInUnit && right.start - endOf(left) <= MAX_DISTANCE)) break;
    // In JSON the unit is the chunk's value, less the values in it that are passages of their own.
    if (pointerOf((chunks[at] as ScoredChunk).chunk) !== pointer) continue;
    places.push(at);
    length += lengthOf(chunks, [at]);
  }
  return places;
}

/** The rest of the chunk's page if that is short, or else of its entry or section. None if longer than `limit`. */
export function wholeUnit(chunks: ScoredChunk[], index: number, limit: number): number[] {
  const { source, excerpt } = (chunks[index] as ScoredChunk).candidate;
  const { block, isNavigation } = (chunks[index] as ScoredChunk).chunk.segments.at(-1) as Segment;
  if ((block.kind === 'table' || isNavigation) && (block.group?.size ?? 0) > MAX_WHOLE_ROWS) return [];
  const unit = [...restOfUnit(chunks, index, 1), ...restOfUnit(chunks, index, -1)];
  const page = [...chunks.keys()].filter((at) => chunks[at]?.candidate.source === source);
  const isShort = endOf(chunks[page.at(-1) ?? index]?.candidate.excerpt ?? excerpt) <= Math.min(SHORT_PAGE, limit);
  // Each entry of a page answers for itself, so a page of several is not one answer.
  if (isShort && !block.json && !excerpt.entry && !page.some((at) => chunks[at]?.candidate.excerpt.entry)) {
    return [...unit, ...page.filter((at) => chunks[at]?.chunk.segments.some(isText))];
  }
  return lengthOf(chunks, [index, ...unit]) <= limit ? unit : [];
}

/** What finishes the chunk's last sentence or code block, or what it announces. */
export function ending(chunks: ScoredChunk[], index: number): number[] {
  const isOpen = (at: number): boolean => isUnfinished(placed(chunks[at] as ScoredChunk));
  if (!isOpen(index)) return [];
  const after = restOfUnit(chunks, index, 1, MAX_ENDING);
  const places = after.slice(0, after.findIndex((at) => !isOpen(at)) + 1);
  if (!announces(placed(chunks[index] as ScoredChunk))) return places;
  return [...after.slice(0, 1), ...places, ...restOfGroup(chunks, index + 1, true)];
}

/** The start of the sentence or code block that the chunk begins inside, or the lead-in that announces it. */
export function beginning(chunks: ScoredChunk[], index: number): number[] {
  const isOpen = (at: number): boolean => isUnfinished(placed(chunks[at] as ScoredChunk));
  const [before, earlier] = restOfUnit(chunks, index, -1, MAX_ENDING);
  return before !== undefined && isOpen(before) && (earlier === undefined || !isOpen(earlier)) ? [before] : [];
}

/** The other rows or items of the chunk's table or list, if it is short. With `orPart`, the first of a long one. */
export function restOfGroup(chunks: ScoredChunk[], index: number, orPart = false): number[] {
  const groupOf = (at: number) => chunks[at]?.chunk.segments.at(-1)?.block.group;
  const group = groupOf(index);
  if (!group || chunks[index]?.features.isNavigation) return [];
  const members = [...restOfUnit(chunks, index, -1).reverse(), ...restOfUnit(chunks, index, 1)].filter(
    (at) => groupOf(at)?.start === group.start,
  );
  const fitting = members.filter((_, count) => lengthOf(chunks, members.slice(0, count + 1)) <= MAX_GROUP);
  return orPart || fitting.length + 1 >= group.size ? fitting : [];
}

/** The chunk that gives the default value of the entry that holds this one. */
export function defaultValue(chunks: ScoredChunk[], index: number): number[] {
  const { path } = (chunks[index] as ScoredChunk).candidate.excerpt;
  return [...restOfUnit(chunks, index, -1).reverse(), index, ...restOfUnit(chunks, index, 1)]
    .filter((at) => chunks[at]?.candidate.excerpt.path === path && statesDefault(placed(chunks[at])))
    .slice(0, 1);
}

/** The text that follows (1) or precedes (-1) the chunk, up to a list of links. The rows of a table stand alone. */
export function readOn(chunks: ScoredChunk[], index: number, step: 1 | -1, limit: number): number[] {
  const { segments } = (chunks[index] as ScoredChunk).chunk;
  if (segments.at(-1)?.block.kind === 'table' || !segments.some(isText)) return [];
  const places = restOfUnit(chunks, index, step, limit);
  const isLinks = (at = -1): boolean => chunks[at]?.chunk.segments.every(({ isNavigation }) => isNavigation) ?? false;
  const end = places.findIndex((at, count) => isLinks(at) && isLinks(places[count + 1]));
  return end < 0 ? places : places.slice(0, end);
}

function isText({ isNavigation, block }: Segment): boolean {
  return !isNavigation && block.kind !== 'heading';
}

function lengthOf(chunks: ScoredChunk[], places: number[]): number {
  return places.reduce((total, at) => total + (chunks[at]?.chunk.length ?? 0) + 2, 0);
}

function endOf({ start, text }: Excerpt): number {
  return start + text.length;
}
