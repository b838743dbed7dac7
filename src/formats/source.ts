import { MIMEType } from 'node:util';
import type { Format, Page } from '../core/page.js';
import type { RecognisedPage } from './pdf/types.js';

/** A document as it arrived. */
export interface Source {
  /** The final URL; for a local file, its name or an empty string. */
  url: string;
  contentType?: string;
  bytes: Uint8Array;
  /** The other files that an earlier conversion asked for. */
  linked?: LinkedTexts;
  /** What OCR has found on a PDF's pages, by number. With this, a PDF that has no text gives `noText` and no error. */
  recognised?: Record<number, RecognisedPage>;
  /** The cores that could read this. If there are several, a long PDF gives `needsPdfShares` and no text. */
  idleCores?: number;
  /** What threads have read of a PDF, which is then only laid out. */
  pdfShares?: Uint8Array[];
  /** The caller will convert a PDF with scans again after OCR, so it gives `needsLayout` and no text. */
  awaitsOcr?: boolean;
}

export interface LinkedFile {
  /** After redirects. */
  url: string;
  text: string;
}

/** By the address that the document gives. Null for a file that could not be read. */
export type LinkedTexts = Record<string, LinkedFile | null>;

/** What a source claims to be. Any part may be empty or wrong. */
export interface DeclaredType {
  mimeType: string;
  charset?: string;
  fileName: string;
  /** Lower case, without the dot. */
  extension: string;
}

export function declaredType({ url, contentType = '' }: Source): DeclaredType {
  const path = /^https?:/i.test(url) ? (URL.parse(url)?.pathname ?? '') : url;
  const fileName = path.split(/[/\\]/).at(-1) ?? '';
  const extension = /\.(\w+)$/.exec(fileName)?.[1]?.toLowerCase() ?? '';
  try {
    // A header sent twice arrives joined by a comma.
    const type = new MIMEType(contentType.split(',', 1).join());
    return { mimeType: type.essence, charset: type.params.get('charset') ?? undefined, fileName, extension };
  } catch {
    return { mimeType: '', fileName, extension };
  }
}

/** A page with nothing but `fields` filled in. */
export function newPage(url: string, format: Format, fields: Partial<Page> & Pick<Page, 'text' | 'isMarkdown'>): Page {
  return {
    url,
    format,
    title: '',
    metadata: {},
    anchors: [],
    definitions: [],
    links: [],
    omittedLength: 0,
    notices: [],
    ...fields,
  };
}
