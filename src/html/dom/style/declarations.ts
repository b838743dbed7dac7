// The few CSS properties that change what a text says, as bits.

export const DISPLAY_NONE = 1;
export const INLINE = 1 << 1;
/** The element is on a line of its own. */
export const BLOCK_BOX = 1 << 2;
export const INLINE_BOX = 1 << 3;
/** Each of the element's children is a box: flex and grid. */
export const BOXES_CHILDREN = 1 << 4;
export const TABLE_BOX = 1 << 5;
export const ROW_BOX = 1 << 6;
export const CELL_BOX = 1 << 7;
export const KEEPS_LINES = 1 << 8;
const JOINS_LINES = 1 << 9;
export const RAISED = 1 << 10;
export const LOWERED = 1 << 11;
/** Aligned with the top of its line, as cents and the cells of a table both are. */
export const TOP_ALIGNED = 1 << 12;
export const LINE_THROUGH = 1 << 13;
const OTHER_DECORATION = 1 << 14;
export const LOWER_ALPHA = 1 << 15;
export const UPPER_ALPHA = 1 << 16;
export const LOWER_ROMAN = 1 << 17;
export const UPPER_ROMAN = 1 << 18;
export const DECIMAL = 1 << 19;
/** Set apart from its neighbours by a margin or padding. */
export const SPACED = 1 << 20;
export const MONOSPACE = 1 << 21;
export const UNSELECTABLE = 1 << 22;
export const SMALLER = 1 << 23;
/** Floated, or positioned absolutely. */
export const OUT_OF_FLOW = 1 << 24;
/** `list-style: none`. A rule for `::before` may still count the items. */
export const NO_MARKER = 1 << 25;

export const DISPLAY = (CELL_BOX << 1) - 1;
export const WHITE_SPACE = KEEPS_LINES | JOINS_LINES;
export const LIST_STYLE = LOWER_ALPHA | UPPER_ALPHA | LOWER_ROMAN | UPPER_ROMAN | DECIMAL;
/** The bits that belong to each property. A later declaration of a property clears all of that property's earlier bits. */
const PROPERTIES = [DISPLAY, WHITE_SPACE, RAISED | LOWERED | TOP_ALIGNED, LINE_THROUGH | OTHER_DECORATION, LIST_STYLE];

export function cascade(earlier: number, later: number): number {
  if (earlier === 0 || later === 0) return earlier | later;
  let kept = earlier;
  for (const property of PROPERTIES) if (later & property) kept &= ~property;
  return kept | later;
}

const DISPLAYS = new Map([
  ['none', DISPLAY_NONE],
  ['inline', INLINE],
  ['block', BLOCK_BOX],
  ['list-item', BLOCK_BOX],
  ['flow-root', BLOCK_BOX],
  ['flex', BLOCK_BOX | BOXES_CHILDREN],
  ['grid', BLOCK_BOX | BOXES_CHILDREN],
  ['inline-block', INLINE_BOX],
  ['inline-flex', INLINE_BOX | BOXES_CHILDREN],
  ['inline-grid', INLINE_BOX | BOXES_CHILDREN],
  ['table', TABLE_BOX],
  ['inline-table', TABLE_BOX],
  ['table-row', ROW_BOX],
  ['table-cell', CELL_BOX],
]);

/** From this far off the baseline, in ems, text is a superscript or subscript and no longer just adjusted. */
const SCRIPT_OFFSET = 0.25;
const EMS_PER_UNIT: Record<string, number> = { px: 1 / 16, pt: 1 / 12, ex: 0.5, '%': 0.01, em: 1, rem: 1 };

function toEms(length: string): number {
  const [, number, unit = ''] = /^(-?[\d.]+)(px|pt|ex|%|r?em)/.exec(length) ?? [];
  return Number(number ?? 0) * (EMS_PER_UNIT[unit] ?? 0);
}

function verticalAlign(value: string): number {
  if (value === 'super') return RAISED;
  if (value === 'sub') return LOWERED;
  return value.endsWith('top') ? TOP_ALIGNED : 0;
}

export function parseListStyle(value: string): number {
  const [, letterCase, system] = /(lower|upper)-(alpha|latin|roman)/.exec(value) ?? [];
  if (!system) return value.includes('decimal') ? DECIMAL : 0;
  if (system === 'roman') return letterCase === 'lower' ? LOWER_ROMAN : UPPER_ROMAN;
  return letterCase === 'lower' ? LOWER_ALPHA : UPPER_ALPHA;
}

function parseDeclaration(property: string, value: string): number {
  switch (property) {
    case 'display':
      return DISPLAYS.get(value) ?? 0;
    case 'white-space':
    case 'white-space-collapse':
      return /^(?:pre|break-spaces)/.test(value) ? KEEPS_LINES : JOINS_LINES;
    case 'vertical-align':
      return verticalAlign(value);
    case 'text-decoration':
    case 'text-decoration-line':
      return value.includes('line-through') ? LINE_THROUGH : OTHER_DECORATION;
    case 'list-style':
    case 'list-style-type':
      return value.startsWith('none') ? NO_MARKER : parseListStyle(value);
    case 'font-family':
      return /mono(?!type)|consolas|courier|menlo/.test(value) ? MONOSPACE : 0;
    case 'font-size':
      return /small/.test(value) || (toEms(value) > 0 && toEms(value) <= 0.85) ? SMALLER : 0;
    case 'user-select':
      return value === 'none' ? UNSELECTABLE : 0;
    case 'float':
      return value === 'none' ? 0 : OUT_OF_FLOW;
    case 'position':
      return value === 'absolute' ? OUT_OF_FLOW : 0;
    default:
      return /^(?:margin|padding)-/.test(property) && toEms(value) >= 0.2 ? SPACED : 0;
  }
}

const DECLARATION =
  /(?:^|[;\s])(display|white-space[a-z-]*|vertical-align|text-decoration(?:-line)?|list-style(?:-type)?|font-family|font-size|user-select|float|position|top|bottom|(?:margin|padding)-(?:left|right|inline[a-z-]*))\s*:\s*([^;!]*)/g;
const MAX_DECLARATIONS = 2000;

/** The bits for a `style` attribute or the body of a rule. */
export function parseDeclarations(declarations: string): number {
  const text = declarations.slice(0, MAX_DECLARATIONS).toLowerCase();
  let css = 0;
  let rise = 0;
  for (const [, property = '', value = ''] of text.matchAll(DECLARATION)) {
    if (property === 'top' || property === 'bottom') {
      if (/position\s*:\s*relative/.test(text)) rise += toEms(value) * (property === 'top' ? -1 : 1);
      continue;
    }
    if (property === 'vertical-align') rise += toEms(value);
    css = cascade(css, parseDeclaration(property, value.trimEnd()));
  }
  // Badges and icons are moved off the baseline too, but keep their size or are boxes.
  if (css & (INLINE_BOX | BLOCK_BOX)) return css;
  if (rise >= SCRIPT_OFFSET || (css & TOP_ALIGNED && css & SMALLER)) return css | RAISED;
  return rise <= -SCRIPT_OFFSET && css & SMALLER ? css | LOWERED : css;
}
