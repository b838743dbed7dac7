import { CHUNK_WEIGHTS, type ScoredChunk } from './features.js';
import { weigh } from './linear-model.js';
import { findLinkTexts, linkFragment, pageAddress } from './link-text.js';

/**
 * Scores `chunks`, and gives those that match, best first. A line of an index or of the contents that links to a chunk
 * is dropped, and that chunk takes the line's score if higher. `urls` are those of the corpus's pages.
 */
export function orderChunks(chunks: ScoredChunk[], urls: string[]): ScoredChunk[] {
  const linked = new Map<string, ScoredChunk>();
  for (const each of chunks) {
    each.score = weigh(each.features, CHUNK_WEIGHTS);
    for (const { id, index } of each.features.isNavigation ? [] : each.candidate.linked) {
      const place = `${pageAddress(urls[each.candidate.source] ?? '')}#${id}`;
      if (index < each.chunk.end && !linked.has(place)) linked.set(place, each);
    }
  }
  const ranked: ScoredChunk[] = [];
  for (const each of chunks) {
    const { features, candidate, chunk } = each;
    if (features.bestWording + features.linkText === 0) continue;
    const text = features.isNavigation ? candidate.excerpt.text.slice(chunk.start, chunk.end) : '';
    const target = findLinkTexts({ text, isMarkdown: true })
      .map(({ url }) => linked.get(`${pageAddress(url)}#${linkFragment(url)}`))
      .find(Boolean);
    if (target) target.score = Math.max(target.score, each.score);
    else ranked.push(each);
  }
  const byScore = (a: ScoredChunk, b: ScoredChunk): number => b.score - a.score;
  return preferOwnWords(ranked.sort(byScore)).sort(byScore);
}

/**
 * A link to the top of a page names the page, and no place in it. So an opening chunk that only links speak for trades
 * scores with its page's best chunk that holds a whole wording.
 */
function preferOwnWords(ranked: ScoredChunk[]): ScoredChunk[] {
  const openings = new Map<number, ScoredChunk | undefined>();
  for (const each of ranked) {
    const { features, candidate } = each;
    const opening = openings.get(candidate.source);
    if (!openings.has(candidate.source)) {
      openings.set(candidate.source, features.bestWording === 0 && features.opensPage > 0.5 ? each : undefined);
    } else if (opening && features.bestWording > 0.99 && !features.isNavigation) {
      [opening.score, each.score] = [each.score, opening.score];
      openings.set(candidate.source, undefined);
    }
  }
  return ranked;
}
