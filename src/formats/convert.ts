// Bytes to a Page. `recognise` names the format, and that format's module, loaded on first use, reads it.

import { WebError } from '../core/errors.js';
import { MAX_IMAGE_BYTES } from '../core/image.js';
import { notice } from '../core/notice.js';
import type { ConvertOptions, Page } from '../core/page.js';
import { byteSize, oneLine } from '../core/text.js';
import type { AnydocFormat } from './anydoc/protocol.js';
import { recogniseCompoundFile } from './compound-file.js';
import { asBuffer } from './inflated-size.js';
import { type BinaryKind, recogniseBinary, recogniseText, type TextKind } from './recognise.js';
import { type DeclaredType, declaredType, newPage, type Source } from './source.js';
import { convertText } from './text.js';

const TEXT_KIND_NAMES: Record<TextKind, string> = {
  html: 'HTML',
  markdown: 'Markdown',
  json: 'JSON',
  csv: 'CSV',
  notebook: 'a notebook',
  feed: 'a feed',
  xml: 'XML',
  prose: 'plain text',
  code: 'plain text',
};

function needsHtml(kind: BinaryKind | TextKind): WebError {
  const name = typeof kind === 'string' ? TEXT_KIND_NAMES[kind] : `a ${kind.ext || 'binary'} file`;
  const message = `\`selector\` works only on HTML, and this document is ${name}. Leave it out, and use \`query\` or \`section\` to read a part.`;
  return new WebError('invalid_input', message);
}

function unsupported({ ext, mime }: BinaryKind, label: DeclaredType, size: number): WebError {
  const message = `This is a binary file (${ext ? `${ext}, ${mime}` : 'unknown type'}, ${byteSize(size)}) that cannot be read as text. Look for an HTML, text, PDF, docx, xlsx or pptx version.`;
  const quote = !ext && label.mimeType ? `Content-Type: ${oneLine(label.mimeType, 80)}` : undefined;
  return new WebError('unsupported', message, { quote });
}

function convertImage({ url, bytes }: Source, mimeType: string): Page {
  const name = `${mimeType.replace('image/', '').toUpperCase()} image of ${byteSize(bytes.length)}`;
  if (bytes.length > MAX_IMAGE_BYTES) {
    const message = `This is a ${name}, over the limit of ${byteSize(MAX_IMAGE_BYTES)}. Look for a thumbnail or a smaller version.`;
    throw new WebError('too_large', message);
  }
  const image = { mimeType, base64: Buffer.from(bytes).toString('base64') };
  return newPage(url, 'image', { text: `A ${name}.`, isMarkdown: false, image });
}

/** The format of a file that anydoc reads. A template, such as ott, is read as its document is. */
function anydocFormat(ext: string, bytes: Uint8Array): AnydocFormat | undefined {
  if (ext === 'cfb') return recogniseCompoundFile(bytes);
  return /^(?:rtf|o[dt][tsp])$/.test(ext) ? (ext.replace(/^ot/, 'od') as AnydocFormat) : undefined;
}

async function convertBinary(
  source: Source,
  kind: BinaryKind,
  label: DeclaredType,
  options: ConvertOptions,
): Promise<Page> {
  if (kind.ext === 'pdf') return (await import('./pdf/index.js')).convertPdf(source);
  if (/^(?:png|jpg|gif|webp)$/.test(kind.ext)) return convertImage(source, kind.mime);
  if (kind.ext === 'apng') return convertImage(source, 'image/png');
  if (kind.ext === 'eml') return (await import('./email.js')).convertEmail(source, options);
  const native = anydocFormat(kind.ext, source.bytes);
  if (native) return (await import('./anydoc/index.js')).deferToAnydoc(source, native);
  if (kind.ext === 'epub' || (kind.ext === 'zip' && asBuffer(source.bytes).includes('container.xml'))) {
    const page = await (await import('./epub/index.js')).convertEpub(source, kind.ext);
    if (page) return page;
  }
  if (/^(?:(?:do[ct]|xl[st]|p[op]t|pps)[xm]|zip)$/.test(kind.ext)) {
    const page = await (await import('./office/index.js')).convertOffice(source, kind.ext);
    if (page) return page;
  }
  throw unsupported(kind, label, source.bytes.length);
}

/** Converts a document of any supported format, or throws a WebError that says what it is instead. */
export async function convert(source: Source, options: ConvertOptions): Promise<Page> {
  const label = declaredType(source);
  const kind = (await recogniseBinary(source.bytes, label)) ?? recogniseText(source.bytes, label);
  if (options.selector && kind !== 'html') throw needsHtml(kind);
  if (typeof kind === 'string') return convertText(source, kind, label, options);
  if (options.view === 'raw' && /^(?:rtf|eml)$/.test(kind.ext)) return convertText(source, 'code', label, options);
  const page = await convertBinary(source, kind, label, options);
  if (options.view === 'raw' && !page.image) {
    page.notices.push(notice('no_source', `A ${page.format} file has no source text, so this is its converted text.`));
  }
  return page;
}
