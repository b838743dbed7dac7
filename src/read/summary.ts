import type { Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { toPlainText } from '../markdown/visible.js';

const SAMPLED_CHARACTERS = 4000;
const SENTENCE_LENGTH = 40;
const SUMMARY_LENGTH = 140;

/** A page in one line: its first sentence, or else its description, which a whole site may share. */
export function summarize(page: Page): string {
  // V8 keeps a whole string alive for a slice of it, and a crawl holds every page's summary. So this makes a copy.
  return structuredClone(openingLine(page));
}

function openingLine({ text, metadata: { description }, isMarkdown }: Page): string {
  const opening = text.slice(0, SAMPLED_CHARACTERS);
  if (!isMarkdown) return oneLine(opening, SUMMARY_LENGTH);
  const prose = opening
    .replace(/^```[\s\S]*?(?:^```$|$(?![\s\S]))/gm, '')
    .split('\n')
    .filter((line) => /^[^#|<!\s]/.test(line));
  const visible = (line: string): string => toPlainText(line.replace(/^(?:[-*+>]|\d+\.) /, '')).text;
  const sentence = prose.find(
    (line) => line.length >= SENTENCE_LENGTH && !/^(?:[-*+] )?\[/.test(line) && visible(line).length >= SENTENCE_LENGTH,
  );
  return oneLine(sentence ? visible(sentence) : (description ?? visible(prose[0] ?? '')), SUMMARY_LENGTH);
}
