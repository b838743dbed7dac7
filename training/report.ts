import { FEATURE_NAMES } from '../build/html/main-content/features/table.js';

/** The training report, in Markdown: what the model learnt from, and every feature by its importance. */
export function formatReport(importance: Float64Array, pages: number, seed: number): string {
  const total = importance.reduce((sum, gain) => sum + gain, 0) || 1;
  const rows = [...importance.keys()]
    .sort((a, b) => importance[b] - importance[a])
    .map((column) => `| \`${FEATURE_NAMES[column]}\` | ${((100 * importance[column]) / total).toFixed(2)}% |`);
  return `# Training report

Written by \`npm run train\`, from ${pages.toLocaleString('en')} pages with seed ${seed}. A feature's importance is its
share of the gain of all the trees' tests. \`src/html/main-content/features/table.ts\` defines the ${rows.length} features.

| Feature | Importance |
|---|---|
${rows.join('\n')}
`;
}
