import type { SurveyedPage } from '../api/crawl/summary-types.js';
import { joinLines, truncate } from '../core/text.js';
import { formatPassages } from '../read/format.js';

/** What shortening leaves of a passage, so that its page stays in the result. */
const MIN_PASSAGE = 20;

export function formatPages(pages: SurveyedPage[]): string {
  const entries = pages.map(({ url, title, totalLength, summary, passages }) =>
    passages
      ? joinLines(title && `# ${title}`, url, formatPassages(passages))
      : joinLines(`${url} | ${title} | ${totalLength} chars`, summary && `  ${summary}`),
  );
  return entries.join(pages[0]?.passages ? '\n\n' : '\n');
}

/** The pages, with their worst passages dropped or cut until they fit. Every page keeps its best one. */
export function fitPassages(pages: SurveyedPage[], maxLength: number): SurveyedPage[] {
  const fitted = structuredClone(pages);
  const worstFirst = fitted
    .flatMap(({ passages = [] }) => passages.map((passage) => ({ passage, passages })))
    .sort((a, b) => a.passage.score - b.passage.score);
  for (const { passage, passages } of worstFirst) {
    const excess = formatPages(fitted).length - maxLength;
    if (excess <= 0) break;
    const length = Math.max(MIN_PASSAGE, passage.text.length - excess - 1);
    if (passages.length > 1) passages.splice(passages.indexOf(passage), 1);
    else if (length < passage.text.length) passage.text = `${truncate(passage.text, length)}…`;
  }
  return fitted;
}
