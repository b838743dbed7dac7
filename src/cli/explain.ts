import { oneLine } from '../core/text.js';
import { workerTask } from '../core/workers/task.js';
import type { explainFile } from '../formats/explain-file.js';
import type { ExplainedBlock, FeatureEffect } from '../html/main-content/explained-block.js';

export const explainTask = workerTask<typeof explainFile>('formats/explain-file', 'explainFile');

const TEXT_LENGTH = 100;
const INDENT = ' '.repeat(14);

function formatFeature({ name, value, effect }: FeatureEffect): string {
  return `${name}=${value} (${effect < 0 ? '' : '+'}${effect.toFixed(1)})`;
}

function formatBlock({ kind, element, text, kept, reason, score, features }: ExplainedBlock): string {
  const fate = (kept ? 'kept' : 'dropped').padEnd(7);
  const lines = [
    `${fate} ${(score?.toFixed(2) ?? '-').padStart(4)}  ${oneLine(text, TEXT_LENGTH) || '(no text)'}`,
    `${INDENT}why: ${reason}; ${kind} in ${element}`,
  ];
  if (features.length > 0) lines.push(`${INDENT}${features.map(formatFeature).join(', ')}`);
  return lines.join('\n');
}

/** The output of `extract --explain`: each block's fate, score and text, then the reason and the strongest features. */
export function formatExplanation(blocks: ExplainedBlock[]): string {
  const kept = blocks.filter((block) => block.kept).length;
  const legend = blocks.some(({ score }) => score !== undefined)
    ? 'A score is the probability of main content. After each feature stand the log-odds that it adds.'
    : 'Rules alone chose them, so there are no scores.';
  return [`Kept ${kept} of ${blocks.length} blocks. ${legend}`, '', ...blocks.map(formatBlock)].join('\n');
}
