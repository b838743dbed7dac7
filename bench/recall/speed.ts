import { statSync } from 'node:fs';
import { PageIndex } from '../../build/recall/page-index.js';
import { milliseconds, printTable, quantile } from '../support/measure.js';
import { siteQuestionSets, withWordings } from '../support/questions.js';
import { type IndexedManuals, isAboutManuals } from './manuals.js';
import type { Search } from './minisearch.js';

const MAX_LENGTH = 3000;
const WARM_UP = 20;

/** The whole of `web.recall`, beside MiniSearch's search in memory. They take turns. */
export async function measureSpeed({ web, settings, siteOf }: IndexedManuals, peer?: Search): Promise<void> {
  const { first, more } = siteQuestionSets();
  const questions = first.filter(isAboutManuals);
  for (const { query } of more.slice(0, WARM_UP)) await web.recall(query);
  const rows: (string | number)[][] = [];
  for (const hasSite of [true, false]) {
    for (const hasWordings of [false, true]) {
      const [ours, theirs]: [number[], number[]] = [[], []];
      for (const question of questions) {
        const query = hasWordings ? withWordings(question) : question.query;
        const site = hasSite ? siteOf(question) : undefined;
        ours.push(await milliseconds(() => web.recall(query, { site, maxLength: MAX_LENGTH })));
        if (peer) theirs.push(await milliseconds(() => peer(query, site, MAX_LENGTH)));
      }
      const name = `${hasSite ? 'One site' : 'All sites'}, ${hasWordings ? 'with wordings' : 'as typed'}`;
      rows.push([
        name,
        ...(peer ? [ours, theirs] : [ours]).flatMap((times) => [quantile(times, 0.5), quantile(times, 0.95)]),
      ]);
    }
  }
  const { pagesIndexed } = await web.recall('size');
  console.log(`${pagesIndexed} pages, ${Math.round(statSync(`${settings.dir}/index.sqlite`).size / 1e6)} MB\n`);
  printTable(['Query', 'Median ms', '95th percentile', ...(peer ? ['MiniSearch', '95th percentile'] : [])], rows);
  console.log();
}

/** Stores the manuals again under made-up hosts, until the index has them `copies` times. Nothing is requested. */
export async function multiply({ settings, pages }: IndexedManuals, copies: number): Promise<void> {
  const index = new PageIndex(settings, () => true);
  for (let copy = 1; copy < copies; copy++) {
    const records = pages.map((page) => {
      const url = page.url.replace(/\/\/[^/]+/, `//copy-${copy}.example`);
      const provenance = { requestedUrl: url, scope: {}, fetchedAt: Date.now(), storable: true, validators: { url } };
      return { page: { ...page, url, links: [] }, ...provenance };
    });
    await index.call('savePages', records, { sources: [], addedOnly: false });
    while (await index.call('indexPending'));
  }
  await index.close();
}
