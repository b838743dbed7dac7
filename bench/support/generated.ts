const LINKS_PER_PAGE = 8;
const SYLLABLES = 'ka lo mi nu pe ra si to ve zu an el ir os un da'.split(' ');
/** A section is about 2 KB. */
const SECTIONS = { generated: 6, small: 1 };

export type PageKind = keyof typeof SECTIONS;

/** The word that only page `number` holds. */
export function markerOf(number: number): string {
  return `marker${number}x`;
}

/** Page `number` of a made-up site, in a tree whose pages are spread over `origins`. */
export function generatedPage(number: number, count: number, origins: string[], kind: PageKind = 'generated'): string {
  let seed = number + 1;
  const syllable = (): string => {
    seed = (seed * 48_271) % 2_147_483_647;
    return SYLLABLES[seed % SYLLABLES.length] ?? '';
  };
  const sentence = (): string => `${Array.from({ length: 14 }, () => syllable() + syllable() + syllable()).join(' ')}.`;
  const paragraph = (): string => `<p>${Array.from({ length: 5 }, sentence).join(' ')}</p>`;
  const section = (index: number): string => `<h2>Part ${index}</h2>${Array.from({ length: 4 }, paragraph).join('')}`;
  const link = (target: number): string =>
    `<li><a href="${origins[target % origins.length]}/${kind}/${count}/page-${target}.html">Page ${target}</a></li>`;
  const children = Array.from({ length: LINKS_PER_PAGE }, (_, index) => number * LINKS_PER_PAGE + index + 1);
  const links = [0, ...children.filter((child) => child < count)].map(link).join('');
  const sections = Array.from({ length: SECTIONS[kind] }, (_, index) => section(index + 1)).join('');
  const main = `<h1>Page ${number}</h1><p>This page alone holds the word ${markerOf(number)}, in its first line.</p>${sections}`;
  return `<!doctype html><title>Page ${number}</title><nav><ul>${links}</ul></nav><main>${main}</main>`;
}
