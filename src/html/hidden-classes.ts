// When a process is idle, V8 collects the hidden class of every class that has no live instance, and discards the
// optimised code that relies on it. The next pages then take three times as long. These instances prevent that.
import { CodeReader } from './blocks/code.js';
import { BlockSegmenter } from './blocks/segmenter.js';
import { TreeBuilder } from './dom/parse.js';
import { Pruner } from './dom/pruner.js';
import { FeatureMatrix } from './main-content/features/matrix.js';
import { PageStats } from './main-content/features/page-stats.js';
import { BlockSelection } from './main-content/selection.js';
import { KeptShare } from './main-content/structure.js';
import { LineReader } from './metadata/lines.js';
import { PageContext } from './metadata/page-context.js';
import { SiteNames } from './metadata/title.js';
import { segmentPage } from './segmented-page.js';
import { ListingFinder } from './structure/listings/find-listing.js';
import { ItemReader } from './structure/listings/items.js';
import { BodyFinder } from './structure/threads/bodies.js';
import { ThreadFinder } from './structure/threads/find-thread.js';
import { RepeatFinder } from './structure/threads/repeats.js';
import { InlineWriter, MarkdownLine } from './write/inline.js';

const held: object[] = [];

/** Holds an instance of each class that is made for every page. The classes that these contain need no entry. */
export function holdHiddenClasses(): void {
  const builder = new TreeBuilder('<p>a');
  const page = segmentPage(builder.build(), '');
  const { document, head, blocks } = page;
  const { root } = document;
  const kept = new Uint8Array(blocks.length);
  const stats = new PageStats(page);
  // A field that gets a fraction changes its class.
  stats.applyScores(Float32Array.of(0.5));
  held.push(
    builder,
    page,
    stats,
    new Pruner(document),
    new BlockSegmenter(root),
    new CodeReader(root, true),
    new PageContext(document, head, blocks, undefined, ''),
    new SiteNames(head, undefined),
    new LineReader(root, { headline: 0, before: 0, after: 0, skips: () => false }),
    new FeatureMatrix(1, 1),
    new BlockSelection(1, 'score'),
    new KeptShare(blocks, kept),
    new ThreadFinder(page, kept, ''),
    new RepeatFinder(blocks, kept),
    new BodyFinder(blocks, kept, new Map()),
    new ListingFinder(page, kept),
    new ItemReader([], page),
    new InlineWriter([], page),
    new MarkdownLine(),
  );
}
