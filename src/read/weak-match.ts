import { adviseControl } from '../core/browser-notices.js';
import { type Notice, notice } from '../core/notice.js';
import { oneLine } from '../core/text.js';
import type { MatchQuality } from './rank/rank.js';

const MAX_LISTED_WORDS = 8;
const MAX_WORD = 40;
const REWORD = 'Reword it in the terms that the site would use, with " | " between wordings.';

/**
 * The line that opens a weak result, or undefined for a good one. `searched` names the texts, as in "the pages read".
 * The words are the caller's own, so the line may stand outside the untrusted tags.
 */
export function weakMatchNotice(
  { weakMatch, unusedWords }: Partial<MatchQuality>,
  { searched, isEmpty }: { searched: string; isEmpty: boolean },
): Notice | undefined {
  if (!weakMatch) return undefined;
  const sentences = [
    isEmpty ? 'No passage matches the query.' : 'Weak match: these passages may not answer the query.',
    describeUnusedWords(unusedWords, searched),
    REWORD,
  ];
  return notice(isEmpty ? 'no_match' : 'weak_match', sentences.filter(Boolean).join(' '));
}

/** Other words cannot find what the page has yet to load, so on such a page a weak match points to the control. */
export function withControlAdvice(weak: Notice, pageNotices: Notice[]): Notice {
  const advice = adviseControl(pageNotices);
  return advice ? { ...weak, text: weak.text.replace(REWORD, advice) } : weak;
}

export function describeUnusedWords(unusedWords: string[] | undefined, searched: string): string | undefined {
  const words = unusedWords?.slice(0, MAX_LISTED_WORDS).map((word) => oneLine(word, MAX_WORD));
  return words?.length ? `Words not in ${searched}: ${words.join(', ')}.` : undefined;
}
