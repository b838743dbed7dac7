import type { Anchor, Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { findLinks } from '../markdown/links.js';
import { headingSlugs } from '../markdown/slugs.js';

const MAX_FIELD_LENGTH = 300;
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w#"'-][^\n]*[:=\n])(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/s;

interface Heading {
  text: string;
  index: number;
}

/** The headings, and the text that is not fenced code. */
function scan(markdown: string, from: number): { headings: Heading[]; prose: string } {
  const headings: Heading[] = [];
  const prose: string[] = [];
  let fence = '';
  let index = from;
  for (const line of markdown.slice(from).split('\n')) {
    const [, marks = '', info] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence) {
      if (marks.startsWith(fence) && !info?.trim()) fence = '';
    } else if (marks && !info?.includes('`')) {
      fence = marks;
      prose.push('');
    } else {
      const previous = prose.at(-1) ?? '';
      const text = /^ {0,3}#{1,6}[ \t](.*)/.exec(line)?.[1];
      if (text) headings.push({ text, index });
      else if (/^(?:=+|-{2,})\s*$/.test(line) && /^[\p{L}\p{N}]/u.test(previous) && !prose.at(-2)) {
        headings.push({ text: previous, index: index - previous.length - 1 });
      }
      prose.push(line);
    }
    index += line.length + 1;
  }
  return { headings, prose: prose.join('\n') };
}

const CODE_SPAN = /`([^`]*)`/;
const INLINE_MARKS = /!\[[^[\]]*\]\([^()]*\)|\]\([^()]*\)|<\/?[a-z][^<>]*>|\{#[\w-]+\}| #+$|[[\]*]|\\(?=\W|_)/g;

function plainText(heading: string): string {
  // Splitting on a group puts the code, which has no marks, at the odd places.
  const parts = oneLine(heading, MAX_FIELD_LENGTH * 3).split(CODE_SPAN);
  return oneLine(
    parts.map((part, index) => (index % 2 ? part : part.replace(INLINE_MARKS, ''))).join(''),
    MAX_FIELD_LENGTH,
  );
}

/** The ids that GitHub and most site generators give to headings, so that `README.md#usage` leads somewhere. */
function headingAnchors(headings: Heading[]): Anchor[] {
  const slugs = headingSlugs(headings.map(({ text }) => plainText(text)));
  return headings.map(({ text, index }, at) => ({ id: /\{#([\w-]+)\}/.exec(text)?.[1] ?? slugs[at] ?? '', index }));
}

/** A one-line value of YAML or TOML front matter. */
function field(frontMatter: string, name: string): string | undefined {
  const value = new RegExp(`^${name} ?[:=][ \\t]*([^\\s|>[{].*)`, 'im').exec(frontMatter)?.[1];
  return value && oneLine(value.trim().replace(/^(["'])(.*)\1$/, '$2'), MAX_FIELD_LENGTH);
}

/** What a Markdown text says about itself. */
export function describeMarkdown(markdown: string, url: string): Partial<Page> {
  const [block = '', , frontMatter = ''] = FRONT_MATTER.exec(markdown) ?? [];
  const { headings, prose } = scan(markdown, block.length);
  return {
    title: field(frontMatter, 'title') || plainText(headings[0]?.text ?? ''),
    metadata: {
      author: field(frontMatter, 'author'),
      date: field(frontMatter, 'date'),
      description: field(frontMatter, 'description'),
    },
    anchors: headingAnchors(headings),
    links: findLinks(prose, url),
  };
}
