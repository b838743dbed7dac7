import { Manual } from '../../bench/site-questions/manual.js';
import { type SiteName, type SiteQuestion, siteQuestionSets, withWordings } from '../../bench/support/questions.js';

export interface Folders {
  manuals: string;
  /** Keeps the converted manuals and the simulated crawls between runs. */
  cache: string;
}

/** A question, as typed or with its wordings. */
export interface Case {
  question: SiteQuestion;
  query: string;
  style: 'typed' | 'wordings';
}

/** Each manual with its training questions. One manual at a time, to bound memory. */
export function* casesBySite({ manuals, cache }: Folders): Generator<[SiteName, Manual, Case[]]> {
  const { first, more, littleKnown } = siteQuestionSets();
  const questions = [...first, ...more, ...littleKnown];
  for (const site of new Set(questions.map((question) => question.site))) {
    const cases = questions
      .filter((question) => question.site === site)
      .flatMap((question): Case[] => [
        { question, query: question.query, style: 'typed' },
        { question, query: withWordings(question), style: 'wordings' },
      ]);
    yield [site, new Manual(site, manuals, cache), cases];
  }
}

/** Counts how often something held, by name. */
export class Rates {
  readonly #counts = new Map<string, { held: number; all: number }>();

  add(name: string, hasHeld: boolean): void {
    const { held = 0, all = 0 } = this.#counts.get(name) ?? {};
    this.#counts.set(name, { held: held + Number(hasHeld), all: all + 1 });
  }

  print(): void {
    for (const [name, { held, all }] of [...this.#counts].sort()) {
      console.log(`${name}: ${held} of ${all} (${((100 * held) / all).toFixed(1)}%)`);
    }
  }
}
