import { unescape as percentDecode } from 'node:querystring';
import Slugger from 'github-slugger';
import { pageInFragment } from '../core/page-numbers.js';
import { characterStart, type PageText } from '../core/page-text.js';
import type { Structure } from '../markdown/structure.js';
import { sourceIndex, visibleIn, wordsSpan } from '../markdown/visible.js';
import { PageWords, tokensOf } from './page-words.js';
import { wordsPattern } from './words-pattern.js';

const MAX_DIRECTIVE_TEXT = 500;
/** Reading starts at the block or line that holds a fragment's target, if that is within this many characters. */
const MAX_LEAD_IN = 500;

/** Where a URL's fragment leads, or undefined if the page has no such place. A strict search takes no near match of a quotation. */
export function fragmentIndex(structure: Structure, fragment: string, isStrict = false): number | undefined {
  const [id = '', directives] = fragment.replace(/^#/, '').split(':~:');
  const quoted = directives === undefined ? undefined : textIndex(structure, directives, isStrict);
  if (quoted !== undefined || (directives !== undefined && (isStrict || /^(?:$|[/!])/.test(id)))) return quoted;
  // `#/route` and `#!route` belong to a script's router: they name the page, and a place in it only after `?id=` or `#`.
  const place = /^[/!].*?(?:[?&]id=|#)([^&#]+)/.exec(id)?.[1];
  if (place) return anchorIndex(structure, id) ?? anchorIndex(structure, place);
  return anchorIndex(structure, id) ?? lineIndex(structure.page, id) ?? (/^(?:$|top$|[/!])/i.test(id) ? 0 : undefined);
}

export function anchorIndex(structure: Structure, id: string): number | undefined {
  const { anchors, text } = structure.page;
  const decoded = percentDecode(id);
  const wanted = looseId(decoded);
  if (wanted === '') return undefined;
  const pdfPage = pageInFragment(decoded);
  const anchor =
    anchors.find((anchor) => anchor.id === id || anchor.id === decoded) ??
    anchors.find((anchor) => looseId(anchor.id) === (pdfPage ? `page=${pdfPage}` : wanted));
  if (anchor) return anchor.index < text.length ? anchor.index : structure.blocks.at(-1)?.start;
  if (pdfPage) return structure.pdfPages.find(({ name }) => name === `page ${pdfPage}`)?.start;
  return slugIndex(structure, wanted) ?? declaredIndex(structure, decoded);
}

/** Finds `L10` or `L10-L20`, as GitHub links to lines. Not in converted text, whose lines are not the source's. */
function lineIndex({ text, isMarkdown, format }: PageText, id: string): number | undefined {
  const line = Number(/^(?:L|lines-)(\d+)(?:C\d+)?(?:[-:]|$)/.exec(id)?.[1]);
  if ((isMarkdown && format !== 'markdown') || !(line >= 1)) return undefined;
  let start = 0;
  for (let passed = 1; passed < line; passed++) {
    start = text.indexOf('\n', start) + 1;
    if (start === 0 || start === text.length) return undefined;
  }
  return start;
}

function looseId(id: string): string {
  return id
    .normalize()
    .toLowerCase()
    .replace(/^user-content-/, '');
}

/** Finds a heading by GitHub's slug, where repeats gain `-1`, `-2`; else by its letters alone, for other generators. */
function slugIndex({ headings }: Structure, wanted: string): number | undefined {
  const slugger = new Slugger();
  const slugs = headings.map(({ name }) => slugger.slug(looseId(name)));
  const bare = (slug: string): string => slug.replace(/[^\p{L}\p{N}]/gu, '');
  const letters = bare(wanted);
  const exact = slugs.indexOf(wanted);
  return headings[exact >= 0 ? exact : slugs.findIndex((slug) => letters !== '' && bare(slug) === letters)]?.start;
}

/** A site's own Markdown names places with `## Heading {#id}` or `<a id="id">`. */
function declaredIndex(structure: Structure, id: string): number | undefined {
  const { text } = structure.page;
  const index = [`{#${id}}`, ` id="${id}"`, ` name="${id}"`].map((form) => text.indexOf(form)).find((at) => at >= 0);
  return index === undefined ? undefined : readingStart(structure, index);
}

/** Finds the words of a text fragment: the first `text=[prefix-,]start[,end][,-suffix]`. */
function textIndex(structure: Structure, directives: string, isStrict: boolean): number | undefined {
  const parts = /(?:^|&)text=([^&]*)/.exec(directives)?.[1]?.split(',') ?? [];
  const words = (part = ''): string => wordsPattern(percentDecode(part).trim().slice(0, MAX_DIRECTIVE_TEXT));
  const before = parts.length > 1 && parts[0]?.endsWith('-') ? parts.shift()?.slice(0, -1) : '';
  const after = parts.length === 2 && parts[1]?.startsWith('-') ? parts[1].slice(1) : '';
  const whole = wholeWordsIndex(structure, [before, parts[0], after]);
  if (whole !== undefined) return readingStart(structure, whole);
  if (isStrict) return undefined;
  const [prefix, suffix] = [before && words(before), after && words(after)];
  const start = words(parts[0]);
  if (start === '') return undefined;
  const inContext = [prefix, start, suffix].filter(Boolean).join('\\s*');
  // The prefix or suffix may lie in another block, so the second try is for the words alone.
  for (const source of new Set([inContext, start])) {
    const pattern = new RegExp(source, 'iu');
    for (const block of structure.blocks) {
      const span = wordsSpan(block);
      const visible = visibleIn(structure.page.text, block, span);
      const index = visible.text.search(pattern);
      if (index >= 0) return readingStart(structure, span.start + sourceIndex(visible, index));
    }
  }
  return undefined;
}

/** Finds a quotation as a browser does: in whole words, with a prefix and a suffix that may lie in other blocks. */
function wholeWordsIndex(structure: Structure, parts: (string | undefined)[]): number | undefined {
  const [prefix = [], start = [], suffix = []] = parts.map((part = '') =>
    tokensOf(percentDecode(part).slice(0, MAX_DIRECTIVE_TEXT)),
  );
  const words = new PageWords(structure);
  const found = start.length > 0 ? words.find([...prefix, ...start, ...suffix]) : undefined;
  return found === undefined ? undefined : words.offsets[found + prefix.length];
}

function readingStart(structure: Structure, index: number): number {
  const { text } = structure.page;
  const starts = [structure.blockAt(index)?.start ?? 0, text.lastIndexOf('\n', index) + 1];
  return starts.find((start) => index - start <= MAX_LEAD_IN) ?? characterStart(text, index);
}
