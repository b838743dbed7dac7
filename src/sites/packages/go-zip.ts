// Takes the README and the licence from a Go module's zip, in a worker thread. Nothing else is unpacked.

import { unzipSync } from 'fflate';

export interface ModuleFiles {
  readme?: { name: string; text: string };
  /** A README was left out for its size. */
  isTooLarge: boolean;
  licence?: string;
}

export const MAX_FILE_BYTES = 2_000_000;
const MAX_FILES = 10;
const README = /^readme(?:\.(?:md|markdown|txt|rst))?$/i;
const LICENCE = /^(?:(?:un)?licen[sc]e|copying)(?:[.-][\w.-]{1,20})?$/i;

/** Go has no licence field, so a licence is known by words that only its text has. */
const LICENCES: [name: string, words: RegExp][] = [
  ['Apache-2.0', /Apache License,? Version 2\.0/i],
  ['MIT', /Permission is hereby granted, free of charge, to any person obtaining a copy of this software/i],
  ['BSD-3-Clause', /Redistributions in binary form.{0,400}endorse or promote/i],
  ['BSD-2-Clause', /Redistributions in binary form(?!.{0,600}endorse or promote)/i],
  ['ISC', /distribute this software for any purpose with or without fee is hereby granted, provided/i],
  ['MPL-2.0', /Mozilla Public License,? Version 2\.0/i],
  ['AGPL-3.0', /GNU AFFERO GENERAL PUBLIC LICENSE Version 3/],
  ['LGPL-3.0', /GNU LESSER GENERAL PUBLIC LICENSE Version 3/],
  ['LGPL-2.1', /GNU LESSER GENERAL PUBLIC LICENSE Version 2\.1/],
  ['GPL-3.0', /GNU GENERAL PUBLIC LICENSE Version 3/],
  ['GPL-2.0', /GNU GENERAL PUBLIC LICENSE Version 2/],
  ['Unlicense', /free and unencumbered software released into the public domain/i],
];

/** Every path in the zip starts with `folder`, which is `MODULE@VERSION/`. */
export function readModuleFiles(zip: Uint8Array, folder: string): ModuleFiles {
  let isTooLarge = false;
  let count = 0;
  const files = unzipSync(zip, {
    filter({ name: path, size, originalSize }) {
      const name = path.startsWith(folder) ? path.slice(folder.length) : '';
      if (!README.test(name) && !LICENCE.test(name)) return false;
      const fits = Math.max(size, originalSize) <= MAX_FILE_BYTES;
      isTooLarge ||= !fits && README.test(name);
      return fits && ++count <= MAX_FILES;
    },
  });
  const texts = Object.entries(files).map(([path, bytes]) => ({
    name: path.slice(folder.length),
    text: new TextDecoder().decode(bytes),
  }));
  const readmes = texts.filter(({ name }) => README.test(name));
  const licences = texts.filter(({ name }) => LICENCE.test(name));
  const words = licences.map(({ text }) => text.replace(/\s+/g, ' '));
  const known = LICENCES.flatMap(([name, pattern]) => (words.some((text) => pattern.test(text)) ? name : []));
  const where = licences.map(({ name }) => name).join(', ');
  return {
    readme: readmes.find(({ name }) => /\.m/i.test(name)) ?? readmes[0],
    isTooLarge,
    licence: known.length > 0 ? `${known.join(', ')} (going by its ${where})` : where && `see its ${where}`,
  };
}
