// Pieces of TeX, for formulas that come without their source. Symbols stay as their Unicode characters.

const ACCENTS = new Map(
  Object.entries({
    hat: '^ˆ\u0302',
    overline: '¯‾ˉ―–_\u0304\u0305',
    vec: '→\u20d7',
    tilde: '~˜∼\u0303',
    dot: '˙\u0307',
    ddot: '¨\u0308',
    check: 'ˇ\u030c',
    grave: '\u0300',
    acute: '\u0301',
    breve: '\u0306',
    overbrace: '⏞',
  }).flatMap(([command, marks]) => [...marks].map((mark) => [escapeTex(mark), command])),
);
const FUNCTIONS =
  /^(?:(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan)h|cot|sec|csc|log|ln|exp|lim|min|max|sup|inf|det|gcd|arg)$/;

/** The commands for the alphabets that MathML and Office Math name alike. */
export const ALPHABETS = new Map([
  ['bold', 'mathbf'],
  ['bold-italic', 'boldsymbol'],
  ['double-struck', 'mathbb'],
  ['script', 'mathcal'],
  ['fraktur', 'mathfrak'],
]);

export function escapeTex(text: string): string {
  return text.replace(/[{}%#$&_]|\\/g, (mark) => (mark === '\\' ? '\\backslash ' : `\\${mark}`));
}

export function isFunctionName(text: string): boolean {
  return FUNCTIONS.test(text);
}

/** An identifier, number or operator. */
export function symbol(text: string): string {
  return isFunctionName(text) ? `\\${text} ` : escapeTex(text);
}

export function words(text: string): string {
  return text.trim() === '' ? text && '\\ ' : `\\text{${escapeTex(text)}}`;
}

function group(tex: string): string {
  return tex.length === 1 ? tex : `{${tex.trim()}}`;
}

/** Puts parts side by side. A space ends a script, so that `x^2 3` does not read as `x^23`. */
export function row(parts: string[]): string {
  const shown = parts.filter((part) => part !== '');
  const endsScript = (at: number): boolean => /[_^][^{]$/.test(shown[at - 1]?.slice(-2) ?? '');
  return shown.map((part, at) => (endsScript(at) && /^[\p{L}\p{N}]/u.test(part) ? ` ${part}` : part)).join('');
}

export function scripts(below = '', above = ''): string {
  return (below && `_${group(below)}`) + (above && `^${group(above)}`);
}

export function scripted(base: string, below?: string, above?: string): string {
  return (/^(?:[\d.]+|\\[a-z]+ )$/.test(base) ? base.trim() : group(base)) + scripts(below, above);
}

/** `mark` is drawn over `base`: an accent, or a limit. */
export function over(base: string, mark: string): string {
  return accented(base, mark) ?? scripted(base, '', mark);
}

/** Undefined if TeX has no accent for `mark`. */
export function accented(base: string, mark: string): string | undefined {
  const accent = ACCENTS.get(mark);
  return accent && `\\${accent}{${base}}`;
}

export function under(base: string, mark: string): string {
  return ACCENTS.get(mark) === 'overline' ? `\\underline{${base}}` : scripted(base, mark);
}

/** Without its bar, a fraction is no division. */
export function fraction(top: string, bottom: string, hasBar: boolean): string {
  return hasBar ? `\\frac{${top}}{${bottom}}` : `{${top} \\atop ${bottom}}`;
}

export function root(radicand: string, index = ''): string {
  return `\\sqrt${index && `[${index}]`}{${radicand}}`;
}

export function matrix(rows: string[][], environment = 'matrix'): string {
  return `\\begin{${environment}}${rows.map((cells) => cells.join(' & ')).join(' \\\\ ')}\\end{${environment}}`;
}

/** Gives a finished formula the usual spelling of binomials and of "not equal", and shows a product of two numbers. */
export function simplify(tex: string): string {
  return tex
    .replace(/\(\{([^{}]{1,100}) \\atop ([^{}]{1,100})\}\)/g, '\\binom{$1}{$2}')
    .replaceAll('\\not =', '≠')
    .replace(/(?<=\d)\u2062(?=\d)/g, '\\cdot ');
}
