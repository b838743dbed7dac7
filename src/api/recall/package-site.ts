// A package's name as a `site`. It resolves among the versions that the index holds, and never asks the registry.

import { WebError } from '../../core/errors.js';
import { type Notice, notice } from '../../core/notice.js';
import type { PageIndex } from '../../recall/page-index.js';
import { parseSite, type SiteSelector } from '../../recall/site-selector.js';
import type { PageFilter } from '../../recall/types.js';
import { PLAIN_VERSION } from '../../sites/packages/failures.js';
import { formatPackageName, packageKey, packagePageUrl, parsePackagePage } from '../../sites/packages/names.js';
import { REGISTRY_MODULES } from '../../sites/packages/reader.js';
import type { NamedPackage } from '../packages.js';

export interface HeldVersion {
  version: string;
  /** Its page on the registry, and its docs. */
  sites: SiteSelector[];
  filter: PageFilter;
  notices: Notice[];
}

const MAX_LISTED = 10;

/** The versions that fit the name and have a page in the index, the best first, and those that do not fit. */
export async function heldVersions(
  index: PageIndex,
  { ref, reader }: NamedPackage,
): Promise<{ fitting: HeldVersion[]; others: HeldVersion[] }> {
  const visible = await index.visiblePages();
  const select = async (site: SiteSelector): Promise<PageFilter> => ({
    ...(await index.call('selectPages', visible, site)),
    // Otherwise 1.2.3 would take in 1.2.30.
    isPartial: false,
  });
  const docs = await index.call('findPackageDocs', packageKey(ref));
  const urls = await index.call('listUrls', await select(siteAt(packagePageUrl(ref, reader.settings).origin)));
  const read = urls
    .flatMap((url) => parsePackagePage(ref.registry, new URL(url), reader.settings) ?? [])
    .filter((page) => packageKey(page) === packageKey(ref));

  const held = new Map<string, HeldVersion>();
  for (const version of new Set([...docs, ...read].map((each) => each.version ?? ''))) {
    if (!PLAIN_VERSION.test(version)) continue;
    const { name } = read.find((page) => page.version === version) ?? ref;
    const page = packagePageUrl({ registry: ref.registry, name, version }, reader.settings).href.replace(/\?.*/, '');
    const own = docs.find((each) => each.version === version);
    // A start page with a file's name stands for its folder, as in a crawl.
    const sites = [page, ...(own ? [own.url.replace(/(?:[^/]*\.html?)?(?:[?#].*)?$/, '')] : [])].map(siteAt);
    const [first, ...others] = (await Promise.all(sites.map(select))) as [PageFilter, ...PageFilter[]];
    const filter = { ...first, others };
    if ((await index.call('countPages', filter)) === 0) continue;
    const text = `Searched ${formatPackageName({ ...ref, version })}, the best match among the versions in the index.`;
    held.set(version, { version, sites, filter, notices: [notice('package_version', text), ...(own?.notices ?? [])] });
  }

  const { pickVersion } = await REGISTRY_MODULES[ref.registry]();
  const all = [...held.keys()];
  const best = pickVersion(all, ref.version);
  const rest = all.filter((version) => version !== best && pickVersion([version], ref.version));
  const fitting = [best ?? [], rest].flat().flatMap((version) => held.get(version) ?? []);
  return { fitting, others: [...held.values()].filter((each) => !fitting.includes(each)) };
}

/** As `heldVersions`, for a call that needs at least one. */
export async function requireVersions(index: PageIndex, named: NamedPackage): Promise<[HeldVersion, ...HeldVersion[]]> {
  const { fitting, others } = await heldVersions(index, named);
  const [best, ...rest] = fitting;
  if (best) return [best, ...rest];
  const name = formatPackageName(named.ref);
  const versions = others.slice(0, MAX_LISTED).map(({ version }) => version);
  const only = versions.length > 0 ? `, only of ${versions.join(', ')}` : '';
  const message = `The index has no page of ${name}${only}. Crawl that name first, or keep it with "webtrawl index add".`;
  throw new WebError('invalid_input', message);
}

function siteAt(url: string): SiteSelector {
  return parseSite(url, { withSubdomains: false });
}
