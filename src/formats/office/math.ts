// Office Math (OMML) to TeX.

import type { StyledSpan } from '../../markdown/spans.js';
import { child, children, descendants, readFlag, value, type XmlElement } from './xml.js';

/** The TeX commands for the characters of large operators, accents and delimiters. */
const COMMANDS = new Map(
  Object.entries({
    '∑': 'sum',
    '∏': 'prod',
    '∐': 'coprod',
    '∫': 'int',
    '∬': 'iint',
    '∭': 'iiint',
    '∮': 'oint',
    '⋃': 'bigcup',
    '⋂': 'bigcap',
    '\u0300': 'grave',
    '\u0301': 'acute',
    '\u0302': 'hat',
    '\u0303': 'tilde',
    '\u0304': 'bar',
    '\u0305': 'bar',
    '\u0306': 'breve',
    '\u0307': 'dot',
    '\u0308': 'ddot',
    '\u030c': 'check',
    '\u20d7': 'vec',
    '⏞': 'overbrace',
    '⏟': 'underbrace',
  }),
);
const FUNCTION_NAME = /^(?:(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|cot|sec|csc|log|ln|exp|lim|min|max|det)$/;
const ALPHABETS = new Map([
  ['double-struck', 'mathbb'],
  ['script', 'mathcal'],
  ['fraktur', 'mathfrak'],
]);

function escapeTex(text: string): string {
  return text.replace(/[\\{}$%#_]/g, (character) => (character === '\\' ? '\\backslash ' : `\\${character}`));
}

function writeRun(run: XmlElement): string {
  const text = escapeTex(
    children(run, 't')
      .map((each) => each.text)
      .join(''),
  );
  const alphabet = ALPHABETS.get(value(run, 'rPr', 'scr') ?? '');
  if (FUNCTION_NAME.test(text)) return `\\${text} `;
  if (readFlag(child(run, 'rPr'), 'nor')) return `\\text{${text}}`;
  return alphabet ? `\\${alphabet}{${text}}` : text;
}

function toTex(element: XmlElement | undefined): string {
  if (!element) return '';
  const properties = child(element, `${element.name}Pr`);
  const argument = (name: string): string => toTex(child(element, name)).trim();
  const script = (mark: string, name: string): string => {
    const tex = argument(name);
    return tex && `${mark}{${tex}}`;
  };
  const scripts = (): string => script('_', 'sub') + script('^', 'sup');
  const each = (parent: XmlElement): string[] => children(parent, 'e').map(toTex);
  switch (element.name) {
    case 'r':
      return writeRun(element);
    case 'del':
      return '';
    case 'f':
      return value(properties, 'type') === 'noBar'
        ? `{${argument('num')} \\atop ${argument('den')}}`
        : `\\frac{${argument('num')}}{${argument('den')}}`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup': {
      const base = argument('e');
      return ([...base].length === 1 ? base : `{${base}}`) + scripts();
    }
    case 'sPre':
      return `{}${scripts()}${argument('e')}`;
    case 'rad': {
      const degree = argument('deg');
      return `\\sqrt${degree && `[${degree}]`}{${argument('e')}}`;
    }
    case 'nary': {
      const sign = value(properties, 'chr') ?? '∫';
      return `${COMMANDS.has(sign) ? `\\${COMMANDS.get(sign)}` : sign}${scripts()} ${argument('e')}`;
    }
    case 'd': {
      const mark = (name: string, usual: string): string => escapeTex(value(properties, name) ?? usual);
      return mark('begChr', '(') + each(element).join(mark('sepChr', '|')) + mark('endChr', ')');
    }
    case 'acc':
    case 'groupChr': {
      const sign = value(properties, 'chr') ?? (element.name === 'acc' ? '\u0302' : '⏟');
      return `\\${COMMANDS.get(sign) ?? `overset{${escapeTex(sign)}}`}{${argument('e')}}`;
    }
    case 'bar':
      return `\\${value(properties, 'pos') === 'top' ? 'overline' : 'underline'}{${argument('e')}}`;
    case 'limLow':
      return argument('e') + script('_', 'lim');
    case 'limUpp':
      return argument('e') + script('^', 'lim');
    case 'func':
      return `${argument('fName')} ${argument('e')}`;
    case 'm':
      return `\\begin{matrix}${children(element, 'mr')
        .map((row) => each(row).join(' & '))
        .join(' \\\\ ')}\\end{matrix}`;
    case 'eqArr':
      return `\\begin{aligned}${each(element).join(' \\\\ ')}\\end{aligned}`;
    default:
      return element.children.map(toTex).join('');
  }
}

/** An `oMath` as inline TeX, or each one in an `oMathPara` as displayed TeX. */
export function readMath(element: XmlElement): StyledSpan {
  const tex = (formula: XmlElement): string => toTex(formula).replace(/\s+/g, ' ').trim();
  const text =
    element.name === 'oMath'
      ? [tex(element)].filter(Boolean).map((formula) => `$${formula}$`)
      : descendants(element, 'oMath').map((formula) => `\n$$${tex(formula)}$$\n`);
  return { text: text.join(''), isMarkdown: true };
}
