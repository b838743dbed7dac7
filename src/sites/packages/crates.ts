// The API of crates.io, which keeps each version's README as HTML, and docs.rs, which builds each version's docs.

import * as z from 'zod';
import { tryParseJson } from '../../core/json.js';
import { optional, optionalFlag, optionalText } from '../schemas.js';
import { docsBase, landingOf, otherVersion } from './docs-site.js';
import { noSuchPackage, noSuchVersion, PLAIN_VERSION } from './failures.js';
import { findProjectDocs } from './project-docs.js';
import { pickSemver } from './semver-versions.js';
import type { PackageContext, PackageDocs, PackageVersion, RegistryReader } from './types.js';

const DOCS_RS = 'https://docs.rs';

const about = {
  description: optionalText,
  homepage: optionalText,
  documentation: optionalText,
  repository: optionalText,
};
const crateSchema = z.object({
  crate: z.object({ name: z.string(), ...about }),
  versions: z.array(
    z.object({
      num: z.string(),
      created_at: optionalText,
      yanked: optionalFlag,
      yank_message: optionalText,
      license: optionalText,
      rust_version: optionalText,
      features: optional(z.record(z.string(), z.unknown())),
      ...about,
    }),
  ),
});
const dependenciesSchema = z.object({
  dependencies: z.array(
    z.object({
      crate_id: z.string(),
      req: z.string(),
      kind: optionalText,
      optional: optionalFlag,
      target: optionalText,
    }),
  ),
});

type Crate = z.infer<typeof crateSchema>;

interface Resolved {
  crate: Crate['crate'];
  release: Crate['versions'][number];
  latest?: string;
  /** The version's path in the API. */
  path: string;
}

export const cratesReader: RegistryReader = {
  defaultApiUrl: () => 'https://crates.io',
  read,
  findDocs,
  pickVersion: pickSemver,
};

async function read(context: PackageContext): Promise<PackageVersion> {
  const { crate, release, latest, path } = await resolve(context);
  const [{ dependencies }, html] = await Promise.all([
    context.api.json(`${path}/dependencies`, dependenciesSchema),
    readReadme(context, path),
  ]);
  const listed = (wanted: string): string[] =>
    dependencies
      .filter(({ kind = 'normal', optional }) => (kind === 'normal' && optional ? 'optional' : kind) === wanted)
      .map(({ crate_id: name, req, target }) => `${name} ${req}${target ? ` for ${target}` : ''}`);
  const base = docsBase(context, DOCS_RS);
  return {
    name: crate.name,
    version: release.num,
    latest,
    description: release.description ?? crate.description,
    date: release.created_at,
    withdrawals: release.yanked ? [{ kind: 'yanked', reason: release.yank_message }] : [],
    licence: release.license,
    runtime: release.rust_version && `Rust ${release.rust_version}`,
    requirements: {
      Dependencies: listed('normal'),
      'Optional dependencies': listed('optional'),
      'Build dependencies': listed('build'),
      Features: Object.keys(release.features ?? {}),
    },
    repository: release.repository ?? crate.repository,
    docs: base ? `${base}/${crate.name}/${release.num}/` : (release.documentation ?? crate.documentation),
    homepage: release.homepage ?? crate.homepage,
    readme: { html },
  };
}

async function findDocs(context: PackageContext): Promise<PackageDocs> {
  const { crate, release, latest } = await resolve(context);
  const version = release.num;
  const base = docsBase(context, DOCS_RS);
  const built = base && (await findBuild(context, base, crate.name, version));
  if (built) return { version, url: built };
  const newest = base && latest && latest !== version && (await findBuild(context, base, crate.name, latest));
  if (newest && PLAIN_VERSION.test(latest))
    return { version, url: newest, notices: [otherVersion(`those of ${latest}`)] };
  const own = release.documentation ?? crate.documentation;
  const isElsewhere = own && ![DOCS_RS, base].some((host) => host && URL.parse(own)?.host === new URL(host).host);
  return findProjectDocs(context, isElsewhere ? own : undefined, version, version === latest);
}

/** docs.rs sends a version that did not build, or has no library, to a page under /crate/. */
async function findBuild(
  context: PackageContext,
  base: string,
  name: string,
  version: string,
): Promise<string | undefined> {
  const folder = `${base}/${name}/${version}/`;
  // The library usually has the crate's name. If not, the version's folder redirects to it.
  for (const url of [`${folder}${name.replaceAll('-', '_')}/`, folder]) {
    const landed = await landingOf(context, url);
    if (landed?.href.replace(/%2B/gi, '+').startsWith(folder)) return landed.href;
  }
  return undefined;
}

async function resolve(context: PackageContext): Promise<Resolved> {
  const { ref, api } = context;
  const crates = `${/\/api\/v1\/?$/.test(api.base.pathname) ? '' : '/api/v1'}/crates`;
  const response = await api.get(`${crates}/${ref.name}`);
  if (response.status === 404) throw noSuchPackage(context);
  const { crate, versions } = await api.parse(response, crateSchema);
  const all = versions.map(({ num }) => num);
  const usable = versions.flatMap(({ num, yanked }) => (yanked ? [] : num));
  const latest = pickSemver(usable);
  const version = pickSemver(usable, ref.version) ?? pickSemver(all, ref.version);
  const release = versions.find(({ num }) => num === version);
  if (!release) throw noSuchVersion(ref, all, latest);
  return { crate, release, latest, path: `${crates}/${encodeURIComponent(crate.name)}/${release.num}` };
}

/** The API redirects to a file, or names it in JSON. The file store answers 403 for a version that has none. */
async function readReadme({ api, http }: PackageContext, path: string): Promise<string | undefined> {
  const headers = { accept: 'text/html' };
  let response = await api.get(`${path}/readme`, {}, { headers });
  const { url } = Object(/json/.test(response.headers['content-type'] ?? '') && tryParseJson(response.body.toString()));
  if (typeof url === 'string') response = await http.get(new URL(url, response.url), { headers });
  if (response.status === 403 || response.status === 404) return undefined;
  if (response.status >= 300) throw api.failure(response);
  return response.body.toString();
}
