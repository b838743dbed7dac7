// Reads a `class` attribute without copying its names out of the page: each is known by its hash.
import { randomInt } from 'node:crypto';
import { EMPTY_HASH } from '../attributes.js';
import { flagsForClass, resolveClassFlags } from '../conventions.js';
import { cssForClass } from './utilities.js';

interface ClassNames {
  hashes: number[];
  /** What the names mean by convention: bits from `conventions.ts` and from `declarations.ts`. */
  flags: number;
  css: number;
}

const SLOTS = 1 << 14;
/** The numbers stored for each name: its two hashes, its flags and its style. */
const FIELDS = 4;
/** The meanings of class names, by hash; a name evicts the one in its slot. It outlives a page, since sites share frameworks. */
const CACHE = new Int32Array(SLOTS * FIELDS);
/** The second hash is keyed, so that no page can plant a meaning for another page's name. */
const KEY = randomInt(2 ** 30) * 2 + 1;

/** One step of FNV-1a. Unlike the names of tags, those of classes differ by case. */
function extendClassHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x1000193);
}

export function hashClassName(name: string): number {
  let hash = EMPTY_HASH;
  for (let at = 0; at < name.length; at++) hash = extendClassHash(hash, name.charCodeAt(at));
  return hash;
}

export function readClassNames(className: string): ClassNames {
  const { length } = className;
  const hashes: number[] = [];
  let flags = 0;
  let css = 0;
  for (let at = 0; at < length; at++) {
    const start = at;
    let hash = EMPTY_HASH;
    let keyed = KEY;
    for (; at < length; at++) {
      const code = className.charCodeAt(at);
      if (code <= 32) break;
      hash = extendClassHash(hash, code);
      keyed = Math.imul(keyed ^ (keyed >>> 15) ^ code, KEY);
    }
    if (at === start) continue;
    const slot = FIELDS * (hash & (SLOTS - 1));
    if (CACHE[slot] !== hash || CACHE[slot + 1] !== keyed) {
      const name = className.slice(start, at).toLowerCase();
      CACHE[slot] = hash;
      CACHE[slot + 1] = keyed;
      CACHE[slot + 2] = flagsForClass(name);
      CACHE[slot + 3] = cssForClass(name);
    }
    hashes.push(hash);
    flags |= CACHE[slot + 2] ?? 0;
    css |= CACHE[slot + 3] ?? 0;
  }
  return { hashes, flags: resolveClassFlags(flags), css };
}
