// An offset into a page that was clicked or scrolled opens only with the same actions, so a result says to repeat them.
import type { FetchOptions } from '../api/fetch/types.js';

type Actions = Pick<FetchOptions, 'click' | 'loadMore'>;

function namesOf({ click, loadMore }: Actions): string {
  return [click?.length && 'click', loadMore && 'load_more'].filter(Boolean).join(', ');
}

/** Goes before "its start_index". */
export function sameActions(options: Actions): string {
  return namesOf(options) && `the same ${namesOf(options)} and `;
}

export function offsetsNeed(options: Actions): string | undefined {
  return namesOf(options) ? `A start_index needs the same ${namesOf(options)}.` : undefined;
}
