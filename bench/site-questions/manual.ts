import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '../../build/core/page.js';
import { extractPage } from '../../build/html/extract.js';
import { type Excerpt, excerptWords, splitIntoExcerpts } from '../../build/read/rank/excerpts.js';
import type { SearchTerm } from '../../build/read/rank/query.js';
import { terms } from '../../build/read/rank/terms.js';
import { SITE_FOLDERS, type SiteName } from '../support/questions.js';

export interface Hit {
  page: Page;
  excerpt: Excerpt;
}

/** The usual k1 and b. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** A whole manual, converted, with a plain BM25 index of its excerpts. */
export class Manual {
  readonly origin: string;
  readonly pages: Map<string, Page>;
  readonly #excerpts = new Map<Page, Excerpt[]>();
  #index: { hits: Hit[]; lengths: number[]; postings: Map<string, Map<number, number>> } | undefined;

  /** With `cache`, the conversion is kept in that folder for the next run. */
  constructor(site: SiteName, manuals: string, cache?: string) {
    this.origin = `https://${site}.example`;
    const saved = cache && join(cache, `${site}.json`);
    const isSaved = saved && existsSync(saved);
    const pages: Page[] = isSaved
      ? JSON.parse(readFileSync(saved, 'utf8'))
      : this.#convert(join(manuals, SITE_FOLDERS[site]));
    if (saved && !isSaved) {
      mkdirSync(cache, { recursive: true });
      writeFileSync(saved, JSON.stringify(pages));
    }
    this.pages = new Map(pages.map((page) => [page.url, page]));
  }

  get size(): number {
    return this.#indexed().hits.length;
  }

  excerptsOf(page: Page): Excerpt[] {
    const excerpts = this.#excerpts.get(page) ?? splitIntoExcerpts(page);
    this.#excerpts.set(page, excerpts);
    return excerpts;
  }

  /** How many excerpts hold a term. */
  frequency(term: string): number {
    return this.#indexed().postings.get(term)?.size ?? 0;
  }

  /** The best excerpts by BM25, best first. */
  search(query: (Pick<SearchTerm, 'term' | 'weight'> & Partial<SearchTerm>)[], limit: number): Hit[] {
    const { hits, lengths, postings } = this.#indexed();
    const meanLength = lengths.reduce((total, length) => total + length, 0) / lengths.length;
    const scores = new Map<number, number>();
    for (const { term, weight, synonyms = [] } of query) {
      const holders = new Map(postings.get(term));
      for (const { term: synonym, strength } of synonyms) {
        for (const [id, count] of postings.get(synonym) ?? [])
          holders.set(id, (holders.get(id) ?? 0) + strength * count);
      }
      const idf = Math.log(1 + (hits.length - holders.size + 0.5) / (holders.size + 0.5));
      for (const [id, count] of holders) {
        const norm = SATURATION * (1 + LENGTH_EFFECT * ((lengths[id] ?? 0) / meanLength - 1));
        scores.set(id, (scores.get(id) ?? 0) + (weight * idf * count) / (count + norm));
      }
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, limit)
      .map(([id]) => hits[id] as Hit);
  }

  #convert(folder: string): Page[] {
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.html') && statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
      .sort()
      .map((path) => extractPage(readFileSync(join(folder, path), 'utf8'), { url: `${this.origin}/${path}` }));
  }

  #indexed(): { hits: Hit[]; lengths: number[]; postings: Map<string, Map<number, number>> } {
    if (this.#index) return this.#index;
    const hits = [...this.pages.values()].flatMap((page) =>
      this.excerptsOf(page).map((excerpt) => ({ page, excerpt })),
    );
    const postings = new Map<string, Map<number, number>>();
    const lengths = hits.map(({ excerpt }, id) => {
      const words = terms(`${excerpt.path} ${excerptWords(excerpt)}`);
      for (const word of words) {
        const holders = postings.get(word) ?? new Map<number, number>();
        postings.set(word, holders.set(id, (holders.get(id) ?? 0) + 1));
      }
      return words.length;
    });
    this.#index = { hits, lengths, postings };
    return this.#index;
  }
}
