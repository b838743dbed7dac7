import * as z from 'zod';
import { notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { byteSize } from '../../core/text.js';
import { autolink, type DocumentSection, factLine } from '../document.js';
import { bodyText, optional, optionalFlag, optionalNumber, optionalText } from '../schemas.js';
import type { ReadContext } from '../types.js';
import { toPage } from '../worker-tasks.js';
import { login, nextPageQuery, repositoryName, repositoryPath } from './api.js';

/** As on the site, so that `?page=2` means the same. */
const RELEASES_PER_PAGE = 10;

const releaseSchema = z.object({
  tag_name: z.string(),
  name: optionalText,
  body: bodyText.default(''),
  author: login,
  published_at: optionalText,
  prerelease: optionalFlag,
  draft: optionalFlag,
  assets: optional(z.array(z.object({ name: z.string(), size: optionalNumber, browser_download_url: optionalText }))),
});

type Release = z.infer<typeof releaseSchema>;

/** The release with the URL's tag, or the latest. */
export async function readRelease(context: ReadContext): Promise<Page> {
  const { tag } = context.params;
  const path = repositoryPath(context, tag ? `/releases/tags/${tag}` : '/releases/latest');
  const release = await context.api.json(path, releaseSchema);
  const assets = (release.assets ?? []).map(
    ({ name, size, browser_download_url: url }) =>
      `- ${autolink(url) || factLine(name)}${size === undefined ? '' : ` (${byteSize(size)})`}`,
  );
  return toPage(context, {
    title: release.name || release.tag_name,
    intro: [factLine(`Release ${release.tag_name} of ${repositoryName(context)}`)],
    sections: [toPost(release), ...(assets.length > 0 ? [{ heading: 'Assets', markdown: assets.join('\n') }] : [])],
  });
}

export async function readReleases(context: ReadContext): Promise<Page | undefined> {
  const { url, api } = context;
  // The API cannot search releases.
  if (url.searchParams.get('q')) return undefined;
  const page = Math.max(1, Number.parseInt(url.searchParams.get('page') ?? '', 10) || 1);
  const response = await api.get(repositoryPath(context, '/releases'), { per_page: RELEASES_PER_PAGE, page });
  const releases = await api.parse(response, z.array(releaseSchema));
  const older = `Older releases are missing: end the URL with ?page=${page + 1} for the next ones.`;
  const tagsUrl = `${url.origin}/${repositoryName(context)}/releases/tag/`;
  return toPage(context, {
    title: `Releases of ${repositoryName(context)}`,
    intro: [releases.length > 0 ? `A release's assets are at ${autolink(`${tagsUrl}TAG`)}.` : 'There are none.'],
    sections: releases.map(toPost),
    metadata: {},
    links: releases.map(({ tag_name }) => ({ url: tagsUrl + encodeURIComponent(tag_name), text: '' })),
    notices: nextPageQuery(response.headers.link) ? [notice('items_missing', older)] : [],
  });
}

function toPost({ tag_name: tag, name, author, published_at, prerelease, draft, body }: Release): DocumentSection {
  const labels = [tag, name && name !== tag ? name : '', prerelease ? 'pre-release' : '', draft ? 'draft' : ''];
  return { author, date: published_at, labels, markdown: body };
}
