// Every feature of the model, by name. Training and extraction both read this table: retrain after any change to it.
// A feature's name starts with what it describes:
// - `block`, `previous`, `next`: the block and its neighbours.
// - `group`, `section`: all blocks of the same style, and those under the same heading.
// - `parent`, `grandparent`, `greatGrandparent`: the elements around the block that hold more text.
// - `item`, `branch`: the nearest such element with like siblings, and the largest that lacks the main heading.
// - `withTitle`, `withDescription`, `withBody`: the smallest such element that also holds the main heading, the text of
//   the page's description, and the most prose.
// - `names`: the lexicon's scores for the classes and ids around the block.
// - `inside`, `after`: the regions (navigation, comments, footer) that the block is in, and those that came before it.
// - `position`, `page`: where the block stands, and the page's type and amount of prose.
import { CONTROL } from '../../dom/tags.js';
import type { RowRange } from '../prefix-sums.js';
import type { Container } from './containers.js';
import { CONTAINERS, ROWS, SECTION, STYLE_GROUP } from './lookups.js';
import { FeatureMatrix } from './matrix.js';
import { type Region, regionBits } from './names.js';
import { FAR, type PageStats } from './page-stats.js';
import type { Row } from './row.js';
import { afterRegions, type Columns, type Features, perPage, perRow, perThing, REGION_COLUMNS } from './scopes.js';

const { parent, grandparent, greatGrandparent, item, branch, withTitle, withDescription, withBody } = CONTAINERS;
const containers = (page: PageStats): Container[] => page.containers.enclosing;

/** How far a row is before a span (negative) or after it. */
function distanceFrom({ first, end }: RowRange, row: number): number {
  return row < first ? row - first : Math.max(0, row - end + 1);
}

function proseShareIn(region: Region): (page: PageStats) => number {
  const bit = regionBits(region);
  return ({ containers, prose }) => {
    let total = 0;
    let end = 0;
    for (const container of containers.all) {
      if (!(container.regions & bit) || container.first < end) continue;
      total += prose.within(container);
      end = container.end;
    }
    return total / (prose.total + 1);
  };
}

function textShare(span: RowRange, { size }: PageStats): number {
  return size.within(span) / size.total;
}

function proseShare(span: RowRange, { prose }: PageStats): number {
  return prose.within(span) / (prose.total + 1);
}

const FIRST_STAGE: Columns[] = [
  // Few and coarse, since finer measures of a whole page let the trees learn single pages by heart.
  perPage({
    prose: ({ prose }) => prose.total,
    proseDensity: ({ prose, size }) => prose.total / size.total,
    prices: ({ prices }) => prices.total,
    proseInComments: proseShareIn('comments'),
    proseInProduct: proseShareIn('product'),
    articleSigns: ({ hints }) => hints.votes.article,
    productSigns: ({ hints }) => hints.votes.product,
    forumSigns: ({ hints }) => hints.votes.forum,
    serviceSigns: ({ hints }) => hints.votes.service,
    hasDate: ({ hints }) => hints.hasDate,
  }),
  perThing((page) => page.rows, ROWS, {
    linkDensity: (row) => row.linked / row.size,
    wordScore: (row) => row.wordScore / 100,
  }),
  perRow('block', {
    size: (row) => row.size,
    endsSentence: ({ text }) => text.ending === 'stop',
    headingLevel: (row) => row.level || 7,
    textShare: (row, { size }) => row.size / size.total,
    symbolDensity: ({ text }) => text.symbols / text.sampled,
    isCodeOrTable: ({ kind }) => kind === 'code' || kind === 'math' || kind === 'table',
    isParagraph: (row) => row.tag === 'p',
    isDiv: (row) => row.tag === 'div',
    depth: ({ lead }) => lead.depth,
    similarSiblings: ({ lead }) => lead.similarSiblings,
    markupDensity: ({ own }, { size }) => own.elements / (size.within(own) + 10),
    titleOverlap: (row) => row.perWord(row.titleWords),
    repeatedOverlap: (row) => row.perWord(row.repeatedWords),
    copies: (row) => row.copies,
  }),
  perRow('names', {
    nearestWorst: ({ lead }) => lead.nearestWorst / 100,
    nearestBest: ({ lead }) => lead.nearestBest / 100,
    worst: ({ lead }) => lead.worst / 100,
    best: ({ lead }) => lead.best / 100,
    worstLift: ({ lead }) => lead.worstLift / 100,
    totalLift: ({ lead }) => lead.totalLift / 100,
    recentLift: ({ lead }) => lead.recentLift / 100,
    recentScore: ({ lead }) => lead.recentScore / 100,
    ownLift: ({ lead }) => (lead.totalLift - lead.enclosing.totalLift) / 100,
    parentScore: ({ lead }) => lead.enclosing.recentScore / 100,
  }),
  perRow('position', {
    inPage: ({ index }, { rows }) => index / rows.length,
    textBefore: ({ index }, { size }) => size.over(0, index) / size.total,
    proseBefore: ({ index }, { prose }) => prose.over(0, index) / (prose.total + 1),
    proseAfter: ({ index }, { prose }) => prose.total - prose.over(0, index + 1),
    fromTitle: ({ index }, { title }) => (title < 0 ? -FAR : index - title),
    linksSinceTitle: ({ index }, { title, linked }) => (title < 0 ? -1 : linked.over(title, index)),
    proseSinceTitle: ({ index }, { title, prose }) => (title < 0 ? -1 : prose.over(title, index)),
    headingsSinceTitle: ({ index }, { title, headings }) => (title < 0 ? -1 : headings.over(title, index)),
    fromDescription: ({ index }, { description }) => (description < 0 ? -FAR : index - description),
    fromBody: ({ index }, { body }) => distanceFrom(body, index),
    fromHeading: ({ index, section }) => index - section.first,
    toProse: (row) => row.proseAfter,
    sizeOfFiveAfter: ({ index }, { size }) => size.over(index + 1, index + 6),
  }),
  perThing((page) => page.groups, STYLE_GROUP, {
    blocks: ({ count }) => count,
    meanSize: ({ size, count }) => size / count,
    textShare: ({ size }, page) => size / page.size.total,
    proseShare: ({ size, linked }, { prose }) => (size - linked) / (prose.total + 100),
    linkDensity: ({ linked, size }) => linked / size,
    duplicates: ({ duplicates, count }) => duplicates / count,
    sentences: ({ sentences, count }) => sentences / count,
    teasers: ({ teasers, count }) => teasers / count,
    titleOverlap: ({ titleOverlap, size }) => titleOverlap / size,
    repeatedOverlap: ({ repeatedOverlap, size }) => repeatedOverlap / size,
    topicOverlap: ({ topicOverlap, size }) => topicOverlap / size,
    wordScore: ({ wordScore, size }) => wordScore / size / 100,
    spacing: ({ first, end, count }) => (end - first) / count,
  }),
  perThing((page) => page.sections, SECTION, {
    size: (span, { size }) => size.within(span),
    linkDensity: (span, { linked, size }) => linked.within(span) / size.within(span),
    headingLevel: ({ heading }) => heading?.level ?? 0,
    headingSize: ({ heading }) => heading?.size ?? 0,
    headingTitleOverlap: ({ heading }) => heading?.perWord(heading.titleWords) ?? -1,
    headingScore: ({ headingScore }) => headingScore / 100,
    worstHeadingScore: ({ worstHeadingScore }) => worstHeadingScore / 100,
  }),
  REGION_COLUMNS,
  afterRegions(['comments', 'related', 'sharing', 'footer', 'reviews', 'byline', 'sidebar']),
  perThing(
    containers,
    { parent, grandparent, greatGrandparent, item, branch },
    {
      linkDensity: (span, { linked, size }) => linked.within(span) / size.within(span),
      duplicates: (span, { duplicated, size }) => duplicated.within(span) / size.within(span),
    },
  ),
  perThing(
    containers,
    { parent, grandparent, greatGrandparent, branch },
    {
      proseShare,
      meanSize: (span, { size }) => size.within(span) / (span.end - span.first),
      wordScore: (span, { wordScore, size }) => wordScore.within(span) / size.within(span) / 100,
      markupDensity: (container, { size }) => container.elements / (size.within(container) + 10),
    },
  ),
  perThing(
    containers,
    { grandparent, greatGrandparent, branch },
    {
      textShare,
      firstBlockScore: ({ first }, { rows }) => (rows[first] as Row).wordScore / 100,
      titleOverlap: (span, { titleOverlap, size }) => titleOverlap.within(span) / size.within(span),
      topicOverlap: (span, { topicOverlap, size }) => topicOverlap.within(span) / size.within(span),
    },
  ),
  perThing(
    containers,
    { item, branch },
    {
      blocks: ({ first, end }) => end - first,
      similarSiblings: (container) => container.similarSiblings,
    },
  ),
  perThing(
    containers,
    { grandparent, item },
    {
      headings: (span, { headings }) => headings.within(span),
      images: (container) => container.images,
      hasControl: ({ descendantFlags }) => (descendantFlags & CONTROL) !== 0,
    },
  ),
  perThing(containers, { withTitle, withDescription, withBody }, { textShare, proseShare }),
];

const SCORES: Features<RowRange> = {
  meanScore: (span, { content, size }) => content.within(span) / size.within(span),
  contentShare: (span, { content }) => content.within(span) / content.total,
};

/** These read the first stage's scores of the blocks around a block. */
const SECOND_STAGE: Columns[] = [
  perPage({
    content: ({ content }) => content.total,
    meanScore: ({ content, size }) => content.total / size.total,
    bestContainerScore: ({ bestContainer, content, size }) =>
      content.within(bestContainer) / size.within(bestContainer),
    confidence: ({ rows, scores, content }) =>
      rows.reduce((sum, row) => sum + row.size * (scores[row.index] as number) ** 2, 0) / content.total,
  }),
  perRow('block', { score: ({ index }, { scores }) => scores[index] as number }),
  perRow('position', {
    fromBestContainer: ({ index }, { bestContainer }) => distanceFrom(bestContainer, index),
  }),
  perThing((page) => page.groups, STYLE_GROUP, {
    meanScore: ({ content, size }) => content / size,
    contentShare: ({ content }, page) => content / page.content.total,
  }),
  perThing((page) => page.sections, SECTION, {
    headingBlockScore: ({ first }, { scores }) => scores[first] as number,
  }),
  perThing(containers, { parent, grandparent, branch }, SCORES),
];

export const FEATURE_NAMES = [...FIRST_STAGE, ...SECOND_STAGE].flatMap(({ names }) => names);
export const FIRST_STAGE_COLUMNS = FIRST_STAGE.flatMap(({ names }) => names).length;

function writeAll(table: Columns[], page: PageStats, matrix: FeatureMatrix, firstColumn: number): void {
  let column = firstColumn;
  for (const { names, write } of table) {
    write(page, matrix, column);
    column += names.length;
  }
}

/** The matrix of a page to which a lexicon has been applied, with the second stage's columns still empty. */
export function buildFeatures(page: PageStats): FeatureMatrix {
  const matrix = new FeatureMatrix(page.rows.length, FEATURE_NAMES.length);
  writeAll(FIRST_STAGE, page, matrix, 0);
  return matrix;
}

export function addScoreFeatures(page: PageStats, matrix: FeatureMatrix, scores: Float32Array): void {
  page.applyScores(scores);
  writeAll(SECOND_STAGE, page, matrix, FIRST_STAGE_COLUMNS);
}
