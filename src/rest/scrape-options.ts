import type { FetchOptions } from '../api/fetch/types.js';
import { WebError } from '../core/errors.js';
import { type Fields, isFields } from '../core/json.js';
import { matchName } from '../core/options/names.js';
import { type OptionSpecs, QUERY_OPTION } from '../core/options/specs.js';
import { oneLine } from '../core/text.js';
import { isAsked, readFields, readTypedList, TIMEOUT_FIELD, timeoutSeconds, unobeyedWarnings } from './fields.js';
import { parseScrapeActions } from './scrape-actions.js';

const FORMATS = ['markdown', 'html', 'rawHtml', 'links', 'screenshot', 'highlights'] as const;

export type ScrapeFormat = (typeof FORMATS)[number];

/** What a request asks of each page. Plain data, so that a job can store it. */
export interface ScrapeOptions {
  formats: ScrapeFormat[];
  /** The library's options that load the page as the request asks. */
  fetch: Pick<FetchOptions, 'wholePage' | 'selector' | 'maxAge' | 'cacheOnly' | 'render' | 'click' | 'loadMore'>;
  /** The question of the `highlights` format. */
  query?: string;
  /** An action asked for a screenshot, which a document gives under `actions`. */
  hasScreenshotAction: boolean;
  /** The time for one page. */
  seconds: number;
  /** Sentences on what the request asks for and does not get. */
  warnings: string[];
}

const SCRAPE_FIELDS = {
  onlyMainContent: { type: 'boolean', description: 'Leave out menus and footers' },
  includeTags: { type: 'list', description: 'CSS selectors to convert', isPhrases: true, max: 100 },
  maxAge: { type: 'number', description: 'Milliseconds for which a cached copy will do', min: 0 },
  timeout: TIMEOUT_FIELD,
  waitFor: { type: 'number', description: "Milliseconds to wait for the page's scripts", min: 0 },
  lockdown: { type: 'boolean', description: 'Use only the cache' },
} as const satisfies OptionSpecs;

/** The values of other options that describe what happens anyway. */
const USUAL = { removeBase64Images: true, storeInCache: true, blockAds: true, proxy: 'basic' };
/** Promises about the data. A page that broke one would do harm before its warning was read. */
const REFUSED = ['redactPII', 'zeroDataRetention', 'threatProtection', 'checkPromptInjection'];
const OPERATOR_FIELDS = ['proxy', 'skipTlsVerification', 'headers'];

/** Reads the options of a scrape: a request's fields other than `url`, or its `scrapeOptions`. */
export function parseScrapeOptions(given: unknown): ScrapeOptions {
  const fields = given ?? {};
  if (!isFields(fields)) throw new WebError('invalid_input', 'scrapeOptions is not valid. Give an object.');
  const { values, rest } = readFields(SCRAPE_FIELDS, fields);
  const { formats: givenFormats, actions: givenActions, parsers, ...others } = rest;
  const refused = REFUSED.find((name) => isAsked(others[name]));
  if (refused) throw new WebError('invalid_input', `${refused} is not supported. Leave it out.`);

  const formats = parseFormats(givenFormats);
  const { click, loadMore, ...actions } = parseScrapeActions(givenActions);
  const waits = actions.waits || Boolean(values.waitFor);
  const { type: _type, ...picture } = { ...formats.get('screenshot'), ...actions.screenshot };
  // Every PDF is parsed, so only a parser with options of its own asks for something.
  const hasParserOptions = readTypedList('parsers', parsers).some((parser) => Object.keys(parser).length > 1);
  const unobeyed = { ...others, ...picture, parsers: hasParserOptions };
  const asksOperator = OPERATOR_FIELDS.some((name) => unobeyedWarnings({ [name]: others[name] }, USUAL).length > 0);
  return {
    formats: [...formats.keys()],
    fetch: {
      wholePage: values.onlyMainContent === false || undefined,
      selector: values.includeTags?.join(', '),
      maxAge: values.maxAge === undefined ? undefined : Math.floor(values.maxAge / 1000),
      cacheOnly: values.lockdown || undefined,
      render: waits || undefined,
      click,
      loadMore,
    },
    query: highlightsQuery(formats.get('highlights')),
    hasScreenshotAction: Boolean(actions.screenshot),
    seconds: timeoutSeconds(values.timeout),
    warnings: [
      ...unobeyedWarnings(unobeyed, USUAL),
      ...(asksOperator ? ["Only the service's operator sets the proxy, TLS checks and headers."] : []),
      ...(waits ? ['A browser waits until the page settles, and not as waitFor or a wait action says.'] : []),
      ...actions.warnings,
    ],
  };
}

function parseFormats(value: unknown): Map<ScrapeFormat, Fields> {
  const given = readTypedList('formats', value);
  return new Map(
    (given.length > 0 ? given : [{ type: 'markdown' }]).map((format) => {
      const name = matchName(format.type, FORMATS);
      if (name) return [name as ScrapeFormat, format];
      const message = `The format "${oneLine(format.type, 40)}" is not supported. Use ${FORMATS.join(', ')}.`;
      throw new WebError('invalid_input', message);
    }),
  );
}

function highlightsQuery(format: Fields | undefined): string | undefined {
  const specs = { query: { ...QUERY_OPTION, description: 'What the highlights answer', required: true } } as const;
  return format && readFields(specs, format).values.query;
}
