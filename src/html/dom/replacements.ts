// Words that a reader sees, but that the markup keeps somewhere other than in its text.
import { oneLine } from '../../core/text.js';
import { COUNTER } from './conventions.js';
import { makeGlyph, ratingLabel } from './icons.js';
import { isDiagram } from './markers.js';
import { ANCHOR, CODE, CONTROL, EMBED, PRE, TABLE_PART, UNSEEN } from './tags.js';
import { descend, type Element, HAS_COUNT, HAS_LABEL, outwardFrom, textOf } from './tree.js';

/** How many ancestors of a masked address are checked for being code. */
const CODE_DEPTH = 7;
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
  // A `select` that navigates, as "Jump to forum" does, is a menu, unless most options have numbers: sizes, prices or versions.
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
  if (!masked || !outwardFrom(element.parent, CODE_DEPTH).some(({ flags }) => flags & (PRE | CODE))) return;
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

const COUNTER_AT_ZERO = /^\s*([^\s\d]{0,2})0+(?:[.,]0+)?(\s?[^\s\d]{0,3})\s*$/;
const END_ATTRIBUTE =
  /^(?:data-)?(?!.*(?:from|start|duration|speed|delay|time|decimal|step|id$|index))(?:.*[-_])?(?:to|end|stop|final|target|count(?:er|up|to)?)(?:-?(?:val|value|num|number))?$/;
/** Attributes that may hold a counter's value, but on cells, links and controls hold sort keys and choices. */
const VALUE_ATTRIBUTE = /^(?:data-(?:counter-|count-|number-)?(?:val|value|num|number|percent|digit)|akhi)$/;
/** How many ancestors of the displayed figure are searched for the final value. */
const MAX_WRAPPERS = 3;

function findCounterValue(holder: Element): string | undefined {
  if (!holder.hasOtherAttributes) return undefined;
  const mayHoldKey = holder.flags & (ANCHOR | CONTROL | TABLE_PART) || holder.tag === 'li' || holder.role !== '';
  for (const name of holder.attributeNames()) {
    if (name.length > 40 || !(END_ATTRIBUTE.test(name) || (!mayHoldKey && VALUE_ATTRIBUTE.test(name)))) continue;
    const value = holder.attribute(name)?.trim() ?? '';
    if (/^\d[\d,.]{0,20}$/.test(value) && Number(value) !== 0) return value;
  }
  return undefined;
}

/** Whether a class name or an attribute marks the element as a counter. */
export function isCounter({ classFlags, attributeFlags }: Element): boolean {
  return (classFlags & COUNTER) !== 0 || (attributeFlags & HAS_COUNT) !== 0;
}

/** Gives a counter the final value from its attributes, since it shows 0 or nothing until a script runs. `text` is all that it holds. */
export function showCounterValue(element: Element, text: string): void {
  const [zero, prefix = '', suffix = ''] = COUNTER_AT_ZERO.exec(text) ?? [];
  if (text !== '' && !zero) return;
  const wrappers = zero || /value|number/.test(element.className) ? outwardFrom(element.parent, MAX_WRAPPERS) : [];
  const value = [element, ...wrappers.filter(isCounter)].map(findCounterValue).find(Boolean);
  if (value) element.setText(prefix + value + suffix);
}
