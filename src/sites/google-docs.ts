// Google Docs, Sheets and Slides that anyone with the link can open, from their export URLs.

import { unescape as percentDecode } from 'node:querystring';
import { toWebError, WebError } from '../core/errors.js';
import { hostOf } from '../core/hosts.js';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { withNotices } from '../fetch/loaded-page.js';
import { isRedirect } from '../fetch/response-headers.js';
import type { SiteResponse } from '../fetch/site-reader.js';
import { isHtml, type Query } from './api-client.js';
import type { ReadContext } from './types.js';
import { exportToMarkdownTask } from './worker-tasks.js';

/** The formats to try, in order. Only xlsx has all the sheets, and PDF is slow to export. */
const FORMATS: Record<string, string[]> = {
  document: ['md', 'txt'],
  spreadsheets: ['xlsx', 'csv'],
  presentation: ['txt', 'pdf'],
};
const MAX_TITLE = 300;
const NOT_SHARED =
  'Google asks for a login, so this file is not public. Ask its owner to share it with "Anyone with the link", or to send a copy.';
const LINKED_SHEET = 'This is the one sheet that the URL names. Leave out its gid for all of them.';
const FIRST_SHEET = "This is the first sheet only. For another, add that sheet's #gid= to the URL.";
const LINKED_TAB = 'This is the one tab that the URL names. Leave out its tab= for the whole document.';
const NO_SUCH_TAB = 'The tab that the URL names could not be exported, so this is the whole document.';

type Export = SiteResponse & { format: string };

export async function readGoogleFile(context: ReadContext): Promise<Page> {
  const { url, params } = context;
  const { kind = '', id } = params;
  const gid = kind === 'spreadsheets' ? /[?#&]gid=(\d+)/.exec(url.hash + url.search)?.[1] : undefined;
  const tab = kind === 'document' ? /[?#&]tab=([\w.-]+)/.exec(url.search + url.hash)?.[1] : undefined;
  const exportOf = (part: Query): Promise<Export> =>
    download(context, `/${kind}/d/${id}/export`, gid ? ['csv'] : (FORMATS[kind] ?? []), part);
  // The export of one tab is not documented, so the document does not depend on it.
  const ofTab = tab
    ? await exportOf({ tab }).catch((error: unknown) => {
        if (toWebError(error).code !== 'http_status') throw error;
      })
    : undefined;
  const response = ofTab ?? (await exportOf({ gid }));

  // Each sheet is a page of its own, so its gid moves from the fragment to the query.
  const pageUrl = new URL(url);
  pageUrl.hash = '';
  if (gid) pageUrl.searchParams.set('gid', gid);
  if (tab) pageUrl.searchParams.set('tab', tab);
  const converted = await convertExport(context, response, pageUrl.href);
  const page = {
    ...converted,
    title: fileTitle(response) || converted.title,
    anchors: [...converted.anchors, ...(gid ? [{ id: url.hash.slice(1), index: 0 }] : [])],
  };
  if (tab)
    return withNotices(page, [ofTab ? notice('one_tab', LINKED_TAB) : notice('fragment_not_found', NO_SUCH_TAB)]);
  const isOneSheet = kind === 'spreadsheets' && page.format !== 'xlsx';
  return isOneSheet ? withNotices(page, [notice('one_sheet', gid ? LINKED_SHEET : FIRST_SHEET)]) : page;
}

async function download(context: ReadContext, path: string, formats: string[], part: Query): Promise<Export> {
  const { url, params, api, http } = context;
  const [format = '', ...others] = formats;
  const options = { headers: { accept: '*/*' }, follows: (target: URL) => !isLogin(target) };
  // Older links need their resource key.
  const query = { ...part, resourcekey: url.searchParams.get('resourcekey') ?? undefined };
  const response = await (params.kind === 'presentation'
    ? api.get(`${path}/${format}`, query, options)
    : api.get(path, { format, ...query }, options));
  const { status } = response;
  if (status < 300 && !isHtml(response)) return { ...response, format };
  await http.evict(response);
  if (status < 300 || status === 401 || status === 403 || isRedirect(response)) {
    throw new WebError('auth', NOT_SHARED, { status: status >= 400 ? status : undefined });
  }
  if (others.length === 0 || status === 410) throw api.failure(response);
  return download(context, path, others, part);
}

function isLogin(url: URL): boolean {
  return hostOf(url) === 'accounts.google.com' || /^\/(?:ServiceLogin|(?:v\d\/)?signin)\b/.test(url.pathname);
}

async function convertExport({ http }: ReadContext, { format, body }: Export, url: string): Promise<Page> {
  const isBinary = ['PK\x03\x04', '%PDF'].includes(body.toString('latin1', 0, 4));
  if (isBinary || format === 'txt')
    return http.convert({ url, contentType: isBinary ? undefined : 'text/plain', bytes: body });
  const markdown = await http.run(exportToMarkdownTask, [body, format === 'md' ? 'md' : 'csv']);
  return http.convert({ url, contentType: 'text/markdown; charset=utf-8', bytes: Buffer.from(markdown) });
}

/** An export is named after its file. */
function fileTitle({ headers }: SiteResponse): string {
  const disposition = headers['content-disposition'] ?? '';
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(disposition)?.[1];
  const name = encoded ? percentDecode(encoded) : /filename="?([^";]+)/i.exec(disposition)?.[1];
  return oneLine(name?.replace(/\.\w{2,4}$/, '') ?? '', MAX_TITLE);
}
