import type { MappedUrl } from '../crawl/mapped-url.js';

/** Fewer lines than this do not repay the one that names their prefix. */
const MIN_SHARING = 3;

/** A line for each URL with its title. The first of `prefixes` that most of them share is given once, and `…/` stands for it. */
export function formatUrlList(urls: MappedUrl[], prefixes: string[]): string {
  const sharing = (prefix: string): number => urls.filter(({ url }) => url.startsWith(prefix)).length;
  const prefix = prefixes.find((each) => each.endsWith('/') && sharing(each) >= Math.max(MIN_SHARING, urls.length / 2));
  const lines = urls.map(({ url, title }) => {
    const shown = prefix && url.startsWith(prefix) ? `…/${url.slice(prefix.length)}` : url;
    return title ? `${shown} ${title}` : shown;
  });
  return [...(prefix ? [`…/ stands for ${prefix}`] : []), ...lines].join('\n');
}
