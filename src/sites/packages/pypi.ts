// PyPI's JSON API: the project's reply lists the versions, and a release's has that version's own description.

import pep440 from '@renovatebot/pep440';
import * as z from 'zod';
import { WebError } from '../../core/errors.js';
import { optional, optionalFlag, optionalText } from '../schemas.js';
import { noSuchPackage, noSuchVersion } from './failures.js';
import { withMarkdownHeadings } from './plain-readme.js';
import { findProjectDocs } from './project-docs.js';
import type { PackageContext, PackageDocs, PackageVersion, RegistryReader } from './types.js';

const texts = optional(z.array(z.string()));
const files = z.array(
  z.object({ yanked: optionalFlag, upload_time_iso_8601: optionalText, upload_time: optionalText }),
);
const releaseSchema = z.object({
  info: z.object({
    name: z.string(),
    version: z.string(),
    summary: optionalText,
    description: optionalText,
    description_content_type: optionalText,
    license: optionalText,
    license_expression: optionalText,
    classifiers: texts,
    requires_python: optionalText,
    requires_dist: texts,
    home_page: optionalText,
    docs_url: optionalText,
    project_urls: optional(z.record(z.string(), z.string())),
    yanked: optionalFlag,
    yanked_reason: optionalText,
  }),
  urls: optional(files),
  releases: optional(z.record(z.string(), files)),
});
const indexSchema = z.object({ versions: z.array(z.string()) });

type Release = z.infer<typeof releaseSchema>;

const FORGE =
  /^https?:\/\/(?:www\.)?(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)\/(?!sponsors\/)[^/]+\/[^/#?]+/i;

export const pypiReader: RegistryReader = { defaultApiUrl: () => 'https://pypi.org', read, findDocs, pickVersion };

/** A bare version is exact, as in a page's URL, and `2.32.*` or `>=2,<3` is a range by PEP 440. */
function pickVersion(versions: string[], wanted = 'latest'): string | undefined {
  if (versions.includes(wanted)) return wanted;
  const range = /^(?:latest|stable|\*)$/i.test(wanted)
    ? ''
    : wanted.replace(/^=?(?=v?\d)/i, '==').replace(/\.x$/i, '.*');
  const valid = versions.filter((version) => pep440.valid(version));
  // The library gives a pre-release only if the range names one, or no release fits.
  return pep440.maxSatisfying(valid, range) ?? undefined;
}

async function read(context: PackageContext): Promise<PackageVersion> {
  const { release, latest } = await resolve(context);
  const { info, urls = [] } = release;
  const { classifiers = [], requires_dist: requirements = [], description } = info;
  const isExtra = (requirement: string): boolean => /;.*\bextra\s*==/.test(requirement);
  const isInactive = classifiers.includes('Development Status :: 7 - Inactive');
  const isMarkdown = /markdown/i.test(info.description_content_type ?? '');
  return {
    name: info.name,
    version: info.version,
    latest,
    description: stated(info.summary),
    date: urls.flatMap((file) => file.upload_time_iso_8601 ?? file.upload_time ?? []).sort()[0],
    withdrawals: [
      ...(info.yanked ? [{ kind: 'yanked' as const, reason: info.yanked_reason }] : []),
      ...(isInactive ? [{ kind: 'deprecated' as const, reason: 'its status is "Inactive"' }] : []),
    ],
    licence: licenceOf(info),
    runtime: info.requires_python && `Python ${info.requires_python}`,
    requirements: {
      Dependencies: requirements.filter((each) => !isExtra(each)),
      Extras: requirements.filter(isExtra),
    },
    ...linksOf(info),
    readme: { markdown: isMarkdown ? description : withMarkdownHeadings(stated(description) ?? '') },
  };
}

async function findDocs(context: PackageContext): Promise<PackageDocs> {
  const { release, latest } = await resolve(context);
  const { version } = release.info;
  const { homepage, docs = homepage && !FORGE.test(homepage) ? homepage : undefined } = linksOf(release.info);
  return findProjectDocs(context, docs, version, version === latest);
}

async function resolve(context: PackageContext): Promise<{ release: Release; latest?: string }> {
  const { ref, api } = context;
  const name = ref.name.toLowerCase().replace(/[-_.]+/g, '-');
  const hasPath = /\/pypi\/?$/.test(api.base.pathname);
  const path = `${hasPath ? '' : '/pypi'}/${name}`;
  const response = await api.get(`${path}/json`);
  if (response.status === 404) throw noSuchPackage(context);
  const project = await api.parse(response, releaseSchema);
  const { releases } = project;
  // PyPI has deprecated `releases` in favour of the index's `versions`.
  const readIndex = async (): Promise<string[]> => {
    const headers = { accept: 'application/vnd.pypi.simple.v1+json' };
    const index = await api.get(`${hasPath ? '/..' : ''}/simple/${name}/`, {}, { headers });
    return (await api.parse(index, indexSchema)).versions;
  };
  const versions = releases ? Object.keys(releases) : await readIndex();
  const usable = versions.filter((each) => releases?.[each]?.some(({ yanked }) => !yanked) ?? true);
  const latest = project.info.version;
  const version = ref.version ? (pickVersion(usable, ref.version) ?? pickVersion(versions, ref.version)) : latest;
  if (!version) throw noSuchVersion(ref, versions, latest);
  if (version === latest) return { release: project, latest };

  const release = await api.json(`${path}/${encodeURIComponent(version)}/json`, releaseSchema);
  if (pickVersion([release.info.version], version)) return { release, latest };
  const message = `${api.base.host} answered with another version than the one asked for. Use another registry (sites.pypi.apiUrl).`;
  throw new WebError('bad_response', message);
}

/** Old tools wrote `UNKNOWN` for a field that was left out. */
function stated(text: string | undefined): string | undefined {
  return text?.trim() && text.trim() !== 'UNKNOWN' ? text : undefined;
}

/** `license` may hold a licence's whole text, for which the classifiers have the name. */
function licenceOf({ license_expression: expression, license, classifiers = [] }: Release['info']): string | undefined {
  const named = classifiers.filter((each) => each.startsWith('License ::')).map((each) => each.split(' :: ').at(-1));
  const text = stated(license);
  return expression || (text && text.length <= 100 ? text : named.join(', ') || text);
}

function linksOf(info: Release['info']): Pick<PackageVersion, 'repository' | 'docs' | 'homepage'> {
  const links = Object.entries(info.project_urls ?? {});
  const labelled = (label: RegExp): string | undefined =>
    links.find(([name]) => label.test(name.toLowerCase().replace(/[^a-z]/g, '')))?.[1];
  const homepage = labelled(/^home(?:page)?$/) ?? stated(info.home_page);
  const all = [homepage ?? '', ...links.map(([, url]) => url)];
  return {
    homepage,
    repository:
      labelled(/^(?:source|sourcecode|repository|code|github)$/) ?? all.flatMap((url) => FORGE.exec(url) ?? [])[0],
    docs: labelled(/^doc(?:s|umentation)$/) ?? labelled(/^doc(?:s|umentation)|documentation$/) ?? info.docs_url,
  };
}
