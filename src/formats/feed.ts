import { DomHandler, DomUtils, Parser, parseDocument } from 'htmlparser2';
import { sumBy } from '../core/collections.js';
import { WebError } from '../core/errors.js';
import { notice } from '../core/notice.js';
import type { Link, Page, View } from '../core/page.js';
import { dropInvisible, oneLine } from '../core/text.js';
import { convertFragment } from '../html/fragment.js';
import { resolveLink, uniqueLinks } from '../markdown/links.js';
import { escapeInline, escapeLine } from '../markdown/spans.js';
import { newPage } from './source.js';

type Element = ReturnType<typeof DomUtils.getElementsByTagName>[number];

const MAX_FIELD_LENGTH = 300;
const MAX_DEPTH = 500;

function isElement(node: Element['children'][number]): node is Element {
  return 'attribs' in node;
}

function children(parent: Element | undefined, name: string): Element[] {
  return parent ? DomUtils.getElementsByTagName(name, parent.children, false) : [];
}

/** The first of the named children that holds anything. */
function child(parent: Element | undefined, ...names: string[]): Element | undefined {
  return names.flatMap((name) => children(parent, name)).find((element) => element.children.length > 0);
}

function readField(element: Element | undefined): string {
  if (!element) return '';
  const text = oneLine(DomUtils.textContent(element), MAX_FIELD_LENGTH * 10);
  // Titles often hold entities that were escaped once more, and Atom may declare them to be HTML.
  const isHtml = element.attribs.type === 'html' || /&#?\w+;/.test(text);
  return oneLine(isHtml ? DomUtils.textContent(parseDocument(text)) : text, MAX_FIELD_LENGTH);
}

function resolveBase(element: Element, outer: string): string {
  return resolveLink(element.attribs['xml:base'] ?? '', outer) ?? outer;
}

function atomLink(entry: Element, relation: string): string | undefined {
  return children(entry, 'link').find(({ attribs }) => attribs.href && (attribs.rel ?? 'alternate') === relation)
    ?.attribs.href;
}

function findEntryLink(entry: Element, base: string): string | undefined {
  const own = child(entry, 'link');
  const target = atomLink(entry, 'alternate') ?? (own && DomUtils.textContent(own));
  if (target) return resolveLink(target, base);
  const guid = child(entry, 'guid');
  return guid?.attribs.isPermaLink === 'false' ? undefined : resolveLink(readField(guid), '');
}

function convertBody(element: Element | undefined, url: string): Pick<Page, 'text' | 'links'> {
  if (!element) return { text: '', links: [] };
  const hasElements = element.children.some(isElement);
  const html = hasElements ? DomUtils.getInnerHTML(element, { xmlMode: false }) : DomUtils.textContent(element);
  const isAtomText =
    /^(?:summary|content|subtitle|media:description)$/.test(element.name) && !/html/.test(element.attribs.type ?? '');
  if (!hasElements && (isAtomText || !/[<&]/.test(html))) {
    const lines = html.trim().split('\n');
    return { text: lines.map((line) => escapeLine(line.trim())).join('\n'), links: [] };
  }
  // An entry's own headings belong below its title.
  const demoted = html.replace(/(<\/?h)([1-6])\b/gi, (_, tag, level) => tag + Math.min(6, Number(level) + 2));
  return convertFragment(`<body>${demoted}`, url);
}

function readEntry(entry: Element, feedBase: string, view: View): Pick<Page, 'text' | 'links' | 'omittedLength'> {
  const base = resolveBase(entry, feedBase);
  const title = readField(child(entry, 'title')) || 'Untitled';
  const url = findEntryLink(entry, base);
  const author = child(entry, 'dc:creator', 'author');
  const enclosure = children(entry, 'enclosure')[0]?.attribs.url ?? atomLink(entry, 'enclosure');
  const attachment = enclosure && resolveLink(enclosure, base);
  const facts = [
    url && `<${url}>`,
    escapeInline(readField(child(entry, 'pubDate', 'published', 'updated', 'dc:date'))),
    escapeInline(readField(child(author, 'name') ?? author)),
    attachment && `attachment: <${attachment}>`,
  ];
  const summaryElement =
    child(entry, 'description', 'summary') ?? child(child(entry, 'media:group'), 'media:description');
  const summary = convertBody(summaryElement, url ?? base);
  const content = convertBody(child(entry, 'content:encoded', 'content'), url ?? base);
  const bodies =
    view === 'main'
      ? [summary.text || content.text]
      : [content.text.includes(summary.text) ? '' : summary.text, content.text];
  const own: Link[] = url ? [{ url, text: title }] : [];
  return {
    text: [`## ${escapeInline(title)}`, facts.filter(Boolean).join(' · '), ...bodies].filter(Boolean).join('\n\n'),
    links: own.concat(summary.links, content.links),
    omittedLength: view === 'main' && summary.text && summary.text !== content.text ? content.text.length : 0,
  };
}

/** The parser slows down with depth, and walking its tree recurses. */
class ShallowHandler extends DomHandler {
  override onopentag(name: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > MAX_DEPTH) {
      const message = `This feed nests more than ${MAX_DEPTH} levels deep, so it is broken. Look for the site's own pages.`;
      throw new WebError('too_large', message);
    }
    super.onopentag(name, attributes);
  }
}

function parseXml(xml: string): Element | undefined {
  const handler = new ShallowHandler(undefined, { xmlMode: true });
  new Parser(handler, { xmlMode: true }).end(xml);
  return handler.root.children.find(isElement);
}

/** RSS or Atom as a list of entries. The main view has their summaries, and the whole view their full text too. */
export function readFeed(xml: string, url: string, view: View): Page {
  const root = parseXml(xml);
  const channel = child(root, 'channel') ?? root;
  const base = root ? resolveBase(root, url) : url;
  // RSS 1.0 puts its items beside the channel.
  const items = [...new Set([channel, root])].flatMap((parent) =>
    children(parent, 'item').concat(children(parent, 'entry')),
  );
  const entries = items.map((item) => readEntry(item, base, view));
  const title = readField(child(channel, 'title'));
  const about = convertBody(child(channel, 'description', 'subtitle'), base).text;
  const blocks = [title && `# ${escapeInline(title)}`, about].concat(entries.map((entry) => entry.text));
  const omittedLength = sumBy(entries, (entry) => entry.omittedLength);
  const notices = entries.length === 0 ? [notice('empty', 'The feed has no entries.')] : [];
  if (omittedLength > 0)
    notices.push(notice('content_omitted', "These are summaries; `wholePage` gives the entries' full text."));
  return newPage(url, 'feed', {
    title,
    metadata: { language: readField(child(channel, 'language')) || undefined },
    text: dropInvisible(blocks.filter(Boolean).join('\n\n')),
    isMarkdown: true,
    links: uniqueLinks(entries.flatMap((entry) => entry.links)),
    omittedLength,
    notices,
  });
}
