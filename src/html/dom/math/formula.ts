// One path for formulas: find the TeX source if the page has it, else read the rendering, else leave a marker.
import { oneLine } from '../../../core/text.js';
import { simplify } from '../../../markdown/tex.js';
import { MATH, TEX_ATTRIBUTES } from '../conventions.js';
import { parse } from '../parse.js';
import { BLOCK, CUSTOM, EMBED, IMAGE, UNSEEN } from '../tags.js';
import { childElements, type Element, find, HAS_LABEL, HAS_TEX, isBlank, type Node, textOf } from '../tree.js';
import { fromImage, fromSvg, texInAttributes } from './drawn.js';
import { katexToTex } from './katex.js';
import { mathjaxToTex } from './mathjax.js';
import { localName, mathmlToTex } from './mathml.js';
import { type Formula, looksLikeTex, undelimit } from './source.js';

const RENDERING_CLASS = /(?:^|\s)(?:katex(?:-display)?|mwe-math-element|MathJax\w*|mjx-chtml)(?:\s|$)/;
/** A rendering of more elements is not read back. */
const MAX_RENDERING = 20_000;

export function isTexScript(element: Element): boolean {
  return element.tag === 'script' && /^math\/(?:tex|asciimath)/i.test(element.attribute('type') ?? '');
}

function isMathml(element: Element): boolean {
  return element.tag === 'math' || element.tag.endsWith(':math');
}

function isRendering(element: Element): boolean {
  return element.tag === 'mjx-container' || RENDERING_CLASS.test(element.className);
}

export function mayBeFormula(element: Element): boolean {
  const { classFlags, attributeFlags, flags, tag } = element;
  if (classFlags & MATH || attributeFlags & HAS_TEX || flags & IMAGE) return true;
  return tag === 'svg' || tag === 'math' || tag === 'mjx-container' || ((flags & CUSTOM) !== 0 && isMathml(element));
}

function fromMathml(math: Element): Formula {
  const isTex = (inner: Element): boolean =>
    localName(inner) === 'annotation' && /tex/i.test(inner.attribute('encoding') ?? '');
  const annotation = find(math, isTex);
  const tex = annotation ? textOf(annotation) : math.attribute('alttext') || simplify(mathmlToTex(math));
  return { tex, isDisplay: math.attribute('display') === 'block' };
}

/** The same attributes hold other things on other pages, so the element must show nothing but a drawing or the TeX. */
function fromAttribute(element: Element): Formula | undefined {
  const names = element.className.includes('ql-formula') ? ['data-value'] : TEX_ATTRIBUTES;
  const tex = names
    .map((name) => element.attribute(name))
    .find((value) => value && !/^(?:true|false|inline|block|display)$/.test(value));
  if (!tex) return undefined;
  const isDrawn =
    element.flags & IMAGE || element.classFlags & MATH || /[\\^]|_[{\d]/.test(tex) || isRendering(element);
  if (!isDrawn && !find(element, (inner) => inner.tag === 'svg' || inner.tag === 'img' || isRendering(inner))) {
    const text = textOf(element);
    if (!isBlank(text) && !text.includes(tex)) return undefined;
  }
  return undelimit(oneLine(tex)) ?? { tex, isDisplay: (element.flags & BLOCK) !== 0 };
}

function isSmall(rendering: Element): boolean {
  let count = 0;
  return find(rendering, () => ++count > MAX_RENDERING) === undefined;
}

function fromRendering(element: Element): Formula {
  const isDisplay = /display/i.test(element.className) || /true|block/.test(element.attribute('display') ?? '');
  const annotated = find(element, (inner) => (inner.attributeFlags & HAS_TEX) !== 0 || isMathml(inner));
  const stated = (childElements(element)[0] ?? element).attribute('data-mathml') ?? element.attribute('data-mathml');
  const math = annotated ?? (stated ? find(parse(stated).root, isMathml) : undefined);
  const image = math ? undefined : find(element, (inner) => inner.tag === 'img');
  const source = math ? (isMathml(math) ? fromMathml(math) : fromAttribute(math)) : image && fromImage(image);
  if (source) return { tex: source.tex, isDisplay: isDisplay || source.isDisplay };
  const label = find(element, ({ attributeFlags }) => (attributeFlags & HAS_LABEL) !== 0)?.attribute('aria-label');
  if (label && looksLikeTex(label)) return { tex: label, isDisplay };
  const written = undelimit(oneLine(textOf(element)));
  if (written) return written;
  const read = element.className.includes('katex') ? katexToTex : mathjaxToTex;
  const tex = isSmall(element) ? read(element) : undefined;
  return { tex: tex ? simplify(tex) : undefined, isDisplay };
}

function readFormula(element: Element, next: Node | undefined): Formula | undefined {
  if (element.tag === 'script') {
    return { tex: textOf(element), isDisplay: /display/.test(element.attribute('type') ?? '') };
  }
  const stated = element.attributeFlags & HAS_TEX || element.classFlags & MATH ? fromAttribute(element) : undefined;
  if (stated) return stated;
  if (element.flags & IMAGE) return fromImage(element);
  if (element.tag === 'svg') return fromSvg(element);
  if (isMathml(element)) return fromMathml(element);
  if (isRendering(element)) {
    // MathJax 2 leaves the source in a script after its rendering.
    return typeof next === 'object' && isTexScript(next) ? { tex: '', isDisplay: false } : fromRendering(element);
  }
  // `.math` also names prose about mathematics.
  if (element.children.some((node) => typeof node !== 'string' && node.children.length > 1)) return undefined;
  if (!(element.classFlags & MATH)) return undefined;
  const text = oneLine(textOf(element));
  const isDisplay = (element.flags & BLOCK) !== 0 || element.className.includes('display');
  const tex =
    text === '' ? texInAttributes(element) : element.flags & CUSTOM || /\\[a-z]/i.test(text) ? text : undefined;
  return undelimit(tex ?? text) ?? (tex && looksLikeTex(tex) ? { tex, isDisplay } : undefined);
}

/**
 * Turns a formula, however it is marked up, into a `#math` element that holds its TeX, or a `#formula` marker.
 * `next` is its next sibling that is not blank. False if it is no formula.
 */
export function replaceFormula(element: Element, next: Node | undefined): boolean {
  const formula = readFormula(element, next);
  if (!formula) return false;
  element.css = 0;
  element.flags = formula.isDisplay ? BLOCK : 0;
  if (formula.tex === undefined) {
    element.tag = '#formula';
    element.flags |= EMBED | UNSEEN;
    return true;
  }
  // On one line, a TeX comment would swallow the rest of the formula.
  const line = oneLine(formula.tex.replace(/(?<!\\)%[^\r\n]{0,200}[\r\n]/g, ' '));
  const tex = /^\{\\(?:display|text)style (.*)\}$/.exec(line)?.[1] ?? line;
  element.tag = '#math';
  // A final backslash would escape the closing dollar sign.
  element.setText(tex.endsWith('\\') ? `${tex} {}` : tex);
  return true;
}
