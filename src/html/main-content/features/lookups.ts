// The things that describe a row. A feature's name starts with one of these, as in `parent.linkDensity`.
import type { RowRange } from '../prefix-sums.js';
import type { Container } from './containers.js';
import type { PageStats } from './page-stats.js';
import type { Row } from './row.js';

/** For each row, the index of the thing that describes it. */
export type Lookup = (page: PageStats) => Int32Array;

function holds({ first, end }: RowRange, row: number): boolean {
  return first <= row && row < end;
}

/** The container that is `levels` steps out from each row, counting only those that add text. */
function ancestor(levels: number): Lookup {
  return ownerOf(({ lead }) => {
    let container = lead;
    for (let level = 0; level < levels; level++) container = container.enclosing;
    return container.index;
  });
}

/** The first container around each row at which `stops` holds, or else the root. */
function closest(stops: (container: Container, page: PageStats) => boolean): Lookup {
  return (page) => {
    const found: number[] = [];
    for (const container of page.containers.enclosing) {
      const { index, enclosing } = container;
      found.push(index === 0 || stops(container, page) ? index : (found[enclosing.index] as number));
    }
    return ownerOf(({ lead }) => found[lead.enclosing.index] as number)(page);
  };
}

/** The row that is `step` rows on, or the nearest that the page has. */
function neighbour(step: number): Lookup {
  return ownerOf(({ index }, { length }) => Math.max(0, Math.min(index + step, length - 1)));
}

function ownerOf(indexOf: (row: Row, rows: Row[]) => number): Lookup {
  return ({ rows }) => {
    const indexes = new Int32Array(rows.length);
    for (const row of rows) indexes[row.index] = indexOf(row, rows);
    return indexes;
  };
}

export const ROWS = { block: neighbour(0), previous: neighbour(-1), next: neighbour(1) };

export const STYLE_GROUP = { group: ownerOf((row) => row.group.index) };

export const SECTION = { section: ownerOf((row) => row.section.index) };

export const CONTAINERS = {
  parent: ancestor(1),
  grandparent: ancestor(2),
  greatGrandparent: ancestor(3),
  /** One of several like siblings: a card, a post, a menu entry. */
  item: closest((container) => container.similarSiblings >= 3),
  /** The largest container that does not hold the main heading. */
  branch: closest((container, { title }) => holds(container.enclosing, title)),
  /** The smallest containers that also hold the main heading, the row the description quotes, or the most prose. */
  withTitle: closest((container, { title }) => holds(container, title)),
  withDescription: closest((container, { description }) => holds(container, description)),
  withBody: closest((container, { body }) => container.first <= body.first && container.end >= body.end),
};
