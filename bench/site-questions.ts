import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { estimateTokenCount } from 'tokenx';
import { METHODS } from './site-questions/methods.js';
import { printTable } from './support/measure.js';
import { isWeak, OUTCOME_COLUMNS, type Outcome, summarize } from './support/outcomes.js';
import { holdsAnswer, SITE_FOLDERS, STYLES, siteQuestionSets } from './support/questions.js';
import { Stage } from './support/stage.js';

/** The word of `--only` that prints a line for each call. */
const EACH = 'each';

/**
 * Puts questions to `web_crawl` from each manual's front page, to `web_recall` and to plain BM25 over the whole manual.
 * `--only` names any sets, sites, styles and methods, as in `littleKnown:gnuplot:wordings:crawl`.
 * Where it names none of a kind, all of that kind run.
 */
export function run({ manuals, only = '' }: { manuals: string; only?: string }): Promise<void> {
  const words = only.split(/[:,]/).filter(Boolean);
  const allSets = siteQuestionSets();
  const known = [...[allSets, SITE_FOLDERS, STYLES, METHODS].flatMap(Object.keys), EACH];
  const unknown = words.find((word) => !known.includes(word));
  if (unknown) throw new Error(`--only has no "${unknown}". Name any of ${known.join(', ')}.`);
  const sets = chosen(allSets, words);

  return Stage.use(async (stage) => {
    const rows = new Map<string, Outcome[]>();
    for (const [name, path] of chosen(SITE_FOLDERS, words)) {
      const questions = sets.flatMap(([set, all]) =>
        all.filter(({ site }) => site === name).map((question) => ({ set, question })),
      );
      if (questions.length === 0) continue;
      const folder = join(manuals, path);
      if (!existsSync(folder)) {
        console.log(`Left out ${name}: there is no ${folder}.`);
        continue;
      }
      const site = await stage.site(folder);
      for (const [method, prepare] of chosen(METHODS, words)) {
        const ask = await prepare({ stage, name, manuals, site });
        await site.asked();
        for (const [style, queryOf] of chosen(STYLES, words)) {
          for (const { set, question } of questions) {
            const text = await ask(queryOf(question));
            const requests = (await site.asked()).length;
            const outcome = { question, text, requests, isAnswered: holdsAnswer(text, question) };
            const row = `${set}, ${style}|${method}`;
            rows.set(row, [...(rows.get(row) ?? []), outcome]);
            if (words.includes(EACH)) console.log(`${name}, ${style}, ${method}: ${describe(outcome)}`);
          }
        }
      }
    }
    printTable(
      ['Questions', 'Method', ...OUTCOME_COLUMNS],
      [...rows].map(([row, outcomes]) => [...row.split('|'), ...summarize(outcomes)]),
    );
  });
}

/** The entries that `words` names, or all if it names none. */
function chosen<Name extends string, Value>(choices: Record<Name, Value>, words: string[]): [Name, Value][] {
  const all = Object.entries(choices) as [Name, Value][];
  const named = all.filter(([name]) => words.includes(name));
  return named.length > 0 ? named : all;
}

function describe(outcome: Outcome): string {
  const { question, text, isAnswered, requests } = outcome;
  const verdict = question.kind === 'none' ? 'unanswerable' : isAnswered ? 'answered' : 'missed';
  return `${verdict}, ${isWeak(outcome) ? 'weak' : 'sure'}, ${requests} requests, ${estimateTokenCount(text)} tokens: ${question.query}`;
}
