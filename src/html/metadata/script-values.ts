import { type Document, textOf } from '../dom/tree.js';

/** How many characters of a page's scripts are searched. */
const MAX_SEARCHED = 1_000_000;

/** A pattern for the string or number under one of these keys, in JSON or in an object literal. */
export function keyPattern(keys: string): RegExp {
  return new RegExp(`["'{,\\s](?:${keys})["']? ?: ?(?:["']([^"'\\\\]{1,60})["']|(\\d{3,20})\\b)`, 'gi');
}

/**
 * The one value that the page's inline scripts give for a key, as its analytics and its framework's state do. Where they
 * give several, those belong to a list, and none is known to be the page's. `read` checks and normalises a value.
 */
export function findScriptValue(
  { head }: Document,
  pattern: RegExp,
  read: (value: string) => string | undefined,
): string | undefined {
  let found: string | undefined;
  let searched = 0;
  for (const element of head) {
    if (element.tag !== 'script') continue;
    const source = textOf(element);
    searched += source.length;
    if (searched > MAX_SEARCHED) return undefined;
    // What JSON-LD says belongs to one of its things, which may be a video or a teaser.
    if (/ld\+json/i.test(element.attribute('type') ?? '')) continue;
    for (const [, text, number] of source.matchAll(pattern)) {
      const value = read(text ?? number ?? '');
      if (value && found && value !== found) return undefined;
      found ??= value;
    }
  }
  return found;
}
