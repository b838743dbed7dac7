// The two requests that npm's reader makes: for a package's versions, and for one version's tarball.

import { WebError } from '../../core/errors.js';
import type { SiteResponse } from '../../fetch/site-reader.js';
import { readPackumentTask, unpackDocumentsTask } from '../worker-tasks.js';
import { noSuchPackage, noSuchVersion } from './failures.js';
import { type NpmRegistry, npmRegistries } from './npm-settings.js';
import type { PackageFiles } from './npm-tarball.js';
import type { Release } from './npm-versions.js';
import type { PackageContext } from './types.js';

/** What a path and its place take in memory. */
const BYTES_PER_FILE = 300;

/** The version that the name means. The pages of a crawl share one answer, and any other call asks again. */
export async function findRelease(context: PackageContext): Promise<Release> {
  const { ref, http } = context;
  const keep = (version: string | undefined, make: () => Promise<Release>, renew: boolean): Promise<Release> =>
    http.keep(`version ${ref.name} ${version ?? ''}`, make, { renew, sizeOf: (each) => JSON.stringify(each).length });
  const ask = (renew: boolean): Promise<Release> => keep(ref.version, () => downloadRelease(context), renew);
  const release = await ask(!http.inCrawl);
  // A crawl's pages name the exact version, so the answer for a range is kept under that too.
  if (release.facts.version !== ref.version) await keep(release.facts.version, () => ask(false), true);
  return release;
}

async function downloadRelease(context: PackageContext): Promise<Release> {
  const { ref, api, http, settings } = context;
  const ownServer = npmRegistries(settings).forPackage(ref.name).server;
  const response = await api.get(`/${ref.name.replace('/', '%2f')}`, {}, { ownServer });
  if (response.status === 404) throw noSuchPackage(context);
  if (response.status >= 300) throw failure(response, "the package's versions");
  const found = await http.run(readPackumentTask, [response.body, ref.name, ref.version]);
  if (found && 'facts' in found) return found;
  // The version may be about to be published, so the next call asks again.
  await http.evict(response);
  if (found) throw noSuchVersion(ref, found.versions, found.latest);
  const message = `${api.base.host} did not answer as an npm registry does. The operator can check the registry's address.`;
  throw new WebError('bad_response', message);
}

export function openTarball({ http, settings }: PackageContext, release: Release): Promise<PackageFiles> {
  const registry = npmRegistries(settings).forPackage(release.facts.name);
  const url = tarballUrl(registry, release);
  const download = async (): Promise<PackageFiles> => {
    const response = await http.get(url, {
      ownServer: registry.server,
      // A server that labels a .tgz as gzip-encoded would have it decompressed, which its checksum does not cover.
      headers: { 'accept-encoding': 'identity' },
      minTtl: Number.POSITIVE_INFINITY,
    });
    if (response.status >= 300) throw failure(response, "the package's tarball");
    try {
      return await http.run(unpackDocumentsTask, [response.body, release.dist]);
    } catch (error) {
      await http.evict(response);
      throw error;
    }
  };
  const sizeOf = ({ bytes, places }: PackageFiles): number => bytes.length + places.size * BYTES_PER_FILE;
  return http.keep(`files ${url} ${JSON.stringify(release.dist)}`, download, { sizeOf });
}

/** The listed address, or the usual one at the registry. On the registry's host, only a tarball's path is asked for. */
function tarballUrl({ base, mirrors }: NpmRegistry, { facts: { name, version }, dist }: Release): URL {
  const listed = URL.parse(dist.tarball ?? '');
  const isUsable = listed && (listed.origin === base.origin ? listed.pathname.endsWith('.tgz') : !mirrors(listed.host));
  return isUsable ? listed : new URL(`./${name}/-/${name.split('/').at(-1)}-${version}.tgz`, base);
}

/** It never quotes the reply, which could repeat the token. */
function failure({ url, status }: SiteResponse, what: string): WebError {
  const cause = `${new URL(url).host} answered HTTP ${status} for ${what}.`;
  if (status === 401 || status === 403) {
    const advice =
      "Check its name; the operator can give a valid token in the user's .npmrc or with sites.npm.tokenEnv.";
    return new WebError('auth', `${cause} ${advice}`, { status });
  }
  const retryable = status >= 429;
  const advice = retryable ? 'Try again later.' : 'Try another version.';
  return new WebError('http_status', `${cause} ${advice}`, { status, retryable });
}
