// Styled text to Markdown, for the formats that are not HTML.

import { dropInvisible } from '../core/text.js';
import { destination, escapeBrackets, escapeLineStart, escapeText, isWordCharacter } from './escape.js';
import { scriptText } from './scripts.js';

export type Script = 'sup' | 'sub';

export interface SpanStyle {
  emphasis?: '*' | '**';
  isStruck?: boolean;
  script?: Script;
  url?: string;
}

/** Text in one style. A `\n` in it is a line break. */
export interface StyledSpan extends SpanStyle {
  text: string;
  /** The text is Markdown already, such as a formula or a marker. */
  isMarkdown?: boolean;
}

/** Plain text for the middle of a Markdown line. */
export function escapeInline(text: string): string {
  const stars = text.indexOf('*') !== text.lastIndexOf('*');
  return escapeText(text, { stars, underscores: /_(?![\p{L}\p{N}_])/u.test(text), tex: false });
}

/** Plain text for a whole line. */
export function escapeLine(text: string): string {
  return escapeLineStart(escapeInline(text));
}

export function writeLink(label: string, url: string): string {
  return /^https?:/.test(url) && [url, url.replace(/\/$/, '')].includes(label)
    ? `<${label}>`
    : `[${escapeBrackets(label)}](${destination(url)})`;
}

/** Stands for what cannot be given as text, such as `[image: A map]`. */
export function marker(kind: string, detail = ''): string {
  return detail ? `[${kind}: ${escapeBrackets(detail)}]` : `[${kind}]`;
}

/** The characters on either side of some text. */
type Neighbours = [before: string, after: string];
type Wrap = (text: string, style: SpanStyle, neighbours: Neighbours) => string;

/** How each style is written, outermost first. */
const LAYERS: [keyof SpanStyle, Wrap][] = [
  ['isStruck', (text) => `~~${text}~~`],
  ['url', (text, { url = '' }) => writeLink(text, url)],
  [
    'emphasis',
    // Emphasis inside a word would split the word, and around punctuation alone it says nothing.
    (text, { emphasis }, neighbours) =>
      isWordCharacter(text) && !neighbours.some((side, index) => isWordCharacter(side.at(index - 1)))
        ? emphasis + text + emphasis
        : text,
  ],
  ['script', (text, { script = 'sup' }, neighbours) => scriptText(script, text, ...neighbours)],
];

function writeRange(spans: StyledSpan[], from: number, to: number, depth: number): string {
  const layer = LAYERS[depth];
  const key = layer?.[0] ?? 'isMarkdown';
  let markdown = '';
  for (let start = from, end = from; start < to; start = end) {
    const first = spans[start] as StyledSpan;
    while (end < to && (spans[end]?.[key] || false) === (first[key] || false)) end++;
    if (!layer) {
      const text = spanText(spans.slice(start, end));
      markdown += first.isMarkdown ? text : escapeInline(text);
      continue;
    }
    const inner = writeRange(spans, start, end, depth + 1);
    const core = inner.trim();
    if (!first[key] || !core) {
      markdown += inner;
      continue;
    }
    const [lead, trail] = [inner.startsWith(core) ? '' : ' ', inner.endsWith(core) ? '' : ' '];
    const before = lead || (spans[start - 1]?.text.slice(-8) ?? '');
    const after = trail || (spans[end]?.text.slice(0, 8) ?? '');
    markdown += lead + layer[1](core, first, [before, after]) + trail;
  }
  return markdown;
}

/** A space that keeps a link or a style going if both of its neighbours have it. */
export function spaceBetween(before: StyledSpan | undefined, after: StyledSpan | undefined): StyledSpan {
  const shared = <Key extends keyof SpanStyle>(key: Key): SpanStyle[Key] =>
    before?.[key] === after?.[key] ? before?.[key] : undefined;
  return { text: ' ', url: shared('url'), isStruck: shared('isStruck'), script: shared('script') };
}

export function spanText(spans: StyledSpan[]): string {
  return spans.map((span) => span.text).join('');
}

/** The Markdown of each line that is not blank. */
export function writeSpans(spans: StyledSpan[]): string[] {
  const lines: StyledSpan[][] = [[]];
  for (const span of spans) {
    for (const [index, text] of span.text.split(/\r\n?|[\n\v]/).entries()) {
      if (index > 0) lines.push([]);
      const visible = dropInvisible(text);
      if (visible) lines.at(-1)?.push({ ...span, text: visible });
    }
  }
  return lines.map((line) => writeRange(line, 0, line.length, 0).replace(/\s+/g, ' ').trim()).filter(Boolean);
}
