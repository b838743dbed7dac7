// Inline links by their syntax alone, for callers that count, rank or hash whole pages. These are single regular
// expressions that do not know code from prose; `inline.ts` does, at several times the cost.

/** A link or image that leads to the web. `label` is Markdown. */
interface WebLink {
  label: string;
  url: string;
}

const TARGET = /\]\(([^\s)\]]*)/g;
const ADDRESS_TARGET = /\]\(<?(?:https?:|[/#])[^\s)]*/g;
const WEB_TARGET = /\]\(<?(https?:[^\s)>]*)/g;
const WEB_LINK = /!?\[((?:[^[\]\n\\]|\\.){0,300})\]\(<?(https?:[^\s)>]{1,2000})[^\n)]{0,300}\)/g;
const IMAGE = /!\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g;

export function hasLinks(markdown: string): boolean {
  return markdown.includes('](');
}

export function countLinks(markdown: string): number {
  return markdown.split('](').length - 1;
}

export function webLinks(markdown: string): WebLink[] {
  if (!hasLinks(markdown)) return [];
  return Array.from(markdown.matchAll(WEB_LINK), ([, label = '', url = '']) => ({ label, url }));
}

/** The URLs of the links to the web, whatever their labels hold. */
export function webTargets(markdown: string): string[] {
  return hasLinks(markdown) ? Array.from(markdown.matchAll(WEB_TARGET), ([, url = '']) => url) : [];
}

export function replaceWebLinks(markdown: string, replace: (label: string) => string): string {
  return markdown.replace(WEB_LINK, (_link, label: string) => replace(label));
}

export function replaceImages(markdown: string, replace: (description: string) => string): string {
  return markdown.replace(IMAGE, (_image, description: string) => replace(description));
}

/** Replaces each `](target`, up to the first space, `)` or `]`. Saved folders store hashes that depend on that extent. */
export function replaceTargets(markdown: string, replace: (target: string) => string): string {
  return markdown.replace(TARGET, (_found, target: string) => replace(target));
}

/** Blanks the targets that are URLs, paths from the root or fragments. The argument in `handlers[0](event)` stays. */
export function withoutAddresses(markdown: string): string {
  return markdown.replace(ADDRESS_TARGET, ' ');
}
