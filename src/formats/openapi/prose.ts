// A description's own Markdown, made to stay inside the section or list item that holds it.

import type { Fields } from '../../core/json.js';
import { dropInvisible, oneLine } from '../../core/text.js';
import { scanBlocks } from '../../markdown/blocks.js';
import { escapeLineStart } from '../../markdown/escape.js';
import { fieldsOf, stringOf } from './values.js';

const MAY_BREAK_OUT = /^[ \t>]*(?:#|[-=]+[ \t]*$)|```|~~~/m;

/** Closes an open fence. Headings go below the heading of `level`; with no level they become bold. */
export function prose(value: unknown, level?: number): string {
  // The leading line keeps a rule at the top from being read as front matter.
  const text = `\n${dropInvisible(stringOf(value).replace(/\r\n?/g, '\n')).trim()}`;
  if (!MAY_BREAK_OUT.test(text)) return text.trim();
  const blocks = scanBlocks({ text, isMarkdown: true });
  const top = blocks.reduce((least, block) => (block.kind === 'heading' ? Math.min(least, block.level) : least), 6);
  let written = '';
  let at = 0;
  for (const block of blocks) {
    const source = text.slice(block.start, block.end);
    written += text.slice(at, block.start);
    at = block.end;
    if (block.kind === 'heading') {
      const words = oneLine(text.slice(block.bodyStart, block.bodyEnd));
      written += level ? `${'#'.repeat(Math.min(6, level + 1 + block.level - top))} ${words}` : `**${words}**`;
    } else if (block.kind === 'fenced' && block.end === block.bodyEnd) {
      written += `${source}\n${/^ *(?:`{3,}|~{3,})/.exec(source)?.[0] ?? ''}`;
    } else written += source;
  }
  return (written + text.slice(at)).trim();
}

/** Text for a list item: one line, unless it has code or a table, which then start on a line of their own. */
export function itemText(...values: unknown[]): string {
  const text = values.map(stringOf).filter(Boolean).join('\n\n');
  return /^\s*(?:```|~~~|\|)/m.test(text) ? `\n${prose(text)}` : oneLine(text);
}

export function paragraph(text: string): string {
  return text.startsWith('\n') ? text.trim() : escapeLineStart(text.replace(/^(?=```|~~~)/, '\\'));
}

export function externalDocs({ externalDocs }: Fields): string {
  const { url, description } = fieldsOf(externalDocs);
  return url ? oneLine(`${stringOf(description) || 'Docs'}: ${stringOf(url)}`) : '';
}
