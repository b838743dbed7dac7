// Reads KaTeX's HTML output, where it has no MathML beside it. KaTeX stacks things in a `vlist`, lowest first.

import { groupBy } from '../../../core/collections.js';
import { fraction, matrix, over, root, row, scripted, scripts, symbol, words } from '../../../markdown/tex.js';
import { childElements, type Element, find, type Node, textOf } from '../tree.js';

const FONTS = /\b(mathbb|mathbf|mathcal|mathfrak|mathscr|boldsymbol)\b/;
/** The slash that KaTeX's font lays over a relation. */
const NOT = '\ue020';

/** Newer releases prefix some names. */
function hasClass(element: Element, name: string): boolean {
  return element.className.split(' ').some((own) => own === name || own === `katex-${name}`);
}

function findClass(element: Element, name: string): Element | undefined {
  return find(element, (inner) => hasClass(inner, name));
}

function layers(element: Element): Element[] {
  const stack = findClass(element, 'vlist');
  return stack ? childElements(stack) : [];
}

/** How far above the baseline a layer is, in ems. Its `top` is offset by the height of the strut that it starts with. */
function rise(layer: Element): number {
  const top = /top:\s*(-?[\d.]+)/.exec(layer.style)?.[1];
  const strut = /height:\s*([\d.]+)/.exec(childElements(layer)[0]?.style ?? '')?.[1];
  return Math.round(100 * (-Number(top ?? 0) - Number(strut ?? 0))) / 100;
}

function isOnly(layer: Element, name: string): boolean {
  return childElements(layer).some((child) => hasClass(child, name));
}

class KatexReader {
  /** False once something was met whose meaning its text does not give, such as a drawn bracket or arrow. */
  isComplete = true;

  read(node: Node | undefined): string {
    if (typeof node !== 'object') return node === NOT ? '\\not ' : symbol(node?.replaceAll('\u200b', '') ?? '');
    if (node.tag === 'svg' || hasClass(node, 'cancel-pad')) this.isComplete = false;
    if (node.tag === 'svg' || /color:\s*transparent/.test(node.style)) return '';
    if (hasClass(node, 'newline')) return ' \\\\ ';
    if (hasClass(node, 'mspace') && /margin-right:\s*[1-9]/.test(node.style)) return '\\quad ';
    if (hasClass(node, 'text') && !findClass(node, 'vlist')) return words(textOf(node));
    if (hasClass(node, 'vlist') && childElements(node).filter((layer) => textOf(layer).trim()).length > 1) {
      this.isComplete = false;
    }
    const tex = this.#readStack(node) ?? row(node.children.map((child) => this.read(child)));
    const font = FONTS.exec(node.className)?.[1];
    return font ? `\\${font}{${tex}}` : tex;
  }

  #readStack(element: Element): string | undefined {
    if (hasClass(element, 'mfrac')) {
      const stack = layers(element);
      return fraction(this.read(stack.at(-1)), this.read(stack[0]), stack.length > 2);
    }
    if (hasClass(element, 'msupsub')) {
      const [first, second] = layers(element);
      const isRaised = !second && first !== undefined && rise(first) > 0;
      return isRaised ? scripts('', this.read(first)) : scripts(this.read(first), this.read(second));
    }
    if (hasClass(element, 'op-limits')) {
      const stack = layers(element);
      const base = stack.findIndex((layer) => !isOnly(layer, 'sizing'));
      return scripted(this.read(stack[base]), this.read(stack[base - 1]), this.read(stack[base + 1]));
    }
    if (hasClass(element, 'sqrt')) {
      const [index, body] = childElements(element);
      return root(this.read(layers(body ?? element)[0]), body && this.read(index));
    }
    if (hasClass(element, 'accent')) {
      const [base, mark] = layers(element);
      const isArrow = mark !== undefined && findClass(mark, 'overlay') !== undefined;
      const after = childElements(element).filter((child) => hasClass(child, 'msupsub'));
      return over(this.read(base), isArrow ? '→' : this.read(mark)) + this.read(after[0]);
    }
    if (hasClass(element, 'overline')) return over(this.read(layers(element)[0]), '‾');
    if (hasClass(element, 'underline')) return `\\underline{${this.read(layers(element)[1])}}`;
    return hasClass(element, 'mtable') ? this.#readTable(element) : undefined;
  }

  /** A table is written column by column, and the cells of a row are at one height. */
  #readTable(table: Element): string {
    const columns = childElements(table).filter(({ className }) => className.startsWith('col-align'));
    const rows = [...groupBy(columns.flatMap(layers), rise).values()];
    if (rows.length === 0) this.isComplete = false;
    return matrix(rows.map((cells) => cells.map((cell) => this.read(cell))));
  }
}

/** The TeX for a rendering, or undefined if it cannot be read in full. */
export function katexToTex(rendering: Element): string | undefined {
  const reader = new KatexReader();
  const tex = reader.read(rendering);
  return reader.isComplete ? tex : undefined;
}
