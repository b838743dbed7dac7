// Models, shells and environments all hand over strings. Each reader returns what it cannot read unchanged, for its caller to refuse.
import { tryParseJson } from '../json.js';

export function asNumber(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[+-]?\d+(\.\d+)?\s*$/.test(value)) return value;
  return Number(value);
}

export function asBoolean(value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const word = String(value).trim().toLowerCase();
  if (['true', 'yes', 'on', '1'].includes(word)) return true;
  return ['false', 'no', 'off', '0'].includes(word) ? false : value;
}

export function asWord(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() : value;
}

/** A JSON array or object that arrived as text. */
export function asJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  return tryParseJson(value) ?? value;
}

/** A list, a JSON-encoded list, or items between commas, semicolons or line ends. A glob's `{a,b}` stays whole. */
export function asList(value: unknown): unknown {
  const parsed = asJson(value);
  const items = typeof parsed === 'string' ? (parsed.match(/(?:\{[^{}]*\}|[^,;\r\n])+/g) ?? []) : parsed;
  if (!Array.isArray(items)) return value;
  return items.map((item) => (typeof item === 'string' ? item.trim() : item)).filter((item) => item !== '');
}

/** A list, a JSON-encoded list, or one item. */
export function asPhraseList(value: unknown): unknown {
  return asList([asJson(value)].flat().map(asText));
}

export function asText(value: unknown): unknown {
  return typeof value === 'number' || value instanceof URL ? String(value) : value;
}

/** As `asList`, but a comma or semicolon divides only before a space or a scheme. */
export function asUrlList(value: unknown): unknown {
  const parsed = asJson(asText(value));
  const items = typeof parsed === 'string' ? parsed.split(/[,;]?\s|[,;](?=https?:\/\/)/i) : parsed;
  return Array.isArray(items) ? asList(items.map(asText)) : value;
}
