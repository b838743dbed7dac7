import { isomorphicDecode, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

const PRESCAN_BYTES = 1024;
const HEAD_BYTES = 65_536;

function xmlEncoding(bytes: Uint8Array): string | undefined {
  const start = isomorphicDecode(bytes.subarray(0, PRESCAN_BYTES));
  if (start.startsWith('<\0?\0x\0')) return 'utf-16le';
  if (start.startsWith('\0<\0?\0x')) return 'utf-16be';
  const name = normalizeEncoding(/^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']*)/.exec(start)?.[1] ?? '');
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return name && !name.startsWith('utf-16') ? name : undefined;
}

/** The prescan stops after 1 KB, but a browser starts again if it meets a declaration further down the head. */
function lateDeclaration(bytes: Uint8Array): Uint8Array | undefined {
  const found = /<meta\s[^<>]*charset|<body[\s>]/i.exec(isomorphicDecode(bytes.subarray(0, HEAD_BYTES)));
  return found ? bytes.subarray(found.index) : undefined;
}

/** The HTML standard's order: BOM, header, `<meta>` (in HTML only), XML declaration; then UTF-8. */
export function detectEncoding(bytes: Uint8Array, charset: string | undefined, isHtml: boolean): string {
  const options = { xml: !isHtml, transportLayerEncodingLabel: charset, defaultEncoding: '' };
  const stated = sniffEncoding(bytes, options);
  if (stated) return stated.toLowerCase();
  const fallback = xmlEncoding(bytes) ?? 'utf-8';
  const late = isHtml ? lateDeclaration(bytes) : undefined;
  return (late ? sniffEncoding(late, { defaultEncoding: fallback }) : fallback).toLowerCase();
}

export function decode(bytes: Uint8Array, charset: string | undefined, isHtml: boolean): string {
  return legacyHookDecode(bytes, detectEncoding(bytes, charset, isHtml));
}
