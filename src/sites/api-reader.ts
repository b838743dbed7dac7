// From a site of the catalog and its settings to `SiteReader`s: one for its public hosts, one for a further origin.

import { WebError } from '../core/errors.js';
import { hostOf } from '../core/hosts.js';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { withChanges, withNotices } from '../fetch/loaded-page.js';
import type { SiteHttp, SiteReader, SiteResponse } from '../fetch/site-reader.js';
import { uniqueLinks } from '../markdown/links.js';
import type { ApiEndpoint } from './api-client.js';
import { Pace } from './pace.js';
import { missingTokenMessage, readToken } from './token.js';
import type { ReaderSettings, Site } from './types.js';

const QUOTA_SPARED =
  "A crawl would use up its API's small quota. Fetch this page on its own; with a token (tokenEnv), crawls use the API too.";

export function createApiReaders(name: string, site: Site, settings: ReaderSettings): SiteReader[] {
  // Software that runs on any host has no one API for `apiUrl` to replace, so without `url`, `apiUrl` names the origin too.
  const { apiUrl, tokenEnv, url = site.hosts ? undefined : apiUrl } = settings;
  if (!url) return [createReader(name, site, site.hosts ? settings : {})];

  const ownApiUrl = site.ownApiPath ? new URL(site.ownApiPath, url).href : site.apiUrl ? undefined : url;
  const own = { url, apiUrl: apiUrl ?? ownApiUrl, tokenEnv };
  // The token is for the further origin's API. The public hosts share it only if they share that API.
  const usual = createReader(name, site, own.apiUrl ? {} : { tokenEnv });
  const matchResponse = (response: SiteResponse): boolean =>
    Boolean(usual.matchResponse?.(response)) && new URL(response.url).origin !== new URL(url).origin;
  return [createReader(name, site, own), { ...usual, matchResponse, sample: undefined }];
}

function createReader(name: string, site: Site, { url: ownUrl, apiUrl, tokenEnv }: ReaderSettings): SiteReader {
  const token = readToken(tokenEnv);
  const endpoint: ApiEndpoint = {
    name,
    bases: basesOf(site, apiUrl),
    headers: site.headers,
    hasToken: Boolean(token),
    hasSmallQuota: site.hasSmallQuota,
    isConfigured: Boolean(apiUrl || token),
    pausedUntil: new Map(),
    pace: site.windows && new Pace(site.windows),
  };
  const ownOrigin = ownUrl && new URL(ownUrl).origin;
  const isOnSite = (url: URL): boolean => (ownOrigin ? url.origin === ownOrigin : !!site.hosts?.test(hostOf(url)));
  const routeOf = (url: URL): Site['routes'][number] | undefined =>
    site.routes.find(([path]) => path.test(url.pathname));
  const secrets = token && (site.sendToken?.(token) ?? { headers: { authorization: `Bearer ${token}` } });

  return {
    name,
    credentials: secrets ? { ...secrets, origin: endpoint.bases[0]?.origin ?? site.origin } : undefined,
    sample: new URL((ownUrl ?? site.origin).replace(/\/+$/, '') + site.sample),
    crawlUrl: site.crawlUrl,
    match: (url) => isOnSite(url) && Boolean(routeOf(url)),
    matchResponse: (response) =>
      !ownOrigin && Boolean(site.recognises && routeOf(new URL(response.url)) && site.recognises(response)),

    async read(url, http) {
      const [path, load] = routeOf(url) ?? [];
      if (!path || !load) return undefined;
      if (http.inCrawl && http.linked && site.hasSmallQuota && !endpoint.isConfigured) {
        throw new WebError('quota', QUOTA_SPARED);
      }
      const [read, { ApiClient }] = await Promise.all([load(), import('./api-client.js')]);
      const api = new ApiClient(endpoint, url, http);
      // The forum's limit counts the web page too, which is downloaded to recognise it or for a crawl's links.
      if (http.inCrawl || !isOnSite(url)) endpoint.pace?.count(url.origin);
      let page = await read({ url, params: path.exec(url.pathname)?.groups ?? {}, api, http });
      if (!page || page instanceof URL) return page;
      // A page that was recognised by its content has been downloaded, and the loader adds its links.
      if (http.inCrawl && isOnSite(url)) page = await withPageLinks(page, url, http);
      const tokenNotices = tokenEnv && !token ? [notice('token_missing', missingTokenMessage(name))] : [];
      return withNotices(page, [...api.notices(), ...tokenNotices]);
    },
  };
}

/** An `apiUrl` with no path may be the API's base, or only its host. */
function basesOf(site: Site, apiUrl = site.apiUrl): URL[] {
  if (!apiUrl) return [];
  const base = new URL(apiUrl);
  const usualPath = site.apiUrl ? new URL(site.apiUrl).pathname : '/';
  return base.pathname === '/' && usualPath !== '/' ? [base, new URL(usualPath + base.search, base)] : [base];
}

/** An API's reply has none of the site's navigation, which a crawl goes by. The web page may well be a bot challenge. */
async function withPageLinks(page: Page, url: URL, http: SiteHttp): Promise<Page> {
  const readWebPage = async (): Promise<Page | undefined> => {
    const options = { headers: { accept: 'text/html' }, withoutToken: true };
    const { url: finalUrl, status, headers, body } = await http.get(url, options);
    if (status >= 300) return undefined;
    return http.convert({ url: finalUrl, contentType: headers['content-type'], bytes: body }, { view: 'raw' });
  };
  const webPage = await readWebPage().catch(() => undefined);
  return webPage ? withChanges(page, ({ links }) => ({ links: uniqueLinks([...webPage.links, ...links]) })) : page;
}
