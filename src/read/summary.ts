import type { Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { toPlainText } from '../markdown/visible.js';
import { findBoilerplate } from './rank/boilerplate.js';

const SAMPLED_CHARACTERS = 4000;
const SENTENCE_LENGTH = 40;
const SUMMARY_LENGTH = 140;
const MAX_SENTENCES = 4;

/** A page in one line: its first sentence, or else its description, which a whole site may share. */
export function summarize(page: Page): string {
  return openingLines(page)[0] ?? '';
}

/** For each page of a site, the first of its `openingLines` that is not boilerplate. */
export function summarizeSite(pages: { url: string; texts: string[] }[]): string[] {
  const boilerplate = findBoilerplate(pages);
  return pages.map(({ texts }) => texts.find((text) => !boilerplate.has(text)) ?? '');
}

/** The lines that could stand for a page, best first. */
export function openingLines(page: Page): string[] {
  // V8 keeps a whole string alive for a slice of it, and a crawl holds every page's lines. So this makes copies.
  return structuredClone(findLines(page).map((line) => oneLine(line, SUMMARY_LENGTH)));
}

function findLines({ text, metadata: { description }, isMarkdown }: Page): string[] {
  const opening = text.slice(0, SAMPLED_CHARACTERS);
  if (!isMarkdown) return [opening];
  const prose = opening
    .replace(/^```[\s\S]*?(?:^```$|$(?![\s\S]))/gm, '')
    .split('\n')
    .filter((line) => /^[^#|<!\s]/.test(line));
  const visible = (line: string): string => toPlainText(line.replace(/^(?:[-*+>]|\d+\.) /, '')).text;
  const sentences = prose
    .filter((line) => line.length >= SENTENCE_LENGTH && !/^(?:[-*+] )?\[/.test(line))
    .map(visible)
    .filter((line) => line.length >= SENTENCE_LENGTH);
  const fallbacks = [...(description ? [description] : []), ...prose.slice(0, MAX_SENTENCES).map(visible)];
  return [...sentences.slice(0, MAX_SENTENCES), ...fallbacks];
}
