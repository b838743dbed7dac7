// PDF.js gives positioned text (`read`), and `layout` finds its lines, columns, headings, tables and code.

import { WebError } from '../../core/errors.js';
import { type Notice, notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { listPages } from '../../core/page-numbers.js';
import { oneLine, pluralize } from '../../core/text.js';
import { findLinks, uniqueLinks } from '../../markdown/links.js';
import { newPage, type Source } from '../source.js';
import { layOut } from './layout.js';
import { joinPdfShares, type PdfContent, readPdf, toPdfShare } from './read.js';
import { addRecognised, markScans, ocrNotices } from './recognised.js';

type PdfPage = PdfContent['pages'][number];

/**
 * The most pages that one thread reads alone. A further thread must start and compile PDF.js first, and the first thread's
 * compiler and garbage collector already fill half of a second core.
 */
function mostUnsharedPages(idleCores: number): number {
  if (idleCores < 2) return Number.POSITIVE_INFINITY;
  return idleCores === 2 ? 400 : 64;
}

/** What programs put in the title field when the author left it empty. */
const PLACEHOLDER_TITLE =
  /^untitled\b|^Microsoft \w+ - |^about:blank$|\.(?:docx?|dvi|indd|odt|pdf|pptx?|ps|qxd|tex|xlsx?)$/i;

/** Such as "pages 2, 5-9", or an empty string. */
function pagesWhere(pages: PdfPage[], test: (page: PdfPage) => boolean | undefined): string {
  return listPages(pages.flatMap((page, index) => (test(page) ? [index + 1] : [])));
}

/** A font that does not say which letters its shapes are yields private-use characters. */
function isGarbled({ runs }: PdfPage): boolean {
  const text = runs.map((run) => run.text).join('');
  return text.replace(/[\ue000-\uf8ff\ufffd]/g, '').length < text.length * 0.7;
}

function whyEmpty({ pages }: PdfContent): WebError {
  const size = pluralize(pages.length, 'page');
  if (pages.some((page) => page.isScanned)) {
    return new WebError(
      'unsupported',
      `This PDF (${size}) is scanned: it has pictures and no text. \`screenshot: true\` with \`section\` "page 1" shows a page.`,
    );
  }
  if (pages.some((page) => page.isBroken || page.hasBrokenFont)) {
    return new WebError('bad_response', 'This PDF is broken: none of its pages can be read. Look for another copy.');
  }
  return new WebError(
    'unsupported',
    `This PDF (${size}) has no text: it is blank, a drawing or broken. \`screenshot: true\` shows a page.`,
  );
}

function noticesFor({ pages, isCut }: PdfContent): Notice[] {
  const scanned = pagesWhere(pages, (page) => page.isScanned);
  const broken = pagesWhere(pages, (page) => page.isBroken);
  const garbled = pagesWhere(pages, isGarbled);
  const fontless = pagesWhere(pages, (page) => page.hasBrokenFont);
  return [
    isCut && notice('truncated_file', 'The PDF seems to be cut short, so its end may be missing.'),
    scanned && notice('scanned_pages', `The content of ${scanned} is scanned or a picture, and was not read.`),
    pages.some((page) => page.hasPictures) &&
      notice(
        'objects_omitted',
        'Pictures cannot be read as text; [image] stands for each. `screenshot: true` with `section` "page N" shows a page.',
      ),
    broken && notice('broken_pages', `Some or all of ${broken} is missing: the PDF is broken there.`),
    garbled &&
      notice('garbled_text', `The text of ${garbled} is garbled: its fonts do not say which characters they draw.`),
    fontless &&
      notice(
        'missing_character_map',
        `Some text of ${fontless} may be missing: a font there is broken or names an unknown character map.`,
      ),
    pages.some((page) => page.hasHiddenText) &&
      notice('hidden_text_omitted', 'Text that does not show on the page was left out.'),
  ].flatMap((each) => each || []);
}

export async function convertPdf(source: Source): Promise<Page> {
  const { url, bytes, recognised, idleCores = 1, pdfShares, awaitsOcr } = source;
  const content = pdfShares ? joinPdfShares(pdfShares) : await readPdf(bytes, url, mostUnsharedPages(idleCores));
  if (!content) return newPage(url, 'pdf', { text: '', isMarkdown: true, needsPdfShares: true });
  const { pages, bookmarks, info } = content;
  const scans = addRecognised(pages, recognised ?? {});
  const field = (name: string): string => (typeof info[name] === 'string' ? oneLine(info[name], 300) : '');
  const metadata = {
    author: field('Author') || undefined,
    date: /^D:(\d{4})(\d\d)(\d\d)/.exec(field('CreationDate'))?.slice(1).join('-'),
    language: field('Language') || undefined,
  };
  if (scans && awaitsOcr) {
    const pdfShare = pdfShares ? undefined : toPdfShare(content);
    return newPage(url, 'pdf', { text: '', isMarkdown: true, metadata, scans, needsLayout: true, pdfShare });
  }
  const noText = pages.every((page) => page.runs.length === 0) ? whyEmpty(content) : undefined;
  if (noText && !recognised) throw noText;
  const laidOut = layOut(pages, bookmarks);
  const { text, anchors } = scans ? markScans(laidOut, scans) : laidOut;
  const stated = PLACEHOLDER_TITLE.test(field('Title')) ? '' : field('Title');
  return newPage(url, 'pdf', {
    title: stated || oneLine(/^# (.*)/m.exec(text.slice(0, anchors[2]?.index))?.[1] ?? '', 300),
    metadata,
    text,
    isMarkdown: true,
    anchors,
    links: uniqueLinks(
      findLinks(text, '').concat(pages.flatMap((page) => page.links).filter((link) => link.url.startsWith('http'))),
    ),
    notices: [...ocrNotices(recognised ?? {}), ...noticesFor(content)],
    ...(scans && { scans }),
    ...(noText && { noText: noText.toJSON() }),
  });
}
