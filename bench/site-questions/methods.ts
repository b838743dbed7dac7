import { createTools, type Web } from '../../dist/index.js';
import { PAGE_SOURCES, type SiteName } from '../support/questions.js';
import type { Site, Stage } from '../support/stage.js';

const BUDGET = 3000;

interface Subject {
  stage: Stage;
  name: SiteName;
  manuals: string;
  /** Serves the manual at its root. */
  site: Site;
}

type Ask = (query: string) => Promise<string>;

/** The ways to put a question to a manual. Each prepares once for a manual. */
export const METHODS = { crawl, recall, bm25 } satisfies Record<string, (subject: Subject) => Promise<Ask>>;

/** Each call has a new `Web`, an empty cache and no index, so the site sees every request that the call needs. */
async function crawl({ stage, site }: Subject): Promise<Ask> {
  return async (query) => {
    const web = stage.web();
    const text = await call(web, 'web_crawl', { url: `${site.origin}/index.html`, query });
    await web.close();
    return text;
  };
}

async function recall({ stage, site }: Subject): Promise<Ask> {
  const web = stage.web({ index: { dir: stage.folder(), maxBytes: 1e10 } });
  await web.index.add(`${site.origin}/index.html`, { exclude: PAGE_SOURCES });
  return (query) => call(web, 'web_recall', { query, site: `${site.origin}/` });
}

/** The best excerpts of every page, cut at the budget. Its imports are late so that the other methods run on any release. */
async function bm25({ name, manuals }: Subject): Promise<Ask> {
  const { Manual } = await import('./manual.js');
  const { excerptWords } = await import('../../build/read/rank/excerpts.js');
  const { terms } = await import('../../build/read/rank/terms.js');
  const manual = new Manual(name, manuals);
  return async (query) => {
    const searchTerms = [...new Set(terms(query))].map((term) => ({ term, weight: 1 }));
    const texts = manual
      .search(searchTerms, 50)
      .map(({ page, excerpt }) => `${page.url}\n${excerptWords(excerpt)}\n\n`);
    return texts.join('').slice(0, BUDGET);
  };
}

async function call(web: Web, tool: string, input: Record<string, string>): Promise<string> {
  const result = await createTools(web)
    .find(({ name }) => name === tool)
    ?.handler({ ...input, max_length: BUDGET });
  if (!result || result.isError) throw new Error(`${tool} failed: ${result?.content[0].text}`);
  return result.content[0].text;
}
