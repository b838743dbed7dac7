import { withoutAnchor, withoutFragment } from '../core/hosts.js';
import type { Anchor } from '../core/page.js';
import { lastAtOrBefore, type PageText } from '../core/page-text.js';
import { Structure } from '../markdown/structure.js';
import { pointerFragment, valueAt } from './json-pointer.js';
import { PageWords } from './page-words.js';
import { percentEncode, textDirective } from './text-fragment.js';

/** An id stands for the text up to this many characters below it, which a browser shows on the same screen. */
const MAX_ID_DISTANCE = 600;
const MAX_ID_LENGTH = 150;

/** Makes links to the places in one page: by a PDF's page, by the page's own id, or else by a text fragment. */
export class Places {
  readonly #structure: Structure;
  readonly url: string;
  #ids: Anchor[] | undefined;
  #words: PageWords | undefined;

  constructor(page: PageText | Structure) {
    this.#structure = page instanceof Structure ? page : new Structure(page);
    this.url = withoutAnchor(this.#structure.page.url ?? '');
  }

  /** A URL that opens a browser, or a fetch, at this offset. */
  linkTo(index: number): string {
    const { json, page } = this.#structure;
    if (json) return withoutFragment(this.url) + pointerFragment(json, valueAt(json, index));
    const { format } = page;
    const pdfPage = format === 'pdf' ? this.#structure.pdfPageAt(index) : undefined;
    if (pdfPage) return `${this.url}#page=${pdfPage}`;
    // A client-side route takes up the fragment, and only a text directive can follow it.
    const id = this.url.includes('#') ? undefined : this.#idAt(index);
    return id ? `${this.url}#${id.replace(/[^\p{L}\p{N}\p{M}_.:/=,@+$-]/gu, percentEncode)}` : this.quoteAt(index);
  }

  /** As `linkTo`, but always by the words there. */
  quoteAt(index: number): string {
    const { format, isMarkdown } = this.#structure.page;
    // A browser does not show a page's source.
    if (format === 'html' && !isMarkdown) return this.url;
    this.#words ??= new PageWords(this.#structure);
    const directive = textDirective(this.#words, index);
    return `${this.url}${directive && !this.url.includes('#') ? '#' : ''}${directive}`;
  }

  /** Gives each item the link to its offset. */
  link<Item extends { startIndex: number }>(items: Item[]): (Item & { link: string })[] {
    return items.map((item) => ({ ...item, link: this.linkTo(item.startIndex) }));
  }

  /** The nearest id above `index` in its section. Of several at one place, the one that spells the section's name. */
  #idAt(index: number): string | undefined {
    this.#ids ??= ownIds(this.#structure.page);
    const last = lastAtOrBefore(this.#ids, index, (anchor) => anchor.index);
    const nearest = this.#ids[last];
    const section = this.#structure.sectionAt(index);
    if (!nearest || nearest.index < Math.max(index - MAX_ID_DISTANCE, section?.start ?? 0)) return undefined;
    const first = lastAtOrBefore(this.#ids, nearest.index - 1, (anchor) => anchor.index) + 1;
    const name = letters(section?.name ?? '');
    const named = this.#ids.slice(first, last + 1).find(({ id }) => letters(id) && name.includes(letters(id)));
    return (named ?? nearest).id;
  }
}

/** What to print of a link beside its page's URL. Empty if it names no place, or is a JSON Pointer, which labels give. */
export function fragmentOf(link = ''): string {
  const fragment = /#.*/.exec(link)?.[0] ?? '';
  return fragment.startsWith('#/') && !fragment.includes(':~:') ? '' : fragment;
}

/** The ids that a browser would find, in the order of the text. */
function ownIds({ anchors, format, url = '', text }: PageText): Anchor[] {
  // A site that sends Markdown in place of its HTML may give the headings there any ids, or none.
  const hasGuessedIds = format === 'markdown' && !/\.(?:mdx?|markdown)(?:$|\?)/i.test(url);
  const declared = hasGuessedIds && new Set(text.match(/(?<=\{ ?#)[^\s{}]+/g));
  const firstPlaces = new Map(anchors.toReversed().map(({ id, index }) => [id, index]));
  return anchors
    .filter(({ id, index }) => firstPlaces.get(id) === index && !firstPlaces.has(`user-content-${id}`))
    .filter(({ id }) => id.length <= MAX_ID_LENGTH && !/^$|^[/!]|:~:|%/.test(id) && (!declared || declared.has(id)))
    .sort((a, b) => a.index - b.index);
}

function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
