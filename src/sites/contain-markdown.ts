// Fits Markdown that someone else wrote into one section of a page. It uses the block scanner that outlines and
// paging use, so all three agree on what is a heading and what is code.

import { dropInvisible, joinLines, oneLine } from '../core/text.js';
import { CONTAINER, type MarkdownBlock, scanBlocks } from '../markdown/blocks.js';
import { destination } from '../markdown/escape.js';
import { resolveLink } from '../markdown/links.js';
import { levelInPost } from '../markdown/posts.js';
import type { LinkBase } from './document.js';

interface Placement {
  depth: number;
  isPost: boolean;
  base: LinkBase;
}

/** An escape or a code span. It is matched first, so that what looks like markup inside it is skipped. */
const LITERAL = /\\.|(?<!`)(?<ticks>`{1,5})[^`\n](?:[^\n]{0,500}?[^`\n])??\k<ticks>(?!`)/.source;
const COMMENT_START = new RegExp(`${LITERAL}|<!--`, 'g');
const RELATIVE_LINK = new RegExp(
  `${LITERAL}|(?<before>\\]\\(|^ {0,3}\\[(?!\\^)[^[\\]\\n]{1,200}\\]: (?=\\S+$)|\\b(?:href|src)=["'])(?![a-z][\\w+.-]*:|#)(?<target>[^\\s()<>"']{1,2000})(?=[\\s)"']|$)`,
  'gim',
);
const UNDERLINE = /\n[ \t>]*([=-]+)[ \t]*$/gm;
const HTML_HEADING = /^<h([1-6])(?:\s[^<>]*)?>(.*)<\/h\1>\s*$/i;
/** The dot between the parts of a post's header, and the characters and entities that look like it. */
const HEADER_SEPARATOR = /[·•‧∙⋅・\u0387]|&(?:middot|bull|#\w+);/;
/** What some Markdown parser takes for the underline of a heading, or for the start of a block that runs past a blank line. */
const STRAY_MARKUP = /^(?:=+\s*$|-+\s*$|`{3,}[^`]*$|~~~|<(?:[!?]|h[1-6]\b|script|style|textarea))/i;

/** Headings go under the section's own and cannot pass for a post's header. Code is closed, and links are absolute. */
export function containMarkdown(markdown: string, placement: Placement): string {
  // The opening line break keeps a first `---` from being read as front matter, which it will not be in the page.
  const text = withoutComments(`\n${dropInvisible(markdown.replace(/\r\n?|[\u2028\u2029]/g, '\n'))}`);
  let written = '';
  let previous: MarkdownBlock | undefined;
  for (const block of scanBlocks({ text, isMarkdown: true })) {
    const standsApart = [block, previous].some((each) => each?.kind === 'heading' || each?.kind === 'marker');
    const gap = text.slice(previous?.end, block.start);
    const isInCode = block.kind === 'verbatim' && previous?.kind === 'verbatim';
    if (previous) written += standsApart ? '\n\n' : isInCode ? gap : gap.replace(/\n\s*\n/g, '\n\n');
    written += writeBlock(text, block, placement);
    previous = block;
  }
  return written.trimEnd();
}

/** Drops HTML comments outside code, which the site does not show. Issue templates are full of them. */
function withoutComments(text: string): string {
  if (!text.includes('<!--')) return text;
  const code = scanBlocks({ text, isMarkdown: true }).filter(({ kind }) => kind === 'fenced' || kind === 'verbatim');
  let kept = '';
  let from = 0;
  let next = 0;
  for (const { 0: found, index } of text.matchAll(COMMENT_START)) {
    while ((code[next]?.end ?? Number.POSITIVE_INFINITY) <= index) next++;
    if (found !== '<!--' || index < from || (code[next]?.start ?? Number.POSITIVE_INFINITY) <= index) continue;
    const end = text.indexOf('-->', index + 2);
    if (end < 0) break;
    kept += text.slice(from, index);
    from = end + 3;
  }
  return kept + text.slice(from);
}

function writeBlock(text: string, block: MarkdownBlock, placement: Placement): string {
  const source = text.slice(block.start, block.end);
  const body = text.slice(block.bodyStart, block.bodyEnd);
  if (block.kind === 'verbatim') return source;
  if (block.kind === 'heading')
    return writeHeading(block.level, resolveLinks(oneLine(body), placement.base), placement);
  if (block.kind === 'marker') return source.startsWith('<') ? `\\${source}` : '---';
  const code = block.kind === 'fenced' && writeCode(source.split('\n', 1).join(), body);
  if (code) return code;
  // In a formula, a line break means nothing and a backslash does.
  const prose = block.kind === 'fenced' ? source.replace(UNDERLINE, ' $1') : resolveLinks(source, placement.base);
  return prose
    .split('\n')
    .map((line) => writeLine(line, placement))
    .join('\n');
}

function writeHeading(level: number, words: string, { depth, isPost }: Placement): string {
  const inner = levelInPost(level, depth);
  if (!words) return '\\#';
  return inner && !(isPost && HEADER_SEPARATOR.test(words)) ? `${'#'.repeat(inner)} ${words}` : `**${words}**`;
}

/** A line of prose, which may be a heading inside a quote or a list item. */
function writeLine(line: string, placement: Placement): string {
  const prefix = CONTAINER.exec(line)?.[0] ?? '';
  const rest = line.slice(prefix.length);
  // An empty list item would underline the line above it.
  if (!rest) return line.replace('-', '*');
  const [mark, hashes = ''] = /^(#{1,6})(?:\s+|$)/.exec(rest) ?? [];
  if (mark) return prefix + writeHeading(hashes.length, rest.slice(mark.length), placement);
  const [, level, words = ''] = HTML_HEADING.exec(rest) ?? [];
  if (level) return prefix + writeHeading(Number(level), words.trim(), placement);
  return STRAY_MARKUP.test(rest) ? `${prefix}\\${rest}` : line;
}

/**
 * Writes fenced code with a closing fence. Code with a line indented less than its fence is moved out of its list item
 * or quote, since that line would end the item.
 */
function writeCode(opening: string, code: string): string | undefined {
  const prefix = CONTAINER.exec(opening)?.[0] ?? '';
  const fence = /^(?:`+|~+)/.exec(opening.slice(prefix.length))?.[0];
  if (!fence) return undefined;
  const indent = prefix.replace(/[^\t>]/g, ' ');
  const isInside = code.split('\n').every((line) => !line || line.startsWith(indent) || line === indent.trimEnd());
  return isInside ? joinLines(opening, code, indent + fence) : joinLines(opening.slice(prefix.length), code, fence);
}

function resolveLinks(markdown: string, { url, root }: LinkBase): string {
  return markdown.replace(RELATIVE_LINK, (found: string, _ticks: string, before?: string, target?: string) => {
    if (!target) return found;
    const link = root && /^\/(?!\/)/.test(target) ? resolveLink(`.${target}`, root) : resolveLink(target, url);
    return link ? before + destination(link) : found;
  });
}
