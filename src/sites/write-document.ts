import type { Anchor, Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { newPage } from '../formats/source.js';
import { convertFragment } from '../html/fragment.js';
import { findLinks, uniqueLinks } from '../markdown/links.js';
import { formatPostHeading, withReplyTo } from '../markdown/posts.js';
import { escapeInline, marker } from '../markdown/spans.js';
import { containMarkdown } from './contain-markdown.js';
import { type DocumentSection, dayOf, type ReaderDocument } from './document.js';

const MAX_TITLE = 300;
const MAX_AUTHOR = 100;
const HAS_TEX = /class="math(?:-container)?"|\$[^$\n]{0,200}\\[a-z]{2}/;
/** The converter leaves TeX unescaped on a page that loads MathJax, as the post's own page does. */
const MATHJAX_HEAD = '<head><script src="mathjax.js"></script></head>';

/** Each body is converted on its own, so that an unclosed tag or fence ends with its post. */
export function writeDocument(url: string, document: ReaderDocument): Page {
  const { intro, sections, metadata, links = [], notices = [], opensAt } = document;
  const title = oneLine(document.title, MAX_TITLE);
  const anchors: Anchor[] = [];
  let text = [`# ${escapeInline(title)}`, ...intro].filter(Boolean).join('\n\n');
  for (const section of withReplyTo(sections)) {
    text += '\n\n';
    for (const id of section.ids ?? []) anchors.push({ id, index: text.length });
    text += writeSection(section, url);
  }
  const author = sections[0]?.author && oneLine(sections[0].author, MAX_AUTHOR);
  return newPage(url, 'markdown', {
    title,
    metadata: metadata ?? { author, date: dayOf(sections[0]?.date) },
    text,
    isMarkdown: true,
    anchors,
    ...(opensAt && { opensAt }),
    links: uniqueLinks([...links, ...findLinks(text, url)]),
    notices,
  });
}

/** The converter drops small images as icons, but one may be all that a post says. */
function convertHtml(html: string, url: string): string {
  const page = HAS_TEX.test(html) ? MATHJAX_HEAD + html : html;
  return convertFragment(page, url).text || (/<img\s/i.test(html) ? marker('image') : '');
}

function writeSection(section: DocumentSection, url: string): string {
  const { heading, depth = 0, markdown = '', html, base = { url } } = section;
  const isPost = heading === undefined;
  const source = html ? convertHtml(html, url) : markdown;
  const body = containMarkdown(source, { depth, isPost, base });
  const opening = isPost ? formatPostHeading(section, depth) : `## ${escapeInline(oneLine(heading, MAX_TITLE))}`;
  return body ? `${opening}\n\n${body}` : opening;
}
