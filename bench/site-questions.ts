import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { estimateTokenCount } from 'tokenx';
import { createTools } from '../dist/index.js';
import { excerptWords } from '../dist/read/rank/excerpts.js';
import { terms } from '../dist/read/rank/terms.js';
import { Manual } from './site-questions/manual.js';
import { printTable } from './support/measure.js';
import { holdsAnswer, SITE_FOLDERS, type SiteQuestion, siteQuestionSets, withWordings } from './support/questions.js';
import { Stage } from './support/stage.js';

const BUDGET = 3000;
const STYLES = { 'as typed': ({ query }: SiteQuestion): string => query, 'with wordings': withWordings };

interface Outcome {
  question: SiteQuestion;
  text: string;
}

/**
 * Puts questions to `web_crawl` from each manual's front page, and to plain BM25 over the whole manual.
 * `--only` names one set of questions, or a set and a site, as in `heldOut:sqlite`.
 */
export function run({ manuals, only = '' }: { manuals: string; only?: string }): Promise<void> {
  const [onlySet, onlySite] = only.split(':');
  const sets = Object.entries(siteQuestionSets()).filter(([name]) => !onlySet || name === onlySet);
  return Stage.use(async (stage) => {
    const crawl = createTools(stage.web({ index: false })).find(({ name }) => name === 'web_crawl');
    const outcomes = new Map<string, Outcome[]>();
    const record = (row: string, outcome: Outcome): void =>
      void outcomes.set(row, [...(outcomes.get(row) ?? []), outcome]);
    for (const site of new Set(sets.flatMap(([, questions]) => questions.map((question) => question.site)))) {
      if (onlySite && site !== onlySite) continue;
      const folder = join(manuals, SITE_FOLDERS[site]);
      if (!existsSync(folder)) {
        console.log(`Left out ${site}: there is no ${folder}.`);
        continue;
      }
      const url = `${(await stage.site(folder)).origin}/index.html`;
      const manual = new Manual(site, manuals);
      for (const [name, questions] of sets) {
        for (const [style, queryOf] of Object.entries(STYLES)) {
          for (const question of questions.filter((each) => each.site === site)) {
            const query = queryOf(question);
            const result = await crawl?.handler({ url, query, max_length: BUDGET });
            record(`${name}, ${style}|web_crawl, 25 pages`, { question, text: result?.content[0].text ?? '' });
            record(`${name}, ${style}|BM25, every page`, { question, text: plainBm25(manual, query) });
          }
        }
      }
    }
    printTable(
      ['Questions', 'Method', 'Answered', 'Weak: of the unanswerable', 'Weak: of the answered', 'Tokens a call'],
      [...outcomes].map(([row, own]) => [...row.split('|'), ...summarize(own)]),
    );
    console.log("\nTokens are tokenx's estimate, as a mean over all calls: misses and unanswerable questions too.");
  });
}

/** The best excerpts, cut at the budget. */
function plainBm25(manual: Manual, query: string): string {
  const hits = manual.search(
    [...new Set(terms(query))].map((term) => ({ term, weight: 1 })),
    50,
  );
  const texts = hits.map(({ page, excerpt }) => `${page.url}\n${excerptWords(excerpt)}\n\n`);
  return texts.join('').slice(0, BUDGET);
}

function summarize(outcomes: Outcome[]): string[] {
  const answerable = outcomes.filter(({ question }) => question.kind !== 'none');
  const unanswerable = outcomes.filter(({ question }) => question.kind === 'none');
  const isAnswered = ({ text, question }: Outcome): boolean => holdsAnswer(text, question);
  const isWeak = ({ text }: Outcome): boolean => /^(?:Weak match|No passage)/.test(text);
  const rate = (among: Outcome[], test: (outcome: Outcome) => boolean): string => {
    const count = among.filter(test).length;
    return `${count} of ${among.length} (${Math.round((100 * count) / (among.length || 1))}%)`;
  };
  const tokens = outcomes.reduce((total, { text }) => total + estimateTokenCount(text), 0) / outcomes.length;
  return [
    rate(answerable, isAnswered),
    rate(unanswerable, isWeak),
    rate(answerable.filter(isAnswered), isWeak),
    tokens.toFixed(0),
  ];
}
