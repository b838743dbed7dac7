import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type DomUtils, ElementType, parseDocument } from 'htmlparser2';
import { extractPage } from '../../build/html/extract.js';
import { SITE_FOLDERS } from '../support/questions.js';
import { BARE, CONTENDERS, type Converter, convertEach, type Outcome } from './contenders.js';
import { printTable } from './table.js';
import { renderedText } from './text.js';

type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number];

/** The classes of each manual's own navigation, so that what remains is its text. The product knows none of this. */
const NAVIGATION = {
  python: /^(?:mobile-nav|related|sphinxsidebar|footer)$/,
  postgresql: /^nav(?:header|footer)$/,
  sqlite: /^(?:tagline|menu|searchmenu)\b/,
};
const NOT_TEXT = /^(?:head|title|svg|noscript|button|select|textarea)$/;

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}

function textsOf(html: string, navigation: RegExp): string[] {
  const texts: string[] = [];
  const read = (nodes: Element['children']): void => {
    for (const node of nodes) {
      if (node.type === ElementType.Text) texts.push(lettersOf(node.data));
      if (node.type !== ElementType.Tag || NOT_TEXT.test(node.name) || navigation.test(node.attribs.class ?? ''))
        continue;
      if (!/display:\s*none/.test(node.attribs.style ?? '')) read(node.children);
    }
  };
  read(parseDocument(html).children);
  return texts.filter(Boolean);
}

/** The text nodes of a page, outside its navigation, that its Markdown lacks. */
function lostTexts(html: string, site: keyof typeof NAVIGATION, markdown: string): { all: number; lost: string[] } {
  const shown = lettersOf(renderedText(markdown));
  const texts = textsOf(html, NAVIGATION[site]);
  let from = 0;
  const lost = texts.filter((text) => {
    const at = shown.indexOf(text, from);
    from = Math.max(at, 0);
    return at < 0 && !shown.includes(text);
  });
  return { all: texts.length, lost };
}

const asCrawled: Converter = (html, url) => extractPage(html, { url }).text;

function seconds(outcomes: Outcome[]): string {
  return (outcomes.reduce((sum, { milliseconds }) => sum + milliseconds, 0) / 1000).toFixed(1);
}

export async function reportManuals(manuals: string): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const site of ['postgresql', 'python', 'sqlite'] as const) {
    const folder = join(manuals, SITE_FOLDERS[site]);
    const pages = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.html'))
      .map((file) => ({ url: `https://${site}.example/${file}`, html: readFileSync(join(folder, file), 'utf8') }));
    const ours = await convertEach(asCrawled, pages);
    const bare = await convertEach(await CONTENDERS[BARE](), pages);
    const checks = pages.map(({ html }, at) => lostTexts(html, site, ours[at].markdown));
    const all = checks.reduce((sum, check) => sum + check.all, 0);
    const lost = checks.flatMap((check) => check.lost).length;
    rows.push([site, pages.length, all, lost, seconds(ours), seconds(bare)]);
  }
  printTable('Reference manuals', ['', 'Pages', 'Text nodes', 'Lost', 'CPU s, with links', 'Bare parse s'], rows);
}
