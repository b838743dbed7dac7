import MiniSearch from 'minisearch';
import { excerptWords, splitIntoExcerpts } from '../../build/read/rank/excerpts.js';
import { terms } from '../../build/read/rank/terms.js';
import type { IndexedManuals } from './manuals.js';

export type Search = (query: string, site: string | undefined, maxLength: number) => string;

/** MiniSearch in memory, given our sections and our stemming, so that only the retrieval differs. */
export function loadMiniSearch({ pages }: IndexedManuals): Search {
  const sections = pages
    .flatMap((page) =>
      splitIntoExcerpts(page).map(({ path, text }) => ({
        url: page.url,
        heading: `${page.title} ${path}`,
        text: excerptWords({ text }),
      })),
    )
    .map((section, id) => ({ id, ...section }));
  const index = new MiniSearch({ fields: ['heading', 'text'], tokenize: terms, processTerm: (term) => term });
  index.addAll(sections);
  return (query, site, maxLength) => {
    const hits = index.search(query, { filter: ({ id }) => sections[id]?.url.startsWith(site ?? '') ?? false });
    const texts = hits.slice(0, 50).map(({ id }) => `${sections[id]?.url}\n${sections[id]?.text}`);
    return texts.join('\n\n').slice(0, maxLength);
  };
}
