import { fencedCode } from '../../markdown/escape.js';
import { type StyledSpan, writeSpans } from '../../markdown/spans.js';
import { writeTable } from '../../markdown/table.js';
import type { ContinuedTables } from './continued-tables.js';
import { drop, type Leading } from './leading.js';
import { ListNesting } from './lists.js';
import { continuesProse, renderProse } from './paragraphs.js';
import type { FoundTable, PdfLine } from './types.js';
import type { Unwrapper } from './wrapping.js';

const MAX_CODE_GAP = 80;

function renderInline(spans: StyledSpan[]): string {
  return writeSpans(spans).join(' ');
}

function renderTable(rows: FoundTable['rows'], unwrapper: Unwrapper): string {
  return writeTable(rows.map((row) => row.map((cell) => renderInline(unwrapper.join(cell)))));
}

function renderCode(lines: PdfLine[], leading: number): string {
  const left = lines.reduce((least, line) => Math.min(least, line.x), Number.POSITIVE_INFINITY);
  const texts = lines.map((line, index) => {
    const pitch = line.size * 0.6;
    const [sample] = line.cells[0]?.runs ?? [];
    const advance = sample?.isMonospace ? (sample.right - sample.x) / sample.text.length : pitch;
    let edge = left;
    let text = drop(lines[index - 1] ?? line, line) > leading * 1.5 ? '\n' : '';
    for (const run of line.cells.flatMap((cell) => cell.runs)) {
      text += ' '.repeat(Math.min(MAX_CODE_GAP, Math.max(0, Math.round((run.x - edge) / advance)))) + run.text;
      edge = run.right;
    }
    return text;
  });
  const code = texts.join('\n');
  return fencedCode(code);
}

/** One page's lines as Markdown blocks. */
export function writeBlocks(
  lines: PdfLine[],
  style: { leading: Leading; unwrapper: Unwrapper; tables: ContinuedTables },
): string[] {
  const { unwrapper, tables } = style;
  tables.startPage(lines);
  const nesting = new ListNesting();
  const blocks: string[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const first = lines[start] as PdfLine;
    const leading = style.leading(first.size);
    const takeWhile = (belongs: (above: PdfLine, line: PdfLine) => boolean): PdfLine[] => {
      for (let line = lines[end]; line && !line.level && belongs(lines[end - 1] as PdfLine, line); line = lines[end])
        end++;
      return lines.slice(start, end);
    };
    if (first.level || first.table || first.isMonospace) nesting.close();
    if (first.table) blocks.push(renderTable(tables.withHeader(first.table.rows, start, end), unwrapper));
    else if (first.level) blocks.push(`${'#'.repeat(first.level)} ${renderInline(first.spans)}`);
    else if (first.isMonospace) {
      const code = takeWhile((above, line) => line.isMonospace && Math.abs(drop(above, line)) < leading * 3.5);
      blocks.push(renderCode(code, leading));
    } else {
      const prose = takeWhile((above, line) => continuesProse(above, line, lines[end + 1], leading));
      blocks.push(renderProse(prose, unwrapper, nesting));
    }
  }
  return blocks;
}
