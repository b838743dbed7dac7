// What cannot be written as text leaves a short marker, with its address if it has one.
import { oneLine } from '../../core/text.js';
import { isHidden } from './hiding.js';
import { accessibleName } from './icons.js';
import { childElements, descend, type Element, outwardFrom, textOf } from './tree.js';

export interface Marker {
  /** Such as `video: Threading the lever`. */
  text: string;
  source: string;
}

const MAX_TITLE = 100;
const MAX_LABELS = 200;
const ICON_GRID = 32;
/** A frame or drawing smaller than this is a tracker, a button or an icon. */
const SMALLEST_SIDE = 50;
const SOURCES = ['data-src', 'data-lazy-src', 'src', 'data'];
const ADVERTISING =
  /doubleclick|googlesyndication|googletagmanager|adservice|captcha|\/ads?\/|\/plugins\/(?:like|share)|advertisement/i;
const CHART_NAME = /chart|(?<![a-z])graph(?![a-z])|plot/i;
const ORNAMENT_NAME =
  /particle|confetti|background|(?<![a-z])bg(?![a-z])|cursor|hero|noise|gradient|anim|icon|logo|captcha|signature/i;
/** Charts are drawn with these shapes, and illustrations with paths. */
const CHART_SHAPES = new Set(['rect', 'line', 'polyline']);
const VIDEO = /youtu|vimeo|video|wistia|player|loom\.com/i;
/** The pages of the videos that these custom elements name by id. */
const VIDEO_PAGES = new Map([
  ['lite-youtube', 'https://www.youtube.com/watch?v='],
  ['amp-youtube', 'https://www.youtube.com/watch?v='],
  ['lite-vimeo', 'https://vimeo.com/'],
]);

function marker(kind: string, title: string, source = ''): Marker {
  return { text: title === '' ? kind : `${kind}: ${oneLine(title, MAX_TITLE)}`, source };
}

function sides(element: Element): number[] {
  const stated = [element.attribute('width'), element.attribute('height')];
  return stated.flatMap((side) => (side && /^[\d.]+(?:px|pt)?$/.test(side) ? Number.parseFloat(side) : []));
}

function drawingLabels(drawing: Element): string[] {
  const labels: string[] = [];
  descend(drawing, (node) => {
    if (typeof node === 'string' || node.tag === 'defs' || node.tag === 'symbol' || isHidden(node)) return false;
    if (node.tag !== 'text' && node.tag !== 'foreignobject') return true;
    labels.push(oneLine(textOf(node)));
    return false;
  });
  return labels.filter(Boolean);
}

/** The id and classes of a drawing and of its two nearest wrappers, on which chart libraries put their names. */
function namesAround(drawing: Element): string {
  const named = outwardFrom(drawing, 3).filter(({ parent }) => parent);
  return named.map(({ id, className }) => `${id} ${className}`).join(' ');
}

/** Whether an `svg` is large, and is named as a chart or drawn as one. */
function isChart(drawing: Element): boolean {
  const stated = sides(drawing);
  const size = stated.length > 0 ? stated : viewBoxSides(drawing);
  if (Math.min(...size) < 2 * SMALLEST_SIDE || Math.max(...size) < 4 * SMALLEST_SIDE) return false;
  const names = namesAround(drawing);
  if (ORNAMENT_NAME.test(names)) return false;
  const parts = childElements(drawing);
  return CHART_NAME.test(names) || (parts.length > 2 && parts.every(({ tag }) => CHART_SHAPES.has(tag)));
}

function viewBoxSides(drawing: Element): number[] {
  return (drawing.attribute('viewbox')?.split(/[\s,]+/, 4) ?? []).slice(2).map(Number);
}

/** A canvas has a marker unless it is small, or lies behind or over the text as an effect. */
function describeCanvas(canvas: Element, title: string): Marker | undefined {
  const names = namesAround(canvas);
  if (canvas.role === 'presentation' || sides(canvas).some((side) => side < SMALLEST_SIDE)) return undefined;
  if (title || CHART_NAME.test(names)) return marker('chart', title);
  return ORNAMENT_NAME.test(names) || /pointer-events\s*:\s*none|z-index\s*:\s*-/i.test(canvas.style)
    ? undefined
    : marker('canvas', '');
}

/** Whether an `svg` is a diagram, and not an icon, logo or ornament. `isInText` says that it comes right after a paragraph. */
export function isDiagram(drawing: Element, isInText: boolean): boolean {
  if (drawing.children.length > 0 && drawingLabels(drawing).length > 1) return true;
  if (drawing.ariaHidden || drawing.parent?.tag === 'a' || drawing.parent?.tag === 'button') return false;
  if (isChart(drawing)) return true;
  const isFigure = drawing.parent?.tag === 'figure';
  if (!isFigure && !isInText && drawing.role !== 'img') return false;
  const stated = sides(drawing);
  const viewed = viewBoxSides(drawing);
  if (isFigure) return (stated.length > 0 ? stated : viewed).every((side) => side >= SMALLEST_SIDE);
  if (isInText && stated.length > 0 && stated.every((side) => side >= 2 * SMALLEST_SIDE)) return true;
  // Icons are drawn on a small grid, and stretched to their box.
  if (stated.length === 0 && viewed.length > 0 && viewed.every((side) => side <= ICON_GRID)) return false;
  const isLarge =
    stated.length > 0 ? stated.every((side) => side >= 2 * SMALLEST_SIDE) : accessibleName(drawing).length > 30;
  return isLarge && !/^$|logo/i.test(accessibleName(drawing));
}

/** The lines and places that relate a diagram's labels are lost, so they are listed as labels and not run on as text. */
function describeDiagram(drawing: Element): Marker {
  const { text } = marker(isChart(drawing) ? 'chart' : 'diagram', accessibleName(drawing));
  const labels = new Set(drawingLabels(drawing).filter((label) => /[\p{L}\p{N}]/u.test(label)));
  const listed = labels.size > 0 ? `; labels: ${oneLine([...labels].join(', '), MAX_LABELS)}` : '';
  return { text: text + listed, source: '' };
}

function findSource(element: Element): string {
  const page = VIDEO_PAGES.get(element.tag);
  const id = element.attribute('videoid') ?? element.attribute('data-videoid') ?? '';
  if (page) return page + id.replace(/[^\w-]/g, '');
  const holders = [element, ...childElements(element).filter(({ tag }) => tag === 'source')];
  const sources = holders.flatMap((holder) => SOURCES.map((name) => holder.attribute(name)?.trim()));
  return sources.find((source) => source && !/^(?:about|data|blob|javascript):/i.test(source)) ?? '';
}

/** The marker for an element flagged `EMBED`; undefined if it is no part of the page's content. */
export function describeEmbed(element: Element): Marker | undefined {
  const { tag } = element;
  if (tag === 'svg') return describeDiagram(element);
  const title = accessibleName(element);
  if (tag === '#formula') return marker('formula', title, findSource(element));
  if (element.ariaHidden) return undefined;
  if (tag === 'canvas') return describeCanvas(element, title);
  const source = findSource(element);
  if (tag === 'audio') return marker('audio', title, source);
  if (sides(element).some((side) => side < SMALLEST_SIDE)) return undefined;
  if (/video|player/.test(tag)) return marker('video', title, source);
  if ((source === '' && !element.attribute('srcdoc')) || ADVERTISING.test(source) || ADVERTISING.test(title))
    return undefined;
  return marker(VIDEO.test(source) ? 'video' : 'embedded page', title, source);
}
