// A Jupyter notebook (nbformat 3 or 4) as Markdown: its prose, its code, and what the code printed.

import { tryParseJson } from '../core/json.js';
import { enforce } from '../core/limits.js';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { dropInvisible, dropTerminalEscapes, oneLine } from '../core/text.js';
import { extractPage } from '../html/extract.js';
import { fenceLines, scanBlocks } from '../markdown/blocks.js';
import { fencedCode } from '../markdown/escape.js';
import { escapeInline, marker } from '../markdown/spans.js';
import { describeMarkdown } from './markdown.js';
import { newPage } from './source.js';

type Fields = Record<string, unknown>;

const MAX_CELLS_AND_OUTPUTS = 100_000;
const MAX_LABEL = 200;
/** What Python prints for an object that has no text of its own, such as `<Figure size 640x480 with 1 Axes>`. */
const PLACEHOLDER = /^(?:<[^\n]*>)?$/;
const PICTURE = /^(?:image\/|png$|jpeg$|svg$)/;
const EMBEDDED_IMAGE = /!\[([^[\]\n]{0,1000})\]\(\s*<?(?:data|attachment):[^()]*\)/g;
const EMBEDDED_IMG_TAG = /<img\b[^<>]{0,1000}?\bsrc=["']?(?:data|attachment):[^<>]*>/gi;
const BASE64 = /;base64,[\w+/=]{100}[\w+/=]*/g;

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

/** A notebook stores a text as one string or as a list of lines. */
function joined(value: unknown, separator = ''): string {
  return [value]
    .flat()
    .filter((part) => typeof part === 'string')
    .join(separator);
}

function clean(text: string): string {
  return dropInvisible(dropTerminalEscapes(text).replace(/\r\n?/g, '\n')).replace(/^\n+/, '').trimEnd();
}

/** Printed text as a terminal leaves it: a progress bar redraws its line after each carriage return. */
function printed(label: string, text: string): string {
  const lines = text.split('\n').map((line) => line.split('\r').findLast((part) => part.trim() !== '') ?? '');
  const shown = clean(lines.join('\n'));
  return shown && `${label}:\n\n${fencedCode(shown)}`;
}

class NotebookWriter {
  /** A picture, a widget or other data was replaced by a marker. */
  hasOmitted = false;

  constructor(
    private readonly url: string,
    private readonly language: string,
  ) {}

  cell(cell: Fields): string[] {
    const source = clean(joined(cell.source ?? cell.input));
    if (cell.cell_type === 'markdown') return [this.#prose(source)];
    if (cell.cell_type === 'heading')
      return [`${'#'.repeat(Math.min(6, Math.abs(Number(cell.level)) || 1))} ${source}`];
    const code = source && fencedCode(source, cell.cell_type === 'code' ? this.language : '');
    return [code, ...mergeStreams(listOf(cell.outputs)).map((output) => this.#output(output))];
  }

  withoutBase64(text: string): string {
    return text.replace(BASE64, () => `;${this.#omit('base64 data')}`);
  }

  #omit(kind: string, detail = ''): string {
    this.hasOmitted = true;
    return marker(kind, escapeInline(oneLine(detail, MAX_LABEL)));
  }

  /** A fence that a cell leaves open ends with the cell. */
  #prose(source: string): string {
    const text = source
      .replace(EMBEDDED_IMAGE, (_image, alt: string) => this.#omit('image', alt))
      .replace(EMBEDDED_IMG_TAG, (tag) => this.#omit('image', /\balt=["']([^"']*)/i.exec(tag)?.[1]));
    const last = scanBlocks({ text, isMarkdown: true }).at(-1);
    return last?.kind === 'fenced' && last.end === last.bodyEnd ? `${text}\n${fenceLines(text, last).closing}` : text;
  }

  #output(output: Fields): string {
    const { output_type: type, data: bundle, metadata: _metadata, prompt_number: _number, ...inline } = output;
    if (type === 'stream') return printed(output.name === 'stderr' ? 'Output (stderr)' : 'Output', joined(output.text));
    if (type === 'error' || type === 'pyerr') {
      const [name, traceback] = [joined(output.ename), joined(output.traceback, '\n')];
      const summary = name && traceback.includes(name) ? '' : `${name}: ${joined(output.evalue)}`;
      return printed('Error', `${traceback}\n${summary}`);
    }
    const data = fieldsOf(bundle ?? inline);
    const types = Object.keys(data);
    const plain = joined(data['text/plain'] ?? data.text);
    const isPlaceholder = PLACEHOLDER.test(clean(plain));
    if (types.some((each) => PICTURE.test(each))) {
      return isPlaceholder
        ? this.#omit('image', clean(plain).slice(1, -1))
        : `${printed('Output', plain)}\n\n${this.#omit('image')}`;
    }
    if (!isPlaceholder) return printed('Output', plain);
    const rich = this.#rich(data);
    if (rich) return `Output:\n\n${rich}`;
    const other = types.find((each) => each !== 'text/plain' && each !== 'text');
    return other ? this.#omit('interactive output', other) : printed('Output', plain);
  }

  #rich(data: Fields): string {
    const written = clean(joined(data['text/markdown'] ?? data['text/latex'] ?? data.latex));
    if (written) return this.#prose(written);
    const html = joined(data['text/html'] ?? data.html);
    if (html) return extractPage(html, { url: this.url, wholePage: true }).text;
    const json = data['application/json'];
    return json === undefined ? '' : fencedCode(clean(JSON.stringify(json)), 'json');
  }
}

/** Joins neighbouring outputs of one stream, which a kernel cuts wherever it flushes. */
function mergeStreams(outputs: Fields[]): Fields[] {
  const merged: Fields[] = [];
  for (const output of outputs) {
    const last = merged.at(-1);
    if (last?.output_type === 'stream' && output.output_type === 'stream' && last.name === output.name)
      last.text = joined(last.text) + joined(output.text);
    else merged.push(output);
  }
  return merged;
}

/** Undefined if `source` is not a notebook's JSON. */
export function readNotebook(source: string, url: string): Page | undefined {
  const notebook = fieldsOf(tryParseJson(source));
  if (!Array.isArray(notebook.cells ?? notebook.worksheets)) return undefined;
  const cells = [notebook, ...listOf(notebook.worksheets)].flatMap((sheet) => listOf(sheet.cells));
  const size = cells.reduce((sum, { outputs }) => sum + 1 + listOf(outputs).length, 0);
  enforce(size, MAX_CELLS_AND_OUTPUTS, 'cells and outputs');
  const { language_info: info, kernelspec: kernel } = fieldsOf(notebook.metadata);
  const named = fieldsOf(info).name ?? fieldsOf(kernel).language ?? cells.find((cell) => cell.language)?.language;
  const writer = new NotebookWriter(url, /^[\w+#-]{1,30}/.exec(joined(named))?.[0].toLowerCase() ?? '');
  const blocks = cells.flatMap((cell) => writer.cell(cell)).filter(Boolean);
  const text = writer.withoutBase64(blocks.join('\n\n'));
  const omitted = 'Pictures, widgets and embedded data cannot be given as text. A marker stands for each.';
  const notices = writer.hasOmitted ? [notice('objects_omitted', omitted)] : [];
  return newPage(url, 'notebook', { ...describeMarkdown(text, url), text, isMarkdown: true, notices });
}
