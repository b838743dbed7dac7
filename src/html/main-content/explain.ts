import type { Element } from '../dom/tree.js';
import type { SegmentedPage } from '../segmented-page.js';
import type { ExplainedBlock } from './explained-block.js';
import { hasText } from './features/page-stats.js';
import { displayValue } from './features/scopes.js';
import { FEATURE_NAMES } from './features/table.js';
import { currentModel, type Prediction } from './model.js';
import { select } from './select.js';

const FEATURES_SHOWN = 4;
const PATH_LENGTH = 3;
const PLAIN_NAME = /^[a-z_][\w-]{0,39}$/i;

function selectorOf(element: Element): string {
  const steps: string[] = [];
  for (let step: Element | undefined = element; step?.parent && steps.length < PATH_LENGTH; step = step.parent) {
    const className = step.className.split(/\s+/, 8).find((name) => PLAIN_NAME.test(name));
    const suffix = PLAIN_NAME.test(step.id) ? `#${step.id}` : className ? `.${className}` : '';
    steps.unshift(`${PLAIN_NAME.test(step.tag) ? step.tag : '*'}${suffix}`);
  }
  return steps.join(' > ') || 'body';
}

function round(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function explainScore({ scores, matrix }: Prediction, row: number): Pick<ExplainedBlock, 'score' | 'features'> {
  const effects = currentModel().attribute(matrix, row);
  const direction = (scores[row] ?? 0) < 0.5 ? -1 : 1;
  const strength = (column: number): number => direction * (effects[column] ?? 0);
  const strongest = [...effects.keys()].sort((a, b) => strength(b) - strength(a)).slice(0, FEATURES_SHOWN);
  return {
    score: round(scores[row] ?? 0),
    features: strongest.map((column) => ({
      name: FEATURE_NAMES[column] ?? '',
      value: round(displayValue(FEATURE_NAMES[column] ?? '', matrix.code(column, row))),
      effect: round(effects[column] ?? 0),
    })),
  };
}

/** Each block with its score and fate. `written` is the final selection, if a thread or a listing revised it. */
export function explainBlocks(source: SegmentedPage, written?: Uint8Array): ExplainedBlock[] {
  const { kept, reasons, prediction } = select(source);
  const final = written ?? kept;
  return source.blocks.map((block, at) => ({
    kind: block.kind,
    element: selectorOf(block.element),
    text: hasText(block) ? block.text : block.runs.map(({ text }) => text).join(' '),
    kept: final[at] === 1,
    reason: final[at] === kept[at] ? (reasons[at] ?? 'score') : 'structure',
    ...(prediction && hasText(block) ? explainScore(prediction, prediction.rowOfBlock[at] ?? 0) : { features: [] }),
  }));
}
