/** Which characters could pair up into markup within one block. A lone `*` or `_` means nothing and stays bare. */
export interface EscapeContext {
  stars: boolean;
  underscores: boolean;
  /** The page typesets TeX that it leaves in its text, where every backslash matters. */
  tex: boolean;
}

const SPECIAL = /[\\`*_<&~\]]/;
const MARKUP = /\\(?=[!-/:-@[-`{-~]|$)|`|\*+|_+|<(?=[a-zA-Z/!?]|\S{1,64}@|$)|&(?=#?\w{1,32};)|~(?=~)|(?<=~)~|\](?=\()/g;
const TEX =
  /(\\\((?:(?!\\\().){1,1000}?\\\)|\\\[(?:(?!\\\[).){1,2000}?\\\]|\$\$.{1,2000}?\$\$|\$[^\s$](?:[^$]{0,500}[^\s$])?\$(?!\d))/;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const BLOCK_START = /^(?:#{1,6}(?: |$)|>|[-+*](?: |$)|[-=_*|: ]+$|\[(?:\\.|[^[\]\\]){1,999}\]:|\d{1,9}[.)](?: |$))/;

export function isWordCharacter(character: string | undefined): boolean {
  return character !== undefined && WORD_CHARACTER.test(character);
}

function escapeMarkup(text: string, escaping: EscapeContext): string {
  return text.replace(MARKUP, (found: string, at: number) => {
    const mark = found[0];
    if (mark !== '*' && mark !== '_') return `\\${found}`;
    const before = text[at - 1];
    const after = text[at + found.length];
    if (before === ' ' && after === ' ') return found;
    const isHarmless =
      mark === '*' ? !escaping.stars : !escaping.underscores || (isWordCharacter(before) && isWordCharacter(after));
    return isHarmless ? found : `\\${mark}`.repeat(found.length);
  });
}

export function mayNeedEscape(text: string): boolean {
  return SPECIAL.test(text);
}

export function escapeText(text: string, escaping: EscapeContext): string {
  if (!mayNeedEscape(text)) return text;
  if (!escaping.tex) return escapeMarkup(text, escaping);
  return text
    .split(TEX)
    .map((part, at) =>
      at % 2 ? part.replace(/^\\[()]|\\\)$/g, '$').replace(/^\\\[|\\\]$/g, '$$$$') : escapeMarkup(part, escaping),
    )
    .join('');
}

/** Keeps a line of prose from being read as a heading, list item, quotation, rule or link definition. */
export function escapeLineStart(line: string): string {
  if (!BLOCK_START.test(line)) return line;
  return /^\d/.test(line) ? line.replace(/[.)]/, '\\$&') : `\\${line}`;
}

/** Escapes the brackets of a link's text, unless they pair up. */
export function escapeBrackets(text: string): string {
  if (!text.includes('[') && !text.includes(']')) return text;
  let depth = 0;
  for (const [mark] of text.matchAll(/\\.|[[\]]/g)) {
    if (mark === '[') depth++;
    else if (mark === ']' && --depth < 0) break;
  }
  return depth === 0 ? text : text.replace(/\\.|[[\]]/g, (mark) => (mark.length === 1 ? `\\${mark}` : mark));
}

/** A run of backticks longer than any in `code`. */
function fenceFor(code: string, shortest: number): string {
  let length = shortest;
  if (code.includes('`')) for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

export function fencedCode(code: string, language = ''): string {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function codeSpan(code: string): string {
  const fence = fenceFor(code, 1);
  const pad = code.startsWith('`') || code.endsWith('`') ? ' ' : '';
  return fence + pad + code + pad + fence;
}

/** An address as a link's destination: the same address, with nothing that would end the link early. */
export function destination(url: string): string {
  if (!/[\s()<>\\|`]|&\w+;/.test(url)) return url;
  const isBalanced = !/[()]/.test(url.replace(/\([^()]*\)/g, ''));
  return url
    .replace(/[\s<>\\|`]/g, (character) => encodeURIComponent(character))
    .replace(isBalanced ? /&(?=\w+;)/g : /[()]|&(?=\w+;)/g, '\\$&');
}
