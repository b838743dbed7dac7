// Links, form values and comments lie over a page and are no part of its text. This puts each where it belongs.

import type { Link } from '../../core/page.js';
import { oneLine } from '../../core/text.js';
import { resolveHyperlink } from '../../markdown/links.js';
import { styleLetters } from './run-styles.js';
import { OUT_OF_FLOW_ROTATION, type PdfArea, type PdfRun } from './types.js';

/** The fields that we use of PDF.js's annotation data. */
export interface Annotation {
  subtype: string;
  rect: number[];
  /** Eight numbers for each line that it covers. Null if they are invalid. */
  quadPoints?: ArrayLike<number> | null;
  annotationFlags: number;
  hidden?: boolean;
  url?: string;
  unsafeUrl?: string;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  file?: { filename: string };
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
}

/** Annotations past this many on a page follow its text, since placing one scans all of the page's runs. */
const MAX_PLACED = 1000;
const NOTE_SIZE = 10;
/** In font sizes. */
const MAX_LABEL_DISTANCE = 20;

function isLevelWith(run: PdfRun, area: PdfArea): boolean {
  const middle = run.y - run.size / 3;
  return run.rotation === 0 && middle > area.top && middle < area.bottom;
}

function overlaps(run: PdfRun, area: PdfArea): boolean {
  return isLevelWith(run, area) && run.x < area.right - 1 && run.right > area.left + 1;
}

function readFieldValue({
  fieldValue,
  checkBox,
  radioButton,
  exportValue,
  buttonValue,
  options,
  password,
}: Annotation): string {
  if (checkBox || radioButton)
    return fieldValue && fieldValue !== 'Off' && fieldValue === (buttonValue ?? exportValue ?? fieldValue) ? '☒' : '☐';
  const shown = (value: string): string =>
    options?.find((option) => option.exportValue === value)?.displayValue ?? value;
  return password ? '' : oneLine([fieldValue ?? ''].flat().map(shown).join(', '));
}

/** Puts a field's value on the line of its printed label. False if it has none there. */
function placeBesideLabel(runs: PdfRun[], area: PdfArea, text: string): boolean {
  if (runs.some((run) => overlaps(run, area))) return false;
  const distance = (run: PdfRun): number => Math.max(area.left - run.right, run.x - area.right);
  const isBox = text === '☒' || text === '☐';
  const [label] = runs
    .filter(
      (run) => isLevelWith(run, area) && (isBox || run.x < area.left) && distance(run) < MAX_LABEL_DISTANCE * run.size,
    )
    .sort((a, b) => distance(a) - distance(b));
  if (!label) return false;
  const follows = label.x < area.left;
  const x = follows ? label.right + label.size / 3 : label.x - label.size;
  runs.splice(runs.indexOf(label) + Number(follows), 0, {
    ...label,
    text,
    spans: undefined,
    middles: undefined,
    x,
    right: x + label.size / 2,
  });
  return true;
}

function describeComment({ subtype, titleObj, contentsObj, file }: Annotation): string {
  const text = oneLine(contentsObj?.str ?? '');
  if (subtype === 'FileAttachment') return `[attached file: ${oneLine(file?.filename ?? text)}]`;
  if (subtype === 'Stamp') return text ? `[stamp: ${text}]` : '[stamp]';
  if (!text || /^(?:Link|Popup|Widget)$/.test(subtype)) return '';
  const author = oneLine(titleObj?.str ?? '');
  return `Note${author && ` by ${author}`}: ${text}`;
}

/** Adds a page's annotations to its runs, and gives its links. `toArea` places a rectangle of the PDF on the page. */
export function applyAnnotations(
  runs: PdfRun[],
  annotations: Annotation[],
  page: { height: number; url: string; toArea(rectangle: number[]): PdfArea },
): Link[] {
  const links: Link[] = [];
  const notes = new Set<string>();
  for (const [index, annotation] of annotations.entries()) {
    const { subtype, rect, quadPoints, hidden, alternativeText, fieldName, buttonValue } = annotation;
    if (hidden) continue;
    const placeable = index < MAX_PLACED ? runs : [];
    const url = resolveHyperlink(annotation.url ?? annotation.unsafeUrl, page.url);
    if (url) links.push({ url, text: '' });
    if (url || subtype === 'StrikeOut') {
      const points = Array.from(quadPoints ?? []).slice(0, 8 * MAX_PLACED);
      const rectangles = points.flatMap((_, at) =>
        at % 8 ? [] : [[0, 1, 6, 7].map((offset) => points[at + offset] ?? 0)],
      );
      for (const area of (rectangles.length > 0 ? rectangles : [rect]).map(page.toArea)) {
        for (const run of placeable.filter((each) => overlaps(each, area)))
          styleLetters(run, area, url ? { url } : { isStruck: true }, url ? 'words' : 'letters');
      }
    }
    const value = subtype === 'Widget' ? readFieldValue(annotation) : '';
    if (value && !placeBesideLabel(placeable, page.toArea(rect), value)) {
      notes.add(oneLine(`${alternativeText || fieldName || 'Field'}: ${value} ${buttonValue ?? ''}`));
    }
    notes.add(describeComment(annotation));
  }
  notes.delete('');
  const { size = NOTE_SIZE, font = '' } = runs.at(-1) ?? {};
  for (const [index, text] of [...notes].entries()) {
    const y = page.height + (index + 1) * 3 * size;
    runs.push({ text, x: 0, right: size, y, size, font, isMonospace: false, rotation: OUT_OF_FLOW_ROTATION });
  }
  return links;
}
