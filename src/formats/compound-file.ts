import { WebError } from '../core/errors.js';
import { asBuffer } from './inflated-size.js';

const ENTRY_BYTES = 128;
const NAME_BYTES = 64;
const STREAM_TYPE = 2;

/** The streams that give a file's kind away, in lower case. Excel 5 and 95 name theirs `Book`. */
const KINDS = new Map<string, 'doc' | 'xls' | 'ppt' | 'msg' | 'encrypted'>([
  ['worddocument', 'doc'],
  ['workbook', 'xls'],
  ['book', 'xls'],
  ['powerpoint document', 'ppt'],
  ['__properties_version1.0', 'msg'],
  ['encryptedpackage', 'encrypted'],
]);

/** The name in each block that has the form of a stream's directory entry. Entries are aligned, wherever the directory lies. */
function* streamNames(file: Buffer): Generator<string> {
  for (let at = 0; at + ENTRY_BYTES <= file.length; at += ENTRY_BYTES) {
    const length = file.readUInt16LE(at + NAME_BYTES);
    if (file[at + NAME_BYTES + 2] !== STREAM_TYPE || length < 2 || length > NAME_BYTES) continue;
    yield file.toString('utf16le', at, at + length - 2).toLowerCase();
  }
}

/** The Office 97-2003 format of a compound file, if it has one. Throws for the other kinds that can be named. */
export function recogniseCompoundFile(bytes: Uint8Array): 'doc' | 'xls' | 'ppt' | undefined {
  for (const name of streamNames(asBuffer(bytes))) {
    const kind = KINDS.get(name);
    if (kind === 'msg') {
      const message =
        'This is an Outlook message (msg), which cannot be read. Look for a copy saved as eml, HTML or PDF.';
      throw new WebError('unsupported', message);
    }
    if (kind === 'encrypted') {
      throw new WebError(
        'unsupported',
        'This Office file is encrypted and needs a password. Look for an unprotected copy.',
      );
    }
    if (kind) return kind;
  }
  return undefined;
}
