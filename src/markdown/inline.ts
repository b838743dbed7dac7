import { decodeHTMLStrict } from 'entities/decode';
import { lastAtOrBefore, type Span } from '../core/page-text.js';
import { dropInvisible } from '../core/text.js';
import type { MarkdownBlock } from './blocks.js';
import { Emphasis } from './emphasis.js';

/** Markup at `[start, end)`, and what a reader sees in its place. It never holds a line break. */
export interface Markup extends Span {
  shown: string;
  /** Set on the two ends of a link or image: `[` and `](target)`. */
  link?: 'opening' | 'target';
}

/** What reading inline markup needs to know of the block that holds it. */
export type BlockContext = Pick<MarkdownBlock, 'kind' | 'references'>;

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
const AUTOLINK = /<(?:[a-z][a-z\d+.-]{1,31}:[^\s<>]*|[\w.+-]+@[\w.-]+)>/iy;
const TAG =
  /<\/?(a|b|br|code|del|details|div|em|i|img|ins|kbd|mark|p|small|span|strong|su[bp]|summary|u)(?: [^<>\n]*)?\/?>/y;
const ENTITY = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|([a-z][a-z\d]{1,30}));/iy;
const FORMULA = /\$[^\s$`](?:[^$`\n]{0,500}[^\s$`\\])?\$(?!\w)/y;
const REFERENCE = /\[([^[\]\n]{0,200})\]/y;
const IN_ANGLES = /<[^<>\n]*>/y;
const TITLE_AND_END = /(?: +(?:"(?:[^"\\\n]|\\.){0,999}"|'[^'\n]{0,999}'))? *\)/y;
/** A bound on nesting keeps a line of unclosed links linear. */
const MAX_NESTING = 8;
const SPACE = 32;

/** Finds the inline markup of a paragraph, a heading or a table's rows, in linear time and in no set order. */
export function inlineMarkup(source: string, context: BlockContext): Markup[] {
  return new InlineScanner(source, context).scan();
}

class InlineScanner {
  readonly #source: string;
  readonly #inTable: boolean;
  readonly #references: BlockContext['references'];
  readonly #found: Markup[] = [];
  readonly #brackets: Span[] = [];
  readonly #emphasis: Emphasis;
  #tickRuns: Map<number, number[]> | undefined;

  constructor(source: string, { kind, references }: BlockContext) {
    this.#source = source;
    this.#inTable = kind === 'table';
    this.#references = references;
    this.#emphasis = new Emphasis(source, (start, end) => this.#hide(start, end));
  }

  scan(): Markup[] {
    const special = this.#inTable ? /[\\[\]<&$|\n]|!\[|`+|\*+|_+|~+/g : /[\\[\]<&$]|!\[|`+|\*+|_+|~+/g;
    for (let hit = special.exec(this.#source); hit; hit = special.exec(this.#source)) {
      special.lastIndex = this.#take(hit.index, special.lastIndex);
    }
    return this.#found;
  }

  /** Handles the special characters at `[start, end)`, and returns where to go on. */
  #take(start: number, end: number): number {
    switch (this.#source[start]) {
      case '\\':
        return this.#escape(start);
      case '`':
        return this.#codeSpan(start, end);
      case '!':
      case '[':
        this.#brackets.push({ start, end });
        return end;
      case ']':
        return this.#link(start);
      case '<':
        return this.#angle(start);
      case '&':
        return this.#entity(start);
      case '$':
        return start + (this.#at(FORMULA, start)?.[0].length ?? 1);
      case '|':
      case '\n':
        this.#brackets.length = 0;
        this.#emphasis.forget();
        return end;
      default:
        this.#emphasis.take(start, end);
        return end;
    }
  }

  #at(pattern: RegExp, index: number): RegExpExecArray | null {
    pattern.lastIndex = index;
    return pattern.exec(this.#source);
  }

  #hide(start: number, end: number, shown = '', link?: Markup['link']): number {
    this.#found.push({ start, end, shown, link });
    return end;
  }

  #escape(start: number): number {
    const next = this.#source.charAt(start + 1);
    if (next === '\n' || next === '\r') return this.#hide(start, start + 1);
    return ASCII_PUNCTUATION.test(next) ? this.#hide(start, start + 1) + 1 : start + 1;
  }

  #codeSpan(start: number, end: number): number {
    this.#tickRuns ??= tickRuns(this.#source);
    const runs = this.#tickRuns.get(end - start) ?? [];
    const close = runs[lastAtOrBefore(runs, start, Number) + 1];
    if (close === undefined) return end;
    const code = this.#source.slice(end, close);
    if (this.#inTable && code.includes('\n')) return end;
    const padding = code.startsWith(' ') && code.endsWith(' ') && code.trim() !== '' ? 1 : 0;
    this.#hide(start, end + padding);
    if (this.#inTable) for (const pipe of code.matchAll(/\\\|/g)) this.#hide(end + pipe.index, end + pipe.index + 1);
    return this.#hide(close - padding, close + end - start);
  }

  #link(start: number): number {
    const opening = this.#brackets.pop();
    const end = opening && (targetEnd(this.#source, start + 1) ?? this.#referenceEnd(opening, start + 1));
    if (!opening || !end) return start + 1;
    this.#hide(opening.start, opening.end, '', 'opening');
    return this.#hide(start, end, '', 'target');
  }

  /** `[text][label]`, `[label][]` and `[label]` are links only where the page defines the label: `grid[x][y]` is not. */
  #referenceEnd(opening: Span, start: number): number | undefined {
    if (!this.#references || this.#source[start] === ':') return undefined;
    const [reference = '', named] = this.#at(REFERENCE, start) ?? [];
    const label = named || this.#source.slice(opening.end, Math.min(start - 1, opening.end + 200));
    return this.#references.has(label.toLowerCase()) ? start + reference.length : undefined;
  }

  #angle(start: number): number {
    const autolink = this.#at(AUTOLINK, start)?.[0];
    if (autolink) {
      this.#hide(start, start + 1);
      return this.#hide(start + autolink.length - 1, start + autolink.length);
    }
    const tag = this.#at(TAG, start);
    return tag ? this.#hide(start, start + tag[0].length, tag[1] === 'br' ? ' ' : '') : start + 1;
  }

  #entity(start: number): number {
    const [entity, decimal, hexadecimal, name] = this.#at(ENTITY, start) ?? [];
    if (!entity) return start + 1;
    const code = Number(decimal ?? `0x${hexadecimal}`);
    const isPrintable =
      code >= 32 && (code < 0x7f || (code >= 0xa0 && code < 0xd800) || (code >= 0xe000 && code < 0xe0000));
    const shown = (name || isPrintable) && dropInvisible(decodeHTMLStrict(entity)).replace(/\s/, ' ');
    return typeof shown === 'string' && shown !== entity ? this.#hide(start, start + entity.length, shown) : start + 1;
  }
}

/** Where the runs of backticks start, by their length. */
function tickRuns(source: string): Map<number, number[]> {
  const runs = new Map<number, number[]>();
  for (let start = source.indexOf('`'), end = 0; start >= 0; start = source.indexOf('`', end)) {
    for (end = start; source[end] === '`'; ) end++;
    const starts = runs.get(end - start);
    if (starts) starts.push(start);
    else runs.set(end - start, [start]);
  }
  return runs;
}

/** The end of the `(address "title")` at `start`, if there is one. */
function targetEnd(source: string, start: number): number | undefined {
  if (source[start] !== '(') return undefined;
  IN_ANGLES.lastIndex = start + 1;
  let at = IN_ANGLES.test(source) ? IN_ANGLES.lastIndex : start + 1;
  for (let depth = 0; source.charCodeAt(at) > SPACE && depth <= MAX_NESTING; at++) {
    const character = source[at];
    if (character === '\\' && source.charCodeAt(at + 1) > SPACE) at++;
    else if (character === '(') depth++;
    else if (character === ')' && depth-- === 0) return at + 1;
  }
  TITLE_AND_END.lastIndex = at;
  return TITLE_AND_END.test(source) ? TITLE_AND_END.lastIndex : undefined;
}
