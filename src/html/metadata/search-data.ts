import type { SearchData } from '../../core/page.js';
import type { Document } from '../dom/tree.js';
import { isWeb, type UrlResolver } from '../write/urls.js';

const MAX_ADDRESS = 2000;
/** Later releases of rustdoc pack their search index in private encodings. */
const LAST_PLAIN_RUSTDOC = 77;
/** Scripts that a generator puts at a fixed place below the manual's root. */
const SCRIPTS: [format: SearchData['format'], path: RegExp, generator?: RegExp][] = [
  ['sphinx', /\/_static\/(?:documentation_options|doctools)\.js$/],
  ['mkdocs', /\/search\/main\.js$/],
  ['mkdocs', /\/assets\/javascripts\/(?:bundle|application)[\w.]*\.js$/, /mkdocs/i],
  ['mdbook', /\/book(?:-[\da-f]{8})?\.js$/],
  ['doxygen', /\/search\/searchdata\.js$/],
];

/** The search data that the page's manual publishes, as its generator and its scripts show. */
export function findSearchData({ head }: Document, html: string, urls: UrlResolver): SearchData | undefined {
  const values = (tag: string, name: string, [key, value]: string[] = []): string[] =>
    head
      .filter((element) => element.tag === tag && (!key || element.attribute(key)?.toLowerCase() === value))
      .flatMap((element) => element.attribute(name)?.slice(0, MAX_ADDRESS) ?? []);
  const generator = values('meta', 'content', ['name', 'generator']).join(' ');
  const at = (format: SearchData['format'], path: string | undefined, rest = {}): SearchData | undefined => {
    const root = path === undefined ? '' : urls.absolute(path || './');
    return isWeb(root) ? { format, root, ...rest } : undefined;
  };

  if (/^javadoc/i.test(generator)) return at('javadoc', /\bpathtoroot = "([./]{0,200})"/.exec(html)?.[1]);
  if (/^rustdoc/i.test(generator)) {
    const [, root, crate] =
      /data-root-path="([./]{0,200})"[^<>]{0,500}?data-current-crate="(\w{1,200})"/.exec(html) ?? [];
    const suffix = /data-resource-suffix="([\w.-]{0,100})"/.exec(html)?.[1];
    const hasIndex = Number(/data-rustdoc-version="1\.(\d+)/.exec(html)?.[1]) <= LAST_PLAIN_RUSTDOC;
    const rest = hasIndex && suffix !== undefined ? { file: `../search-index${suffix}.js` } : {};
    return at('rustdoc', crate && `${root}${crate}/`, rest);
  }
  if (/^mintlify/i.test(generator)) return at('llms-full', '/');
  for (const source of values('script', 'src')) {
    const script = `/${source.replace(/[?#].*/s, '')}`;
    const [format, path] = SCRIPTS.find(([, path, name]) => path.test(script) && name?.test(generator) !== false) ?? [];
    if (!format || !path) continue;
    const root = script.replace(path, '/').slice(1);
    if (format === 'sphinx') {
      const [search] = values('link', 'href', ['rel', 'search']).filter((href) => /\bsearch(?:\/|\.html)$/.test(href));
      return at(format, root, search?.endsWith('/') ? { hasFolderUrls: true } : {});
    }
    if (format !== 'mdbook') return at(format, root);
    const file = /\bsearchindex-[\da-f]{8}\.js/.exec(html)?.[0];
    if (html.includes('path_to_root')) return at(format, root, file ? { file } : {});
  }
  return undefined;
}
