import { isLabel, type Lexicon, loadLexicon, type StoredLexicon } from '../build/html/main-content/features/lexicon.js';
import type { RowRange } from '../build/html/main-content/prefix-sums.js';
import { foldOf } from './corpus.js';
import type { Example } from './examples.js';

type Table = keyof Lexicon;
const TABLES: Table[] = ['names', 'lifts', 'headings', 'labels', 'sentences'];

/** A word counts once for each site, and only if several use it, so that no site is learnt by heart. */
const MIN_SITES = { names: 6, lifts: 6, headings: 6, labels: 8, sentences: 20 };
/** Each score is pulled toward zero as if by this many neutral sites. */
const PRIOR_SITES = 6;
const FOLDS = 5;

/** For each word, the sum of the scores seen with it, and their number. */
type Tally = Map<number, { sum: number; count: number }>;
type Usage = Record<Table, Tally>;

function perTable<Value>(make: (table: Table) => Value): Record<Table, Value> {
  return Object.fromEntries(TABLES.map((table) => [table, make(table)])) as Record<Table, Value>;
}

function add(tally: Tally, word: number, sum: number, count = 1): void {
  const total = tally.get(word);
  if (!total) tally.set(word, { sum, count });
  else {
    total.sum += sum;
    total.count += count;
  }
}

/** How the text that goes with each word is labelled on the pages of one site. */
function measureUsage(pages: Example[]): Usage {
  const usage = perTable((): Tally => new Map());
  for (const { stats, labels } of pages) {
    const content = stats.sum((row) => row.size * labels[row.index]);
    const share = (span: RowRange): number => content.within(span) / stats.size.within(span);
    for (const container of stats.containers.all) {
      for (const word of container.name.words) {
        add(usage.names, word, 2 * share(container) - 1);
        add(usage.lifts, word, share(container) - share(container.enclosing));
      }
    }
    for (const row of stats.rows) {
      const tally = row.level > 0 ? usage.headings : isLabel(row) ? usage.labels : usage.sentences;
      const score = 2 * (row.level > 0 ? share(row.section) : labels[row.index]) - 1;
      for (let at = row.text.firstWord; at < row.text.endWord; at++) add(tally, stats.words[at], score);
    }
  }
  return usage;
}

/** Adds up sites, each counted once for each word that it uses. */
function poolUsage(sites: Usage[]): Usage {
  return perTable((table) => {
    const pooled: Tally = new Map();
    for (const site of sites) for (const [word, { sum, count }] of site[table]) add(pooled, word, sum / count);
    return pooled;
  });
}

/** The lexicon of the sites in `all`, less those in `heldOut`. Words of the text are scored against the average word. */
function learnLexicon(all: Usage, heldOut?: Usage): StoredLexicon {
  return perTable((table) => {
    const words: { word: number; sum: number; count: number }[] = [];
    for (const [word, total] of all[table]) {
      if (total.count < MIN_SITES[table]) continue;
      const { sum = 0, count = 0 } = heldOut?.[table].get(word) ?? {};
      if (total.count - count >= MIN_SITES[table])
        words.push({ word, sum: total.sum - sum, count: total.count - count });
    }
    const isName = table === 'names' || table === 'lifts';
    const mean = isName
      ? 0
      : words.reduce((sum, word) => sum + word.sum, 0) / words.reduce((sum, word) => sum + word.count, 0);
    return {
      words: words.map(({ word }) => word),
      scores: words.map(({ sum, count }) =>
        Math.max(-100, Math.min(Math.round((100 * (sum - mean * count)) / (count + PRIOR_SITES)), 100)),
      ),
    };
  });
}

/** The lexicon of all sites, and for each site one that was learnt without it. */
export function learnLexicons(examples: Example[]): { whole: StoredLexicon; without(domain: string): Lexicon } {
  const sites = new Map<string, Example[]>();
  for (const example of examples) {
    if (example.isComplete) sites.set(example.domain, [...(sites.get(example.domain) ?? []), example]);
  }
  const folds = Array.from({ length: FOLDS }, (): Usage[] => []);
  for (const [domain, pages] of sites) folds[foldOf(domain, FOLDS, 'lexicon')].push(measureUsage(pages));
  const all = poolUsage(folds.flat());
  const heldOut = folds.map((fold) => loadLexicon(learnLexicon(all, poolUsage(fold))));
  return { whole: learnLexicon(all), without: (domain) => heldOut[foldOf(domain, FOLDS, 'lexicon')] };
}
