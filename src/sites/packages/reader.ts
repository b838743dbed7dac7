// From a registry and its settings to a `SiteReader` for its pages, which can also find a package's docs.

import { notice } from '../../core/notice.js';
import { withNotices } from '../../fetch/loaded-page.js';
import type { SiteHttp, SiteReader } from '../../fetch/site-reader.js';
import { missingTokenMessage, readToken } from '../token.js';
import type { ReaderSettings } from '../types.js';
import { packagePageUrl, parsePackageName, parsePackagePage } from './names.js';
import { REGISTRIES } from './registries.js';
import type { PackageContext, PackageDocs, PackageRef, RegistryName, RegistryReader } from './types.js';

export interface PackageReader extends SiteReader {
  name: RegistryName;
  settings: ReaderSettings;
  findDocs(ref: PackageRef, http: SiteHttp): Promise<PackageDocs>;
}

/** The code that reads a registry is imported on first use. */
export const REGISTRY_MODULES: Record<RegistryName, () => Promise<RegistryReader>> = {
  npm: async () => (await import('./npm.js')).npmReader,
  pypi: async () => (await import('./pypi.js')).pypiReader,
  crates: async () => (await import('./crates.js')).cratesReader,
  go: async () => (await import('./go.js')).goReader,
};

export function isPackageReader(reader: SiteReader): reader is PackageReader {
  return 'findDocs' in reader;
}

export function createPackageReader(name: RegistryName, settings: ReaderSettings): PackageReader {
  const { apiUrl, tokenEnv } = settings;
  const { hasFiles, ownServers } = REGISTRIES[name];
  const token = readToken(tokenEnv);
  const pausedUntil = new Map<string, number>();

  async function open(ref: PackageRef, url: URL, http: SiteHttp): Promise<[RegistryReader, PackageContext]> {
    const [registry, { ApiClient }] = await Promise.all([REGISTRY_MODULES[name](), import('../api-client.js')]);
    const bases = [new URL(apiUrl ?? (await registry.defaultApiUrl(ref, settings)))];
    const endpoint = { name, bases, hasToken: Boolean(apiUrl && token), isConfigured: Boolean(apiUrl), pausedUntil };
    return [registry, { ref, url, api: new ApiClient(endpoint, url, http), http, settings }];
  }

  return {
    name,
    settings,
    // The web page of a range, or of a version that a mirror lacks, would be another version's.
    hasNoFallback: true,
    hasNoArchive: true,
    givesDocument: true,
    replacesHost: Boolean(apiUrl || hasFiles),
    ownServers: ownServers && (() => ownServers(settings)),
    // The public registries need no token, so one is only for the operator's own.
    credentials:
      apiUrl && token ? { origin: new URL(apiUrl).origin, headers: { authorization: `Bearer ${token}` } } : undefined,
    sample: packagePageUrl(parsePackageName(REGISTRIES[name].example) as PackageRef, settings),
    match: (url) => Boolean(parsePackagePage(name, url, settings)),

    async read(url, http) {
      const ref = parsePackagePage(name, url, settings) as PackageRef;
      const [registry, context] = await open(ref, url, http);
      const found = await registry.read(context);
      if (!found || found instanceof URL) return found;
      const notices = context.api.notices();
      if (tokenEnv && !token) notices.push(notice('token_missing', missingTokenMessage(name)));
      if ('text' in found) return withNotices(found, notices);

      const exact = packagePageUrl({ registry: name, name: found.name, version: found.version }, settings);
      const { view, selector, render } = http.options;
      // These options mean the web page, which is that of the version found. A mirror has no web pages.
      if ((view === 'raw' || selector || render) && !hasFiles && (!apiUrl || settings.url)) {
        return exact.pathname === url.pathname && exact.origin === url.origin ? undefined : exact;
      }
      if (selector)
        notices.push(notice('selector_unused', 'This registry has no web page, so `selector` was not used.'));
      const [{ describeVersion }, { toPage }] = await Promise.all([
        import('./write-version.js'),
        import('../worker-tasks.js'),
      ]);
      return withNotices(await toPage({ url: exact, http }, describeVersion(ref, found)), notices);
    },

    async findDocs(ref, http) {
      const [registry, context] = await open(ref, packagePageUrl(ref, settings), http);
      const docs = await registry.findDocs(context);
      return { ...docs, notices: [...(docs.notices ?? []), ...context.api.notices()] };
    },
  };
}
