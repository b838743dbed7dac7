import { oneLine } from '../../core/text.js';
import { type Document, textOf } from '../dom/tree.js';
import { parseJsonLd, type Thing } from '../values/schema-org.js';

export const MAX_TITLE = 500;

/** What a page says about itself in its head. */
export interface HeadData {
  title: string;
  /** Meta tags by lower-cased name; the first of each wins. */
  meta: Map<string, string>;
  /** The top-level things of its JSON-LD. */
  jsonLd: Thing[];
  /** Whether a documentation tool made the page. */
  isDocsPage: boolean;
}

/** Meta tags that a page repeats, once for each author. Their values are joined with semicolons. */
const REPEATED = new Set(['citation_author', 'dc.creator']);
const MAX_JOINED = 1000;
const DOCS_GENERATOR =
  /sphinx|docutils|docusaurus|mkdocs|docbook|rustdoc|gitbook|vitepress|vuepress|starlight|javadoc|doxygen|asciidoctor|antora|pandoc|texinfo|makeinfo|exdoc|docfx/i;

export function readHeadData({ head }: Document): HeadData {
  const meta = new Map<string, string>();
  const jsonLd: Thing[][] = [];
  let title: string | undefined;
  for (const element of head) {
    if (element.tag === 'title') title ??= oneLine(textOf(element), MAX_TITLE);
    else if (element.tag === 'meta') {
      const key = element.attribute('property') ?? element.attribute('name') ?? element.attribute('itemprop');
      const name = (key ?? element.attribute('http-equiv'))?.toLowerCase();
      const content = element.attribute('content');
      if (!name || !content) continue;
      const earlier = meta.get(name);
      if (earlier === undefined) meta.set(name, content);
      else if (REPEATED.has(name) && earlier.length < MAX_JOINED) meta.set(name, `${earlier}; ${content}`);
    } else if (element.tag === 'script' && /^\s*application\/ld\+json/i.test(element.attribute('type') ?? '')) {
      jsonLd.push(parseJsonLd(textOf(element)));
    }
  }
  // Sphinx does not always write a generator tag, but its pages load doctools.js.
  const isDocsPage =
    DOCS_GENERATOR.test(meta.get('generator') ?? '') ||
    head.some((element) => element.tag === 'script' && /doctools\.js/.test(element.attribute('src') ?? ''));
  return { title: title ?? '', meta, jsonLd: jsonLd.flat(), isDocsPage };
}

/** The values of those of these meta tags that the page has, in the order asked. */
export function metaValues({ meta }: HeadData, names: string[]): string[] {
  return names.flatMap((name) => meta.get(name)?.slice(0, 2000) ?? []);
}
