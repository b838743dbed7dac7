import type { SiteReader } from '../fetch/site-reader.js';
import { statusFailure } from '../net/status.js';

/** The URL of the file itself, for a page that may show one on GitHub or on any GitLab. */
export function rawFileUrl(url: URL): URL | undefined {
  const onGitHub = isGitHub(url) && /^\/([^/]+\/[^/]+)\/blob\/(.+)$/.exec(url.pathname);
  if (onGitHub) return new URL(`https://raw.githubusercontent.com/${onGitHub[1]}/${onGitHub[2]}`);
  if (!url.pathname.includes('/-/blob/')) return undefined;
  const raw = new URL(url);
  raw.pathname = url.pathname.replace('/-/blob/', '/-/raw/');
  return raw;
}

function isGitHub(url: URL): boolean {
  return /^(www\.)?github\.com$/.test(url.host);
}

/** Reads the file in place of the code viewer that shows it. */
export const rawFileReader: SiteReader = {
  name: 'file',
  givesDocument: true,
  match: (url) => rawFileUrl(url) !== undefined,

  async read(url, http) {
    const response = await http.get(rawFileUrl(url) ?? url);
    const { status, headers, body } = response;
    if (status === 429 || (status >= 500 && isGitHub(url))) throw statusFailure(new URL(response.url), status, headers);
    // Both forges serve an HTML file as plain text. So HTML, like an error, means another kind of site or a login
    // page, and the URL that was asked for is the one to report on.
    const contentType = headers['content-type'];
    if (status >= 300 || /html/i.test(contentType ?? '')) return undefined;
    return http.convert({ url: response.url, contentType, bytes: body });
  },
};
