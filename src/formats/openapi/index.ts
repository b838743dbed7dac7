/**
 * An OpenAPI or Swagger description as a reference in Markdown.
 *
 * - `parse.ts` reads JSON or YAML, and `references.ts` follows `$ref`s.
 * - `schemas.ts` and `messages.ts` make list items, which `items.ts` expands and writes.
 * - `overview.ts` and `operations.ts` write sections, and `reference.ts` puts them in order.
 */
import { notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { oneLine, pluralize } from '../../core/text.js';
import { type LinkedTexts, newPage } from '../source.js';
import { descriptionTooLarge, parseDescription } from './parse.js';
import { writeReference } from './reference.js';
import { type ParsedFile, References } from './references.js';
import { fieldsOf, stringOf } from './values.js';

const MAX_TITLE = 300;

/** Undefined if `text` turns out to be no description. `linked` holds the other files that an earlier conversion asked for. */
export async function readOpenApi(text: string, url: string, linked: LinkedTexts = {}): Promise<Page | undefined> {
  try {
    return await convertDescription(text, url, linked);
  } catch (error) {
    throw error instanceof RangeError ? descriptionTooLarge('is nested too deeply') : error;
  }
}

async function convertDescription(text: string, url: string, linked: LinkedTexts): Promise<Page | undefined> {
  const root = fieldsOf(await parseDescription(text));
  const hasParts = [root.paths, root.webhooks, root.components, root.info].some(
    (part) => part && typeof part === 'object',
  );
  if (!/^[23](?:\.|$)/.test(stringOf(root.openapi ?? root.swagger)) || !hasParts) return undefined;
  const files = new Map<string, ParsedFile | undefined>();
  let sourceLength = text.length;
  for (const [address, file] of Object.entries(linked)) {
    const value = file && (await parseDescription(file.text).catch(() => undefined));
    files.set(address, file && typeof value === 'object' ? { url: file.url, value } : undefined);
    sourceLength += file?.text.length ?? 0;
  }
  const references = new References(url, root, files);
  const title = oneLine(stringOf(fieldsOf(root.info).title), MAX_TITLE) || 'API reference';
  const page = newPage(url, 'openapi', {
    ...writeReference(root, title, references, sourceLength),
    title,
    isMarkdown: true,
  });
  if (references.wanted.size > 0) page.referencedFiles = [...references.wanted];
  if (references.unresolved.size > 0) {
    const count = pluralize(references.unresolved.size, '$ref');
    page.notices.push(
      notice('refs_unresolved', `${count} could not be read. The text names each as "unresolved $ref".`),
    );
  }
  return page;
}
