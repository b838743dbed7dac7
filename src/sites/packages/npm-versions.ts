// Picks a version from a packument, the registry's JSON of all versions. It can be tens of megabytes, so a thread reads it.

import semver from 'semver';
import { tryParseJson } from '../../core/json.js';
import { PLAIN_VERSION } from './failures.js';
import type { Checksums } from './npm-tarball.js';
import type { PackageVersion } from './types.js';

export interface Release {
  facts: PackageVersion;
  dist: Checksums & { tarball?: string };
  /** Whether package.json names its types, which may be plain TypeScript. */
  namesTypes: boolean;
}

/** What there is, when the version that was asked for is not. */
export interface Choices {
  versions: string[];
  latest?: string;
}

type Fields = Record<string, unknown>;

const LOOSE = { loose: true };
const FORGES: Fields = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' };

/** Undefined if the reply is no packument. */
export function readPackument(body: Uint8Array, name: string, wanted = 'latest'): Release | Choices | undefined {
  const packument = fieldsOf(tryParseJson(new TextDecoder().decode(body)));
  if (!packument.versions && !fieldsOf(packument.time).unpublished) return undefined;
  const [manifests, tags] = [fieldsOf(packument.versions), fieldsOf(packument['dist-tags'])];
  const versions = Object.keys(manifests).filter((each) => PLAIN_VERSION.test(each) && semver.valid(each, LOOSE));
  const tagged = (tag: string): string | undefined => versions.find((each) => each === tags[tag]);
  const latest = tagged('latest');
  const isDeprecated = (each: string): boolean => Boolean(fieldsOf(manifests[each]).deprecated);
  const isTag = semver.validRange(wanted, LOOSE) === null && (wanted !== 'latest' || latest);
  const version = isTag ? tagged(wanted) : pickVersion(versions, wanted, { latest, isDeprecated });
  if (!version) return { versions, latest };

  const manifest = fieldsOf(manifests[version]);
  const { tarball, integrity, shasum } = fieldsOf(manifest.dist);
  return {
    facts: { name, version, latest, date: textOf(fieldsOf(packument.time)[version]), ...describe(manifest) },
    dist: { tarball: textOf(tarball), integrity: textOf(integrity), shasum: textOf(shasum) },
    namesTypes: Boolean(manifest.types ?? manifest.typings),
  };
}

/** As npm chooses in a range: the `latest` tag if it fits, or else the highest. A deprecated version is the last resort. */
export function pickVersion(
  versions: string[],
  wanted = 'latest',
  { latest, isDeprecated }: { latest?: string; isDeprecated?(version: string): boolean } = {},
): string | undefined {
  const range = wanted === 'latest' ? '*' : wanted;
  const inRange = versions.filter((version) => semver.satisfies(version, range, LOOSE));
  if (latest && range === '*' && !inRange.includes(latest)) inRange.push(latest);
  const kept = inRange.filter((version) => !isDeprecated?.(version));
  if (latest && kept.includes(latest)) return latest;
  return (kept.length > 0 ? kept : inRange).sort((a, b) => semver.rcompare(a, b, LOOSE))[0];
}

/** Authors have written these fields in many shapes over the years, and a registry keeps each as it came. */
function describe(manifest: Fields): Partial<PackageVersion> {
  const { deprecated, engines, license, licenses, peerDependenciesMeta, optionalDependencies } = manifest;
  const isOptionalPeer = (name: string): boolean => Boolean(fieldsOf(fieldsOf(peerDependenciesMeta)[name]).optional);
  const list = (field: unknown, keeps = (_name: string): boolean => true): string[] =>
    Object.entries(fieldsOf(field)).flatMap(([name, range]) => (keeps(name) ? `${name}@${textOf(range) ?? '*'}` : []));
  const runtimes = Array.isArray(engines)
    ? engines.map(textOf)
    : Object.entries(fieldsOf(engines)).map(([name, range]) => `${name} ${textOf(range) ?? '*'}`);
  const licences = [license ?? licenses].flat().map((each) => textOf(each) ?? textOf(fieldsOf(each).type));
  return {
    description: textOf(manifest.description),
    withdrawals: deprecated ? [{ kind: 'deprecated', reason: textOf(deprecated) }] : [],
    licence: licences.filter(Boolean).join(', '),
    runtime: runtimes.filter(Boolean).join(', '),
    requirements: {
      Dependencies: list(manifest.dependencies, (name) => !Object.hasOwn(fieldsOf(optionalDependencies), name)),
      'Optional dependencies': list(optionalDependencies),
      'Peer dependencies': list(manifest.peerDependencies, (name) => !isOptionalPeer(name)),
      'Optional peer dependencies': list(manifest.peerDependencies, isOptionalPeer),
    },
    repository: repositoryPage(textOf(manifest.repository) ?? textOf(fieldsOf(manifest.repository).url)),
    homepage: textOf(manifest.homepage),
  };
}

/** The web page for a Git address or a shorthand such as `github:owner/name`, with no user name or password. */
function repositoryPage(address = ''): string | undefined {
  const [, forge = 'github', short] = /^(?:(github|gitlab|bitbucket):)?([\w.-]+\/[\w.-]+)(?:#.*)?$/.exec(address) ?? [];
  const spelt = short ? `https://${FORGES[forge]}/${short}` : address;
  const url = URL.parse(
    spelt.replace(/^(?:[\w+]+:\/\/)?[\w.-]+@([\w.-]+):(?!\d+\/)/, 'ssh://$1/').replace(/^git\+/, ''),
  );
  if (!url?.hostname) return undefined;
  const origin = /^https?:$/.test(url.protocol) ? url.origin : `https://${url.hostname}`;
  return origin + url.pathname.replace(/\.git\/?$/, '');
}

function fieldsOf(value: unknown): Fields {
  return value && typeof value === 'object' && !Array.isArray(value) ? (value as Fields) : {};
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}
