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
  const [first = ''] = findLines(page);
  return toSummary(first);
}

/** For each page of a site, the first of its `openingLines` that is not boilerplate. */
export function summarizeSite(pages: { url: string; texts: string[] }[]): string[] {
  const boilerplate = findBoilerplate(pages);
  return pages.map(({ texts }) => texts.find((text) => !boilerplate.has(text)) ?? '');
}

/** The lines that could stand for a page, best first. */
export function openingLines(page: Page): string[] {
  return Array.from(findLines(page), toSummary);
}

function toSummary(line: string): string {
  // V8 keeps a whole string alive for a slice of it, and a crawl holds every page's lines. So this makes a copy.
  return structuredClone(oneLine(line, SUMMARY_LENGTH));
}

/** Each line is worked out only when it is asked for. */
function* findLines({ text, metadata: { description }, isMarkdown }: Page): Generator<string> {
  const opening = text.slice(0, SAMPLED_CHARACTERS);
  if (!isMarkdown) return yield opening;
  const prose = opening
    .replace(/^```[\s\S]*?(?:^```$|$(?![\s\S]))/gm, '')
    .split('\n')
    .filter((line) => /^[^#|<!\s]/.test(line));
  const visible = (line: string): string => toPlainText(line.replace(/^(?:[-*+>]|\d+\.) /, '')).text;
  let sentences = 0;
  for (const line of prose) {
    const sentence = line.length >= SENTENCE_LENGTH && !/^(?:[-*+] )?\[/.test(line) ? visible(line) : '';
    if (sentence.length < SENTENCE_LENGTH) continue;
    yield sentence;
    if (++sentences === MAX_SENTENCES) break;
  }
  if (description) yield description;
  yield* prose.slice(0, MAX_SENTENCES).map(visible);
}
