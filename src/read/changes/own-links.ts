import { withoutAnchor } from '../../core/hosts.js';

interface Named {
  url: string;
  title: string;
}

const ADDRESS = /https?:\/\/[^\s<>()[\]"'`]+/g;
const VERSION = /\d{1,9}(?:\.\d{1,9}){1,3}(?:-(?:alpha|beta|rc|next|canary|dev|pre)(?:\.?\d{1,20}){0,3})?/g;

/**
 * Gives a text the form in which two pages are compared: in its URLs, either page's own address, base and version
 * become placeholders. Both pages' are replaced in both texts, so that a link which they share stays equal.
 */
export function ownLinkEraser(first: Named, second: Named): (text: string) => string {
  const urls = [first, second].map(({ url }) => withoutAnchor(url));
  const [one = [], other = []] = urls.map((url) => url.replace(/\?.*/, '').split('/'));
  // The bases are what is left without the path's common end: `/3.11/library/os` and `/3.12/library/os` give `/3.11`.
  while (Math.min(one.length, other.length) > 3 && one.at(-1) === other.at(-1))
    for (const each of [one, other]) each.pop();
  const longestFirst = (list: string[]): string[] => list.sort((a, b) => b.length - a.length);
  const bases = longestFirst([one, other].map((steps) => steps.join('/').replace(/\/$/, '')));
  const folders = longestFirst(urls.map((url) => url.replace(/\/[^/?]*(?:\?.*)?$/, '')));
  const [olds = [], news = []] = [first, second].map(({ url, title }): string[] => {
    return `${url.replace(/^\w+:\/\/[^/]*/, '')} ${title}`.match(VERSION) ?? [];
  });
  const versions = new Set([...olds, ...news].filter((each) => olds.includes(each) !== news.includes(each)));

  const erase = (address: string): string => {
    if (urls.includes(withoutAnchor(address))) return `\0page${address.replace(/^[^#]*/, '')}`;
    const base = [...bases, ...folders].find((each) => address === each || address.startsWith(`${each}/`));
    const rest = base ? `\0base${address.slice(base.length)}` : address;
    return rest.replace(VERSION, (version) => (versions.has(version) ? '\0version' : version));
  };
  return (text) => text.replace(ADDRESS, erase);
}
