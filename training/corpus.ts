import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { decode } from '../build/formats/decode.js';

export interface CorpusPage {
  id: string;
  url: string;
  /** The registered domain, so that a site's subdomains are held out together. */
  domain: string;
  html(): string;
}

export interface LabelledPage extends CorpusPage {
  type: string;
  /** The main text, as the corpus gives it. */
  truth: string;
}

export interface SnippetPage extends CorpusPage {
  /** Snippets that the main content has, and snippets that it has not. */
  with: string[];
  without: string[];
}

export function readPlainOrGzipped(path: string): Buffer {
  return path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path);
}

export function domainOf(url: string): string {
  const labels = URL.canParse(url) ? new URL(url).hostname.split('.') : [url];
  const hasSecondLevel = /^(?:co|com|org|net|ac|gov|edu)$/.test(labels.at(-2) ?? '') && labels.at(-1)?.length === 2;
  return labels.slice(hasSecondLevel ? -3 : -2).join('.');
}

/** WCXB's development split, less any page that its test split also lists. */
export function readWcxb(corpus: string): LabelledPage[] {
  const root = existsSync(join(corpus, 'wcxb')) ? join(corpus, 'wcxb') : corpus;
  const truths = join(root, 'dev', 'ground-truth');
  if (!existsSync(truths))
    throw new Error(`${truths} does not exist. Give --corpus a folder that holds WCXB as wcxb/.`);
  return readdirSync(truths)
    .filter((file) => file.endsWith('.json') && !existsSync(join(root, 'test', 'ground-truth', file)))
    .sort()
    .map((file) => {
      const record = JSON.parse(readFileSync(join(truths, file), 'utf8'));
      const id = file.slice(0, -'.json'.length);
      const plain = join(root, 'dev', 'html', `${id}.html`);
      const url: string = record.url ?? '';
      return {
        id,
        url,
        domain: domainOf(url),
        type: record._internal?.page_type?.primary ?? 'article',
        truth: record.ground_truth.main_content ?? '',
        html: () => readPlainOrGzipped(existsSync(plain) ? plain : `${plain}.gz`).toString(),
      };
    });
}

/** The pages of trafilatura's evaluation set, or none if the corpus folder lacks them. */
export function readMultilingual(corpus: string): SnippetPage[] {
  const folder = join(corpus, 'multilingual');
  if (!existsSync(folder)) return [];
  const pages: (SnippetPage & { file: string })[] = JSON.parse(readFileSync(join(folder, 'pages.json'), 'utf8'));
  return pages.map((page) => ({
    ...page,
    id: page.file,
    domain: domainOf(page.url),
    html: () => decode(readPlainOrGzipped(join(folder, 'html', page.file)), undefined, true),
  }));
}

/** Which of `folds` a domain falls in. Another `salt` gives an unrelated split. */
export function foldOf(domain: string, folds: number, salt: string): number {
  return createHash('sha256').update(`${salt}:${domain}`).digest().readUInt32BE() % folds;
}
