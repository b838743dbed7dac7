// Go's module proxy protocol, and pkg.go.dev, where a module's page is also the start of its docs.

import semver from 'semver';
import * as z from 'zod';
import { WebError } from '../../core/errors.js';
import { notice } from '../../core/notice.js';
import { byteSize } from '../../core/text.js';
import { workerTask } from '../../core/workers/task.js';
import type { SiteResponse } from '../../fetch/site-reader.js';
import { optional, optionalText } from '../schemas.js';
import { docsBase, landingOf, otherVersion } from './docs-site.js';
import { noSuchPackage, noSuchVersion } from './failures.js';
import { type GoMod, parseGoMod } from './go-mod.js';
import { MAX_FILE_BYTES, type readModuleFiles } from './go-zip.js';
import { withMarkdownHeadings } from './plain-readme.js';
import { GO_FACTS_QUERY } from './registries.js';
import { pickSemver } from './semver-versions.js';
import type { PackageContext, PackageDocs, PackageVersion, RegistryReader } from './types.js';

const PKG_GO_DEV = 'https://pkg.go.dev';
/** How many folders above a package its module is looked for. */
const MAX_FOLDERS = 8;
/** A branch, a tag or a commit, which the proxy resolves. */
const REVISION = /^(?!v?\d+(?:\.\d+)?$|latest$)\w[\w.+-]*$/;

const infoSchema = z.object({
  Version: z.string().refine((version) => semver.valid(version)),
  Time: optionalText,
  Origin: optional(z.object({ URL: optionalText })),
});
const readFilesTask = workerTask<typeof readModuleFiles>('sites/packages/go-zip', 'readModuleFiles');

interface Resolved {
  module: string;
  /** The rest of the name, with its slash, if that is a package inside the module. */
  inside: string;
  info: z.infer<typeof infoSchema>;
  latest?: string;
  /** The newest go.mod, which is where a module retracts versions and deprecates itself. */
  newest: GoMod;
}

export const goReader: RegistryReader = {
  defaultApiUrl: () => 'https://proxy.golang.org',
  read,
  findDocs,
  pickVersion: pickSemver,
};

async function read(context: PackageContext): Promise<PackageVersion | URL | undefined> {
  const { ref, url, http } = context;
  const base = docsBase(context, PKG_GO_DEV);
  const isDocsPage = base && new URL(base).origin === url.origin && (!ref.version || semver.valid(ref.version));
  // A crawl, a tab and a symbol's #fragment all mean the docs, and so does the page of a package inside a module.
  if (isDocsPage && url.search !== GO_FACTS_QUERY && (http.inCrawl || url.search || url.hash)) return undefined;
  if (isDocsPage && !ref.version && !(await getFile(context, ref.name, '@v/list'))) return undefined;
  const { module, inside, info, latest, newest } = await resolve(context);
  const version = info.Version;
  const docs = base && `${base}/${module}@${version}${inside}`;
  if (docs && inside) return new URL(docs + url.hash);

  const [mod, files] = await Promise.all([readMod(context, module, version), readZip(context, module, version)]);
  const retraction = retractionOf(newest, version);
  const required = (indirect: boolean): string[] =>
    mod.requires.filter(({ isIndirect }) => isIndirect === indirect).map((each) => `${each.path} ${each.version}`);
  const deprecated = newest.deprecated ?? mod.deprecated;
  const inModule = notice('module_of_package', 'The name is of a package inside a module. This is that module.');
  return {
    name: module,
    version,
    latest,
    date: info.Time,
    withdrawals: [
      ...(retraction ? [{ kind: 'retracted' as const, reason: retraction.reason }] : []),
      ...(deprecated === undefined ? [] : [{ kind: 'deprecated' as const, reason: deprecated }]),
    ],
    runtime: mod.go && `Go ${mod.go}`,
    requirements: { Dependencies: required(false), 'Indirect dependencies': required(true) },
    repository:
      info.Origin?.URL ??
      /^(?:github\.com|bitbucket\.org|codeberg\.org)\/[^/]+\/[^/]+/.exec(module)?.[0].replace(/^/, 'https://'),
    docs: docs && `${docs}#section-documentation`,
    ...files,
    notices: [...(files.notices ?? []), ...(inside ? [inModule] : [])],
  };
}

async function findDocs(context: PackageContext): Promise<PackageDocs> {
  const { module, inside, info, latest } = await resolve(context);
  const version = info.Version;
  const base = docsBase(context, PKG_GO_DEV);
  for (const each of base ? new Set([version, latest ?? version]) : []) {
    const url = new URL(`${base}/${module}@${each}${inside}`);
    if (!(await landingOf(context, url.href))) continue;
    // The folder above the page holds other modules and versions, and its tabs list those and their importers.
    const scope = { include: [url.pathname], exclude: ['**?tab=*'] };
    return { version, url: url.href, ...scope, notices: each === version ? [] : [otherVersion(`those of ${each}`)] };
  }
  return { version };
}

async function resolve(context: PackageContext): Promise<Resolved> {
  const { ref, api } = context;
  const segments = ref.name.split('/');
  for (let count = segments.length; count > Math.max(0, segments.length - MAX_FOLDERS); count--) {
    const module = segments.slice(0, count).join('/');
    const inside = ref.name.slice(module.length);
    // `/v3` is part of a module's path. Without it, the module is another major version.
    if (/^\/v\d+(?:\/|$)/.test(inside) && !/^v?[01]\./.test(ref.version ?? '')) break;
    const list = await getFile(context, module, '@v/list');
    if (!list) continue;
    const versions =
      list.body
        .toString()
        .match(/^v\S+/gm)
        ?.filter((version) => semver.valid(version)) ?? [];
    // A module with no tags lists nothing, and has only the pseudo-version of its last commit.
    const head = versions.length === 0 && (await getFile(context, module, '@latest'));
    if (head) versions.push((await api.parse(head, infoSchema)).Version);
    if (versions.length > 0 || semver.valid(ref.version)) {
      return { module, inside, ...(await resolveVersion(context, module, versions)) };
    }
  }
  throw noSuchPackage(context);
}

async function resolveVersion(
  context: PackageContext,
  module: string,
  versions: string[],
): Promise<Pick<Resolved, 'info' | 'latest' | 'newest'>> {
  const { ref, api } = context;
  const compatible = versions.filter((version) => !version.endsWith('+incompatible'));
  const top = pickSemver(compatible);
  const newest = top ? await readMod(context, module, top) : parseGoMod('');
  const usable = versions.filter((version) => !retractionOf(newest, version));
  // As the go command does, prefer a version with a go.mod of its own to a higher one from before modules.
  const hasOwnMod = newest.go || newest.requires.length > 0;
  const latest = pickSemver(hasOwnMod ? usable.filter((version) => compatible.includes(version)) : usable);
  const wanted = ref.version ?? 'latest';
  const listed = (wanted === 'latest' ? latest : pickSemver(usable, wanted)) ?? pickSemver(versions, wanted);
  // The list has no pseudo-versions, and may lack a tag that nobody has asked for yet.
  const asked = listed ?? (REVISION.test(wanted) ? wanted.replace(/^(?=\d+\.\d+\.)/, 'v') : undefined);
  const response = asked && (await getFile(context, module, `@v/${asked}.info`));
  const info = response && (await api.parse(response, infoSchema));
  if (!info || (semver.valid(asked) && !semver.eq(info.Version, asked))) {
    throw noSuchVersion({ ...ref, name: module }, versions, latest);
  }
  return { info, latest, newest };
}

function retractionOf({ retractions }: GoMod, version: string): GoMod['retractions'][number] | undefined {
  return retractions.find(
    ({ low, high }) => semver.valid(low) && semver.valid(high) && semver.gte(version, low) && semver.lte(version, high),
  );
}

/** Undefined if the proxy has no such file. It spells a capital letter as `!` and the small one. */
async function getFile({ api }: PackageContext, module: string, file: string): Promise<SiteResponse | undefined> {
  const path = `/${module}/${file}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
  const response = await api.get(path, {}, { headers: { accept: '*/*' } });
  if (response.status === 404 || response.status === 410) return undefined;
  if (response.status >= 300) throw api.failure(response);
  return response;
}

async function readMod(context: PackageContext, module: string, version: string): Promise<GoMod> {
  const response = await getFile(context, module, `@v/${version}.mod`);
  if (!response) throw context.api.failure({ status: 404, headers: {} });
  if (response.body.length <= MAX_FILE_BYTES) return parseGoMod(response.body.toString());
  throw new WebError('too_large', `The module's go.mod is over ${byteSize(MAX_FILE_BYTES)}. Read its repository.`);
}

/** The other facts are worth giving even when the zip is too large or too slow to have. */
async function readZip(
  context: PackageContext,
  module: string,
  version: string,
): Promise<Pick<PackageVersion, 'readme' | 'licence' | 'notices'>> {
  const missing = (cause: string): Pick<PackageVersion, 'notices'> => ({ notices: [notice('no_readme', cause)] });
  try {
    const zip = await getFile(context, module, `@v/${version}.zip`);
    if (!zip) return missing('The proxy has no zip of this version, so its README and licence are missing.');
    const { readme, licence, isTooLarge } = await context.http.run(readFilesTask, [zip.body, `${module}@${version}/`]);
    if (!readme && isTooLarge)
      return { licence, ...missing(`The README is over ${byteSize(MAX_FILE_BYTES)}. Read it in the repository.`) };
    const markdown = readme && (/\.m/i.test(readme.name) ? readme.text : withMarkdownHeadings(readme.text));
    return { licence, readme: { markdown } };
  } catch (error) {
    if (!(error instanceof WebError) || !['too_large', 'timeout'].includes(error.code)) throw error;
    return missing(`The README and licence are missing, as the module's zip could not be read. ${error.message}`);
  }
}
