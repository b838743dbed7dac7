import type { Page } from '../../build/core/page.js';
import { PageIndex } from '../../build/recall/page-index.js';
import type { Web } from '../../dist/index.js';
import { PAGE_SOURCES, SITE_FOLDERS, type SiteQuestion } from '../support/questions.js';
import type { Site, Stage } from '../support/stage.js';

const MANUALS = ['python', 'postgresql', 'sqlite'] as const;

export interface IndexedManuals {
  web: Web;
  settings: { dir: string; maxBytes: number };
  pages: Page[];
  /** The `site` of the manual that a question is put to. */
  siteOf(question: SiteQuestion): string;
}

export function isAboutManuals({ site }: SiteQuestion): boolean {
  return MANUALS.some((name) => name === site);
}

/** All three manuals in one index, by `index.add`. */
export async function addManuals(stage: Stage, site: Site): Promise<IndexedManuals> {
  const settings = { dir: stage.folder(), maxBytes: 1e10 };
  const web = stage.web({ index: settings });
  const rootOf = (name: SiteQuestion['site']): string => `${site.origin}/${SITE_FOLDERS[name]}/`;
  await site.asked();
  for (const name of MANUALS) await web.index.add(`${rootOf(name)}index.html`, { exclude: PAGE_SOURCES });

  const index = new PageIndex(settings, () => true);
  const pages = new Map<string, Page>();
  for (const asked of await site.asked()) {
    const kept = await index.findPage(new URL(`http://${asked}`), 'offline');
    if (kept) pages.set(kept.page.url, kept.page);
  }
  await index.close();
  return { web, settings, pages: [...pages.values()], siteOf: (question) => rootOf(question.site) };
}
