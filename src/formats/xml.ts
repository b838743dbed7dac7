import { IndentedLines } from './indented-lines.js';

const MARKUP = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<[^<>]*>/gs;
const MINIFIED_LINE_LENGTH = 200;

function isMinified(source: string): boolean {
  let lineCount = 1;
  for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) lineCount++;
  return source.length / lineCount > MINIFIED_LINE_LENGTH;
}

/** Breaks minified XML into lines, and only where one tag touches the next. */
export function layOutXml(source: string): string {
  if (!isMinified(source)) return source;
  const lines = new IndentedLines(source);
  let depth = 0;
  let previousEnd = -1;
  let afterOpening = false;
  let afterData = false;
  for (const { 0: markup, index } of source.matchAll(MARKUP)) {
    const isData = markup.startsWith('<![');
    const isClosing = markup.startsWith('</');
    if (isClosing) depth = Math.max(0, depth - 1);
    if (index === previousEnd && !isData && !afterData && !(isClosing && afterOpening)) lines.breakAt(index, depth);
    afterOpening = !/^<[/!?]/.test(markup) && !markup.endsWith('/>');
    if (afterOpening) depth++;
    afterData = isData;
    previousEnd = index + markup.length;
  }
  return lines.finish();
}
