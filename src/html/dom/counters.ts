// A counter shows 0, or nothing, until a script counts up to the value in one of its attributes.
import { COUNTER } from './conventions.js';
import { ANCHOR, CONTROL, TABLE_PART } from './tags.js';
import { type Element, HAS_COUNT } from './tree.js';

const ZERO = /^\s*([^\s\d]{0,2})0+(?:[.,]0+)?(\s?[^\s\d]{0,3})\s*$/;
const END_ATTRIBUTE =
  /^(?:data-)?(?!.*(?:from|start|duration|speed|delay|time|decimal|step|id$|index))(?:.*[-_])?(?:to|end|stop|final|target|count(?:er|up|to)?)(?:-?(?:val|value|num|number))?$/;
/** Cells, links and controls keep sort keys and choices in these too. */
const VALUE_ATTRIBUTE = /^(?:data-(?:counter-|count-|number-)?(?:val|value|num|number|percent|digit)|akhi)$/;
/** How far out from the figure the element with its value may be. */
const MAX_WRAPPERS = 3;

function findValue(holder: Element): string | undefined {
  if (!holder.hasOtherAttributes) return undefined;
  const mayHoldKey = holder.flags & (ANCHOR | CONTROL | TABLE_PART) || holder.tag === 'li' || holder.role !== '';
  for (const name of holder.attributeNames()) {
    if (name.length > 40 || !(END_ATTRIBUTE.test(name) || (!mayHoldKey && VALUE_ATTRIBUTE.test(name)))) continue;
    const value = holder.attribute(name)?.trim() ?? '';
    if (/^\d[\d,.]{0,20}$/.test(value) && Number(value) !== 0) return value;
  }
  return undefined;
}

export function mayBeEmptyCounter({ classFlags, attributeFlags }: Element): boolean {
  return (classFlags & COUNTER) !== 0 || (attributeFlags & HAS_COUNT) !== 0;
}

/** Gives a counter its final value. `text` is all that it holds. */
export function showCounterValue(element: Element, text: string): void {
  const [zero, prefix = '', suffix = ''] = ZERO.exec(text) ?? [];
  if (text !== '' && !zero) return;
  let value = findValue(element);
  let outer = zero || /value|number/.test(element.className) ? element.parent : undefined;
  for (let steps = 0; outer && !value && steps < MAX_WRAPPERS; steps++, outer = outer.parent) {
    if (outer.classFlags & COUNTER || outer.attributeFlags & HAS_COUNT) value = findValue(outer);
  }
  if (value) element.setText(prefix + value + suffix);
}
