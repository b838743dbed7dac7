import Slugger from 'github-slugger';
import type { Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { frontMatterOf, type MarkdownBlock, scanBlocks } from '../markdown/blocks.js';
import { replaceImages } from '../markdown/link-syntax.js';
import { findLinks } from '../markdown/links.js';
import { toPlainText } from '../markdown/visible.js';

const MAX_FIELD_LENGTH = 300;

/** A heading's words. Its images are badges and logos, which GitHub leaves out of the id too. */
function headingName(markdown: string, heading: MarkdownBlock): string {
  const source = oneLine(markdown.slice(heading.bodyStart, heading.bodyEnd), MAX_FIELD_LENGTH * 3);
  const withoutImages = replaceImages(source, () => '');
  return oneLine(toPlainText(withoutImages, heading).text, MAX_FIELD_LENGTH);
}

/** The text outside fenced code. An indented fence that never closes ends with its list item or indented code, so it stays. */
function withoutCode(markdown: string, blocks: MarkdownBlock[]): string {
  return blocks
    .filter(
      ({ kind, start, end, bodyEnd }) => kind !== 'fenced' || (end === bodyEnd && !/[`~]/.test(markdown.charAt(start))),
    )
    .map(({ start, end }) => markdown.slice(start, end))
    .join('\n');
}

/** A one-line value of YAML or TOML front matter. */
function field(frontMatter: string, name: string): string | undefined {
  const value = new RegExp(`^${name} ?[:=][ \\t]*([^\\s|>[{].*)`, 'im').exec(frontMatter)?.[1];
  return value && oneLine(value.trim().replace(/^(["'])(.*)\1$/, '$2'), MAX_FIELD_LENGTH);
}

/** A Markdown text's title, front matter and links, and the ids that make `README.md#usage` lead to a heading. */
export function describeMarkdown(markdown: string, url: string): Partial<Page> {
  const frontMatter = frontMatterOf(markdown);
  const blocks = scanBlocks({ text: markdown, isMarkdown: true }).slice(frontMatter ? 1 : 0);
  const headings = blocks.filter(({ kind }) => kind === 'heading');
  const names = headings.map((heading) => headingName(markdown, heading));
  const slugger = new Slugger();
  return {
    title: field(frontMatter, 'title') || (names.find(Boolean) ?? ''),
    metadata: {
      author: field(frontMatter, 'author'),
      date: field(frontMatter, 'date'),
      description: field(frontMatter, 'description'),
    },
    anchors: headings.map(({ start, bodyEnd, end }, at) => ({
      id: /\{ ?#([^\s{}]+)/.exec(markdown.slice(bodyEnd, end))?.[1] ?? slugger.slug(names[at] ?? ''),
      index: start,
    })),
    links: findLinks(withoutCode(markdown, blocks), url),
  };
}
