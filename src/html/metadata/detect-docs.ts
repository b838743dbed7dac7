import type { Document } from '../dom/tree.js';
import type { HeadData } from './head-data.js';

const DOCS_GENERATOR =
  /sphinx|docutils|docusaurus|mkdocs|docbook|rustdoc|gitbook|vitepress|vuepress|starlight|javadoc|doxygen|asciidoctor|antora|pandoc|texinfo|makeinfo|exdoc|docfx/i;

/** Whether a documentation tool made the page. Sphinx does not always sign its work, but its script gives it away. */
export function isDocsPage({ head, document }: { head: HeadData; document: Document }): boolean {
  if (DOCS_GENERATOR.test(head.meta.get('generator') ?? '')) return true;
  return document.head.some(
    (element) => element.tag === 'script' && /doctools\.js/.test(element.attribute('src') ?? ''),
  );
}
