// Office Math (OMML) to TeX.

import type { StyledSpan } from '../../markdown/spans.js';
import {
  ALPHABETS,
  accented,
  escapeTex,
  fraction,
  isFunctionName,
  matrix,
  root,
  row,
  scripted,
  scripts,
  symbol,
  words,
} from '../../markdown/tex.js';
import { child, children, descendants, readFlag, textBelow, value, type XmlElement } from './xml.js';

/** The TeX commands for large operators. */
const OPERATORS = new Map([
  ['∑', '\\sum'],
  ['∏', '\\prod'],
  ['∐', '\\coprod'],
  ['∫', '\\int'],
  ['∬', '\\iint'],
  ['∭', '\\iiint'],
  ['∮', '\\oint'],
  ['⋃', '\\bigcup'],
  ['⋂', '\\bigcap'],
]);

function writeRun(run: XmlElement): string {
  const text = textBelow(run);
  const alphabet = ALPHABETS.get(value(run, 'rPr', 'scr') ?? '');
  if (readFlag(child(run, 'rPr'), 'nor') && !isFunctionName(text)) return words(text);
  // In an equation array, `&` marks where the lines align, as it does in TeX.
  const tex = text.split('&').map(symbol).join('&');
  return alphabet ? `\\${alphabet}{${tex}}` : tex;
}

function toTex(element: XmlElement | undefined): string {
  if (!element) return '';
  const properties = child(element, `${element.name}Pr`);
  const argument = (name: string): string => toTex(child(element, name)).trim();
  const limits = (): string => scripts(argument('sub'), argument('sup'));
  const each = (parent: XmlElement): string[] => children(parent, 'e').map(toTex);
  switch (element.name) {
    case 'r':
      return writeRun(element);
    case 'del':
      return '';
    case 'f':
      return fraction(argument('num'), argument('den'), value(properties, 'type') !== 'noBar');
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return scripted(argument('e'), argument('sub'), argument('sup'));
    case 'sPre':
      return row([`{}${limits()}`, argument('e')]);
    case 'rad':
      return root(argument('e'), argument('deg'));
    case 'nary': {
      const sign = value(properties, 'chr') ?? '∫';
      return `${OPERATORS.get(sign) ?? sign}${limits()} ${argument('e')}`;
    }
    case 'd': {
      const mark = (name: string, usual: string): string => escapeTex(value(properties, name) ?? usual);
      return mark('begChr', '(') + each(element).join(mark('sepChr', '|')) + mark('endChr', ')');
    }
    case 'acc':
    case 'groupChr': {
      const sign = value(properties, 'chr') ?? (element.name === 'acc' ? '\u0302' : '⏟');
      const base = argument('e');
      if (sign === '⏟') return `\\underbrace{${base}}`;
      return accented(base, sign) ?? `\\overset{${escapeTex(sign)}}{${base}}`;
    }
    case 'bar':
      return `\\${value(properties, 'pos') === 'top' ? 'overline' : 'underline'}{${argument('e')}}`;
    case 'limLow':
      return argument('e') + scripts(argument('lim'));
    case 'limUpp':
      return argument('e') + scripts('', argument('lim'));
    case 'func':
      return `${argument('fName')} ${argument('e')}`;
    case 'm':
      return matrix(children(element, 'mr').map(each));
    case 'eqArr':
      return matrix(
        each(element).map((line) => [line]),
        'aligned',
      );
    default:
      return row(element.children.map(toTex));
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
