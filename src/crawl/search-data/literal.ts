const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|[\w$]+:?/gs;

/**
 * The array or object that a script of data holds, from its first bracket to its last. Nothing is run: single quotes and
 * bare keys are rewritten as JSON, and anything else throws.
 */
export function parseLiteral<Shape>(script: Buffer | undefined): Shape {
  let text = script?.toString() ?? '';
  const quoted = /JSON\.parse\('/.exec(text.slice(0, 200));
  if (quoted) text = unquote(text.slice(quoted.index + quoted[0].length));
  const start = text.search(/[[{]/);
  const literal = text.slice(start, text.lastIndexOf(text[start] === '[' ? ']' : '}') + 1);
  try {
    return JSON.parse(literal);
  } catch {
    return JSON.parse(literal.replace(TOKEN, toJson));
  }
}

function toJson(token: string): string {
  if (token.startsWith("'")) return JSON.stringify(token.slice(1, -1).replace(/\\(.)/gs, '$1'));
  return /^[\w$]+:$/.test(token) ? `"${token.slice(0, -1)}":` : token;
}

/** The value of a string in single quotes, given all that follows its opening quote. */
function unquote(rest: string): string {
  const end = /(?<!\\)(?:\\\\)*'/.exec(rest);
  return rest.slice(0, end?.index).replace(/\\(?:\r?\n|(['\\]))/g, '$1');
}
