// Words that a reader sees, but that the markup keeps somewhere other than in its text.
import { oneLine } from '../../core/text.js';
import { makeGlyph, ratingLabel } from './icons.js';
import { isDiagram } from './markers.js';
import { CODE, CONTROL, EMBED, PRE, UNSEEN } from './tags.js';
import { descend, type Element, HAS_LABEL, textOf } from './tree.js';

const CODE_DEPTH = 6;
/** A longer list is of countries, years or the like, and only its start is shown. */
const MAX_OPTIONS = 30;
const SAMPLE_OPTIONS = 3;

function become(element: Element, name: string, text: string): void {
  element.rename(name);
  element.setText(text);
}

/** A short `select` may be the only place where a page gives its sizes and their prices. */
function showOptions(select: Element): void {
  const options: string[] = [];
  descend(select, (node) => {
    if (typeof node === 'string' || node.hidden) return false;
    if (node.tag !== 'option') return true;
    const group = node.parent?.tag === 'optgroup' ? node.parent.attribute('label') : undefined;
    const text = oneLine(textOf(node)) || oneLine(node.attribute('label') ?? '');
    // An option with an empty value is the prompt to choose.
    if (text !== '' && node.attribute('value') !== '') options.push(group ? `${oneLine(group, 40)}: ${text}` : text);
    return false;
  });
  const isQuantity =
    options.length > 3 &&
    options.slice(0, 4).every((option, at) => Number(option) === Number(options[0]) + at) &&
    Number(options[0]) < 2;
  // "Jump to forum" is a menu. One that leads to other sizes, prices or versions has numbers.
  const isMenu =
    /\blocation\b/.test(select.attribute('onchange') ?? '') &&
    options.filter((option) => /\d/.test(option)).length * 2 < options.length;
  if (options.length === 0 || isQuantity || isMenu) return;
  const shown = options.length > MAX_OPTIONS ? [...options.slice(0, SAMPLE_OPTIONS), '…'] : options;
  select.flags = CONTROL;
  select.setText(` [${shown.join(' | ')}] `);
}

/** Shows what a field holds where that is content: something to copy, such as a command, or a list of options. */
function showField(field: Element): void {
  if (field.ariaHidden) return;
  if (field.tag === 'select') showOptions(field);
  else if (field.tag === 'textarea') {
    const text = textOf(field);
    if (field.attribute('readonly') !== undefined || text.trim().includes('\n')) become(field, 'pre', text);
  } else if (field.tag === 'input' && field.attribute('readonly') !== undefined) {
    if (/^(?:text|url)?$/i.test(field.attribute('type') ?? '')) become(field, 'code', field.attribute('value') ?? '');
  }
}

/** A `progress` or `meter` is drawn as a bar, and its text is only a fallback. */
export function showGauge(gauge: Element): void {
  const value = gauge.attribute('value')?.trim() ?? '';
  const most = gauge.attribute('max')?.trim() ?? '1';
  const isStated = /^[\d.]{1,20}$/.test(value) && /^[\d.]{1,20}$/.test(most) && Number(value) > 0;
  if (isStated && textOf(gauge).trim() === '') gauge.setText(` ${value}/${most} `);
}

/** Cloudflare takes `name@1.2.3` for an email address, and masks it until a script runs. Outside code it stays masked. */
export function unmaskInCode(element: Element): void {
  const masked = element.attribute('data-cfemail');
  let outer = element.parent;
  for (let steps = 0; outer && !(outer.flags & (PRE | CODE)) && steps < CODE_DEPTH; steps++) outer = outer.parent;
  if (!masked || !outer || !(outer.flags & (PRE | CODE))) return;
  const [key = 0, ...bytes] = Buffer.from(masked, 'hex');
  become(element, 'span', Buffer.from(bytes.map((byte) => byte ^ key)).toString());
}

/** Deals with elements whose children are not what they show: drawings, embedded documents and fields. */
export function replaceOpaque(element: Element, isInText: boolean): void {
  if (element.flags & CONTROL) showField(element);
  else if (element.tag !== 'svg') {
    // An `object` with nothing to load shows its children.
    if (element.tag === 'object' && !element.attribute('data')) element.flags &= ~EMBED;
    else element.flags = EMBED | UNSEEN;
  } else if (isDiagram(element, isInText)) element.flags = EMBED | UNSEEN;
  else if (element.attributeFlags & HAS_LABEL && ratingLabel(element)) element.children = [];
  else makeGlyph(element);
}
