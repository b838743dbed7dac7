import { oneLine } from '../../core/text.js';
import { escapeInline, marker } from '../../markdown/spans.js';
import { writeTable } from '../../markdown/table.js';
import type { PartContext } from './context.js';
import { checkLimit, MAX_CELLS } from './limits.js';
import { compileNumberFormat } from './number-format.js';
import { child, descendants, textBelow, type XmlElement } from './xml.js';

/** The values that a chart keeps a copy of, by their index. */
type Points = Map<number, string>;

/** Categories with several levels are joined. */
function readPoints(source: XmlElement | undefined): Points {
  const points = new Map<number, string>();
  const [numbers] = descendants(source, 'numCache', 'numLit');
  const show = compileNumberFormat(child(numbers, 'formatCode')?.text);
  for (const point of descendants(source, 'pt')) {
    const stored = child(point, 'v')?.text ?? '';
    const text = numbers && stored && Number.isFinite(Number(stored)) ? show(Number(stored)) : stored;
    const index = Number(point.attributes.idx);
    points.set(index, [escapeInline(oneLine(text)), points.get(index)].filter(Boolean).join(' '));
  }
  return points;
}

function readName(element: XmlElement | undefined): string {
  const paragraphs = descendants(child(element, 'tx'), 'p', 'v');
  return escapeInline(oneLine(paragraphs.map((each) => textBelow(each) || each.text).join(' ')));
}

/** A marker with the chart's titles, then its data: one table for the series that share their categories. */
export function readChart(root: XmlElement | undefined, description: string, { omissions }: PartContext): string[] {
  const chart = child(root, 'chart');
  const axes = descendants(child(chart, 'plotArea'), 'title').map(readName).filter(Boolean);
  const title = readName(child(chart, 'title')) || escapeInline(oneLine(description));
  const tables = new Map<string, { labels: Points; series: { name: string; points: Points }[] }>();
  for (const series of descendants(chart, 'ser')) {
    const labels = readPoints(child(series, 'cat') ?? child(series, 'xVal'));
    const points = readPoints(child(series, 'val') ?? child(series, 'yVal'));
    if (points.size === 0) continue;
    const key = JSON.stringify([...labels]);
    const table = tables.get(key) ?? { labels, series: [] };
    table.series.push({ name: readName(series), points });
    const sizes = readPoints(child(series, 'bubbleSize'));
    if (sizes.size > 0) table.series.push({ name: `${readName(series)} size`, points: sizes });
    tables.set(key, table);
  }
  if (tables.size === 0) omissions.add('objects_omitted');
  const data = [...tables.values()].map(({ labels, series }) => {
    const indexes = [...new Set([...labels.keys(), ...series.flatMap(({ points }) => [...points.keys()])])];
    checkLimit(indexes.length * series.length, MAX_CELLS, 'cells in one table');
    const rows = indexes
      .sort((a, b) => a - b)
      .map((index) => [labels.get(index), ...series.map(({ points }) => points.get(index))]);
    return writeTable([['', ...series.map(({ name }) => name)], ...rows]);
  });
  return [marker('chart', [title, axes.length > 0 && `axes: ${axes.join(', ')}`].filter(Boolean).join('; ')), ...data];
}
