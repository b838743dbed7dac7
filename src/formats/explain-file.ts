import { WebError } from '../core/errors.js';
import { type Extraction, extract } from '../html/extract.js';
import type { ExplainedBlock } from '../html/main-content/explained-block.js';
import { decode } from './decode.js';
import { recogniseBinary, recogniseText } from './recognise.js';
import { declaredType, type Source } from './source.js';

/** `extract` with `explain`, for a file that may be in any encoding or not HTML at all. */
export async function explainFile(source: Source): Promise<Extraction & { blocks: ExplainedBlock[] }> {
  const { bytes, url } = source;
  const label = declaredType(source);
  if ((await recogniseBinary(bytes, label)) || recogniseText(bytes, label) !== 'html') {
    const message =
      '`explain` works only on HTML, and this file is not HTML. Leave it out: other formats are kept whole.';
    throw new WebError('invalid_input', message);
  }
  const { blocks = [], ...extraction } = extract(decode(bytes, label.charset, true), { url, explain: true });
  return { ...extraction, blocks };
}
