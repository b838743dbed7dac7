// How a table of features becomes columns. A feature is computed once for each thing that it describes (the page, a
// container, a section), and its code is copied to the rows in that thing.
import type { Lookup } from './lookups.js';
import { decodeFeature, encodeFeature, type FeatureMatrix } from './matrix.js';
import { REGION_NAMES, type Region, regionBits } from './names.js';
import type { PageStats } from './page-stats.js';
import type { Row } from './row.js';

export type Features<Thing> = Record<string, (thing: Thing, page: PageStats) => number | boolean>;

/** Neighbouring columns of the matrix. */
export interface Columns {
  names: string[];
  write(page: PageStats, matrix: FeatureMatrix, firstColumn: number): void;
}

function encodeAll<Thing>(
  things: Thing[],
  feature: Features<Thing>[string],
  page: PageStats,
  codes: Uint8Array,
  start: number,
): void {
  for (let index = 0; index < things.length; index++)
    codes[start + index] = encodeFeature(+feature(things[index] as Thing, page));
}

export function perPage(features: Features<PageStats>): Columns {
  const functions = Object.values(features);
  return {
    names: Object.keys(features).map((name) => `page.${name}`),
    write(page, { codes, stride }, column) {
      for (const feature of functions)
        codes.fill(encodeFeature(+feature(page, page)), column * stride, ++column * stride);
    },
  };
}

export function perRow(prefix: string, features: Features<Row>): Columns {
  const functions = Object.values(features);
  return {
    names: Object.keys(features).map((name) => `${prefix}.${name}`),
    write(page, { codes, stride }, column) {
      for (const feature of functions) encodeAll(page.rows, feature, page, codes, column++ * stride);
    },
  };
}

function gather(from: Uint8Array, indexes: Int32Array, to: Uint8Array, start: number): void {
  for (let row = 0; row < indexes.length; row++) to[start + row] = from[indexes[row] as number] as number;
}

function indexesOf(lookup: Lookup, page: PageStats): Int32Array {
  const indexes = page.lookups.get(lookup) ?? lookup(page);
  page.lookups.set(lookup, indexes);
  return indexes;
}

/** Each feature gives one column for each lookup, whose key is the prefix of the column's name. */
export function perThing<Thing>(
  list: (page: PageStats) => Thing[],
  lookups: Record<string, Lookup>,
  features: Features<Thing>,
): Columns {
  const functions = Object.values(features);
  const lookupList = Object.values(lookups);
  return {
    names: Object.keys(features).flatMap((name) => Object.keys(lookups).map((prefix) => `${prefix}.${name}`)),
    write(page, { codes, stride }, column) {
      const things = list(page);
      const thingCodes = new Uint8Array(things.length);
      const indexLists = lookupList.map((lookup) => indexesOf(lookup, page));
      for (const feature of functions) {
        encodeAll(things, feature, page, thingCodes, 0);
        for (const indexes of indexLists) gather(thingCodes, indexes, codes, column++ * stride);
      }
    },
  };
}

/** The code of a row in no such region. It lies just above a share of 1, since a page-wide region says as little. */
const NO_REGION = encodeFeature(2);

/** The value behind a feature's code, for a person to read: a row that is in no such region has a share of 0. */
export function displayValue(name: string, code: number): number {
  return name.startsWith('inside.') && code === NO_REGION ? 0 : decodeFeature(code);
}

/** For each kind of region, the share of the page's text in the nearest such region around a row. */
export const REGION_COLUMNS: Columns = {
  names: REGION_NAMES.map((region) => `inside.${region}`),
  write({ containers, size }, { codes, stride }, firstColumn) {
    codes.fill(NO_REGION, firstColumn * stride, (firstColumn + REGION_NAMES.length) * stride);
    for (const container of containers.all) {
      for (let bits = container.regions; bits !== 0; bits &= bits - 1) {
        const start = (firstColumn + 31 - Math.clz32(bits & -bits)) * stride;
        const code = encodeFeature(size.within(container) / size.total);
        for (let row = container.first; row < container.end; row++) codes[start + row] = code;
      }
    }
  },
};

/** For each kind of region, the share of the page's prose that comes before the start of the last such region. */
export function afterRegions(regions: Region[]): Columns {
  const bits = regions.map((region) => regionBits(region));
  return {
    names: regions.map((region) => `after.${region}`),
    write({ containers, prose, rows }, { codes, stride }, column) {
      for (const bit of bits) {
        const start = column++ * stride;
        let code = encodeFeature(0);
        let row = 0;
        for (const { regions, first } of containers.all) {
          if (!(regions & bit)) continue;
          while (row < first) codes[start + row++] = code;
          code = encodeFeature(prose.over(0, first) / (prose.total + 1));
        }
        codes.fill(code, start + row, start + rows.length);
      }
    },
  };
}
