// Posts and listed items against WCXB, with and without the step that finds them. docs/benchmarks.md gives the method.
import { parse } from '../build/html/dom/parse.js';
import { Model, useModel } from '../build/html/main-content/model.js';
import { selectMain } from '../build/html/main-content/select.js';
import { readMetadata } from '../build/html/metadata/metadata.js';
import { segmentPage } from '../build/html/segmented-page.js';
import { findListing } from '../build/html/structure/listings/find-listing.js';
import { findThread } from '../build/html/structure/threads/find-thread.js';
import { toKey } from '../build/html/values/page-text.js';
import { firstText, hasType, isThing, type Thing, values } from '../build/html/values/schema-org.js';
import { writeMain } from '../build/html/views.js';
import { write } from '../build/html/write/write.js';
import { foldOf, type LabelledPage, readMultilingual, readWcxb } from '../training/corpus.js';
import { examplesOf } from '../training/examples.js';
import { scoreMarkdown, wordsOf } from '../training/score.js';
import { train } from '../training/train.js';
import { mean, printTable } from './extraction/table.js';

interface Outcome {
  page: LabelledPage;
  /** The main content as the model chose it, and as it is given. */
  without: string;
  markdown: string;
  /** The author in each post's header. */
  authors: (string | undefined)[];
  isListing: boolean;
  /** The paths of the items in the page's JSON-LD, which the extractor does not read. */
  itemPaths: string[];
  /** CPU time of the search for posts and items, and of all the rest. */
  searching: number;
  converting: number;
}

const DATE_LINE =
  /^(?:Posted )?(?:\w{3} )?(?:\w+\.? \d\d?,? \d{4}|\d\d?(?:\w\w)? \w+ \d{4}|\d+-\d\d-\d+|\d\d?:\d\d[ap]m On )/;
const WORDS_COMPARED = 8;
const FOLDS = 3;

/** The rules, but for a few later corrections, were written without a look at these sites. */
function isHeldOut({ domain }: LabelledPage): boolean {
  return foldOf(domain, 3, 'threads') === 0;
}

function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function listItemPaths(things: Thing[]): string[] {
  const entries = things
    .filter((thing) => hasType(thing, /^ItemList$/))
    .flatMap((list) => values(list, 'itemListElement'));
  const urls = entries.filter(isThing).map((entry) => firstText(isThing(entry.item) ? entry.item : entry, 'url') ?? '');
  return [...new Set(urls.flatMap((url) => (URL.canParse(url) ? new URL(url).pathname : [])))].filter(
    (path) => path !== '/',
  );
}

function measure(page: LabelledPage): Outcome {
  const html = page.html();
  const start = cpuTime();
  const source = segmentPage(parse(html), page.url);
  const metadata = readMetadata(source);
  const kept = selectMain(source);
  const without = write(source.blocks, kept, source).text;
  const converted = cpuTime();
  const isListing = !metadata.product && findListing(source, kept).length > 0;
  const posts = metadata.product ? [] : findThread(source, kept, metadata.language ?? '');
  const searching = cpuTime() - converted;
  const markdown = writeMain(source, metadata).written.text;
  const authors = posts.map(({ header }) => header.author);
  const itemPaths = listItemPaths(source.head.jsonLd);
  return { page, without, markdown, authors, isListing, itemPaths, searching, converting: converted - start };
}

/** The posts for which the corpus's text gives a name and a date, each with the first words that only it has. */
function listLabelledPosts(truth: string): { author: string; words: string }[] {
  const lines = truth.split('\n');
  const starts = [...lines.keys()].filter(
    (at) => /^.{1,40}$/.test(lines[at] ?? '') && DATE_LINE.test(lines[at + 1] ?? ''),
  );
  const all = ` ${wordsOf(truth).join(' ')} `;
  return starts.flatMap((start, at) => {
    const openings = lines.slice(start + 2, starts[at + 1]).map((line) => wordsOf(line).slice(0, WORDS_COMPARED));
    const words = openings.find(
      (line) => line.length === WORDS_COMPARED && all.split(` ${line.join(' ')} `).length === 2,
    );
    return words ? { author: lines[start] ?? '', words: words.join(' ') } : [];
  });
}

function judgePosts({ page, markdown, authors }: Outcome): ('right' | 'wrong' | 'unnamed')[] {
  const sections = markdown.split(/^#{2,6} (?=.* · |\S+$)/m).slice(1);
  const named = sections.map((section) => ({
    author: /^.*?(?= · |$)/m.exec(section)?.[0].replaceAll('\\', '') ?? '',
    words: wordsOf(section.replace(/\]\([^)]*\)/g, '')).join(' '),
  }));
  // A heading inside a post is no header.
  named.forEach((section, at) => {
    if (!authors.includes(section.author) && section.author !== 'unknown author')
      section.author = named[at - 1]?.author ?? '';
  });
  return listLabelledPosts(page.truth).map((label) => {
    const author = toKey(named.find(({ words }) => words.includes(label.words))?.author ?? '');
    if (author === '' || author === 'unknownauthor') return 'unnamed';
    return toKey(label.author.replace(/ \(.*/, '')) === author ? 'right' : 'wrong';
  });
}

function share(count: number, total: number): string {
  return `${count} of ${total} (${((100 * count) / Math.max(1, total)).toFixed(1)}%)`;
}

function summarise(outcomes: Outcome[]): string[] {
  const ofType = (...types: string[]): Outcome[] => outcomes.filter(({ page }) => types.includes(page.type));
  const count = (items: Outcome[], test: (outcome: Outcome) => boolean): string =>
    share(items.filter(test).length, items.length);
  const verdicts = ofType('forum').flatMap(judgePosts);
  const authors = ofType('forum').flatMap((outcome) => outcome.authors);
  const linkedOnce = (text: (outcome: Outcome) => string): string => {
    const uses = ofType('collection', 'listing').flatMap((outcome) =>
      outcome.itemPaths.map(
        (path) =>
          text(outcome)
            .split(path)
            .slice(1)
            .filter((rest) => /^[)?#]/.test(rest)).length,
      ),
    );
    return share(uses.filter((times) => times === 1).length, uses.length);
  };
  const f1 = (text: (outcome: Outcome) => string): string =>
    mean(outcomes.map((outcome) => scoreMarkdown(text(outcome), outcome.page.truth).f1)).toFixed(4);
  return [
    count(ofType('forum'), ({ authors }) => authors.length > 0),
    share(authors.filter(Boolean).length, authors.length),
    ...['right', 'wrong'].map((verdict) =>
      share(verdicts.filter((given) => given === verdict).length, verdicts.length),
    ),
    count(ofType('article', 'documentation', 'service'), ({ authors }) => authors.length > 0),
    count(ofType('article', 'documentation', 'service'), ({ isListing }) => isListing),
    linkedOnce(({ without }) => without),
    linkedOnce(({ markdown }) => markdown),
    f1(({ without }) => without),
    f1(({ markdown }) => markdown),
  ];
}

const MEASURES = [
  'Forum pages read as threads',
  'Posts found that have a name',
  'Labelled posts under the right name',
  'Labelled posts under a wrong name',
  'Articles, docs and service pages with posts',
  'Articles, docs and service pages with items',
  'Declared items linked exactly once, without',
  'Declared items linked exactly once, with',
  'Word F1, without',
  'Word F1, with',
];

/** Each page is measured under a model that was trained without its site. */
export function run({ corpus }: { corpus: string }): void {
  const pages = readWcxb(corpus);
  const examples = examplesOf(pages, readMultilingual(corpus));
  const outcomes = Array.from({ length: FOLDS }).flatMap((_, fold) => {
    const isInFold = ({ domain }: { domain: string }): boolean => foldOf(domain, FOLDS, 'v') === fold;
    useModel(
      new Model(
        train(
          examples.filter((example) => !isInFold(example)),
          1,
        ).model,
      ),
    );
    return pages.filter(isInFold).map(measure);
  });
  useModel(undefined);
  const columns = [
    outcomes.filter(({ page }) => !isHeldOut(page)),
    outcomes.filter(({ page }) => isHeldOut(page)),
    outcomes,
  ].map(summarise);
  const rows = MEASURES.map((name, at) => [name, ...columns.map((column) => column[at] ?? '')]);
  printTable('Threads and listings', ['', 'Development sites', 'Held-out sites', 'All'], rows);
  const cost = (name: string, some: Outcome[]): string[] => {
    const [searching = 0, converting = 0] = (['searching', 'converting'] as const).map((key) =>
      mean(some.map((outcome) => outcome[key])),
    );
    return [name, searching.toFixed(2), converting.toFixed(2), `${((100 * searching) / converting).toFixed(1)}%`];
  };
  printTable(
    'CPU time for a page',
    ['', 'Search, ms', 'The rest, ms', 'Added'],
    [
      cost(
        'Neither',
        outcomes.filter(({ authors, isListing }) => authors.length === 0 && !isListing),
      ),
      cost(
        'Threads',
        outcomes.filter(({ authors }) => authors.length > 0),
      ),
      cost(
        'Listings',
        outcomes.filter(({ authors, isListing }) => authors.length === 0 && isListing),
      ),
    ],
  );
}
