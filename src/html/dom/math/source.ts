// Recognises TeX where a page has left it.

export interface Formula {
  /** Undefined if it cannot be recovered. */
  tex: string | undefined;
  isDisplay: boolean;
}

const DELIMITED = /^(?:\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin\{.*))$/;
const MAX_TEX = 5000;

/** The formula in a text that is all within TeX's delimiters. */
export function undelimit(text: string): Formula | undefined {
  const [, inline, bracketed, doubled, single, environment] = DELIMITED.exec(text) ?? [];
  const tex = inline ?? bracketed ?? doubled ?? single ?? environment;
  return tex === undefined ? undefined : { tex, isDisplay: inline === undefined && single === undefined };
}

/** Whether a text has a command, a script or a relation, and no words outside its commands. */
export function looksLikeTex(text: string): boolean {
  if (text.length > MAX_TEX || !/\\[a-zA-Z]{2}|[a-zA-Z)}][_^][\w{]|\d\^|[a-z\d] ?[=<>+] ?[a-z\d]/i.test(text))
    return false;
  const outside = text.replace(/\{[^{}]*\}|\\[a-zA-Z]+|sin|cos|tan|log|exp/g, ' ');
  return !/\p{L}{3}|\d{4}/u.test(outside) || /\\[a-zA-Z]+\{/.test(text);
}
