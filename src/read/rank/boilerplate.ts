// Text that repeats on most pages of a site is boilerplate, even where each page by itself took it for content.
import type { Span } from '../../core/page-text.js';
import type { Structure } from '../../markdown/structure.js';
import { splitWordings } from './query.js';
import { terms } from './terms.js';

/** Fewer pages may share a text by chance, or as versions of one another. */
const MIN_PAGES = 5;
/** A shorter paragraph is a label, such as "Returns:", which the text under it needs. */
const MIN_LENGTH = 40;
/** Pages with more of their text in common than this are copies of one text. */
const MAX_SHARE = 0.8;

/** The last step of a page's path, which its versions and translations share. */
function nameOf(url: string): string {
  return url.replace(/\/(?:index\.\w+)?$/, '').replace(/^[^?]*\//, '');
}

/** The texts that over half of the pages have. Versions of a page count as one. */
export function findBoilerplate(pages: { url: string; texts: string[] }[]): Set<string> {
  const byName = new Map(pages.map(({ url, texts }) => [nameOf(url), texts]));
  if (byName.size < MIN_PAGES) return new Set();
  const counts = new Map<string, number>();
  for (const texts of byName.values()) for (const text of new Set(texts)) counts.set(text, (counts.get(text) ?? 0) + 1);
  const least = Math.max(MIN_PAGES, Math.floor(byName.size / 2) + 1);
  return new Set([...counts].flatMap(([text, count]) => (count >= least ? text : [])));
}

/** Whether the text has every word of one of the query's wordings, which must be more than a single word. */
function isAskedFor(text: string, query: string): boolean {
  const own = new Set(terms(text));
  return splitWordings(query)
    .map((wording) => terms(wording))
    .some((asked) => asked.length > 1 && asked.every((term) => own.has(term)));
}

/** For each page, the paragraphs that are boilerplate, in order. One copy is spared of any that the query asks for. */
export function boilerplateSpans(structures: Structure[], query: string): Span[][] {
  if (structures.length < MIN_PAGES) return structures.map(() => []);
  const pages = structures.map(({ page, blocks }) => {
    const spans = blocks.filter(({ kind, start, end }) => kind === 'prose' && end - start >= MIN_LENGTH);
    return { url: page.url ?? '', spans, texts: spans.map(({ start, end }) => page.text.slice(start, end).trim()) };
  });
  const repeated = findBoilerplate(pages);
  const spared = new Set([...repeated].filter((text) => isAskedFor(text, query)));
  const found = pages.map(({ spans, texts }) =>
    spans.filter((_, at) => repeated.has(texts[at] ?? '') && !spared.delete(texts[at] ?? '')),
  );
  const shared = found.flat().reduce((sum, { start, end }) => sum + end - start, 0);
  const total = structures.reduce((sum, { page }) => sum + page.text.length, 0);
  return shared > MAX_SHARE * total ? found.map(() => []) : found;
}

/** What is left of `spans` outside `holes`. Both are in order. */
export function withoutSpans(spans: Span[], holes: Span[]): Span[] {
  let next = 0;
  return spans.flatMap(({ start, end }) => {
    const parts: Span[] = [];
    let from = start;
    for (let hole = holes[next]; hole && hole.start < end; hole = holes[++next]) {
      if (hole.start > from) parts.push({ start: from, end: hole.start });
      from = Math.max(from, hole.end);
      if (hole.end > end) break;
    }
    return from < end ? [...parts, { start: from, end }] : parts;
  });
}
