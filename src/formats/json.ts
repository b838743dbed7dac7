import { createScanner } from 'jsonc-parser';
import { IndentedLines } from './indented-lines.js';

/** A value up to this long stays on one line: that costs fewer tokens, and grep shows a small record whole. */
const LINE_WIDTH = 80;

function forEachToken(source: string, visit: (firstCharacter: string, offset: number) => void): void {
  const scanner = createScanner(source, true);
  for (scanner.scan(); scanner.getTokenOffset() < source.length; scanner.scan()) {
    visit(source.charAt(scanner.getTokenOffset()), scanner.getTokenOffset());
  }
}

/** Flags the offset of every bracket whose value is too long for a line, or is never closed. */
function findLongValues(source: string): Uint8Array {
  const isLong = new Uint8Array(source.length);
  const open: number[] = [];
  forEachToken(source, (token, offset) => {
    if (token === '{' || token === '[') {
      open.push(offset);
      isLong[offset] = 1;
    } else if (token === '}' || token === ']') {
      const start = open.pop() ?? offset;
      isLong[start] = isLong[offset] = offset - start >= LINE_WIDTH ? 1 : 0;
    }
  });
  return isLong;
}

/** Breaks one-line JSON into lines. It is never parsed into values, so numbers, escapes and repeated keys survive. */
export function layOutJson(source: string): string {
  if (source.trim().includes('\n')) return source;
  const isLong = findLongValues(source);
  const lines = new IndentedLines(source);
  let depth = 0;
  let shortDepth = 0;
  let lineHasString = false;
  forEachToken(source, (token, offset) => {
    if (token === '"') lineHasString = true;
    else if (token === '{' || token === '[') {
      if (isLong[offset]) lines.breakAt(offset + 1, ++depth);
      else shortDepth++;
      if (isLong[offset]) lineHasString = false;
    } else if (token === '}' || token === ']') {
      if (isLong[offset]) lines.breakAt(offset, --depth);
      else shortDepth--;
      if (isLong[offset]) lineHasString = true;
    } else if (token === ',' && shortDepth === 0 && (lineHasString || lines.widthAt(offset) >= LINE_WIDTH)) {
      // Bare numbers fill their line, or a long series would take one line each.
      lines.breakAt(offset + 1, depth);
      lineHasString = false;
    }
  });
  return lines.finish();
}
