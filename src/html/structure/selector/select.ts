import { WebError } from '../../../core/errors.js';
import { oneLine, pluralize } from '../../../core/text.js';
import { segment } from '../../blocks/segmenter.js';
import { parse } from '../../dom/parse.js';
import type { Document, Element } from '../../dom/tree.js';
import { keepVisible } from '../../dom/visible.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { listContainers } from './containers.js';
import { isolate } from './isolate.js';
import { matchSelector, SelectorError } from './match.js';

export interface Selected {
  /** The page with only the blocks of what matched. */
  part: SegmentedPage;
  /** Why there are none, if so. A browser may yet render some, so it is for the caller to throw. */
  unmatched?: WebError;
}

function selectorFailure(problem: string, { document, blocks }: SegmentedPage): WebError {
  const message = `\`selector\` ${oneLine(problem)}, or use one of the page's main containers, which are quoted below.`;
  return new WebError('invalid_input', message, { quote: listContainers(document.root, blocks) });
}

function findMatches(document: Document, selector: string, page: SegmentedPage): Set<Element> {
  try {
    return matchSelector(document, selector);
  } catch (error) {
    throw error instanceof SelectorError ? selectorFailure(error.message, page) : error;
  }
}

/**
 * The part of `page` that a CSS selector matches. `html` is parsed again, since a selector counts the scripts and
 * hidden elements that `page` has lost.
 *
 * @throws A `WebError` with the code `invalid_input` for a selector that cannot be used.
 */
export function selectPart(page: SegmentedPage, html: string, selector: string): Selected {
  const document = parse(html);
  const matches = findMatches(document, selector, page);
  keepVisible(document);
  isolate(document.root, matches);
  const part = { ...page, ...segment(document.root), document };
  if (part.blocks.length > 0) return { part };
  const problem =
    matches.size > 0
      ? `matches ${pluralize(matches.size, 'element')} with no visible text. Read the source with \`raw: true\``
      : 'matches nothing on this page. If a script adds the element, try `render: true`';
  return { part, unmatched: selectorFailure(problem, page) };
}
