import { hash } from 'node:crypto';
import { cleanUrl, pageKey } from '../../core/normalize-url.js';
import type { Page } from '../../core/page.js';
import { replaceTargets } from '../../markdown/link-syntax.js';
import type { KeyedEntry } from './frontier.js';
import { withoutSessionId } from './session-ids.js';

/** A page that was read: its key, its content hash if it has text, and the other keys that stand for it. */
export type ReadPageRecord = [key: string, hash: string | null, aliases: string[]];

const HAS_PARAMETERS = /^https?:[^?;]*[?;]/;
const MARKDOWN_SUFFIX = /\.(?:mdx?|md\.txt)$/;

/** Equal for pages with the same words and link targets. Links to the page itself and tracking parameters aside. */
export function pageHash({ url, title, text }: Pick<Page, 'url' | 'title' | 'text'>): string {
  const unlinked = text.replaceAll(`](${url}#`, '](#').replaceAll(`](${url})`, ']()');
  const portable = replaceTargets(unlinked, (target) => {
    const hasParameters = HAS_PARAMETERS.test(target) && URL.canParse(target);
    return `](${hasParameters ? withoutSessionId(cleanUrl(target).href) : target}`;
  });
  return hash('sha1', `${title}\n${portable}`, 'base64url');
}

/** The key of the page's canonical address, if that has another path. */
export function canonicalKey({ metadata: { canonical }, url }: Page): string | undefined {
  const target = canonical ? URL.parse(canonical) : undefined;
  return target && target.pathname !== new URL(url).pathname ? pageKey(target) : undefined;
}

/** The keys that the HTML twin of a Markdown file may have, by the llms.txt convention. None for any other file. */
export function htmlTwinKeys(key: string): string[] {
  if (!MARKDOWN_SUFFIX.test(key)) return [];
  const stem = key.replace(MARKDOWN_SUFFIX, '').replace(/\/index(?:\.html?)?$/, '');
  return [stem, `${stem}/`, `${stem}.html`];
}

/** Which page came first with each content hash and each address. Later ones are its duplicates. */
export class Duplicates {
  readonly #pages = new Map<string, ReadPageRecord>();
  readonly #firstKeyByName = new Map<string, string>();
  readonly #duplicateOf = new Map<string, KeyedEntry>();

  constructor(pages: ReadPageRecord[]) {
    for (const record of pages) this.#add(record);
  }

  has(key: string): boolean {
    return this.#firstKeyByName.has(key);
  }

  hashOf(key: string): string | null | undefined {
    return this.#pages.get(key)?.[1];
  }

  /** Records a page. False if another page has its hash or one of its addresses. */
  tryAdd(record: ReadPageRecord, asked: KeyedEntry): boolean {
    const [key] = record;
    const original = namesOf(record)
      .map((name) => this.#firstKeyByName.get(name))
      .find((other) => other !== undefined && other !== key);
    if (original) this.#duplicateOf.set(original, asked);
    else this.#add(record);
    return !original;
  }

  /** Forgets a page that has gone or changed, and gives the entry that was skipped as its duplicate, if one was. */
  remove(key: string): KeyedEntry | undefined {
    const [record, duplicate] = [this.#pages.get(key), this.#duplicateOf.get(key)];
    for (const name of record ? namesOf(record) : []) {
      if (this.#firstKeyByName.get(name) === key) this.#firstKeyByName.delete(name);
    }
    this.#pages.delete(key);
    this.#duplicateOf.delete(key);
    return duplicate;
  }

  records(): ReadPageRecord[] {
    return [...this.#pages.values()];
  }

  #add(record: ReadPageRecord): void {
    this.#pages.set(record[0], record);
    for (const name of namesOf(record)) this.#firstKeyByName.set(name, record[0]);
  }
}

function namesOf([key, contentHash, aliases]: ReadPageRecord): string[] {
  return [key, ...aliases, ...(contentHash ? [contentHash] : [])];
}
