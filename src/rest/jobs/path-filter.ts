import { RE2JS, RE2JSSyntaxException } from 're2js';
import { WebError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { safeDecode } from '../../crawl/frontier/glob.js';
import type { PathFilter } from '../../crawl/frontier/scope.js';
import { isRunaway } from '../../crawl/frontier/traps.js';

/** Matching takes time in step with this and the URL's length, for every link, on the main thread. */
const MAX_PROGRAM = 5000;
/** Matching may take this long at a stretch. Each link, and each idle millisecond, earns some of it back. */
const BUDGET = { milliseconds: 1000, perLink: 0.1, perIdleMillisecond: 0.1 };
const TOO_SLOW =
  'includePaths or excludePaths took too long to match. Use simpler patterns, with smaller repeat counts.';

/** `includePaths` and `excludePaths`: regular expressions that match anywhere in a URL's path, or in the whole URL. */
export function pathFilter(include: string[], exclude: string[], isWholeUrl: boolean): PathFilter | undefined {
  const isIncluded = compile('includePaths', include);
  const isExcluded = compile('excludePaths', exclude);
  if (!isIncluded && !isExcluded) return undefined;
  return withinBudget((url) => {
    if (isRunaway(url)) return 'with a looping or overlong URL';
    const sent = isWholeUrl ? `${url.origin}${url.pathname}${url.search}` : url.pathname;
    // A pattern may spell a letter as itself or as its percent escapes.
    const spellings = [...new Set([sent, safeDecode(sent)])];
    if (isExcluded && spellings.some(isExcluded)) return 'excluded';
    return isIncluded && !spellings.some(isIncluded) ? 'not included' : undefined;
  });
}

/** Linear time still allows a large pattern half a second for one long URL, so a crawl that keeps spending it is failed. */
function withinBudget(filter: PathFilter): PathFilter {
  let left = BUDGET.milliseconds;
  let endedAt = performance.now();
  return (url) => {
    const startedAt = performance.now();
    left = Math.min(BUDGET.milliseconds, left + BUDGET.perLink + (startedAt - endedAt) * BUDGET.perIdleMillisecond);
    if (left < 0) throw new WebError('invalid_input', TOO_SLOW);
    const reason = filter(url);
    endedAt = performance.now();
    left -= endedAt - startedAt;
    return reason;
  };
}

/** RE2 matches in linear time. */
function compile(name: string, typed: string[]): ((text: string) => boolean) | undefined {
  let size = 0;
  const patterns = typed.map((pattern) => pattern.trim()).filter(Boolean);
  const programs = patterns.map((pattern) => {
    const program = compileOne(name, pattern);
    size += program.programSize();
    if (size <= MAX_PROGRAM) return program;
    throw new WebError('invalid_input', `${name} is too large. Use fewer patterns, or smaller repeat counts.`);
  });
  return programs.length > 0 ? (text) => programs.some((program) => program.test(text)) : undefined;
}

function compileOne(name: string, pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    throw new WebError(
      'invalid_input',
      `${name} has "${oneLine(pattern, 60)}", which is not valid (${error.getDescription()}). Give a regular expression with no lookaround or backreference, such as ^/blog/.*`,
    );
  }
}
