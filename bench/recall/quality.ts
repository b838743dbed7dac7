import { createTools } from '../../dist/index.js';
import { printTable } from '../support/measure.js';
import { OUTCOME_COLUMNS, type Outcome, rate, summarize } from '../support/outcomes.js';
import { STYLES, shows, siteQuestionSets } from '../support/questions.js';
import type { Site } from '../support/stage.js';
import { type IndexedManuals, isAboutManuals } from './manuals.js';
import type { Search } from './minisearch.js';

const MAX_LENGTH = 3000;

/** How often `web_recall` holds the answer, how often it admits a miss, and what a call costs. */
export async function measureQuality({ web, siteOf }: IndexedManuals, server: Site, peer: Search): Promise<void> {
  const tool = createTools(web).find(({ name }) => name === 'web_recall');
  const { first, more, heldOut } = siteQuestionSets();
  const rows: string[][] = [];
  for (const [set, all] of Object.entries({ 'held out': heldOut, 'tuned on': [...first, ...more] })) {
    for (const [style, queryOf] of Object.entries(STYLES)) {
      const outcomes: Outcome[] = [];
      const foundByPeer: boolean[] = [];
      for (const question of all.filter(isAboutManuals)) {
        const [query, site] = [queryOf(question), siteOf(question)];
        const text = (await tool?.handler({ query, site, max_length: MAX_LENGTH }))?.content[0].text ?? '';
        outcomes.push({ question, text, isAnswered: shows(text, question), requests: (await server.asked()).length });
        if (question.kind !== 'none') foundByPeer.push(shows(peer(query, site, MAX_LENGTH), question));
      }
      rows.push([`${set}, ${style}`, ...summarize(outcomes), rate(foundByPeer)]);
    }
  }
  printTable(['Questions', ...OUTCOME_COLUMNS, 'Answered by MiniSearch'], rows);
  console.log();
}
