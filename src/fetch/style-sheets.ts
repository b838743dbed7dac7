// Downloads the style sheets that a page's prices depend on.
import { WebError } from '../core/errors.js';
import { notice } from '../core/notice.js';
import type { CachedResponse } from './cache/responses.js';
import { hostRateLimit, type LoadContext, obeysRobots } from './load-context.js';
import { followRedirects, Redirect } from './redirects.js';
import { isRedirect, redirectLocation } from './response-headers.js';
import type { RobotsGate } from './robots/gate.js';
import type { ReaderDeps } from './site-reader.js';
import { TimeBudget } from './time-budget.js';
import type { LoaderSettings } from './types.js';

export interface StyleSheets {
  /** The text of each sheet that was read, by the address that the page gives. */
  texts: Record<string, string>;
  /** Every response on the way, for the page's access scope. */
  responses: CachedResponse[];
  isComplete: boolean;
}

interface SheetDeps extends Pick<ReaderDeps, 'guard' | 'client'> {
  robots: RobotsGate;
  settings: LoaderSettings;
}

const MAX_SHEETS = 12;
const MAX_SHEET_BYTES = 2_000_000;
const MAX_TOTAL_CHARACTERS = 4_000_000;
/** The sheets get this share of the time left, so that a slow one costs a notice and not the page. */
const TIME_SHARE = 0.3;
const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"'()\s;]{1,2000})["']?\s*\)?\s*(?:screen|all)?\s*;/gi;

export const UNREAD_SHEET_NOTICE = notice(
  'styles_unread',
  'A style sheet of the page could not be read, so an old price may not be struck, and a hidden stock line may show.',
);

/** Reads `urls` and what they import, through the guard, robots.txt and the cache. Those of the page's host come first. */
export async function readStyleSheets(
  urls: string[],
  pageUrl: URL,
  { guard, client, robots, settings }: SheetDeps,
  context: LoadContext,
): Promise<StyleSheets> {
  const sheets: StyleSheets = { texts: {}, responses: [], isComplete: true };
  const signal = AbortSignal.any([
    context.budget.signal,
    AbortSignal.timeout(Math.ceil(Math.max(0, context.budget.secondsLeft) * TIME_SHARE * 1000)),
  ]);
  const asked = new Set<string>();
  let room = MAX_TOTAL_CHARACTERS;

  const download = (url: URL): Promise<CachedResponse> =>
    followRedirects(url, { guard, linked: true }, async (hop) => {
      const budget = new TimeBudget(context.budget.secondsLeft, signal);
      const rules = obeysRobots(settings, context) ? await robots.check(hop, budget) : undefined;
      const rateLimit = context.paced ? hostRateLimit(settings, rules) : undefined;
      const maxBytes = Math.min(MAX_SHEET_BYTES, settings.maxBytes);
      // A crawl's pages share their sheets, so its `maxAge` must not have them downloaded for each.
      const maxAge = context.inCrawl ? undefined : context.maxAge;
      const request = { ...hop, variant: 'file' as const, rateLimit, maxBytes };
      const { response, cookies } = await client.get(request, { ...context, budget, maxAge, inCrawl: false });
      sheets.responses.push(response);
      return isRedirect(response)
        ? new Redirect(redirectLocation(response.headers), response.status, cookies)
        : response;
    });

  const read = async (address: string, base: string): Promise<string | undefined> => {
    const url = URL.parse(address, base);
    if (url && asked.has(url.href)) return '';
    try {
      if (!url || asked.size >= MAX_SHEETS) throw new WebError('too_large', 'Too many style sheets.');
      asked.add(url.href);
      const { status, headers, body, url: found } = await download(url);
      const isSheet = status === 200 && !/html|json/i.test(headers['content-type'] ?? '');
      if (!isSheet || body.length > room) throw new WebError('bad_response', 'No style sheet.');
      room -= body.length;
      const text = new TextDecoder().decode(body);
      const imports = [...text.matchAll(IMPORT)].slice(0, MAX_SHEETS + 1).map(([, target = '']) => target);
      const imported = await Promise.all(
        imports.filter((each) => !/\/\/fonts\./.test(each)).map((each) => read(each, found)),
      );
      return [...imported, text].join('\n');
    } catch {
      context.budget.signal.throwIfAborted();
      sheets.isComplete = false;
      return undefined;
    }
  };

  const isForeign = (url: string): number => Number(URL.parse(url)?.host !== pageUrl.host);
  const ordered = urls.toSorted((one, other) => isForeign(one) - isForeign(other));
  const texts = await Promise.all(ordered.map((url) => read(url, pageUrl.href)));
  for (const [at, url] of ordered.entries()) if (texts[at] !== undefined) sheets.texts[url] = texts[at];
  return sheets;
}
