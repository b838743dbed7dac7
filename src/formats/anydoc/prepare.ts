// The library ignores some formatting that changes a text's meaning: it gives 10^6 as 106, and runs deleted words and
// comments into the sentence. Where a format's source is text, these edits put that meaning in a form that the library keeps.

import { isUtf8 } from 'node:buffer';
import { unzipSync, zipSync } from 'fflate';
import { scriptText } from '../../markdown/scripts.js';
import { asBuffer } from '../inflated-size.js';

/** `\super`, any further formatting words but a footnote's mark, and then a number. */
const RTF_RAISED_NUMBER =
  /(?<!\\)\\super(?![a-z])(?:\s*\\(?!chftn|nosupersub|plain)[a-z]+(?:-?\d+)?(?![a-z\d])){0,20}\s+(?=[-+]?\d)/g;
const ODF_TEXT_STYLE = /<style:style\s[^<>]*?style:name="([^"<>]*)"[^<>]*>\s*<style:text-properties\s([^<>]*)>/g;
const ODF_PLAIN_SPAN = /<text:span text:style-name="([^"<>]*)">([^<]*)<\/text:span>/g;
const ODF_COMMENT_DETAIL = /<(dc:creator|dc:date|meta:date-string|meta:creator-initials)>[^<]*<\/\1>/g;

/** Enough XML on either side of a superscript to hold its neighbouring characters. */
const CONTEXT_LENGTH = 200;

export function prepareRtf(bytes: Uint8Array): Uint8Array {
  const source = asBuffer(bytes).toString('latin1');
  const edited = source
    // The library refuses a byte order mark or blank line before the first brace.
    .slice(source.indexOf('{'))
    .replace(/(?<!\\)\\deleted(?![a-z])/g, '\\strike')
    .replace(RTF_RAISED_NUMBER, '$&^');
  return Buffer.from(edited, 'latin1');
}

function editContent(xml: string): string {
  const styles = new Map(Array.from(xml.matchAll(ODF_TEXT_STYLE), ([, name, properties = '']) => [name, properties]));
  return xml
    .replace(ODF_PLAIN_SPAN, (span, name: string, text: string, at: number) => {
      const properties = styles.get(name) ?? '';
      if (properties.includes('text:display="none"')) return '';
      if (!/text-position="(?:super|[1-9])/.test(properties)) return span;
      const words = (start: number, end: number): string => xml.slice(Math.max(0, start), end).replace(/<[^<>]*>/g, '');
      const end = at + span.length;
      const raised = scriptText('sup', text, words(at - CONTEXT_LENGTH, at), words(end, end + CONTEXT_LENGTH));
      return `<text:span text:style-name="${name}">${raised}</text:span>`;
    })
    .replace(ODF_COMMENT_DETAIL, '')
    .replace(/<office:annotation(?:\s[^<>]*)?(?<!\/)>/g, '$& (comment: ')
    .replaceAll('</office:annotation>', ')$&');
}

/** The zip's size must have been checked. A file whose content is not XML in UTF-8, as when encrypted, is left alone. */
export function prepareOpenDocument(bytes: Uint8Array): Uint8Array {
  const files = unzipSync(bytes);
  const content = files['content.xml'];
  if (!content || !isUtf8(content)) return bytes;
  const xml = asBuffer(content).toString();
  const edited = editContent(xml);
  return edited === xml ? bytes : zipSync({ ...files, 'content.xml': Buffer.from(edited) }, { level: 0 });
}
