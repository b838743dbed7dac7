import type { SegmentedPage } from '../segmented-page.js';
import type { Container } from './features/containers.js';
import { regionBits } from './features/names.js';
import type { PageStats } from './features/page-stats.js';

/** A site's header and footer come to at least so many links, and at most so many characters. */
const MIN_LINKS = 20;
const MAX_TEXT = 5000;
/** Room for "Loading…" or "Skip to content". */
const MAX_OTHER_TEXT = 25;
const SITE_WIDE = regionBits('navigation', 'header', 'footer', 'dialog');

function isSiteWide(container: Container): boolean {
  for (let inner = container; inner.parent !== inner; inner = inner.parent) if (inner.regions & SITE_WIDE) return true;
  return false;
}

/** Whether the page is only a site's header and footer, as when its scripts have yet to load the content. */
export function isEmptyPage(
  { document }: SegmentedPage,
  { title, rows, prices }: PageStats,
  scores: Float32Array,
): boolean {
  if (title >= 0 || document.links.length < MIN_LINKS || document.root.size > MAX_TEXT) return false;
  // A wrapper of the whole page may be named after its header, and a restaurant has a menu too.
  if (prices.total > 2 || rows.some(({ prose, index }) => prose > 0 && (scores[index] ?? 0) > 0.5)) return false;
  const otherText = rows.reduce((sum, { lead, size }) => sum + (isSiteWide(lead) ? 0 : size), 0);
  return otherText <= MAX_OTHER_TEXT || scores.every((score) => score < 0.1);
}
