// pdf-quality --corpus DIR [--only pdfs|pdf-tables] [--worst COUNT] [--peers DIR]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from './extraction/table.js';
import { loadConverters, type PdfConverter } from './pdf-quality/converters.js';
import { scorePage } from './pdf-quality/page-score.js';
import { scoreCellPairs } from './pdf-quality/table-score.js';
import { printTable } from './support/measure.js';

type Scores = Record<string, number | undefined>;

interface LabelledSet {
  /** Replaces `.pdf` in the name of a file's truth. */
  truthSuffix: string;
  score: (truth: string, markdown: string) => Scores;
  /** The figures to print for some mean scores, the main figure first. */
  figures: (means: Scores) => Scores;
}

interface Outcome {
  file: string;
  /** Every third file is set aside: no rule is written from such a file, and only the mean is shown. */
  isAside: boolean;
  scores: Scores;
  milliseconds: number;
}

const SETS: Record<string, LabelledSet> = {
  pdfs: { truthSuffix: '.md', score: scorePage, figures: (means) => means },
  'pdf-tables': {
    truthSuffix: '-str.xml',
    score: scoreCellPairs,
    figures: ({ precision = 0, recall = 0 }) => ({
      F1: (2 * precision * recall) / (precision + recall || 1),
      precision,
      recall,
    }),
  },
};

async function measure(folder: string, set: LabelledSet, converter: PdfConverter): Promise<Outcome[]> {
  const files = readdirSync(folder).filter((file) => file.endsWith('.pdf'));
  const outcomes: Outcome[] = [];
  for (const [index, file] of files.sort().entries()) {
    const started = performance.now();
    // A refused file scores as an empty one.
    const markdown = await Promise.resolve(join(folder, file))
      .then(converter)
      .catch(() => '');
    const milliseconds = performance.now() - started;
    const truth = readFileSync(join(folder, file.replace(/\.pdf$/, set.truthSuffix)), 'utf8');
    outcomes.push({ file, isAside: index % 3 === 2, scores: set.score(truth, markdown), milliseconds });
  }
  return outcomes;
}

function figuresOf(outcomes: Outcome[], set: LabelledSet): Scores {
  const meanOf = (name: string): number => mean(outcomes.flatMap(({ scores }) => scores[name] ?? []));
  const means = Object.keys(outcomes[0]?.scores ?? {}).map((name) => [name, meanOf(name)]);
  return { ...set.figures(Object.fromEntries(means)), 'ms a file': mean(outcomes.map((each) => each.milliseconds)) };
}

function printFigures(labels: string[], rows: { names: string[]; figures: Scores }[]): void {
  printTable(
    [...labels, ...Object.keys(rows[0]?.figures ?? {})],
    rows.map(({ names, figures }) => [
      ...names,
      ...Object.values(figures).map((figure) => figure || (figure === 0 ? 0 : '')),
    ]),
  );
  console.log();
}

export async function run(options: { corpus: string; only?: string; worst?: string; peers?: string }): Promise<void> {
  const { corpus, only, worst, peers } = options;
  if (only && !Object.hasOwn(SETS, only)) throw new Error(`--only takes ${Object.keys(SETS).join(' or ')}.`);
  const converters = await loadConverters(peers);
  for (const [setName, set] of Object.entries(SETS).filter(([name]) => !only || name === only)) {
    const rows: { names: string[]; figures: Scores }[] = [];
    let ownDesign: Outcome[] | undefined;
    for (const [name, converter] of Object.entries(converters)) {
      const all = await measure(join(corpus, setName), set, converter);
      const design = all.filter((each) => !each.isAside);
      ownDesign ??= design;
      for (const [part, outcomes] of Object.entries({ design, aside: all.filter((each) => each.isAside), all }))
        rows.push({ names: [name, `${part} (${outcomes.length})`], figures: figuresOf(outcomes, set) });
    }
    printFigures([setName, 'Files'], rows);
    if (!worst || !ownDesign) continue;
    const files = ownDesign.map((each) => ({ names: [each.file], figures: figuresOf([each], set) }));
    const mainFigure = ({ figures }: { figures: Scores }): number => Object.values(figures)[0] ?? 0;
    printFigures(['Worst design files'], files.sort((a, b) => mainFigure(a) - mainFigure(b)).slice(0, Number(worst)));
  }
}
