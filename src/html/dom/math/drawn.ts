// Formulas that the page has as a picture or a drawing.
import { oneLine } from '../../../core/text.js';
import { simplify } from '../../../markdown/tex.js';
import { FORMULA_IMAGE_CLASS, FORMULA_IMAGE_SOURCE, MATH } from '../conventions.js';
import { accessibleName } from '../icons.js';
import { ANCHOR, CONTROL } from '../tags.js';
import { type Element, HAS_MATH_NODES } from '../tree.js';
import { mathjaxToTex } from './mathjax.js';
import { type Formula, looksLikeTex, undelimit } from './source.js';

const TEX_IN_QUERY = /[?&](?:latex|tex|math|chl)=([^&]+)|\.(?:latex|image|cgi)\?(.+)/;
const MAY_BE_TEX = /[\\$^_=<>+]/;

/** The TeX in an attribute of any name. */
export function texInAttributes(element: Element): string | undefined {
  if (!element.hasOtherAttributes) return undefined;
  const names = element.attributeNames().filter((name) => /^(?:data-(?!.*id$)|aria-label$|title$|alt$)/.test(name));
  return names.map((name) => element.attribute(name) ?? '').find((value) => /[\\^]/.test(value) && looksLikeTex(value));
}

function isInFormula({ classFlags, parent }: Element): boolean {
  return ((classFlags | (parent?.classFlags ?? 0)) & MATH) !== 0;
}

export function fromImage(image: Element): Formula | undefined {
  const source = image.attribute('src')?.slice(0, 300) ?? '';
  const alt = image.attribute('alt') ?? '';
  const isNamed = isInFormula(image) || FORMULA_IMAGE_CLASS.test(image.className) || FORMULA_IMAGE_SOURCE.test(source);
  if (!isNamed && !MAY_BE_TEX.test(alt)) return undefined;
  const query = isNamed ? TEX_IN_QUERY.exec(image.attribute('src') ?? '') : undefined;
  const encoded = query?.[1] ?? query?.[2]?.replaceAll('&space;', ' ').replaceAll('+', '%2B');
  const tex = oneLine(alt || (new URLSearchParams(`tex=${encoded ?? ''}`).get('tex') ?? '')).replace(/^LaTeX: /, '');
  const isDisplay = image.className.includes('display');
  if (tex === '') return isInFormula(image) ? { tex: undefined, isDisplay } : undefined;
  // A picture on a page about mathematics, or about latex, is described in words.
  const isTex = isNamed ? /[\\^_={]/.test(tex) || !/\p{L}{4}/u.test(tex) : looksLikeTex(tex);
  return undelimit(tex) ?? (isTex ? { tex, isDisplay } : undefined);
}

/** MathJax's drawings are often pasted without their container. They are known by their parts, or by a size in `ex`. */
export function fromSvg(drawing: Element): Formula | undefined {
  const { parent } = drawing;
  if (!parent || parent.flags & (ANCHOR | CONTROL) || drawing.className.includes('icon')) return undefined;
  const hasParts = drawing.attributeFlags & HAS_MATH_NODES;
  const isFormula = hasParts || isInFormula(drawing) || /\dex$/.test(drawing.attribute('width') ?? '');
  const stated = parent.children.length === 1 && drawing.className === '' ? texInAttributes(parent) : undefined;
  if (!isFormula && !stated) return undefined;
  const name = accessibleName(drawing);
  const tex = stated ?? (looksLikeTex(name) || name.length === 1 ? name : hasParts ? mathjaxToTex(drawing) : undefined);
  return (tex && undelimit(tex)) || { tex: tex && simplify(tex), isDisplay: false };
}
