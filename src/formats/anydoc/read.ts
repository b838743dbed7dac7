import type { Format as LibraryFormat } from '@firecrawl/anydoc';
import { messageOf, systemCode, WebError } from '../../core/errors.js';
import { MAX_CHARACTERS } from '../../core/limits.js';
import { notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import { dropInvisible, dropTerminalEscapes, oneLine } from '../../core/text.js';
import { describeMarkdown } from '../markdown.js';
import { newPage } from '../source.js';
import { prepareOpenDocument, prepareRtf } from './prepare.js';
import type { AnydocFormat, AnydocJob } from './protocol.js';

const RAISED = 'Superscripts are not marked, so 10^6 reads as 106.';
const SLIDES = `Pictures, charts, comments and slide numbers are left out.`;

/** What the library loses or changes in each format. The library does not say whether a given file is affected. */
const LOSSES: Record<AnydocFormat, string> = {
  odt: `Pictures, page headers and footers are left out. Hidden paragraphs may be included.`,
  rtf: `Pictures, comments, page headers and footers are left out. Hidden text stands unmarked, and tracked deletions are struck through.`,
  doc: `Pictures, comments, text boxes, page headers and footers are left out. Hidden text and tracked deletions stand unmarked in the text. ${RAISED}`,
  ods: 'Pictures, charts and comments are left out.',
  xls: 'Pictures, charts and comments are left out. Numbers are as stored, without units or formats, so 7.5% reads as 0.075.',
  odp: SLIDES,
  ppt: `${SLIDES} ${RAISED} A table's cells come one after another.`,
};

async function loadLibrary(format: AnydocFormat): Promise<typeof import('@firecrawl/anydoc')> {
  try {
    return await import('@firecrawl/anydoc');
  } catch {
    const message = `Reading ${format} files needs the optional package @firecrawl/anydoc, which is missing or has no build for this system. Look for a PDF, docx, xlsx or pptx version; the operator can reinstall webtrawl with --include=optional.`;
    throw new WebError('not_configured', message);
  }
}

function failure(error: unknown, format: AnydocFormat): WebError {
  const details = { quote: oneLine(messageOf(error), 120) };
  switch (systemCode(error)) {
    case 'encrypted':
      return new WebError(
        'unsupported',
        `This ${format} file is encrypted and needs a password. Look for an unprotected copy.`,
      );
    case 'resourceLimit':
      return new WebError(
        'too_large',
        `This ${format} file is too large or too deeply nested to read. Look for a smaller version.`,
        details,
      );
    case 'unsupported':
      return new WebError(
        'unsupported',
        `This kind of ${format} file cannot be read. Look for a PDF or a newer format.`,
        details,
      );
    default:
      return new WebError(
        'bad_response',
        `This ${format} file is broken or cut short. Look for another copy.`,
        details,
      );
  }
}

function prepare(bytes: Uint8Array, format: AnydocFormat): Uint8Array {
  if (format === 'rtf') return prepareRtf(bytes);
  try {
    return format.startsWith('od') ? prepareOpenDocument(bytes) : bytes;
  } catch (error) {
    throw failure(error, format);
  }
}

/** Runs native code, so only `child.ts` calls it. */
export async function readWithAnydoc({ url, format: apparent, bytes }: AnydocJob): Promise<Page> {
  const library = await loadLibrary(apparent);
  const file = prepare(bytes, apparent);
  // A compound file may embed one of another kind, and the library tells which is the outer one. Its name for xls is xlsx.
  const found = library.formatFromBytes(file)?.replace('xlsx', 'xls');
  const format = found && found in LOSSES ? (found as AnydocFormat) : apparent;
  const markdown = await library
    .toMarkdownBytes(file, format.replace('xls', 'xlsx') as LibraryFormat)
    .catch((error) => {
      throw failure(error, format);
    });
  if (markdown.length > MAX_CHARACTERS) {
    const message = `This ${format} file has more than ${MAX_CHARACTERS.toLocaleString('en')} characters of text. Look for a smaller version.`;
    throw new WebError('too_large', message);
  }
  const text = dropInvisible(dropTerminalEscapes(markdown)).trim();
  if (!/[^\s|-]/.test(text)) {
    const message = `No text was found in this ${format} file: it is empty, or holds only what cannot be read, such as pictures. Look for a PDF version.`;
    throw new WebError('unsupported', message);
  }
  const notices = [notice('partly_converted', `${format} files are read in part. ${LOSSES[format]}`)];
  return newPage(url, format, { ...describeMarkdown(text, url), text, isMarkdown: true, notices });
}
