// A site repeats its style sheets on every page, and parsing them can take a tenth of a conversion.

const MIN_LENGTH = 1000;
/** What is kept stands for at most this many characters of CSS. */
const MAX_CHARACTERS = 1_000_000;
const MAX_LENGTHS_SEEN = 2000;

/**
 * Wraps a parser of style sheets so that it remembers its results across pages. They are found by the sheet's whole text,
 * so no page is read by another's rules. A sheet is kept only once a second one of its length has come, since most pages
 * outside a crawl share nothing, and keeping costs the garbage collector more than parsing does.
 */
export function sharedAcrossPages<Parsed>(parse: (sheet: string) => Parsed): (sheet: string) => Parsed {
  const kept = new Map<string, Parsed>();
  const lengthsSeen = new Set<number>();
  let characters = 0;
  return (sheet) => {
    const { length } = sheet;
    if (length < MIN_LENGTH || length > MAX_CHARACTERS) return parse(sheet);
    if (!lengthsSeen.has(length)) {
      if (lengthsSeen.size >= MAX_LENGTHS_SEEN) lengthsSeen.clear();
      lengthsSeen.add(length);
      return parse(sheet);
    }
    const known = kept.get(sheet);
    if (known) return known;
    characters += length;
    if (characters > MAX_CHARACTERS) {
      kept.clear();
      characters = length;
    }
    // A slice would keep its whole page alive, so what is kept comes from a copy.
    const copy = structuredClone(sheet);
    const parsed = parse(copy);
    kept.set(copy, parsed);
    return parsed;
  };
}
