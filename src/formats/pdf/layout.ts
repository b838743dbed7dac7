import type { Anchor, Link } from '../../core/page.js';
import { dropInvisible } from '../../core/text.js';
import { destination } from '../../markdown/escape.js';
import { writeLink } from '../../markdown/spans.js';
import { writeBlocks } from './blocks.js';
import { markBookmarks } from './bookmark-headings.js';
import { ContinuedTables } from './continued-tables.js';
import { dropHeadersAndFooters } from './headers-footers.js';
import { type BodyFont, markHeadingsByFont } from './headings.js';
import { measureLeading } from './leading.js';
import { commonest } from './lines.js';
import { inReadingOrder } from './reading-order.js';
import { linesWithRuledTables } from './ruled-tables.js';
import { unscrambleLines } from './scrambled.js';
import { takeAlignedTables } from './tables.js';
import { inTaggedOrder, markTaggedHeadings, takeTaggedTables, withTaggedBullets } from './tagged-layout.js';
import type { Bookmark, PageLines, PdfArea, PdfRun } from './types.js';
import { Unwrapper } from './wrapping.js';

function findBodyFont(runs: PdfRun[]): BodyFont {
  const prose = runs.filter((run) => !run.isMonospace);
  // In a typescript the monospaced text is the body, and what little else there is stands out from it.
  const sample = prose.length > runs.length / 5 ? prose : runs;
  const length = (run: PdfRun): number => run.text.length;
  return {
    size: commonest(sample, (run) => run.size, length) ?? 0,
    font: commonest(sample, (run) => run.font, length) ?? '',
  };
}

/** The addresses of links over a picture or in code, which have no words to carry them. Each is listed once. */
function listUnwrittenLinks(links: Link[], markdown: string, listed: Set<string>): string {
  let text = '';
  for (const { url } of links) {
    if (!listed.has(url) && !markdown.includes(destination(url).replace(/\/$/, '')))
      text += `\n\nLink: ${writeLink(url, url)}`;
    listed.add(url);
  }
  return text;
}

/** Positioned text to Markdown, with a marker and an anchor for each page. */
export function layOut(
  content: { height: number; runs: PdfRun[]; links?: Link[]; figures?: PdfArea[] }[],
  bookmarks: Bookmark[],
): { text: string; anchors: Anchor[] } {
  const body = findBodyFont(content.flatMap((page) => page.runs));
  const pages: PageLines[] = content.map((page) => {
    const { tables, rest } = takeTaggedTables(withTaggedBullets(page.runs));
    return {
      height: page.height,
      figures: page.figures,
      lines: unscrambleLines(linesWithRuledTables({ ...page, runs: rest })).concat(tables),
    };
  });
  dropHeadersAndFooters(pages, body.size);
  for (const [index, page] of pages.entries()) page.lines = takeAlignedTables(page.lines, content[index]);
  for (const page of pages) page.lines = inTaggedOrder(inReadingOrder(page, body.size));
  const style = {
    leading: measureLeading(pages.map((page) => page.lines)),
    tables: new ContinuedTables(),
    unwrapper: new Unwrapper(pages.flatMap((page) => page.lines.map((line) => line.text))),
  };
  markBookmarks(pages, bookmarks);
  markTaggedHeadings(pages);
  markHeadingsByFont(pages, body, bookmarks.length > 1);
  const anchors: Anchor[] = [];
  const listed = new Set<string>();
  let text = '';
  for (const [index, { lines }] of pages.entries()) {
    if (index > 0) text += '\n\n';
    anchors.push({ id: `page=${index + 1}`, index: text.length });
    const markdown = [`<!-- page ${index + 1} -->`].concat(writeBlocks(lines, style)).join('\n\n');
    text += dropInvisible(markdown + listUnwrittenLinks(content[index]?.links ?? [], markdown, listed));
  }
  return { text, anchors };
}
