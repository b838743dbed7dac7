import type { Page } from '../core/page.js';
import { parse } from './dom/parse.js';
import type { Document } from './dom/tree.js';
import { segmentPage } from './segmented-page.js';
import { collectLinks, UrlResolver } from './write/urls.js';
import { anchorsOf, definitionsOf, write } from './write/write.js';

/** Gives the target of an address that leads within the file; empty for none. */
type Locate = (address: string) => string;

class EmbeddedUrls extends UrlResolver {
  readonly #locate: Locate;

  constructor(document: Document, locate: Locate) {
    super(document, '');
    this.#locate = locate;
  }

  override target(written: string): string {
    const address = written.trim();
    return /^(?!cid:|file:)[a-z][a-z\d+.-]*:/i.test(address) ? super.target(address) : this.#locate(address);
  }
}

/** Converts all of an HTML document that is packed in a file, such as a book's chapter, and so has no address of its own. */
export function convertEmbedded(
  html: string,
  locate: Locate = () => '',
): Pick<Page, 'text' | 'links' | 'anchors' | 'definitions'> & { hasHeading: boolean } {
  const document = parse(html);
  const urls = new EmbeddedUrls(document, locate);
  const links = collectLinks(document, urls);
  const page = segmentPage(document, '', urls);
  const written = write(page.blocks, new Uint8Array(page.blocks.length).fill(1), page);
  return {
    text: written.text,
    links,
    anchors: anchorsOf(page, written),
    definitions: definitionsOf(page, written),
    hasHeading: page.blocks.some(({ kind }) => kind === 'heading'),
  };
}
