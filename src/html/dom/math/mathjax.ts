// Reads the SVG and HTML output of MathJax 3 and 4, where it has no MathML beside it. Both name the MathML element
// that each part draws and the code point of each character, but put the parts in the order of drawing.

import { fraction, matrix, over, root, row, scripted, symbol, under, words } from '../../../markdown/tex.js';
import { childElements, type Element, find, type Node } from '../tree.js';

const TOKENS = new Set(['mi', 'mn', 'mo', 'ms', 'mtext']);
const HTML_PART = /^mjx-(math|texatom|m(?!id$|ark$)[a-z]+)$/;
/** How these are drawn does not say what they were. */
const UNREADABLE = new Set(['menclose', 'mmultiscripts', 'merror', 'mglyph']);
/** Italic letters, which are how any variable is drawn. */
const ITALIC = /[\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d714}\u210e]/gu;
/** The top pieces of tall brackets, and the brackets. */
const BRACKET_PIECES = new Map([...'⎛⎞⎡⎤⎧⎫'].map((piece, at) => [piece, '()[]{}'[at]]));

function partName(element: Element): string | undefined {
  return element.attribute('data-mml-node')?.toLowerCase() ?? HTML_PART.exec(element.tag)?.[1];
}

/** The nearest MathML parts inside an element, through the boxes that only place them. */
function partsIn(element: Element): Element[] {
  return element.children.flatMap((node) => {
    if (typeof node === 'string' || node.tag === 'mjx-surd' || node.tag === 'defs') return [];
    const isInnerLimit = node.tag === 'mjx-munder' && node.parent?.parent?.tag === 'mjx-munderover';
    return partName(node) && !(isInnerLimit && element.tag === 'mjx-box') ? [node] : partsIn(node);
  });
}

function characters(node: Node): string {
  if (typeof node === 'string') return node;
  const named = node.tag === 'use' ? (node.attribute('xlink:href') ?? node.attribute('href')) : node.className;
  const hex = node.attribute('data-c') ?? /(?:\bmjx-c|^#MJX-.*-)([\dA-F]+)\b/.exec(named?.slice(0, 100) ?? '')?.[1];
  const code = Number.parseInt(hex ?? '', 16);
  return code >= 0 && code <= 0x10ffff ? String.fromCodePoint(code) : node.children.map(characters).join('');
}

function readToken(element: Element, name: string): string {
  const text = characters(element).replace(ITALIC, (letter) => letter.normalize('NFKC'));
  return name === 'mtext' ? words(text) : symbol(BRACKET_PIECES.get(text[0] ?? '') ?? text.trim());
}

/** In SVG, how high a part is placed. */
function height(part: Element | undefined): number {
  return Number(/translate\([^,\s)]+[,\s]+(-?[\d.]+)/.exec(part?.attribute('transform') ?? '')?.[1] ?? 0);
}

class MathJaxReader {
  isComplete = true;

  read(element: Element): string {
    const name = partName(element) ?? '';
    if (TOKENS.has(name)) return readToken(element, name);
    if (UNREADABLE.has(name)) this.isComplete = false;
    if (name === 'mphantom') return '';
    const isSvg = element.tag === 'g';
    const parts = partsIn(element);
    if (name === 'mtable') return matrix(parts.map((line) => partsIn(line).map((cell) => this.read(cell))));
    const texs = parts.map((part) => this.read(part));
    const [first = '', second = '', third = ''] = texs;
    const inner = childElements(element);
    const startsAbove = inner.some(({ tag }) => tag === 'mjx-over');
    switch (name) {
      case 'mfrac': {
        const hasBar = isSvg ? inner.some(({ tag }) => tag === 'rect') : inner[0]?.attribute('atop') !== 'true';
        return fraction(first, second, hasBar);
      }
      // SVG draws the radical sign last.
      case 'msqrt':
        return root(row(isSvg ? texs.slice(0, -1) : texs));
      case 'mroot':
        return isSvg ? root(row(texs.slice(0, -2)), texs.at(-2)) : root(row(texs.slice(1)), first);
      case 'msup':
        return scripted(first, '', second);
      case 'msub':
        return scripted(first, second);
      case 'munder':
        return under(first, second);
      case 'mover':
        return startsAbove ? over(second, first) : over(first, second);
      case 'msubsup':
      case 'munderover':
        if (startsAbove) return scripted(second, third, first);
        return height(parts[1]) < height(parts[2]) ? scripted(first, second, third) : scripted(first, third, second);
      case 'mspace':
        return ' ';
      default:
        return row(texs);
    }
  }
}

/** The TeX for a rendering, or undefined if it is not MathJax's or cannot be read in full. */
export function mathjaxToTex(rendering: Element): string | undefined {
  const math = find(rendering, (inner) => partName(inner) === 'math');
  const reader = new MathJaxReader();
  const tex = math && reader.read(math);
  return reader.isComplete ? tex : undefined;
}
