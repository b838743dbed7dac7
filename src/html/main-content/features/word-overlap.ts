import { mix } from './names.js';
import type { Row } from './row.js';
import { LONG_WORD, TextStats } from './text-stats.js';

const SLOT_BITS = 15;
const [IN_TITLE, IN_DESCRIPTION, SEEN] = [1, 2, 4];

// Hash tables that ignore collisions, reused for every page.
const flags = new Uint8Array(1 << SLOT_BITS);
/** Two numbers for each word: one more than the last row that had it, and how many rows of prose had it. */
const usage = new Uint16Array(2 << SLOT_BITS);

function slotFor(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

function markWords(text: string, flag: number, asPairs: boolean): void {
  const words: number[] = [];
  new TextStats(text, words);
  let previous = 0;
  for (const word of words) {
    (flags[slotFor(asPairs ? mix(previous, word) : word)] as number) |= flag;
    previous = word;
  }
}

/** Counts, for each row, the words that it shares with the title, the description and other rows. */
export function measureOverlap(rows: Row[], words: number[], title: string, descriptions: string[]): void {
  flags.fill(0);
  usage.fill(0);
  markWords(title, IN_TITLE, false);
  for (const description of descriptions) markWords(description, IN_DESCRIPTION, true);
  for (const row of rows) {
    const { firstWord, endWord } = row.text;
    const isProse = Number(row.prose > 0);
    let previous = 0;
    for (let at = firstWord; at < endWord; at++) {
      const word = words[at] as number;
      const slot = slotFor(word);
      const pairSlot = slotFor(mix(previous, word));
      const pairFlags = flags[pairSlot] as number;
      row.titleWords += (flags[slot] as number) & IN_TITLE;
      row.descriptionWords += (pairFlags & IN_DESCRIPTION) >> 1;
      row.repeatedWords += (pairFlags & SEEN) >> 2;
      flags[pairSlot] = pairFlags | SEEN;
      previous = word;
      if (!isProse || usage[2 * slot] === row.index + 1) continue;
      usage[2 * slot] = row.index + 1;
      (usage[2 * slot + 1] as number)++;
    }
  }
  for (const row of rows) {
    const own = Number(row.prose > 0);
    let long = 0;
    let shared = 0;
    for (let at = row.text.firstWord; at < row.text.endWord; at++) {
      const word = words[at] as number;
      if (!(word & LONG_WORD)) continue;
      const others = (usage[2 * slotFor(word) + 1] as number) - own;
      long++;
      shared += Math.min(others, 1);
    }
    row.topicPercent = Math.round((100 * shared) / (long + 1));
  }
}
