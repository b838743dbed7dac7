// Finds the API descriptions that a viewer's settings name or embed. The script is only scanned, never run.

import { tryParseJson } from '../core/json.js';

export interface NamedDescription {
  url: string;
  name?: string;
}

export interface ViewerSettings {
  /** The one that the viewer opens comes first. */
  descriptions: NamedDescription[];
  /** A description's source, in JSON or YAML. */
  embedded?: string;
  /** Swagger UI loads more settings from here, which override these. */
  configUrl?: string;
}

/** An object or array that has been opened. */
interface Scope {
  start: number;
  /** The key that it is the value of. */
  key: string;
  values: Map<string, string>;
  isDescription?: boolean;
}

const TOKEN = /\/\/[^\n]*|\/\*|["'`]|[\w$.]+|\S/g;
const URL_KEY = /^(?:url|spec-?url|swaggerUrl|discoveryUrl|apiDescriptionUrl|Redoc\.init)$/i;
const LIST_KEY = /^(?:urls|sources)$/;
const OWN_ORIGIN = /^(?:window\.|document\.)?location\.origin$/;
const DESCRIPTION = /(?:^|[{,])[ \t]*["']?(?:openapi|swagger)["']?[ \t]*:[ \t]*["']?[23]\.\d/m;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };
const MAX_DEPTH = 1000;
const MAX_DESCRIPTIONS = 200;
const MAX_URL = 2000;

/** The value of the string literal whose quotation mark is at `start`, and where the literal ends. */
function readString(source: string, start: number): { value: string; end: number } {
  const quote = source[start];
  let end = start + 1;
  while (end < source.length && source[end] !== quote && (quote === '`' || source[end] !== '\n'))
    end += source[end] === '\\' ? 2 : 1;
  const value = source
    .slice(start + 1, end)
    .replace(/^\$\{([\w.]+)\}/, (whole, name: string) => (OWN_ORIGIN.test(name) ? '' : whole))
    .replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
  return { value, end: end + 1 };
}

/** The strings, names and punctuation of a script, without its comments. */
function* tokenize(source: string): Generator<{ text: string; isString?: boolean; at: number }> {
  const pattern = new RegExp(TOKEN);
  for (let found = pattern.exec(source); found; found = pattern.exec(source)) {
    const [text, at] = [found[0], found.index];
    if (text === '/*') pattern.lastIndex = (source.indexOf('*/', at + 2) + 1 || source.length) + 1;
    else if (/^["'`]/.test(text)) {
      const { value, end } = readString(source, at);
      pattern.lastIndex = end;
      yield { text: value, isString: true, at };
    } else if (!text.startsWith('//')) yield { text, at };
  }
}

class SettingsScanner {
  readonly single: NamedDescription[] = [];
  readonly listed: NamedDescription[] = [];
  /** The last string given to each variable or key. */
  readonly variables = new Map<string, string>();
  embedded: string | undefined;

  scan(source: string, isNested = false): void {
    const scopes: Scope[] = [{ start: 0, key: '', values: new Map() }];
    let [previous, key] = ['', ''];
    /** The key's value so far: undefined before its first part, and null once a part cannot be known. */
    let value: string | null | undefined;
    const finish = (): void => {
      if (key && value) this.#assign(scopes.at(-1) as Scope, key, value);
      [key, value] = ['', undefined];
    };
    let joins = false;
    for (const { text, isString, at } of tokenize(source)) {
      if (this.embedded !== undefined || scopes.length > MAX_DEPTH) return;
      if (isString || /^[\w$]/.test(text)) {
        if (value !== undefined && !joins) finish();
        if (isString && !scopes.some((scope) => scope.isDescription)) this.#look(text, isNested);
        const part = isString ? text : OWN_ORIGIN.test(text) ? '' : this.variables.get(text);
        if (key) value = part === undefined || value === null ? null : (value ?? '') + part;
        [previous, joins] = [text, false];
      } else if (text === '+') joins = true;
      else if (text === ':' || text === '=' || (text === '(' && URL_KEY.test(previous))) {
        [key, value] = [
          previous === 'Redoc.init' || previous === 'urls.primaryName' ? previous : previous.replace(/.*\./s, ''),
          undefined,
        ];
      } else if (text === '{' || text === '[') {
        scopes.push({ start: at, key, values: new Map() });
        [key, value] = ['', undefined];
      } else {
        finish();
        if ((text === '}' || text === ']') && scopes.length > 1) this.#close(scopes, source, at);
      }
    }
    finish();
    this.#close(scopes, source, source.length);
  }

  /** A string may hold a whole description, or settings for `JSON.parse`. */
  #look(text: string, isNested: boolean): void {
    const json = /^\s*[{[]/.test(text) ? tryParseJson(text) : undefined;
    if (json !== undefined && !isNested) this.scan(text, true);
    else if (DESCRIPTION.test(text)) this.embedded = text;
  }

  #assign(scope: Scope, key: string, value: string): void {
    if (/^(?:openapi|swagger)$/.test(key) && /^[23]\.\d/.test(value)) scope.isDescription = true;
    if (value.length > MAX_URL || value.includes('${')) return;
    scope.values.set(URL_KEY.test(key) ? 'url' : key, value);
    this.variables.set(key, value);
  }

  #close(scopes: Scope[], source: string, end: number): void {
    const { start, key, values, isDescription } = scopes.pop() as Scope;
    if (isDescription && scopes.length > 0) this.embedded = source.slice(start, end + 1);
    const url = values.get('url');
    if (!url || /^(?:license|contact|externalDocs|logo)$/.test(key)) return;
    const list = LIST_KEY.test(scopes.at(-1)?.key ?? '') ? this.listed : this.single;
    const name = values.get('name') ?? values.get('title');
    if (list.length < MAX_DESCRIPTIONS && !list.some((each) => each.url === url))
      list.push({ url, ...(name && { name }) });
  }
}

/** What `scripts` say together. The page's `query` may choose among the descriptions, as it does in Swagger UI. */
export function readViewerSettings(scripts: string[], query: string): ViewerSettings {
  const scanner = new SettingsScanner();
  for (const script of scripts) scanner.scan(script);
  const { single, listed, variables, embedded } = scanner;
  const parameters = new URLSearchParams(query);
  const asked = scripts.some((script) => /queryConfigEnabled["']?\s*:\s*true/.test(script)) && parameters.get('url');
  if (asked) return { descriptions: [{ url: asked }] };
  if (embedded !== undefined) return { descriptions: [], embedded };
  const primary = parameters.get('urls.primaryName') ?? variables.get('urls.primaryName');
  const isPrimary = ({ name }: NamedDescription): number => Number(name !== undefined && name === primary);
  const descriptions = (listed.length > 0 ? listed : single).toSorted((a, b) => isPrimary(b) - isPrimary(a));
  return { descriptions, configUrl: variables.get('configUrl') };
}
