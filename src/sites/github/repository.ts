// A repository, a folder, or a file that only the API can give.

import { unescape as percentDecode } from 'node:querystring';
import * as z from 'zod';
import { toWebError } from '../../core/errors.js';
import { type Notice, notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { byteSize, oneLine, pluralize } from '../../core/text.js';
import type { SiteResponse } from '../../fetch/site-reader.js';
import { jsonBody } from '../api-client.js';
import { autolink, codeBlock, type DocumentSection, dayOf, factLine, type ReaderDocument } from '../document.js';
import { optional, optionalFlag, optionalNumber, optionalText } from '../schemas.js';
import type { ReadContext } from '../types.js';
import { toPage } from '../worker-tasks.js';
import { repositoryName, repositoryPath } from './api.js';

/** The API lists no more of a folder. */
const MAX_ENTRIES = 1000;
const MAX_REF_SEGMENTS = 4;
const MAX_DESCRIPTION = 300;
const FOLDER_CUT = `GitHub lists only a folder's first ${MAX_ENTRIES} entries. Any others are missing.`;

const repositorySchema = z.object({
  full_name: z.string(),
  description: optionalText,
  homepage: optionalText,
  default_branch: optionalText,
  language: optionalText,
  stargazers_count: optionalNumber,
  forks_count: optionalNumber,
  pushed_at: optionalText,
  archived: optionalFlag,
  topics: optional(z.array(z.string())),
  license: optional(z.object({ spdx_id: optionalText, name: optionalText })),
  parent: optional(z.object({ full_name: z.string() })),
});
const entriesSchema = z.array(
  z
    .object({
      name: z.string(),
      type: z.string(),
      size: optionalNumber,
      html_url: optionalText,
      download_url: z.unknown().optional(),
    })
    // A listing types a submodule as a file, but one with nothing to download.
    .transform((entry) =>
      entry.type === 'file' && !entry.size && entry.download_url === null ? { ...entry, type: 'submodule' } : entry,
    ),
);
/** An entry that stands for something elsewhere. A link to a file of the repository comes as that file instead. */
const pointerSchema = z.union([
  z.object({ submodule_git_url: z.string(), sha: optionalText, html_url: optionalText }),
  z.object({ type: z.literal('symlink'), target: z.string() }),
]);
const fileSchema = z.object({ path: z.string(), content: z.string(), encoding: optionalText });

type Entries = z.infer<typeof entriesSchema>;

/** A folder or file at a branch, tag or commit. Both are percent-encoded, and `path` is empty or starts with `/`. */
interface Place {
  ref: string;
  path: string;
}

export async function readRepository(context: ReadContext): Promise<Page> {
  const { api } = context;
  const repository = await api.json(repositoryPath(context), repositorySchema);
  const { description, license, stargazers_count: stars, forks_count: forks, pushed_at, topics = [] } = repository;
  const root = { ref: encodePath(repository.default_branch ?? 'HEAD'), path: '' };
  const readme = await readReadme(context, '/readme', root);
  // The README is what most callers came for, so it is not given up for want of the list.
  const notices: Notice[] = [];
  const entries = await api.json(repositoryPath(context, '/contents'), entriesSchema).catch((thrown: unknown) => {
    const { status, message } = toWebError(thrown);
    if (status !== 404) notices.push(notice('items_missing', `The list of files is missing. ${message}`));
    return [];
  });
  const files = listFiles(context, root, entries);
  const licence = license?.spdx_id && license.spdx_id !== 'NOASSERTION' ? license.spdx_id : license?.name;
  return toPage(context, {
    title: repository.full_name,
    intro: [
      factLine(description),
      autolink(repository.homepage),
      factLine(
        repository.archived && 'archived',
        repository.parent && `fork of ${repository.parent.full_name}`,
        repository.language,
        stars !== undefined && pluralize(stars, 'star'),
        forks !== undefined && pluralize(forks, 'fork'),
        licence && `licence: ${licence}`,
        repository.default_branch && `default branch: ${repository.default_branch}`,
        pushed_at && `last push: ${dayOf(pushed_at)}`,
        topics.length > 0 && `topics: ${topics.join(', ')}`,
      ),
    ],
    sections: [...readme, ...files.sections],
    metadata: { description: description && oneLine(description, MAX_DESCRIPTION), modified: dayOf(pushed_at) },
    links: files.links,
    notices: [...notices, ...files.notices],
  });
}

export async function readFolder(context: ReadContext): Promise<Page> {
  const { place, response } = await findContents(context);
  // The site redirects a file's /tree/ URL to its /blob/ one.
  if (z.union([pointerSchema, fileSchema]).safeParse(jsonBody(response)).success)
    return toFilePage(context, place, response);
  const entries = await context.api.parse(response, entriesSchema);
  const name = entries.find(({ name, type }) => type === 'file' && /^readme(?:\.\w+)?$/i.test(name))?.name;
  const readme = name ? await readReadme(context, `/contents${place.path}/${name}`, place) : [];
  const files = listFiles(context, place, entries);
  return toPage(context, {
    ...files,
    title: titleOf(context, place),
    intro: [],
    sections: [...files.sections, ...readme],
  });
}

/** For a private repository or GitHub Enterprise. A public file has already come from the raw host, with no quota. */
export async function readFile(context: ReadContext): Promise<Page | undefined> {
  if (!context.api.isConfigured) return undefined;
  const { place, response } = await findContents(context);
  return Array.isArray(jsonBody(response)) ? readFolder(context) : toFilePage(context, place, response);
}

/** A branch's name may hold slashes, so the URL does not say where it ends and the path begins. */
async function findContents(context: ReadContext): Promise<{ place: Place; response: SiteResponse }> {
  const segments = (context.params.place ?? '').split('/');
  for (let length = 1; ; length++) {
    const place = { ref: segments.slice(0, length).join('/'), path: ['', ...segments.slice(length)].join('/') };
    const query = { ref: percentDecode(place.ref) };
    const response = await context.api.get(repositoryPath(context, `/contents${place.path}`), query);
    if (response.status !== 404 || length >= Math.min(segments.length, MAX_REF_SEGMENTS)) return { place, response };
  }
}

/** The reply has the file in base64, unless it is over 1 MB. */
async function readBytes({ api, http }: ReadContext, response: SiteResponse): Promise<{ path: string; bytes: Buffer }> {
  const { path, content, encoding } = await api.parse(response, fileSchema);
  if (encoding !== 'none') return { path, bytes: Buffer.from(content, 'base64') };
  const raw = await http.get(response.url, { headers: { accept: 'application/vnd.github.raw+json' } });
  if (raw.status >= 300) throw api.limitIn(raw) ?? api.failure(raw);
  return { path, bytes: raw.body };
}

async function toFilePage(context: ReadContext, place: Place, response: SiteResponse): Promise<Page> {
  const { data: pointer } = pointerSchema.safeParse(jsonBody(response));
  if (pointer) {
    const intro =
      'target' in pointer
        ? [factLine(`A symbolic link to ${pointer.target}`)]
        : [
            factLine(`A submodule: ${pointer.submodule_git_url}`, pointer.sha && `commit ${pointer.sha}`),
            autolink(pointer.html_url),
          ];
    return toPage(context, { title: titleOf(context, place), intro, sections: [] });
  }
  const { bytes } = await readBytes(context, response);
  return context.http.convert({ url: siteUrl(context, 'blob', place), contentType: 'text/plain', bytes });
}

async function readReadme(context: ReadContext, apiPath: string, { ref }: Place): Promise<DocumentSection[]> {
  const response = await context.api.get(repositoryPath(context, apiPath), { ref: percentDecode(ref) });
  if (response.status === 404) return [];
  const { path, bytes } = await readBytes(context, response);
  const text = new TextDecoder().decode(bytes);
  const root = siteUrl(context, 'blob', { ref, path: '/' });
  const markdown = /\.(?:md|markdown|mdown|mkdn?)$/i.test(path) ? text : codeBlock(text);
  return [{ heading: path, markdown, base: { url: root + encodePath(path), root }, ids: ['readme'] }];
}

/** Names only, with one line on their URLs: a link for each would take five times the tokens. */
function listFiles(
  context: ReadContext,
  { ref, path }: Place,
  entries: Entries,
): Required<Pick<ReaderDocument, 'sections' | 'links' | 'notices'>> {
  const urlOf = (name: string, isFolder: boolean): string =>
    siteUrl(context, isFolder ? 'tree' : 'blob', { ref, path: `${path}/${encodePath(name)}` });
  const describe = ({ name, type, size = 0, html_url }: Entries[number]): string => {
    if (type === 'dir') return `- ${factLine(name)}/`;
    const target = type === 'submodule' ? autolink(html_url) : '';
    return `- ${factLine(name)} (${type === 'file' ? byteSize(size) : factLine(type)}) ${target}`.trimEnd();
  };
  const lines = entries.toSorted((a, b) => Number(b.type === 'dir') - Number(a.type === 'dir')).map(describe);
  const howTo = `A file is at ${autolink(urlOf('NAME', false))}. For a folder, put tree in place of blob.`;
  return {
    sections: entries.length > 0 ? [{ heading: 'Files', markdown: `${lines.join('\n')}\n\n${howTo}` }] : [],
    links: entries
      .filter(({ type }) => type !== 'submodule')
      .map(({ name, type }) => ({ url: urlOf(name, type === 'dir'), text: oneLine(name) })),
    notices: entries.length >= MAX_ENTRIES ? [notice('items_missing', FOLDER_CUT)] : [],
  };
}

function titleOf(context: ReadContext, { ref, path }: Place): string {
  return percentDecode(`${repositoryName(context)}${path} at ${ref}`);
}

function siteUrl(context: ReadContext, view: 'blob' | 'tree', { ref, path }: Place): string {
  return `${context.url.origin}/${repositoryName(context)}/${view}/${ref}${path}`;
}

function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
