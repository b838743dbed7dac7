// A project's own docs site often has a folder for each version, as Read the Docs does.

import { notice } from '../../core/notice.js';
import { landingOf, otherVersion } from './docs-site.js';
import type { PackageContext, PackageDocs } from './types.js';

/** The first segment of a path that names a version or a branch. */
const VERSION_FOLDER = /^(.*?\/)(latest|stable|current|dev|devel|main|master|v?\d+(?:\.(?:\d\w*|x))+)(?:\/|$)/;
const NAMED_VERSION = /^[\w.]{1,40}$/;

const UNVERSIONED = notice(
  'docs_unversioned',
  "The project's docs do not name this version. It is the latest, but they may be ahead of it or behind.",
);

export async function findProjectDocs(
  context: PackageContext,
  link: string | undefined,
  version: string,
  isLatest: boolean,
): Promise<PackageDocs> {
  if (!link || !/^https?:/i.test(link) || !URL.canParse(link)) return { version };
  // A site's root usually redirects to its default version, which shows where the others are.
  const start = VERSION_FOLDER.test(new URL(link).pathname) ? new URL(link) : await landingOf(context, link);
  if (!start) return { version };
  const [, parent, label = ''] = VERSION_FOLDER.exec(start.pathname) ?? [];
  if (!parent) {
    const notices = [isLatest ? UNVERSIONED : otherVersion("the project's current docs")];
    return { version, url: start.href, notices };
  }

  const folderOf = (name: string): string => new URL(`${parent}${name}/`, start).href;
  /** A site may send a version that it lacks to its default one. */
  const find = async (name: string): Promise<string | undefined> => {
    const response = await context.http.get(folderOf(name), { headers: { accept: 'text/html' }, withoutToken: true });
    const isThere = response.status < 300 && new URL(response.url).pathname.split('/').includes(name);
    return isThere ? folderOf(name) : undefined;
  };
  for (const name of [version, `v${version}`]) {
    const url = await find(name);
    if (url) return { version, url };
  }
  const series = /^\d+\.\d+/.exec(version)?.[0];
  for (const name of series ? [series, `${series}.x`, `v${series}`, `v${series}.x`] : []) {
    const url = await find(name);
    const text = `These are the docs for all of ${series}.x, so they may cover later fixes than this version has.`;
    if (url) return { version, url, notices: [notice('docs_of_series', text)] };
  }
  const stable = label === 'stable' ? undefined : await find('stable');
  const shown = stable ? 'stable' : label;
  const which = NAMED_VERSION.test(shown) ? `the docs for "${shown}"` : "another version's";
  const isCurrent = isLatest && !/\d/.test(shown);
  return { version, url: stable ?? folderOf(label), notices: [isCurrent ? UNVERSIONED : otherVersion(which)] };
}
