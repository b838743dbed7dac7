// Class names that stand for a CSS declaration, in style sheets that the page links to and we do not load.
import { LINE_THROUGH, parseDeclarations, SPACED } from './declarations.js';

const DISPLAYS = 'inline block flex grid inline-block inline-flex inline-grid table table-row table-cell'.split(' ');

/** Tailwind's name comes first, then Bootstrap's, then those of other frameworks and of document converters. */
const UTILITIES: Record<string, string> = {
  ...Object.fromEntries(DISPLAYS.map((value) => [`display:${value}`, `${value} d-${value} display-${value}`])),
  // The names that online table generators write.
  'display: table': 'divtable div-table rtable',
  'display: table-row': 'divtablerow div-table-row rtablerow',
  'display: table-cell': 'divtablecell divtablehead div-table-cell div-table-col rtablecell rtablehead',
  'list-style:none': 'list-none list-unstyled',
  'white-space:pre': 'whitespace-pre whitespace-break-spaces ws-pre white-space-pre',
  'white-space:pre-wrap': 'whitespace-pre-wrap text-pre-wrap ws-pre-wrap white-space-pre-wrap pre-wrap prewrap',
  'white-space:pre-line': 'whitespace-pre-line text-pre-line ws-pre-line white-space-pre-line pre-line preline',
  'white-space:normal': 'whitespace-normal whitespace-nowrap text-wrap text-nowrap',
  'vertical-align:super': 'align-super sup super superscript supscript',
  'vertical-align:sub': 'align-sub subscript',
  'vertical-align:top': 'align-top align-text-top',
  'text-decoration:line-through': 'strike stricken a-text-strike',
  'list-style:lower-alpha': 'list-[lower-alpha] list-[lower-latin] list-alpha loweralpha lower-alpha lower-latin alpha',
  'list-style:upper-alpha': 'list-[upper-alpha] list-[upper-latin] upperalpha upper-alpha upper-latin',
  'list-style:lower-roman': 'list-[lower-roman] list-roman lowerroman lower-roman roman',
  'list-style:upper-roman': 'list-[upper-roman] upperroman upper-roman',
  'font-family:monospace': 'font-mono font-monospace text-monospace monospace',
  'user-select:none': 'select-none user-select-none',
  'float:left': 'float-left float-right float-start float-end pull-left pull-right absolute',
  'padding-left:1em': 'badge chip pill',
};

const CSS_BY_NAME = new Map(
  Object.entries(UTILITIES).flatMap(([declaration, names]) =>
    names.split(' ').map((name): [string, number] => [name, parseDeclarations(declaration)]),
  ),
);
/** Margins and padding at the sides, such as `ml-2` and `px3`. */
const SIDE_SPACING = /^[mp][lrsexh]-?[1-9]/;
/** Themes and CSS modules add prefixes and suffixes to these, but a variant such as `hover:` does not always apply. */
const STRUCK = /^(?!no-)[^:]*?(?:line-?through|strike-?(?:through|thru|out)|striked|(?<![a-z])struck|crossed-?out)/;
const MAY_BE_STRUCK = /through|strike|struck|crossed/;

/** The style that one lower-case class name stands for. */
export function cssForClass(name: string): number {
  const css = CSS_BY_NAME.get(name);
  if (css !== undefined) return css;
  // Tailwind's arbitrary properties, such as `[white-space:pre-wrap]`.
  if (name.startsWith('[') && name.endsWith(']')) return parseDeclarations(name.slice(1, -1));
  if (SIDE_SPACING.test(name)) return SPACED;
  return MAY_BE_STRUCK.test(name) && STRUCK.test(name) ? LINE_THROUGH : 0;
}
