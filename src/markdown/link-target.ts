const IN_ANGLES = /<[^<>\n]*>/y;
const TITLE_AND_END = /(?: +(?:"(?:[^"\\\n]|\\.){0,999}"|'[^'\n]{0,999}'))? *\)/y;
/** A bound on nesting keeps a line of unclosed links linear. */
const MAX_NESTING = 8;
const SPACE = 32;

/** The end of the `(address "title")` at `start`, if there is one. */
export function targetEnd(source: string, start: number): number | undefined {
  if (source[start] !== '(') return undefined;
  IN_ANGLES.lastIndex = start + 1;
  let at = IN_ANGLES.test(source) ? IN_ANGLES.lastIndex : start + 1;
  for (let depth = 0; source.charCodeAt(at) > SPACE && depth <= MAX_NESTING; at++) {
    const character = source[at];
    if (character === '\\' && source.charCodeAt(at + 1) > SPACE) at++;
    else if (character === '(') depth++;
    else if (character === ')' && depth-- === 0) return at + 1;
  }
  TITLE_AND_END.lastIndex = at;
  return TITLE_AND_END.test(source) ? TITLE_AND_END.lastIndex : undefined;
}
