import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Manual } from '../../bench/site-questions/manual.js';
import { type Question, questionSets, type SiteQuestion } from '../../bench/support/questions.js';
import type { Page } from '../../build/core/page.js';
import type { Corpus } from '../../build/read/rank/candidates.js';
import type { Excerpt } from '../../build/read/rank/excerpts.js';
import { findLinkTexts } from '../../build/read/rank/link-text.js';
import { RankQuery, searchTerms } from '../../build/read/rank/query.js';
import { type Scores, scoreCorpus } from '../../build/read/rank/rank.js';
import { casesBySite, type Folders } from './cases.js';

/** A query that was put to some pages, and all that the ranker knew before it chose passages. */
export interface Trial {
  site: string;
  /** What was searched: 25 crawled pages, the whole manual through an index, the page with the answer, or another. */
  setting: 'crawl' | 'index' | 'page';
  style: 'typed' | 'wordings';
  question: Question | SiteQuestion;
  /** Nothing that was searched answers it. */
  isUnanswerable: boolean;
  heads: { url: string; title: string }[];
  scores: Scores;
}

export const BUDGET = 3000;
const INDEX_HITS = 200;

/** Needs the crawls that `fitLinks` left in the cache. */
export function* runTrials(folders: Folders): Generator<Trial> {
  const crawls: Record<string, string[]> = JSON.parse(readFileSync(join(folders.cache, 'crawls.json'), 'utf8'));
  const onPages = Object.entries(questionSets()).flatMap(([name, set]) => (name.includes('held out') ? [] : set));
  for (const [site, manual, cases] of casesBySite(folders)) {
    const trial = (about: Omit<Trial, 'site' | 'heads' | 'scores'>, corpus: Corpus, query: string): Trial => ({
      ...about,
      site,
      heads: corpus.pages.map(({ url, title }) => ({ url, title })),
      scores: scoreCorpus(corpus, new RankQuery(query), BUDGET),
    });
    const corpusOf = (urls: string[]): Corpus => wholePages(manual, urls);
    const index = indexOf(manual);
    for (const { question, query, style } of cases) {
      const about = { question, style, isUnanswerable: question.kind === 'none' };
      yield trial({ ...about, setting: 'crawl' }, corpusOf(crawls[`${site} ${query}`] ?? []), query);
      yield trial({ ...about, setting: 'index' }, index(query), query);
    }
    const own = onPages.filter((question) => question.site === site);
    const foreign = onPages.filter((question) => question.site !== site);
    const offTopic = cases.filter(({ question }) => question.kind === 'none');
    for (const [place, question] of own.entries()) {
      const corpus = corpusOf([`${manual.origin}/${question.page}`]);
      yield trial({ question, style: 'typed', setting: 'page', isUnanswerable: false }, corpus, question.query);
      const other =
        place % 2
          ? offTopic[(place >> 1) % offTopic.length]
          : { question: foreign[place], query: foreign[place].query, style: 'typed' as const };
      yield trial(
        { question: other.question, style: other.style, setting: 'page', isUnanswerable: true },
        corpus,
        other.query,
      );
    }
    for (const { question, query, style } of cases) {
      const [path] = question.pages;
      if (!path) continue;
      yield trial(
        { question, style, setting: 'page', isUnanswerable: false },
        corpusOf([`${manual.origin}/${path}`]),
        query,
      );
    }
  }
}

function wholePages(manual: Manual, urls: string[]): Corpus {
  const pages = urls.map((url) => manual.pages.get(url) as Page);
  return {
    pages: pages.map((page) => ({ url: page.url, title: page.title, excerpts: manual.excerptsOf(page) })),
    links: pages.flatMap((page) => findLinkTexts(page)),
  };
}

/** Shortlists as the local index does: the best excerpts by BM25, the links to their pages, and the term statistics. */
function indexOf(manual: Manual): (query: string) => Corpus {
  const inbound = new Map<string, ReturnType<typeof findLinkTexts>>();
  for (const link of [...manual.pages.values()].flatMap((page) => findLinkTexts(page))) {
    const [target] = link.url.split('#');
    if (!inbound.has(target)) inbound.set(target, []);
    inbound.get(target)?.push(link);
  }
  return (query) => {
    const terms = searchTerms(query);
    const byPage = new Map<Page, Excerpt[]>();
    for (const { page, excerpt } of manual.search(terms, INDEX_HITS))
      byPage.set(page, [...(byPage.get(page) ?? []), excerpt]);
    return {
      pages: [...byPage].map(([{ url, title }, excerpts]) => ({
        url,
        title,
        excerpts: excerpts.sort((a, b) => a.start - b.start),
      })),
      links: [...byPage.keys()].flatMap(({ url }) => inbound.get(url) ?? []),
      statistics: {
        excerpts: manual.size,
        frequencies: Object.fromEntries(terms.map(({ term }) => [term, manual.frequency(term)])),
      },
    };
  };
}
