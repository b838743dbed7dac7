// One page's Markdown file: YAML front matter, an empty line, and the text.

import { tryParseJson } from '../../core/json.js';
import { formatProduct } from '../../core/metadata.js';
import { CLI_SPELLING, spellNames } from '../../core/options/names.js';
import type { Page } from '../../core/page.js';
import { oneLine } from '../../core/text.js';

export interface PageFile {
  /** The front matter. */
  fields: Record<string, string> & { url: string };
  text: string;
}

const FRONT_MATTER = /^---\r?\n((?:\w+: .*\r?\n)+)---\r?\n\r?\n/;

/** Each value is a JSON string, which is a YAML string too, so no page can break out of its line or choose a type. */
export function formatPageFile({ url, title, metadata, notices, text }: Page): string {
  const { author, date, modified, language, siteName, description, canonical, product } = metadata;
  const fields = Object.entries({
    url,
    title,
    author,
    date,
    modified,
    language,
    siteName,
    description,
    canonical: canonical === url ? undefined : canonical,
    product: product && formatProduct(product).replace(/^Product: /, ''),
    note: notices.map((notice) => spellNames(notice.text, CLI_SPELLING)).join(' '),
  });
  const lines = fields
    .filter(([name, value]) => value || name === 'title')
    .map(([name, value]) => `${name}: ${JSON.stringify(oneLine(value ?? ''))}\n`);
  return `---\n${lines.join('')}---\n\n${text}\n`;
}

/** Undefined for a file that is missing, or that we did not write. CRLF line ends, as Git may add, are undone. */
export function parsePageFile(content: string | undefined): PageFile | undefined {
  const [head, lines] = FRONT_MATTER.exec(content ?? '') ?? [];
  if (!content || !head || !lines) return undefined;
  const fields: Record<string, string> = {};
  for (const [, name = '', json = ''] of lines.matchAll(/^(\w+): (.*)/gm)) {
    const value = tryParseJson(json);
    if (typeof value !== 'string') return undefined;
    fields[name] = value;
  }
  const { url = '' } = fields;
  const body = content.slice(head.length);
  const text = (head.includes('\r') ? body.replaceAll('\r\n', '\n') : body).replace(/\n$/, '');
  return URL.canParse(url) ? { fields: { ...fields, url }, text } : undefined;
}
