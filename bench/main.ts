// npm run bench -- [NAME…] [--corpus DIR] [--manuals DIR] [--baseline DIR]. docs/benchmarks.md says what each one measures.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { messageOf } from '../build/core/errors.js';

/** The folder that each benchmark cannot run without. */
const NEEDS = {
  extraction: 'corpus',
  fidelity: 'corpus',
  facts: 'corpus',
  threads: 'corpus',
  'site-questions': 'manuals',
  recall: 'manuals',
  questions: 'manuals',
  pdf: 'manuals',
  'pdf-quality': 'corpus',
  startup: undefined,
  cache: 'manuals',
  crawl: 'manuals',
  render: undefined,
  browsing: undefined,
  service: undefined,
  workers: undefined,
  memory: undefined,
} as const;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    corpus: text,
    manuals: text,
    chart: text,
    sample: text,
    only: text,
    worst: text,
    peers: text,
    baseline: text,
  },
});

async function runOne(name: string): Promise<void> {
  if (!Object.hasOwn(NEEDS, name))
    throw new Error(`There is no such benchmark. Name ${Object.keys(NEEDS).join(', ')}.`);
  const need = NEEDS[name as keyof typeof NEEDS];
  if (need && !values[need]) return console.log(`Skipped: it needs --${need} DIR.`);
  await (await import(`./${name}.js`)).run(values);
}

// A developer's own settings, keys and proxy would change the figures.
for (const name of Object.keys(process.env)) {
  if (/^(WEBTRAWL_|BRAVE_|TAVILY_|SEARXNG_|PARALLEL_|KEENABLE_|EXA_|SERPER_|KAGI_)|^(https?|all)_proxy$/i.test(name))
    delete process.env[name];
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(NEEDS)) {
  console.log(`\n## ${name}\n`);
  await runOne(name).catch((error: unknown) => {
    console.error(`Failed: ${messageOf(error)}`);
    process.exitCode = 2;
  });
}
