import type { Notice } from '../core/notice.js';
import type { MatchQuality } from '../read/rank/rank.js';
import { weakMatchNotice } from '../read/weak-match.js';

export function isWeakMatch({ code }: Notice): boolean {
  return code === 'weak_match' || code === 'no_match';
}

/** A notice with the page's words that it speaks of. `mark` wraps those, since the site chose them. */
export function noticeLine({ text, quote }: Notice, mark: (quote: string) => string = (words) => words): string {
  return quote ? `${text} On the page: ${mark(quote)}` : text;
}

/** The text of the notice that opens a weak result, if there is one, and the texts of the others. */
export function splitNotices(
  notices: Notice[],
  mark?: (quote: string) => string,
): [weakMatch: string | undefined, others: string[]] {
  return [
    notices.find(isWeakMatch)?.text,
    notices.flatMap((each) => (isWeakMatch(each) ? [] : noticeLine(each, mark))),
  ];
}

/** The first line of a result whose passages are weak or missing. `searched` names the texts, as in "the pages read". */
export function weakMatchLine(quality: Partial<MatchQuality>, searched: string, isEmpty: boolean): string | undefined {
  return weakMatchNotice(quality, { searched, isEmpty })?.text;
}
