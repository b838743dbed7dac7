// npx tsx training/ranking/main.ts links|passages --manuals DIR --cache DIR. docs/contributing.md gives the steps.
import { parseArgs } from 'node:util';
import { fitLinks } from './links.js';
import { fitPassages } from './passages.js';
import { runTrials } from './trials.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { manuals: { type: 'string' }, cache: { type: 'string' } },
});
const { manuals, cache } = values;
if (manuals && cache && positionals[0] === 'links') fitLinks({ manuals, cache });
else if (manuals && cache && positionals[0] === 'passages') fitPassages([...runTrials({ manuals, cache })]);
else {
  console.error('Usage: tsx training/ranking/main.ts links|passages --manuals DIR --cache DIR');
  process.exitCode = 2;
}
