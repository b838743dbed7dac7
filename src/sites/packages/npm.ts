// npm at a version: its facts with its README, the list of its documents, and each of them as a page.

import { WebError } from '../../core/errors.js';
import { withoutFragment } from '../../core/hosts.js';
import { type Notice, notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { oneLine, pluralize } from '../../core/text.js';
import { withChanges, withNotices } from '../../fetch/loaded-page.js';
import { decode } from '../../formats/decode.js';
import { codeSpan } from '../../markdown/escape.js';
import { autolink, type DocumentSection } from '../document.js';
import { toPage } from '../worker-tasks.js';
import { formatPackageName, packagePageUrl } from './names.js';
import { findRelease, openTarball } from './npm-download.js';
import { npmRegistries } from './npm-settings.js';
import type { PackageFiles } from './npm-tarball.js';
import { pickVersion, type Release } from './npm-versions.js';
import type { PackageContext, PackageDocs, PackageVersion, RegistryReader } from './types.js';
import { describeVersion } from './write-version.js';

/** The page that lists the documents, at which a crawl starts. No document can have this path. */
const FILE_LIST = '~files';
const FILES_NAMED = 10;
const UNCHECKED = notice('integrity_unknown', 'The registry gives no checksum, so the tarball could not be verified.');

/** One version, opened. */
interface Opened extends PackageContext {
  release: Release;
  files: PackageFiles;
}

export const npmReader: RegistryReader = {
  defaultApiUrl: ({ name }, settings) => npmRegistries(settings).forPackage(name).base.href,
  read,
  findDocs,
  pickVersion,
};

async function read(context: PackageContext): Promise<PackageVersion | Page | URL> {
  const { path, version } = context.ref;
  const release = await findRelease(context);
  if (path && version !== release.facts.version) return fileUrl({ ...context, release }, path);
  let files: PackageFiles;
  try {
    files = await openTarball(context, release);
  } catch (error) {
    if (path || !(error instanceof WebError) || error.code !== 'too_large') throw error;
    return { ...release.facts, notices: [notice('no_readme', `The README was not read. ${error.message}`)] };
  }
  const opened = { ...context, release, files };
  if (!path) return withReadme(opened);
  const page = await (path === FILE_LIST ? listFiles(opened) : readFile(opened, path));
  return context.http.inCrawl && path !== FILE_LIST ? withChanges(page, () => ({ links: [] })) : page;
}

async function findDocs(context: PackageContext): Promise<PackageDocs> {
  const release = await findRelease(context);
  const opened = { ...context, release, files: await openTarball(context, release) };
  return {
    version: release.facts.version,
    url: fileUrl(opened, FILE_LIST).href,
    pageCount: opened.files.listed.length + 1,
    notices: noticesOf(opened),
  };
}

function withReadme(opened: Opened): PackageVersion {
  const { release, files } = opened;
  const bytes = files.readme && bytesOf(files, files.readme);
  const root = `${fileUrl(opened).href}/`;
  const others = files.listed.filter((path) => path !== files.readme);
  return {
    ...release.facts,
    readme: bytes ? { markdown: decode(bytes, undefined, false), base: { url: root, root } } : undefined,
    sections: others.length > 0 ? [filesSection(opened, others, FILES_NAMED)] : [],
    notices: noticesOf(opened),
  };
}

async function listFiles(opened: Opened): Promise<Page> {
  const { ref, http, release, files } = opened;
  const url = fileUrl(opened, FILE_LIST);
  const facts = describeVersion(ref, { ...release.facts, sections: [filesSection(opened, files.listed)] });
  const page = await toPage({ url, http }, { ...facts, notices: http.inCrawl ? [] : noticesOf(opened) });
  const links = files.listed.map((path) => ({ url: fileUrl(opened, path).href, text: path }));
  return { ...page, links: http.inCrawl ? links : [...links, ...page.links] };
}

function filesSection(opened: Opened, paths: string[], limit = paths.length): DocumentSection {
  const rest = paths.length - limit;
  const lines = [
    `Each opens as ${codeSpan(`${exactName(opened)}/PATH`)}.`,
    paths
      .slice(0, limit)
      .map((path) => `- ${codeSpan(path)}`)
      .join('\n'),
    rest > 0 && `${pluralize(rest, 'more file')}: ${autolink(fileUrl(opened, FILE_LIST).href)}`,
  ];
  return { heading: 'Documents in the package', markdown: lines.filter(Boolean).join('\n\n') };
}

async function readFile(opened: Opened, path: string): Promise<Page> {
  const { url, http, release, files } = opened;
  const bytes = bytesOf(files, path);
  if (!bytes) {
    const twin = [...files.places.keys()].find((each) => each.toLowerCase() === path.toLowerCase());
    if (twin) return readFile(opened, twin);
    const name = exactName(opened);
    const message = `${name} has no such document: only its Markdown, type declarations and package.json are read. Fetch ${name}/${FILE_LIST} for their list.`;
    throw new WebError('http_status', message, { status: 404 });
  }
  // The extension tells the other kinds apart.
  const contentType = /^readme$/i.test(path) ? 'text/markdown' : 'text/plain';
  const page = await http.convert({ url: withoutFragment(url.href), contentType, bytes });
  const { name, version } = release.facts;
  const title = oneLine(`${path} · ${name} ${version}`, 300);
  return withNotices(
    withChanges(page, () => ({ title })),
    files.isChecked ? [] : [UNCHECKED],
  );
}

function noticesOf({ release, files }: Opened): Notice[] {
  const { name } = release.facts;
  const notices = files.isChecked ? [] : [UNCHECKED];
  if (!files.hasTypes && !release.namesTypes && !name.startsWith('@types/')) {
    const twin = `npm:@types/${name.replace(/^@(.+)\//, '$1__')}`;
    notices.push(notice('no_types', `This version has no type declarations. Any that others wrote are in ${twin}.`));
  }
  if (files.oddPaths > 0) {
    const text = `Left out for a path that is malformed or leaves the package: ${pluralize(files.oddPaths, 'document')}.`;
    notices.push(notice('files_skipped', text));
  }
  return notices;
}

/** A copy, since a view would take the whole buffer with it to a thread. */
function bytesOf({ bytes, places }: PackageFiles, path: string): Uint8Array | undefined {
  const place = places.get(path);
  return place && new Uint8Array(bytes.subarray(...place));
}

function fileUrl({ ref, release, settings }: Omit<Opened, 'files'>, path?: string): URL {
  return packagePageUrl({ ...ref, version: release.facts.version, path }, settings);
}

function exactName({ ref, release }: Opened): string {
  return formatPackageName({ ...ref, version: release.facts.version });
}
