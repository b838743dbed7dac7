// Tesseract's hOCR output to the positioned runs that the layout takes.
import { Parser } from 'htmlparser2';
import { dropInvisible } from '../../core/text.js';
import type { PdfRun, RecognisedPage } from './types.js';

interface Word {
  text: string;
  box: number[];
  confidence: number;
}

interface Line {
  title: string;
  words: Word[];
}

const LINE_CLASS = /^ocr_(?:line|header|caption|textfloat)$/;
/** Tesseract parts the words of these scripts, which are written without spaces. */
const UNSPACED = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}\uff00-\uffef]{2}$/u;
/** A gap wider than this many line heights ends a run, so that the layout can find a table's cells. */
const MAX_WORD_GAP = 1.2;

/** The numbers of one property in an hOCR `title`, such as `bbox 10 20 30 40; x_size 31`. */
function property(title: string, name: string): number[] {
  return new RegExp(`\\b${name} ([^;]+)`).exec(title)?.[1]?.split(' ').map(Number) ?? [];
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

function parseLines(hocr: string): { height: number; lines: Line[] } {
  const lines: Line[] = [];
  let height = 1;
  let word: Word | undefined;
  new Parser({
    onopentag(_name, { class: kind = '', title = '' }) {
      if (kind === 'ocr_page') height = property(title, 'bbox')[3] ?? 1;
      else if (LINE_CLASS.test(kind)) lines.push({ title, words: [] });
      else if (kind === 'ocrx_word') {
        word = { text: '', box: property(title, 'bbox'), confidence: property(title, 'x_wconf')[0] ?? 0 };
        lines.at(-1)?.words.push(word);
      }
    },
    ontext(text) {
      if (word) word.text += dropInvisible(text).trim();
    },
    onclosetag(name) {
      if (name === 'span') word = undefined;
    },
  }).end(hocr);
  for (const line of lines) line.words = line.words.filter(({ text }) => text);
  return { height, lines: lines.filter(({ words }) => words.length > 0) };
}

/** A box's start, end and lower edge in the direction of text that is turned by `rotation` quarters. */
function turned([left = 0, top = 0, right = 0, bottom = 0]: number[], rotation: number): [number, number, number] {
  if (rotation === 1) return [top, bottom, -left];
  if (rotation === 2) return [-right, -left, -top];
  return rotation === 3 ? [-bottom, -top, right] : [left, right, bottom];
}

/** `skew` is the slope of the page's baselines. Taking it out puts the cells of one row at one height. */
function toRuns({ title, words }: Line, skew: number): PdfRun[] {
  const rotation = (4 - Math.round((property(title, 'textangle')[0] ?? 0) / 90)) % 4;
  const [start, , lowerEdge] = turned(property(title, 'bbox'), rotation);
  const size = Math.max(1, property(title, 'x_size')[0] ?? 1);
  const [, aboveEdge = 0] = property(title, 'baseline');
  const y = lowerEdge + aboveEdge - skew * start;
  const runs: PdfRun[] = [];
  for (const { text, box } of words) {
    const [x, right] = turned(box, rotation).map((along) => along + skew * y) as [number, number, number];
    const run = runs.at(-1);
    if (run && Math.max(x - run.right, run.x - right) <= size * MAX_WORD_GAP) {
      run.text += (UNSPACED.test(run.text.slice(-1) + text.charAt(0)) ? '' : ' ') + text;
      [run.x, run.right] = [Math.min(run.x, x), Math.max(run.right, right)];
    } else runs.push({ text, x, right, y, size, font: 'ocr', isMonospace: false, rotation });
  }
  return runs;
}

export function readHocr(hocr: string): RecognisedPage {
  const { height, lines } = parseLines(hocr);
  const skew = median(lines.flatMap(({ title, words }) => words.map(() => property(title, 'baseline')[0] ?? 0)));
  const confidences = lines.flatMap(({ words }) => words.map(({ confidence }) => confidence));
  return { height, runs: lines.flatMap((line) => toRuns(line, skew)), confidence: median(confidences) };
}
