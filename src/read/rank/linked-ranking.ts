import type { Places } from '../place.js';
import { formatPassages, type Passage } from './passages.js';

/**
 * A ranking whose passages have links, and take at most `maxLength` with them. `rank` chooses passages for a length, and
 * `places` has one entry for each page that was scored. Links are made after the choice, since few passages are chosen.
 */
export function linkedRanking<Ranking extends { pages: { index: number; passages: Passage[] }[] }>(
  rank: (length: number) => Ranking,
  places: Places[],
  maxLength: number,
): Ranking {
  const printed = ({ pages }: Ranking): number => formatPassages(pages.flatMap(({ passages }) => passages)).length;
  const withLinks = (ranking: Ranking, linkTo: (own: Places, index: number) => string): Ranking => ({
    ...ranking,
    pages: ranking.pages.map(({ index, passages }) => ({
      index,
      passages: passages.map((passage) => ({ ...passage, link: linkTo(places[index] as Places, passage.startIndex) })),
    })),
  });
  const unshortened = rank(maxLength);
  for (let bare = unshortened, length = maxLength; bare.pages.length > 0; bare = rank(length)) {
    const linked = withLinks(bare, (own, index) => own.linkTo(index));
    if (printed(linked) <= maxLength) return linked;
    // The links of many short passages take a share of the length, which shrinks with their number.
    length = Math.min(length - 1, Math.floor((printed(bare) * maxLength) / printed(linked)));
    if (length <= 0) break;
  }
  // With no room for both, the words matter more than their place.
  return withLinks(unshortened, ({ url }) => url);
}
