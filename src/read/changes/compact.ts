// Differences for a reader: under their headings, with only as much of the unchanged text as places them.
import type { Edit } from './align.js';
import type { PageLine, Side } from './side.js';
import { changedWords } from './words.js';

/** A paragraph up to this long is as quickly read twice. */
const SHORT_PROSE = 100;
/** A line of code or data longer than this, such as minified JSON, is treated as a paragraph. */
const LONGEST_KEPT_LINE = 1000;
const MAX_CONTEXT_LENGTH = 200;
/** How many added lines are tried as the new wording of a removed one. */
const PAIRING_REACH = 8;

/** `@@` starts a place. `-` and `+` are whole lines, `~` is a line's changed words, and a space marks context. */
export function compactDiff(
  before: Side,
  after: Side,
  edits: Edit[],
  keyOf: (text: string) => string,
  checkTime: () => void,
): string {
  const out: string[] = [];
  let place = '';
  let tableHeader = '';
  const write = (sign: string, side: Side, line: PageLine, text = line.text.trimEnd()): void => {
    // In JSON each line is a place of its own, so a line of context would only add a label.
    if (sign === ' ' && side.page.format === 'json') return;
    const own = side.placeOf(line);
    if (own !== place) {
      out.push(`${out.length > 0 ? '\n' : ''}@@ ${own || '(top)'}`);
      [place, tableHeader] = [own, ''];
    }
    const block = side.blockOf(line);
    const header = block?.kind === 'table' ? side.page.text.slice(block.start, block.bodyStart).trimEnd() : '';
    if (block && header && header !== tableHeader && line.start >= block.bodyStart)
      out.push(header.replace(/^/gm, '  '));
    tableHeader = header;
    out.push(`${sign} ${text}`);
  };
  const isCode = (side: Side, line?: PageLine): boolean =>
    Boolean(line && ['fenced', 'verbatim'].includes(side.blockOf(line)?.kind ?? ''));
  const isParagraph = (side: Side, line: PageLine): boolean =>
    line.text.length > (side.blockOf(line)?.kind === 'prose' ? SHORT_PROSE : LONGEST_KEPT_LINE);

  let shownUpTo = 0;
  for (const { removed, added } of edits) {
    const olds = before.lines.slice(removed.start, removed.end);
    const news = after.lines.slice(added.start, added.end);
    const context = (at: number): void => {
      const line = after.lines[at];
      if (!line || at < shownUpTo || !isCode(after, line) || line.text.length > MAX_CONTEXT_LENGTH) return;
      if (at > shownUpTo && out.length > 0 && after.placeOf(line) === place) out.push('  …');
      write(' ', after, line);
      shownUpTo = at + 1;
    };
    if (isCode(before, olds[0]) || isCode(after, news[0])) context(added.start - 1);
    let next = 0;
    const addUpTo = (end: number): void => {
      for (; next < end; next++) write('+', after, news[next] as PageLine);
    };
    for (const old of olds) {
      checkTime();
      let words: string | undefined;
      const candidates = isParagraph(before, old) ? news.slice(next, next + PAIRING_REACH) : [];
      const skipped = candidates.findIndex((line) => {
        words = changedWords(old.text.trimEnd(), line.text.trimEnd(), keyOf);
        return words;
      });
      if (skipped < 0) write('-', before, old);
      else {
        addUpTo(next + skipped);
        write('~', after, news[next++] as PageLine, words);
      }
    }
    addUpTo(news.length);
    shownUpTo = added.end;
    if (isCode(before, olds.at(-1)) || isCode(after, news.at(-1))) context(added.end);
  }
  return out.join('\n');
}
