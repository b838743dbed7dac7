import { calledName } from '../../markdown/entry-headings.js';
import type { ScoredChunk } from './features.js';

/** A query that is one name, as in `keyfind`, `keyfind()` or `lists:keyfind/3`. */
const NAME = /^`?([\w$.:-]{1,200})(?:\(\)|\/\d+)?`?$/;
const SEPARATOR = /[.:]+/;
/** How far above the former best score a named entry is put. */
const LEAD = 0.5;

/**
 * Where the query is an entry's own name, raises that entry's chunks to the top of `ranked`. A heading is no part of a
 * chunk's own words, so an entry that only mentions the name can score higher. `urls` are those of the corpus's pages.
 */
export function withNamedEntryFirst(ranked: ScoredChunk[], query: string, urls: string[]): ScoredChunk[] {
  const qualifiers = NAME.exec(query.trim())?.[1]?.split(SEPARATOR) ?? [];
  const name = qualifiers.pop();
  if (!name) return ranked;
  const named = ranked.filter(({ candidate: { excerpt, source } }) => {
    const [heading = ''] = excerpt.headings;
    const own = calledName(heading) ?? heading.split(' ')[0];
    if (!excerpt.isEntry || own?.split(SEPARATOR).at(-1) !== name) return false;
    const place = `${urls[source]} ${excerpt.path}`.split(/[^\w$-]+/);
    return qualifiers.every((qualifier) => place.includes(qualifier));
  });
  const [best, first] = [ranked[0], named[0]];
  if (!best || !first || best === first) return ranked;
  const rise = best.score - first.score + LEAD;
  for (const each of named) each.score += rise;
  return ranked.sort((a, b) => b.score - a.score);
}
