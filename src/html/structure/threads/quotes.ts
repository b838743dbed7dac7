import { type Block, copyBlock, copyRun, type Run } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { groupBy, sumBy } from '../../values/collections.js';

/** A quotation of up to so many characters is always given whole. */
const SHORT_QUOTE = 200;
/** How much of a longer one is enough to tell which post it repeats. */
const OPENING = 80;
const ELLIPSIS: Run = { kind: 'mark', text: ' […]', style: 0, link: undefined, source: '' };

function outermostQuote({ nesting }: Block): Element | undefined {
  let quote: Element | undefined;
  for (let outer = nesting; outer; outer = outer.outer) if (!outer.list) quote = outer.element;
  return quote;
}

function cutShort(block: Block): Block {
  const runs: Run[] = [];
  let room = OPENING;
  for (const run of block.runs) {
    const end = run.kind === 'text' && run.text.length > room ? run.text.lastIndexOf(' ', room) : run.text.length;
    // A script without spaces can be cut between any two characters.
    const text =
      end > 0 ? run.text.slice(0, end) : runs.length > 0 ? '' : [...run.text.slice(0, room + 1)].slice(0, -1).join('');
    runs.push(copyRun(run, { text }));
    room -= run.text.length;
    if (room <= 0) break;
  }
  runs.push(ELLIPSIS);
  return copyBlock(block, { runs, text: runs.map(({ text }) => text).join('') });
}

/**
 * A reply often quotes a whole earlier post. Where the page already has those very paragraphs, only their first words
 * are given again, then `[…]`. `posts` is each post's block indexes.
 */
export function shortenRepeatedQuotes(posts: number[][], blocks: Block[], kept: Uint8Array): void {
  const said = new Set<string>();
  const blockAt = (index: number): Block => blocks[index] as Block;
  for (const indexes of posts) {
    const texts = indexes.map((index) => blockAt(index).text);
    for (const [quote, members] of groupBy(indexes, (index) => outermostQuote(blockAt(index)))) {
      // A first line that ends in a colon says who is quoted.
      const words = blockAt(members[0] ?? 0).text.endsWith(':') ? members.slice(1) : members;
      const repeated = quote ? words.filter((index) => said.has(blockAt(index).text)) : [];
      const first = repeated.find((index) => blockAt(index).kind === 'paragraph');
      if (first === undefined || sumBy(repeated, (index) => blockAt(index).text.length) <= SHORT_QUOTE) continue;
      for (const index of repeated) if (index > first) kept[index] = 0;
      blocks[first] = cutShort(blockAt(first));
    }
    for (const text of texts) said.add(text);
  }
}
