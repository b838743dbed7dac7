import type { Page } from '../core/page.js';
import type { Secrets } from '../fetch/downloader.js';
import type { SiteHttp, SiteReader, SiteResponse } from '../fetch/site-reader.js';
import type { Headers } from '../net/client.js';
import type { ApiClient } from './api-client.js';
import type { RequestWindow } from './pace.js';

/** One entry of the `sites` setting. */
export interface ReaderSettings {
  url?: string;
  apiUrl?: string;
  docsUrl?: string;
  tokenEnv?: string;
}

/** A site with a machine-readable route, as data. `createReaders` makes its readers. */
export interface Site extends Pick<SiteReader, 'crawlUrl'> {
  /** The host names of its pages. */
  hosts?: RegExp;
  /** For software that runs on any host: whether it made this page. */
  recognises?(response: SiteResponse): boolean;
  /** Where `sample` is, unless the settings give another origin. */
  origin: string;
  /** The base of its API. Without one, the API is on the page's own origin. */
  apiUrl?: string;
  /** Where a server of one's own has the API, if `apiUrl` is not set. Without it, such a server uses the public API. */
  ownApiPath?: string;
  /** For each request to the API. */
  headers?: Headers;
  /** By default a token is sent as `Authorization: Bearer`. */
  sendToken?(token: string): Secrets;
  /** Without a token, one crawl would use up the public API's quota. */
  hasSmallQuota?: boolean;
  /** The limits on requests to one origin, which the reader keeps within. */
  windows?: RequestWindow[];
  /** Patterns for a URL's path, each with a function that imports the code that reads it. */
  routes: [path: RegExp, load: () => Promise<ReadRoute>][];
  /** The path of a public page, which `doctor --online` reads. */
  sample: string;
}

export interface ReadContext {
  url: URL;
  /** The named groups of the route's pattern, still percent-encoded. */
  params: Record<string, string | undefined>;
  api: ApiClient;
  http: SiteHttp;
}

/** Gives the page, a URL to redirect to, or undefined to have the URL read as usual. */
type ReadRoute = (context: ReadContext) => Promise<Page | URL | undefined>;
