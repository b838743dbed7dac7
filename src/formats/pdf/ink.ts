// Follows a page's drawing operators, as a renderer would, and records where each string, shape and picture lands.

import { OPS } from 'unpdf/pdfjs';
import { areasMeet, type Matrix, multiply, placeRectangle, sharedArea, shortSide } from './areas.js';
import type { PdfFont } from './fonts.js';
import { type Glyph, type PlacedString, placeString, type TextState } from './strings.js';
import type { PdfArea } from './types.js';

export interface Operators {
  fnArray: number[];
  argsArray: unknown[];
}

/** A painted path. The area is the box around the part that shows. */
export interface PaintedPath extends PdfArea {
  /** PDF.js's steps: a code, then its coordinates. */
  steps: ArrayLike<number>;
  matrix: Matrix;
  /** Colours are as `#rrggbb`, or `pattern`. A path without one is not painted that way. */
  fill?: string;
  stroke?: string;
  lineWidth: number;
}

export interface PageInk {
  strings: PlacedString[];
  paths: PaintedPath[];
  pictures: (PdfArea & { markedId?: number })[];
}

export interface InkContext {
  page: PdfArea;
  toPage: Matrix;
  fonts: Map<string, PdfFont>;
  isLayerShown(layer: unknown): boolean;
}

interface GraphicsState extends TextState {
  clip: PdfArea;
  fill?: string;
  stroke?: string;
  fillAlpha: number;
  strokeAlpha: number;
  /** The opacity of the groups around what is drawn. */
  groupAlpha: number;
  lineWidth: number;
  renderMode: number;
  leading: number;
  lineMatrix: Matrix;
}

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const UNIT_SQUARE = [0, 0, 1, 1];
/** In points. A transform that only moves the origin leaves a square of one point. */
const MIN_IMAGE_LENGTH = 4;
const MIN_ALPHA = 0.02;
const FILLS_AND_STROKES = [OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke, OPS.closeEOFillStroke];
const FILLS = new Set<number>([OPS.fill, OPS.eoFill, ...FILLS_AND_STROKES]);
const STROKES = new Set<number>([OPS.stroke, OPS.closeStroke, ...FILLS_AND_STROKES]);

/** Whether a colour cannot be told from blank paper. */
export function isPaperWhite(colour: string): boolean {
  return /^#(?:f[89a-f]){3}$/.test(colour);
}

/** Copies a typed array, as arithmetic is much faster on arrays that are all of one kind. */
function toMatrix(m: Matrix): Matrix {
  return [m[0], m[1], m[2], m[3], m[4], m[5]];
}

class InkTracer {
  readonly ink: PageInk = { strings: [], paths: [], pictures: [] };
  readonly #context: InkContext;
  readonly #saved: GraphicsState[] = [];
  readonly #marks: { markedId?: number; isHidden: boolean }[] = [];
  #state: GraphicsState;
  #clipsNextPath = false;
  /** A soft mask's content is drawn only to shape other content. */
  #maskDepth = 0;
  /**
   * Images are never decoded, so PDF.js leaves them out of the operators. An image is drawn in the unit square, so
   * what remains of one is a transform under which nothing else is drawn.
   */
  #isTransformUnused = false;

  constructor(context: InkContext) {
    this.#context = context;
    this.#state = {
      matrix: context.toPage,
      clip: context.page,
      fill: '#000000',
      stroke: '#000000',
      fillAlpha: 1,
      strokeAlpha: 1,
      groupAlpha: 1,
      lineWidth: 1,
      renderMode: 0,
      leading: 0,
      lineMatrix: IDENTITY,
      textMatrix: IDENTITY,
      fontSize: 0,
      characterSpacing: 0,
      wordSpacing: 0,
      stretch: 1,
      rise: 0,
    };
  }

  get #isHidden(): boolean {
    return this.#maskDepth > 0 || this.#marks.at(-1)?.isHidden === true;
  }

  #colours(fills: boolean, strokes: boolean): { fill?: string; stroke?: string } {
    const { fill, stroke, fillAlpha, strokeAlpha, groupAlpha } = this.#state;
    return {
      fill: fills && fillAlpha * groupAlpha >= MIN_ALPHA ? fill : undefined,
      stroke: strokes && strokeAlpha * groupAlpha >= MIN_ALPHA ? stroke : undefined,
    };
  }

  notePicture(): void {
    if (this.#isTransformUnused && !this.#isHidden) {
      const area = sharedArea(placeRectangle(this.#state.matrix, UNIT_SQUARE), this.#state.clip);
      const length = Math.max(area.right - area.left, area.bottom - area.top);
      if (shortSide(area) > 0 && length >= MIN_IMAGE_LENGTH)
        this.ink.pictures.push({ ...area, markedId: this.#marks.at(-1)?.markedId });
    }
    this.#isTransformUnused = false;
  }

  #save(): void {
    this.#saved.push(this.#state);
    this.#state = { ...this.#state };
  }

  #restore(): void {
    this.notePicture();
    this.#state = this.#saved.pop() ?? this.#state;
  }

  #transform(matrix: Matrix): void {
    this.#state.matrix = multiply(this.#state.matrix, matrix);
    this.#isTransformUnused = true;
  }

  #clipTo(area: PdfArea): void {
    this.#state.clip = sharedArea(this.#state.clip, area);
  }

  #paintPath(paint: number, steps: ArrayLike<number> | null, corners: ArrayLike<number> | null): void {
    const { matrix, clip } = this.#state;
    const clips = this.#clipsNextPath;
    this.#clipsNextPath = false;
    if (!steps || !corners) return;
    const area = placeRectangle(matrix, corners);
    if (clips) this.#clipTo(area);
    if (paint === OPS.endPath) return;
    this.#isTransformUnused = false;
    const { fill, stroke } = this.#colours(FILLS.has(paint), STROKES.has(paint));
    if (this.#isHidden || !(fill || stroke)) return;
    const lineWidth = stroke ? this.#state.lineWidth * Math.hypot(matrix[0], matrix[1]) : 0;
    const half = lineWidth / 2;
    const left = Math.max(area.left - half, clip.left);
    const right = Math.min(area.right + half, clip.right);
    const top = Math.max(area.top - half, clip.top);
    const bottom = Math.min(area.bottom + half, clip.bottom);
    if (left <= right && top <= bottom)
      this.ink.paths.push({ left, right, top, bottom, steps, matrix, fill, stroke, lineWidth });
  }

  #show(glyphs: (Glyph | number)[]): void {
    const state = this.#state;
    this.#isTransformUnused = false;
    const string = placeString(glyphs, state);
    if (!string || this.#maskDepth > 0) return;
    // Modes 0 to 3 fill, stroke, do both and do neither; 4 to 7 do the same, and clip.
    const mode = state.renderMode & 3;
    const { fill, stroke } = this.#colours(mode === 0 || mode === 2, mode === 1 || mode === 2);
    // Mode 7 makes the letters a stencil for the paint that follows.
    string.colour =
      state.renderMode === 7 ? 'pattern' : fill && !(stroke && isPaperWhite(fill)) ? fill : (stroke ?? fill);
    string.isBold ||= fill !== undefined && fill === stroke;
    string.isOutOfSight = this.#isHidden || shortSide(state.clip) < 0 || !areasMeet(string, state.clip);
    string.markedId = this.#marks.at(-1)?.markedId;
    this.ink.strings.push(string);
  }

  #startLine(matrix: Matrix): void {
    this.#state.lineMatrix = matrix;
    this.#state.textMatrix = matrix;
  }

  #moveLine(x: number, y: number): void {
    const [a, b, c, d, e, f] = this.#state.lineMatrix;
    this.#startLine([a, b, c, d, e + a * x + c * y, f + b * x + d * y]);
  }

  #beginMark(tag: unknown, properties: unknown): void {
    const outer = this.#marks.at(-1);
    const isOff = tag === 'OC' && Boolean(properties) && !this.#context.isLayerShown(properties);
    this.#marks.push({
      markedId: typeof properties === 'number' ? properties : outer?.markedId,
      isHidden: isOff || outer?.isHidden === true,
    });
  }

  // biome-ignore lint/suspicious/noExplicitAny: each operator has arguments of its own types
  follow(operator: number, args: any): void {
    const state = this.#state;
    switch (operator) {
      case OPS.showText:
        this.#show(args[0]);
        break;
      case OPS.beginText:
        this.#startLine(IDENTITY);
        break;
      case OPS.setTextMatrix:
        this.#startLine(toMatrix(args[0]));
        break;
      case OPS.moveText:
        this.#moveLine(args[0], args[1]);
        break;
      case OPS.setLeadingMoveText:
        state.leading = -args[1];
        this.#moveLine(args[0], args[1]);
        break;
      case OPS.nextLine:
        this.#moveLine(0, -state.leading);
        break;
      case OPS.setFont:
        state.font = this.#context.fonts.get(args[0]);
        state.fontSize = args[1];
        break;
      case OPS.setLeading:
        state.leading = args[0];
        break;
      case OPS.setCharSpacing:
        state.characterSpacing = args[0];
        break;
      case OPS.setWordSpacing:
        state.wordSpacing = args[0];
        break;
      case OPS.setHScale:
        state.stretch = args[0] / 100;
        break;
      case OPS.setTextRise:
        state.rise = args[0];
        break;
      case OPS.setTextRenderingMode:
        state.renderMode = args[0];
        break;
      case OPS.save:
        this.#save();
        break;
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        this.#restore();
        break;
      case OPS.transform:
        this.#transform(args);
        break;
      case OPS.paintFormXObjectBegin:
        this.#save();
        if (args[0]) this.#transform(toMatrix(args[0]));
        if (args[1]) this.#clipTo(placeRectangle(this.#state.matrix, args[1]));
        break;
      case OPS.beginGroup:
        this.#save();
        Object.assign(this.#state, { groupAlpha: state.groupAlpha * state.fillAlpha, fillAlpha: 1, strokeAlpha: 1 });
        if (args[0].bbox)
          this.#clipTo(placeRectangle(multiply(state.matrix, toMatrix(args[0].matrix ?? IDENTITY)), args[0].bbox));
        if (args[0].smask) {
          this.notePicture();
          this.#maskDepth++;
        }
        break;
      case OPS.endGroup:
        this.#restore();
        if (args[0].smask) this.#maskDepth--;
        break;
      case OPS.clip:
      case OPS.eoClip:
        this.#clipsNextPath = true;
        break;
      case OPS.constructPath:
        this.#paintPath(args[0], args[1][0], args[2]);
        break;
      case OPS.shadingFill:
        this.#isTransformUnused = false;
        if (!this.#isHidden)
          this.ink.paths.push({ ...state.clip, steps: [], matrix: IDENTITY, fill: 'pattern', lineWidth: 0 });
        break;
      case OPS.setLineWidth:
        state.lineWidth = args[0];
        break;
      case OPS.setFillRGBColor:
        state.fill = args[0];
        break;
      case OPS.setStrokeRGBColor:
        state.stroke = args[0];
        break;
      // PDF.js calls a colour transparent when it cannot read it, which does not show that the text is hidden.
      case OPS.setFillTransparent:
      case OPS.setFillColorN:
        state.fill = 'pattern';
        break;
      case OPS.setStrokeTransparent:
      case OPS.setStrokeColorN:
        state.stroke = 'pattern';
        break;
      case OPS.setGState:
        for (const [key, value] of args[0]) {
          if (key === 'ca' && typeof value === 'number') state.fillAlpha = value;
          else if (key === 'CA' && typeof value === 'number') state.strokeAlpha = value;
          else if (key === 'LW') state.lineWidth = value;
          else if (key === 'Font') this.follow(OPS.setFont, value);
        }
        break;
      case OPS.beginMarkedContent:
      case OPS.beginMarkedContentProps:
        this.#beginMark(args?.[0], args?.[1]);
        break;
      case OPS.endMarkedContent:
        if (this.#isHidden) this.#isTransformUnused = false;
        this.#marks.pop();
        break;
    }
  }
}

export function traceInk({ fnArray, argsArray }: Operators, context: InkContext): PageInk {
  const tracer = new InkTracer(context);
  for (let index = 0; index < fnArray.length; index++) tracer.follow(fnArray[index] ?? 0, argsArray[index]);
  tracer.notePicture();
  return tracer.ink;
}
