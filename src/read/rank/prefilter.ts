import type { Span } from '../../core/page-text.js';
import { exactPattern } from '../words-pattern.js';
import type { RankQuery } from './query.js';

/** A longer span is searched by pattern before it is ranked, which costs a tenth of what tokenizing does. */
const MAX_RANKED = 2_000_000;
const WINDOW = 5000;
const KEPT_WINDOWS = 100;
const MAX_NEEDLES = 40;

/**
 * The parts of `span` that are worth ranking, in order. A span up to `MAX_RANKED` is kept whole. Of a longer one, only
 * the windows with the most of the query's rarer words are kept, which bounds time and memory. Every word that occurs
 * keeps at least one window.
 */
export function likelySpans(text: string, span: Span, query: RankQuery): Span[] {
  if (span.end - span.start <= MAX_RANKED) return [span];
  const needles = findNeedles(query);
  const windows: { start: number; held: number[]; score: number }[] = [];
  const frequencies = needles.map(() => 0);
  for (let start = span.start; start < span.end; start += WINDOW) {
    // The overlap finds a word that lies across two windows.
    const window = fold(text.slice(start, Math.min(span.end, start + WINDOW + 100)));
    const held = needles.flatMap((needle, index) => (needle.test(window) ? index : []));
    for (const index of held) frequencies[index] = (frequencies[index] ?? 0) + 1;
    if (held.length > 0) windows.push({ start, held, score: 0 });
  }
  const total = (span.end - span.start) / WINDOW;
  for (const window of windows) {
    for (const index of window.held) window.score += Math.log(1 + total / (frequencies[index] ?? 1));
  }
  windows.sort((a, b) => b.score - a.score);
  const kept = new Set(windows.slice(0, KEPT_WINDOWS));
  for (const index of needles.keys()) {
    const best = windows.find(({ held }) => held.includes(index));
    if (best) kept.add(best);
  }
  // A window's margins take in the heading above a match, the excerpt that starts before it, and the one under it.
  return [...kept]
    .sort((a, b) => a.start - b.start)
    .map(({ start }) => ({
      start: Math.max(span.start, start - WINDOW),
      end: Math.min(span.end, start + 1.6 * WINDOW),
    }));
}

/** Patterns for the start of each term, which its inflections share, and for each phrase of two words as it was typed. */
function findNeedles(query: RankQuery): RegExp[] {
  const stems = [...query.terms.keys()].map((term) => exactPattern(fold(term).replace(/^~|(?<=.{3})[ie]$/g, '')));
  const words = [...query.words.keys()].map((word) => exactPattern(fold(word)));
  const phrases = words.slice(1).map((word, index) => `${words[index]}[^a-z\\d]{0,3}${word}(?![a-z\\d])`);
  const wholeWords = words.map((word) => `${word}(?![a-z\\d])`);
  const sources = [stems, wholeWords, phrases].flatMap((kind) => kind.slice(0, MAX_NEEDLES));
  return [...new Set(sources)].map((source) => new RegExp(/^\d/.test(source) ? `(?<!\\d)${source}` : source));
}

function fold(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '');
}
