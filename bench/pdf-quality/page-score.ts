// The measures of opendataloader-bench: reading order (NID), tables (TEDS) and headings (MHS).
import { DomUtils, parseDocument } from 'htmlparser2';
import { editDistance, type Tree, treeDistance } from './distance.js';

type HtmlNode = ReturnType<typeof parseDocument>['children'][number];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#x27;' };

const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();
const node = (kind: string, text = '', children: Tree[] = []): Tree => ({ kind, text, children });
const size = (tree: Tree): number => tree.children.reduce((sum, child) => sum + size(child), 1);

function cellsOf(line: string): string[] {
  return line
    .trim()
    .replace(/^\||\|$/g, '')
    .split('|')
    .map((cell) => cell.trim());
}

/** The truths hold HTML tables, so pipe tables are rewritten as HTML. An empty header row gives way to the next row. */
function withHtmlTables(markdown: string): string {
  const lines = markdown.split(/\r?\n/);
  const out: string[] = [];
  while (lines.length > 0) {
    const [first = '', second = ''] = lines;
    if (!first.includes('|') || !second.includes('|') || !cellsOf(second).every((cell) => /^[-: ]+$/.test(cell))) {
      out.push(...lines.splice(0, 1));
      continue;
    }
    const end = lines.findIndex((line) => !line.includes('|'));
    const [header = [], rule = [], ...body] = lines.splice(0, end < 0 ? lines.length : end).map(cellsOf);
    const length = Math.max(header.length, rule.length);
    const rows = header.join('') || body.length === 0 ? [header, ...body] : body;
    const html = rows.map((cells, row) => {
      const tag = row ? 'td' : 'th';
      const texts = Array.from({ length }, (_, column) =>
        (cells[column] ?? '').replace(/[&<>"']/g, (sign) => ENTITIES[sign] ?? sign),
      );
      return `<tr>${texts.map((text) => `<${tag}>${text}</${tag}>`).join('')}</tr>`;
    });
    out.push(`<table>${html.join('')}</table>`);
  }
  return out.join('\n');
}

function scoreOrder(truth: string, converted: string): number | undefined {
  const [a, b] = [tidy(truth), tidy(converted)];
  return a ? 1 - editDistance(a, b, 2) / ([...a].length + [...b].length) : undefined;
}

/** Row groups do not count, and a header cell is a cell. */
function tableNodes(element: HtmlNode): Tree[] {
  if (!('attribs' in element)) return [];
  if (/^t[dh]$/.test(element.name)) {
    const { colspan = 1, rowspan = 1 } = element.attribs;
    return [node(`cell ${+colspan} ${+rowspan}`, tidy(DomUtils.textContent(element).replace(/<br\s*\/?>/g, ' ')))];
  }
  const children = element.children.flatMap(tableNodes);
  return /^t(?:head|body)$/.test(element.name) ? children : [node(element.name, '', children)];
}

/** All of a page's tables as one tree. */
function tablesOf(markdown: string): Tree {
  return node('page', '', DomUtils.getElementsByTagName('table', parseDocument(markdown)).flatMap(tableNodes));
}

function scoreTables(truth: string, converted: string): number | undefined {
  const [a, b] = [tablesOf(truth), tablesOf(converted)];
  if (a.children.length === 0) return undefined;
  return b.children.length > 0 ? 1 - treeDistance(a, b) / (Math.max(size(a), size(b)) - 1) : 0;
}

/** Each heading, whatever its level, with the text that follows the heading. */
function outlineOf(markdown: string): Tree {
  const [lead, ...parts] = markdown.split(/^#{1,6}[^\S\n]+(.*)$/m).map(tidy);
  const textOf = (text: string | undefined): Tree[] => (text ? [node('text', text)] : []);
  const sections = parts.flatMap((part, index) => (index % 2 ? [] : [node('heading', part, textOf(parts[index + 1]))]));
  return node('page', '', [...textOf(lead), ...sections]);
}

function scoreHeadings(truth: string, converted: string): number | undefined {
  const [a, b] = [outlineOf(truth), outlineOf(converted)];
  const hasHeading = (tree: Tree): boolean => tree.children.some((child) => child.kind === 'heading');
  if (!hasHeading(a)) return undefined;
  return hasHeading(b) ? Math.max(0, 1 - treeDistance(a, b) / Math.max(size(a), size(b))) : 0;
}

/** Removes what webtrawl adds on purpose and the truths leave out: page and picture markers, and the addresses of links. */
function withoutMarkers(markdown: string): string {
  return markdown
    .replace(/^<!-- page \d+ -->$|^Link: .*$|\[image\]/gm, '')
    .replace(/\[((?:\\.|[^\]\\\n])*)\]\((?:https?|mailto):[^\s)]*\)/g, '$1');
}

/** A measure is undefined where the truth has nothing to measure. `overall` is the mean of the others. */
export function scorePage(truthMarkdown: string, markdown: string): Record<string, number | undefined> {
  const pair = [withHtmlTables(truthMarkdown), withHtmlTables(withoutMarkers(markdown))] as const;
  const parts = { order: scoreOrder(...pair), tables: scoreTables(...pair), headings: scoreHeadings(...pair) };
  const scores = Object.values(parts).filter((score) => score !== undefined);
  return { overall: scores.reduce((sum, score) => sum + score, 0) / scores.length, ...parts };
}
