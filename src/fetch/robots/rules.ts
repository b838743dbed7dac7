// robots-parser chooses the group and matches the rules. This file gives it lines and URLs in one canonical form,
// where the library alone departs from RFC 9309.

import robotsParser from 'robots-parser';

interface Parser {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
  getSitemaps(): string[];
}

export interface RobotsRules {
  /** `path` includes the query. */
  allows(path: string): boolean;
  delay?: number;
  sitemaps: string[];
}

// The package's own typings do not describe what it exports.
const parse = robotsParser as unknown as (url: string, text: string) => Parser;

/** The library wants the file and each URL on one origin. Any will do. */
const ORIGIN = 'http://robots.invalid';
const MAX_SITEMAPS = 100;

export function parseRobots(text: string, agent: string): RobotsRules {
  const groups: string[] = [];
  const sitemaps: string[] = [];
  // A Crawl-delay waits for the next rule or blank line, so that it ends a run of User-agent lines only where the
  // file's layout does. Many files give `*` just a delay, and then bar another agent in a paragraph of its own.
  const delays: string[] = [];
  let isAmongAgents = false;
  for (const line of text.split(/\r\n?|\n/)) {
    const [, name = '', rest = ''] = /^\s*([a-z-]+)\s*:([^#]*)/i.exec(line) ?? [];
    const [field, value] = [name.toLowerCase(), rest.trim()];
    const isRule = field === 'allow' || field === 'disallow';
    if (isRule || !line.trim()) groups.push(...delays.splice(0).slice(-1));
    if (isRule || field === 'user-agent') isAmongAgents = !isRule;
    // Only rules end a run of User-agent lines (section 2.2.4), and the library lets any line end it.
    if (field === 'sitemap') sitemaps.push(`sitemap:${value}`);
    else if (field === 'user-agent') groups.push(`user-agent:${/^[^\s/;(]*/.exec(value)?.[0]}`);
    else if (field === 'crawl-delay') (isAmongAgents ? delays : groups).push(`crawl-delay:${value}`);
    else if (isRule) groups.push(`${field}:${encodePattern(value)}`);
  }
  // An empty rule makes the library register a last group that has none, which allows everything (section 2.2.1).
  const parser = parse(`${ORIGIN}/robots.txt`, [...groups, ...delays, 'allow:', ...sitemaps].join('\n'));
  return {
    allows: (path) => parser.isAllowed(ORIGIN + encodePath(path), agent) !== false,
    delay: parser.getCrawlDelay(agent),
    sitemaps: parser.getSitemaps().slice(0, MAX_SITEMAPS),
  };
}

/** `allows` as a worker task, for a file and a URL so long that matching would hold up other calls. */
export function robotsAllow(text: string, agent: string, path: string): boolean {
  return parseRobots(text, agent).allows(path);
}

/**
 * One spelling for a rule and a URL (section 2.2.2). Unreserved characters are bare, the delimiters of a path and a
 * query stay as written, and all else is escaped. `?` is written `!` because the library drops one that ends a URL.
 */
function encodePath(path: string): string {
  return path.replace(/%([\da-f]{2})|[^\w.~/&=+;,:@-]/giu, (match, hex: string | undefined) => {
    if (match === '?') return '!';
    const character = hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '';
    if (/[\w.~-]/.test(character)) return character;
    return `%${(
      hex ??
        Buffer.from(match)
          .toString('hex')
          .replace(/(..)(?!$)/g, '$1%')
    ).toUpperCase()}`;
  });
}

/** In a rule, `*` and a final `$` are operators, and `%2A` and `%24` are the characters (section 2.2.3). */
function encodePattern(pattern: string): string {
  const anchor = pattern.endsWith('$') ? '$' : '';
  const literals = pattern.slice(0, pattern.length - anchor.length).split('*');
  return literals.map(encodePath).join('*') + anchor;
}
