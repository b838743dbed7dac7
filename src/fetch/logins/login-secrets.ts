// Which of a login's values are masked when a site repeats them. Sites also store a language, a user name or the last
// page's id, and masking those would change the page's own words and break its links.

import { unescape as percentDecode } from 'node:querystring';
import { tryParseJson } from '../../core/json.js';
import type { Login } from './login.js';

const SECRET_NAME = /sess|token|auth(?!or(?!i))|secret|key|sid|jwt|[cx]srf|remember|passw|cred|ticket|bearer|login/i;
/** Masking a shorter value wherever it stands would change ordinary words and numbers. */
const MIN_NAMED = 8;
/** From this length, a value is a secret under any name unless it is plainly something else. */
const MIN_UNNAMED = 16;
/** Words, a URL or path, an e-mail address, a time zone or a date. */
const PLAIN_VALUE = /\s|^(?:https?:)?\/|^[\w.+-]+@[\w.-]+$|^[A-Z][a-z]+\/[A-Z][A-Za-z_/]+$|^\d{4}-\d\d-\d\d/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** The stretches of a value that HTML, JSON and URL escapes leave as they are. */
const UNESCAPED_RUN = /[\w-]{16,}/g;
const MAX_JSON_DEPTH = 8;

/** Each secret in the forms in which a page may hold it. */
export function secretsOfLogin({ cookies, localStorage }: Login): string[] {
  const values = [
    ...cookies.flatMap(({ name, value }) => {
      const decoded = percentDecode(value.replace(/^"(.*)"$/s, '$1'));
      const inner = secretsIn(name, decoded, 0);
      return inner.length > 0 ? [value, ...inner] : [];
    }),
    // An app keeps the ids of its documents in local storage.
    ...localStorage.flatMap(({ name, value }) =>
      UUID.test(value) && !SECRET_NAME.test(name) ? [] : secretsIn(name, value, 0),
    ),
  ];
  return values.flatMap((value) => [
    value,
    encodeURIComponent(Buffer.from(value).toString()),
    ...(/^[[{]/.test(value) ? [] : (value.match(UNESCAPED_RUN) ?? [])),
  ]);
}

/** Within JSON, which may be an app's whole cache of content, only a field's name or a JSON Web Token marks a secret. */
function secretsIn(name: string, value: unknown, depth: number): string[] {
  if (depth > MAX_JSON_DEPTH) return [];
  if (typeof value === 'object' && value !== null) {
    // In `{ "token": { "value": … } }` the outer name is the telling one.
    return Object.entries(value).flatMap(([key, each]) =>
      secretsIn(/^(?:value|data|\d+)$/.test(key) ? name : key, each, depth + 1),
    );
  }
  if (typeof value !== 'string') return [];
  const parsed = /^["[{]/.test(value) ? tryParseJson(value) : undefined;
  if (parsed) return secretsIn(name, parsed, typeof parsed === 'string' ? depth : depth + 1);
  const bare = value.replace(/^Bearer /i, '');
  if (PLAIN_VALUE.test(bare)) return [];
  const isWord = /^[A-Za-z][a-z]*$/.test(bare) && bare.length < MIN_UNNAMED;
  const isNamed = SECRET_NAME.test(name) && bare.length >= MIN_NAMED && !isWord;
  const isLong = bare.length >= MIN_UNNAMED && (depth === 0 || bare.startsWith('eyJ'));
  return isNamed || isLong ? [bare] : [];
}
