import { recogniseBinary } from '../../formats/recognise.js';
import { declaredType } from '../../formats/source.js';
import { parsePageUrl } from '../packages.js';
import type { Runtime } from '../runtime.js';
import type { Download } from './types.js';

export async function download(runtime: Runtime, typed: string, signal: AbortSignal): Promise<Download> {
  const { url, headers, body: bytes } = await runtime.loader.download(parsePageUrl(runtime, typed), signal);
  const label = declaredType({ url, contentType: headers['content-type'], bytes });
  const binary = await recogniseBinary(bytes, label);
  return { url, mimeType: binary?.mime || label.mimeType || '', isBinary: Boolean(binary), bytes };
}
