// DrawingML, which all three formats use for shapes and their text, pictures, charts and diagrams.

import { groupBy } from '../../core/collections.js';
import { hasLinks } from '../../markdown/link-syntax.js';
import { resolveHyperlink } from '../../markdown/links.js';
import { type SpanStyle, type StyledSpan, writeLink, writeSpans } from '../../markdown/spans.js';
import { writeTable } from '../../markdown/table.js';
import { readChart } from './chart.js';
import type { PartContext } from './context.js';
import {
  bulletLabel,
  flattenBlocks,
  formatCounter,
  joinBlocks,
  type ListBlock,
  listLevel,
  writeParagraph,
} from './lists.js';
import { readMath } from './math.js';
import { mapSymbols } from './symbols.js';
import { child, children, descendants, isTrue, type XmlElement } from './xml.js';

function linkAddress(properties: XmlElement | undefined, { part, url }: PartContext): string | undefined {
  return resolveHyperlink(part.address(child(properties, 'hlinkClick')?.attributes.relationshipId), url);
}

function readSpans(paragraph: XmlElement, context: PartContext): StyledSpan[] {
  return descendants(paragraph, 'r', 'fld', 'br', 'oMath', 'oMathPara').map((run) => {
    if (run.name === 'br') return { text: '\n' };
    if (run.name.startsWith('oMath')) return readMath(run);
    const properties = child(run, 'rPr');
    const { baseline = '0', strike = 'noStrike', b, i } = properties?.attributes ?? {};
    const shift = Number.parseFloat(baseline);
    const style: SpanStyle = {
      emphasis: isTrue(b) ? '**' : isTrue(i) ? '*' : undefined,
      isStruck: strike !== 'noStrike',
      script: shift > 0 ? 'sup' : shift < 0 ? 'sub' : undefined,
      url: linkAddress(properties, context),
    };
    const font = (name: string): string | undefined => child(properties, name)?.attributes.typeface;
    const text = (child(run, 't')?.text ?? '').replace(/[\uf020-\uf0ff]/g, (symbol) => mapSymbols(symbol, font('sym')));
    return { ...style, text: mapSymbols(text, font('latin')) };
  });
}

/** The label for a scheme such as `alphaLcParenR`. */
function autoNumber(count: number, scheme: string): string {
  const [, kind, letterCase] = /^(alpha|roman)([LU])c/.exec(scheme) ?? [];
  const format = kind && (letterCase === 'L' ? 'lower' : 'upper') + (kind === 'alpha' ? 'Letter' : 'Roman');
  const text = formatCounter(count, format);
  if (scheme.endsWith('ParenBoth')) return `(${text})`;
  return text + (scheme.endsWith('ParenR') ? ')' : '.');
}

/** A text body's paragraphs. `listStyles` are those that it inherits its bullets from, nearest first. */
export function readTextBody(
  body: XmlElement | undefined,
  context: PartContext,
  listStyles: (XmlElement | undefined)[] = [],
): ListBlock[] {
  const styles = [child(body, 'lstStyle'), ...listStyles];
  const counts: number[] = [];
  return children(body, 'p').flatMap((paragraph): ListBlock[] => {
    const text = writeParagraph(writeSpans(readSpans(paragraph, context)));
    if (!text) return [];
    const own = child(paragraph, 'pPr');
    const level = listLevel(own?.attributes.lvl);
    const [bullet] = [own, ...styles.map((style) => child(style, `lvl${level + 1}pPr`))].flatMap((properties) =>
      descendants(properties, 'buNone', 'buChar', 'buBlip', 'buAutoNum'),
    );
    const { type = '', startAt = '1', char = '' } = bullet?.attributes ?? {};
    const earlier = counts[level] ?? 0;
    counts.length = level;
    if (!bullet || bullet.name === 'buNone') return [{ text }];
    if (bullet.name !== 'buAutoNum') return [{ text, item: { level, label: bulletLabel(char) } }];
    counts[level] = earlier + 1;
    return [{ text, item: { level, label: autoNumber(Number(startAt) + earlier, type) } }];
  });
}

/** Each cell of a merge is in the file, and those that it covers repeat its value. */
function readTable(table: XmlElement, context: PartContext): string {
  const rows: string[][] = [];
  for (const row of children(table, 'tr')) {
    const cells: string[] = [];
    for (const cell of children(row, 'tc')) {
      if (isTrue(cell.attributes.hMerge)) cells.push(cells.at(-1) ?? '');
      else if (isTrue(cell.attributes.vMerge)) cells.push(rows.at(-1)?.[cells.length] ?? '');
      else cells.push(flattenBlocks(readTextBody(child(cell, 'txBody'), context)));
    }
    rows.push(cells);
  }
  return writeTable(rows);
}

/** SmartArt as a list of its texts, nested as its boxes are. */
function readDiagram(data: XmlElement | undefined, context: PartContext): string {
  const points = children(child(data, 'ptLst'), 'pt');
  const byId = new Map(points.map((point) => [point.attributes.modelId, point]));
  const connections = children(child(data, 'cxnLst'), 'cxn')
    .map(({ attributes }) => attributes)
    .filter(({ type = 'parOf' }) => type === 'parOf')
    .sort((a, b) => Number(b.srcOrd) - Number(a.srcOrd));
  const below = groupBy(connections, ({ srcId }) => srcId);
  const blocks: ListBlock[] = [];
  const seen = new Set<XmlElement>();
  const roots = points.filter(({ attributes }) => attributes.type === 'doc');
  const pending = [...roots, ...points].reverse().map((point) => ({ point, depth: -1 }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { point, depth } = next;
    if (seen.has(point)) continue;
    seen.add(point);
    const text = flattenBlocks(readTextBody(child(point, 't'), context), ' ');
    blocks.push({ text, item: { level: listLevel(String(depth)), label: '' } });
    for (const { destId } of below.get(point.attributes.modelId) ?? []) {
      const inner = byId.get(destId);
      if (inner) pending.push({ point: inner, depth: depth + 1 });
    }
  }
  return joinBlocks(blocks);
}

/** The element that holds a shape's name, alt text and link. */
export function shapeProperties(shape: XmlElement): XmlElement | undefined {
  return child(shape, 'docPr') ?? child(shape.children[0], 'cNvPr');
}

/** Gives Markdown the link that a click on its shape follows. */
export function withShapeLink(text: string, shape: XmlElement, context: PartContext): string {
  const url = linkAddress(shapeProperties(shape), context);
  if (!url) return text;
  const canBeLabel = text !== '' && !text.includes('\n') && !hasLinks(text);
  return canBeLabel ? writeLink(text, url) : `${text}\n\n${writeLink(url, url)}`.trim();
}

/** A picture, table, chart, diagram or embedded object: a marker, then whatever it holds as text. */
export function readGraphic(shape: XmlElement, context: PartContext): string[] {
  const { part, omissions } = context;
  const { descr, title } = shapeProperties(shape)?.attributes ?? {};
  const description = descr || title || '';
  const mark = (kind: string, detail = description): string =>
    withShapeLink(omissions.markObject(kind, detail), shape, context);
  const [content] = descendants(shape, 'tbl', 'chart', 'relIds', 'oleObj', 'videoFile', 'audioFile', 'blipFill');
  switch (content?.name) {
    case 'tbl':
      return [readTable(content, context)];
    case 'chart':
      return readChart(part.follow(content.attributes.relationshipId)?.root, description, context);
    case 'relIds':
      return [mark('diagram'), readDiagram(part.follow(content.attributes.dm)?.root, context)];
    case 'oleObj':
      return [mark('embedded object', description || content.attributes.progId)];
    case 'videoFile':
    case 'audioFile':
      return [mark(content.name.replace('File', ''))];
    default:
      return [mark(content || shape.name === 'pic' ? 'image' : 'drawing')];
  }
}
