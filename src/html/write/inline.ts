import {
  codeSpan,
  destination,
  type EscapeContext,
  escapeBrackets,
  escapeLineStart,
  escapeText,
  isWordCharacter,
  mayNeedEscape,
} from '../../markdown/escape.js';
import { BOLD, ITALIC, type Run, STRUCK } from '../blocks/block.js';
import { collapseWhitespace } from '../blocks/spacing.js';
import type { UrlResolver } from './urls.js';

export interface InlineContext {
  urls: UrlResolver;
  hasTex: boolean;
}

function findEscapeContext(runs: Run[], tex: boolean): EscapeContext {
  let stars = 0;
  let underscores = false;
  for (const { kind, text, style } of runs) {
    if (style & (BOLD | ITALIC)) stars += 2;
    if (kind === 'code') continue;
    const star = text.indexOf('*');
    if (star >= 0) stars += text.includes('*', star + 1) ? 2 : 1;
    underscores ||= text.includes('_') && /_(?![\p{L}\p{N}_])/u.test(text);
  }
  return { stars: stars > 1, underscores, tex };
}

/** Builds one line, moving spaces out of markup and never doubling them. */
class MarkdownLine {
  /** The line so far, less a final `!`. That is held back, since it needs an escape if a link follows: `![` starts an image. */
  #settled = '';
  /** The last character written, kept apart because reading the end of a growing string copies it. */
  last = '';
  startsWithSpace = false;
  pendingSpace = false;

  get text(): string {
    return this.last === '!' ? `${this.#settled}!` : this.#settled;
  }

  write(markdown: string): void {
    if (markdown === '') return;
    const first = markdown[0];
    if (this.last === '!') this.#settled += first === '[' && !this.pendingSpace ? '\\!' : '!';
    // Marks that touch would read as one piece of markup.
    const merges = first === this.last && (first === '~' || first === '`');
    if (merges || (this.pendingSpace && this.last !== '')) this.#settled += ' ';
    else if (this.last === ']' && first === '(') this.#settled += '\\';
    this.last = markdown.slice(-1);
    this.#settled += this.last === '!' ? markdown.slice(0, -1) : markdown;
    this.pendingSpace = false;
  }

  space(): void {
    if (this.last === '') this.startsWithSpace = true;
    this.pendingSpace = true;
  }

  /** Writes `markdown` in place of the text of `inner`, with that text's outer spaces. */
  wrap(inner: MarkdownLine, markdown: string): void {
    if (inner.startsWithSpace) this.space();
    this.write(markdown);
    if (inner.pendingSpace) this.space();
  }
}

class InlineWriter {
  readonly #escaping: EscapeContext;
  readonly #runs: Run[];
  readonly #context: InlineContext;

  constructor(runs: Run[], context: InlineContext) {
    this.#runs = runs;
    this.#context = context;
    this.#escaping = findEscapeContext(runs, context.hasTex);
  }

  /** Writes runs `[from, to)`, grouped by each of the style bits in `styles` and then by link. */
  styled(line: MarkdownLine, from: number, to: number, styles: number): void {
    const mask = styles & STRUCK || styles;
    for (let start = from, end = from; start < to; start = end) {
      const style = (this.#runs[start]?.style ?? 0) & mask;
      while (end < to && ((this.#runs[end]?.style ?? 0) & mask) === style) end++;
      const inner = style ? new MarkdownLine() : line;
      if (mask === STRUCK) this.styled(inner, start, end, BOLD | ITALIC);
      else this.#linked(inner, start, end);
      if (!style) continue;
      const mark = style === STRUCK ? '~~' : this.#emphasis(line, inner, style, end);
      line.wrap(inner, inner.text && mark + inner.text + mark);
    }
  }

  /** The emphasis mark for `inner`. There is none inside a word, which it would split, or around code or punctuation alone. */
  #emphasis(line: MarkdownLine, inner: MarkdownLine, style: number, end: number): string {
    const next = this.#runs[end];
    const touchesBefore =
      !line.pendingSpace && !inner.startsWithSpace && (isWordCharacter(line.last) || /[*_]/.test(line.last));
    const touchesAfter =
      !inner.pendingSpace && next?.kind === 'text' && isWordCharacter(collapseWhitespace(next.text.slice(0, 8))[0]);
    const isCode = inner.last === '`' && inner.text.startsWith('`');
    if (touchesBefore || touchesAfter || isCode || !isWordCharacter(inner.text)) return '';
    return style & BOLD ? '**' : '*';
  }

  #linked(line: MarkdownLine, from: number, to: number): void {
    for (let start = from, end = from; start < to; start = end) {
      const link = this.#runs[start]?.link;
      while (end < to && this.#runs[end]?.link === link) end++;
      const url = link && this.#context.urls.target(link.attribute('href') ?? '');
      const inner = url ? new MarkdownLine() : line;
      for (let at = start; at < end; at++) this.#leaf(inner, this.#runs[at] as Run, Boolean(url));
      if (!url) continue;
      const isOwnPicture =
        end - start === 1 && this.#runs[start]?.kind === 'image' && /\.(?:jpe?g|png|gif|webp|avif|svg)$/i.test(url);
      if (inner.text === '' || isOwnPicture) line.wrap(inner, inner.text);
      else if (inner.text === url && /^https?:[^<> ]+$/.test(url)) line.wrap(inner, `<${url}>`);
      else line.wrap(inner, `[${inner.text}](${destination(url)})`);
    }
  }

  #leaf(line: MarkdownLine, run: Run, inLink: boolean): void {
    const text = collapseWhitespace(run.text);
    const core = text.trim();
    if (text.startsWith(' ')) line.space();
    if (run.kind === 'image' || run.kind === 'embed') {
      const url = run.kind === 'embed' && inLink ? '' : this.#context.urls.target(run.source);
      const label = escapeBrackets(escapeText(core, this.#escaping));
      line.write(`${run.kind === 'image' ? '!' : ''}[${label}]${url ? `(${destination(url)})` : ''}`);
    } else if (core === '') return;
    else if (run.kind === 'text') {
      const escaped = escapeText(core, this.#escaping);
      line.write(inLink ? escapeBrackets(escaped) : escaped);
    } else if (run.kind === 'code') line.write(codeSpan(run.source || core));
    else line.write(run.kind === 'math' ? `$${core}$` : core);
    if (text.endsWith(' ')) line.space();
  }
}

/** The Markdown of a block's runs. If `lineBreak` is a newline, text that would start another block on a line is escaped. */
export function writeInline(runs: Run[], context: InlineContext, lineBreak: '\n' | ' ' | '<br>'): string {
  const only = runs.length === 1 ? runs[0] : undefined;
  if (only?.kind === 'text' && only.style === 0 && !only.link) {
    const plain = collapseWhitespace(only.text).trim();
    const text = mayNeedEscape(plain) ? escapeText(plain, findEscapeContext(runs, context.hasTex)) : plain;
    return lineBreak === '\n' ? escapeLineStart(text) : text;
  }
  const writer = new InlineWriter(runs, context);
  let markdown = '';
  for (let start = 0, end = 0; start < runs.length; start = ++end) {
    while (end < runs.length && runs[end]?.kind !== 'break') end++;
    const line = new MarkdownLine();
    writer.styled(line, start, end, BOLD | ITALIC | STRUCK);
    const { text } = line;
    if (text !== '') markdown += (markdown && lineBreak) + (lineBreak === '\n' ? escapeLineStart(text) : text);
  }
  return markdown;
}
