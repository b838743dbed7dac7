// Adobe's character maps, which CJK fonts name in place of carrying their own. The build copies them into dist/.

import { readFile } from 'node:fs/promises';
import { packageFile } from '../../core/package-files.js';

const FOLDER = packageFile('dist/character-maps/');
const FILE_NAME = /^[A-Za-z0-9-]+\.bcmap$/;

/** Stands in for PDF.js's loader of resources, so that a document can make it read a character map and nothing else. */
export class CharacterMapLoader {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== 'cMapUrl' || !FILE_NAME.test(filename)) throw new Error('Only character maps are loaded.');
    return new Uint8Array(await readFile(new URL(filename, FOLDER)));
  }
}
