import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { estimateTokenCount } from 'tokenx';
import TurndownService from 'turndown';
import type { Page } from '../build/core/page.js';
import { extractPage } from '../build/html/extract.js';
import { read } from '../build/read/read.js';
import { holdsAnswer, type Question, questionSets, SITE_FOLDERS, shows } from './support/questions.js';

const BUDGETS = [3000, 9000];
const PEER_PART = 5000;

interface Converted {
  ours: Page;
  peer: string;
}

interface Case extends Converted {
  question: Question;
}

/** How often `query` finds an answer, and the tokens that it takes beside reading Readability's output from the top. */
export async function run({ manuals }: { manuals: string }): Promise<void> {
  const converted = new Map<string, Converted>();
  const caseOf = (question: Question): Case => {
    const path = join(manuals, SITE_FOLDERS[question.site], question.page);
    const page = converted.get(path) ?? convert(path, `https://${question.site}.example/${question.page}`);
    converted.set(path, page);
    return { ...page, question };
  };
  console.log(
    '| Questions | max_length | Extracted | Found | Tokens a call | With misses | From the top | Share: a call | With misses |',
  );
  console.log('|---|---|---|---|---|---|---|---|---|');
  for (const [name, questions] of Object.entries(questionSets())) {
    for (const budget of BUDGETS) console.log(`| ${name} | ${budget} | ${measure(questions.map(caseOf), budget)} |`);
  }
  console.log(`
"Extracted" counts the answers that our main content holds at all, and "Found" those in the result of one query.
Tokens are tokenx's estimate for the content alone, as a mean over the questions. "From the top" reads the Markdown of
Readability, linkedom and Turndown in parts of ${PEER_PART} characters up to the part that completes the answer, or to the
end if the answer was dropped. "With misses" adds, for each query that misses, reading our Markdown in the same way.`);
}

function convert(path: string, url: string): Converted {
  const html = readFileSync(path, 'utf8');
  const article = new Readability(parseHTML(html).document).parse();
  return {
    ours: extractPage(html, { url, wholePage: false }),
    peer: new TurndownService().turndown(article?.content ?? ''),
  };
}

function measure(cases: Case[], maxLength: number): string {
  let found = 0;
  let calls = 0;
  let misses = 0;
  let peerTokens = 0;
  for (const { ours, peer, question } of cases) {
    const { content } = read(ours, { query: question.query, maxLength });
    calls += estimateTokenCount(content);
    if (holdsAnswer(content, question)) found++;
    else misses += tokensFromTop(ours.text, question);
    peerTokens += tokensFromTop(peer, question);
  }
  const means = [calls, calls + misses, peerTokens].map((tokens) => Math.round(tokens / cases.length));
  const shares = [calls, calls + misses].map((tokens) => `${((100 * tokens) / peerTokens).toFixed(1)}%`);
  const extracted = cases.filter(({ ours, question }) => shows(ours.text, question)).length;
  return [`${extracted} of ${cases.length}`, found, ...means, ...shares].join(' | ');
}

function tokensFromTop(markdown: string, question: Question): number {
  let end = PEER_PART;
  while (end < markdown.length && !shows(markdown.slice(0, end), question)) end += PEER_PART;
  return estimateTokenCount(markdown.slice(0, end));
}
