// Compiled by types.test.ts, and never run. Each call declares its options twice: as a spec, which checks them, and as
// an interface, which documents them. A line here fails to compile, naming the option, where the two disagree.
import type { CRAWL_OPTIONS, SAVE_OPTIONS } from '../../build/api/crawl/options.js';
import type { FETCH_MANY_OPTIONS, FETCH_OPTIONS } from '../../build/api/fetch/options.js';
import type { GREP_OPTIONS } from '../../build/api/grep/options.js';
import type { INDEX_ADD_OPTIONS, INDEX_REFRESH_OPTIONS, RECALL_OPTIONS } from '../../build/api/recall/options.js';
import type { SEARCH_OPTIONS } from '../../build/api/search/options.js';
import type { ParsedOptions } from '../../build/core/options/parse.js';
import type { OptionSpecs } from '../../build/core/options/specs.js';
import type * as Api from '../../build/index.js';

type Value<Type> = NonNullable<Type> extends readonly (infer Item)[] ? Item[] : NonNullable<Type>;
type IsSame<A, B> = [A, B] extends [B, A] ? true : false;

/** The options that only one side has, or whose types differ. */
type Disagreements<Specs extends OptionSpecs, Options, Parsed = ParsedOptions<Specs>> = {
  [Name in keyof Parsed | keyof Options]-?: Name extends keyof Parsed & keyof Options
    ? IsSame<Value<Parsed[Name]>, Value<Options[Name]>> extends true
      ? never
      : Name
    : Name;
}[keyof Parsed | keyof Options];

/** `Allowed` are the call's positional arguments, and the controls that are checked apart from the spec. */
type Only<Found extends Allowed, Allowed> = Found;
type Controls = keyof Api.LongCallOptions;

export type Checks = [
  Only<Disagreements<typeof SEARCH_OPTIONS, Api.WebSearchOptions>, 'query' | 'signal'>,
  Only<Disagreements<typeof FETCH_OPTIONS, Api.FetchOptions>, 'url' | 'signal'>,
  Only<Disagreements<typeof FETCH_MANY_OPTIONS, Api.FetchManyOptions>, 'urls' | 'signal'>,
  Only<Disagreements<typeof GREP_OPTIONS, Api.GrepOptions>, 'url' | 'pattern' | Controls>,
  Only<Disagreements<typeof CRAWL_OPTIONS, Api.SurveyOptions>, 'url' | Controls>,
  // `save` takes `maxLength` and `maxAge` and ignores them, so that any `CrawlOptions` will do.
  Only<Disagreements<Omit<typeof SAVE_OPTIONS, 'maxLength' | 'maxAge'>, Api.SaveOptions>, 'url' | 'dir' | Controls>,
  Only<Disagreements<typeof RECALL_OPTIONS, Api.RecallOptions>, 'query' | 'signal'>,
  Only<Disagreements<typeof INDEX_ADD_OPTIONS, Api.IndexAddOptions>, 'url' | Controls>,
  Only<Disagreements<typeof INDEX_REFRESH_OPTIONS, Api.IndexRefreshOptions>, 'site' | Controls>,
  // @ts-expect-error The check can fail: these are the options of two different calls.
  Only<Disagreements<typeof RECALL_OPTIONS, Api.FetchOptions>, 'query' | 'signal'>,
];
