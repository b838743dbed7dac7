import { formatAge } from '../core/text.js';

export function cacheNote(seconds: number | undefined): string | undefined {
  return seconds === undefined ? undefined : `From the cache, ${formatAge(seconds)} old.`;
}
