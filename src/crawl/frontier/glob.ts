import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';
import { WebError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';

const PARTS = /\/\*\*(?=\/|$)|\*+|\{[^{}]*\}|[^*{/]+|./gs;

/** The package is large, and most crawls have no globs. */
function loadRe2(): typeof RE2JS {
  return createRequire(import.meta.url)('re2js').RE2JS;
}

function translate(glob: string): string {
  const parts = glob.match(PARTS) ?? [];
  const translated = parts.map((part) => {
    if (part === '/**') return '(?:/.*)?';
    if (part.startsWith('*')) return part === '*' ? '[^/]*' : '.*';
    if (part.startsWith('{') && part.endsWith('}'))
      return `(?:${part.slice(1, -1).split(',').map(translate).join('|')})`;
    return loadRe2().quote(part);
  });
  return translated.join('');
}

/**
 * Globs as in .gitignore: `*` stays within a folder, `**` crosses them, a match takes all that is below it,
 * and one with no leading slash matches at any depth. One that starts with a scheme matches the whole URL.
 * A model writes them, so they run in linear time.
 */
export function globMatcher(globs: string[]): (url: URL) => boolean {
  const patterns = globs.map((typed) => {
    const glob = safeDecode(typed.replace(/^\.\//, '').replace(/(?<=.)\/$/, ''));
    const isWholeUrl = /^https?:\/\//i.test(glob);
    const start = isWholeUrl ? '' : `[^/]*//[^/]*${glob.startsWith('/') ? '' : '(?:/.*)?/'}`;
    return `${start}${translate(glob === '/' ? '' : glob)}(?:[/?].*)?`;
  });
  if (patterns.length === 0) return () => false;
  const re2 = loadRe2();
  const matcher = re2.compile(`^(?:${patterns.join('|')})$`, re2.DOTALL);
  if (matcher.programSize() > 20_000) {
    throw new WebError('invalid_input', `The globs from "${oneLine(globs.join(), 40)}" on are too long. Use fewer.`);
  }
  return (url) => matcher.test(safeDecode(`${url.origin}${url.pathname}${url.search}`));
}

export function safeDecode(text: string): string {
  try {
    return decodeURI(text);
  } catch {
    return text;
  }
}
