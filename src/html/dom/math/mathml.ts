import {
  ALPHABETS,
  escapeTex,
  fraction,
  matrix,
  over,
  root,
  row,
  scripted,
  scripts,
  symbol,
  under,
  words,
} from '../../../markdown/tex.js';
import { childElements, type Element, textOf } from '../tree.js';

const MAX_DEPTH = 100;
const ENCLOSURES = new Map([
  ['top', 'overline'],
  ['bottom', 'underline'],
  ['box', 'boxed'],
  ['roundedbox', 'boxed'],
  ['radical', 'sqrt'],
  ['updiagonalstrike', 'cancel'],
  ['downdiagonalstrike', 'bcancel'],
  ['horizontalstrike', 'cancel'],
]);

/** The tag without a namespace prefix, which journals' pages have. */
export function localName({ tag }: Element): string {
  return tag.slice(tag.indexOf(':') + 1);
}

function token(element: Element, name: string): string {
  if (name === 'mspace') return Number.parseFloat(element.attribute('width') ?? '') >= 0.5 ? '\\quad ' : ' ';
  if (name === 'mtext') return words(textOf(element));
  const text = textOf(element).trim();
  if (name === 'ms') return words(`"${text}"`);
  const variant = ALPHABETS.get(element.attribute('mathvariant') ?? '');
  return variant ? `\\${variant}{${escapeTex(text)}}` : symbol(text);
}

function enclose(element: Element, tex: string): string {
  const notations = (element.attribute('notation') ?? 'longdiv').match(/[a-z]+/g)?.slice(0, 4) ?? [];
  return notations.reduce((inner, name) => `\\${ENCLOSURES.get(name) ?? `enclose{${name}}`}{${inner}}`, tex);
}

function fence(element: Element, parts: string[]): string {
  const separators = [...(element.attribute('separators') ?? ',').replace(/\s/g, '')];
  const separatorAfter = (at: number): string => escapeTex(separators[at] ?? separators.at(-1) ?? ' ');
  const inside = parts.map((part, at) => (at === 0 ? part : separatorAfter(at - 1) + part));
  return escapeTex(element.attribute('open') ?? '(') + inside.join('') + escapeTex(element.attribute('close') ?? ')');
}

/** Pairs of subscript and superscript follow the base, and those after `mprescripts` go before it. */
function multiscripts(children: Element[], parts: string[]): string {
  const divider = children.findIndex((child) => localName(child) === 'mprescripts');
  const pairs = (list: string[]): string =>
    list.flatMap((below, at) => (at % 2 ? [] : scripts(below, list[at + 1]))).join('{}');
  const before = divider < 0 ? '' : `{}${pairs(parts.slice(divider + 1))}`;
  return row([before, scripted(parts[0] ?? '') + pairs(parts.slice(1, divider < 0 ? undefined : divider))]);
}

/** TeX for presentation MathML. */
export function mathmlToTex(element: Element, depth = 0): string {
  const name = localName(element);
  if (name.startsWith('annotation') || name === 'mphantom') return '';
  const children = childElements(element);
  if (children.length === 0 || depth > MAX_DEPTH) return token(element, name);
  const convert = (child: Element): string => mathmlToTex(child, depth + 1);
  if (name === 'mtable') return matrix(children.map((line) => childElements(line).map(convert)));
  const parts = children.map(convert);
  const [first = '', second = '', third] = parts;
  switch (name) {
    case 'mfrac':
      return fraction(first, second, Number.parseFloat(element.attribute('linethickness') ?? '') !== 0);
    case 'msqrt':
      return root(row(parts));
    case 'mroot':
      return root(first, second);
    case 'mover':
      return over(first, second);
    case 'munder':
      return under(first, second);
    case 'msup':
      return scripted(first, '', second);
    case 'msub':
    case 'msubsup':
    case 'munderover':
      return scripted(first, second, third);
    case 'mmultiscripts':
      return multiscripts(children, parts);
    case 'menclose':
      return enclose(element, row(parts));
    case 'mfenced':
      return fence(element, parts);
    case 'maction':
      return first;
    case 'apply':
      // Content MathML names its operator with an empty element.
      return `\\operatorname{${first || localName(children[0] ?? element)}}(${parts.slice(1).join(',')})`;
    default:
      return row(parts);
  }
}
