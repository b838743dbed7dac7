import type { MatchQuality } from '../read/rank/rank.js';
import { weakMatchNotice } from '../read/weak-match.js';

/** The first line of a result whose passages are weak or missing. `searched` names the texts, as in "the pages read". */
export function weakMatchLine(quality: Partial<MatchQuality>, searched: string, isEmpty: boolean): string | undefined {
  return weakMatchNotice(quality, { searched, isEmpty })?.text;
}
