import { HashedNames } from './attributes.js';

// The bits of `Tag.flags` and `Element.flags`. Each comment describes an element that has the bit.
/** Starts a new block of text. */
export const BLOCK = 1;
export const VOID = 1 << 1;
/** Shows no text of the page. */
export const UNSEEN = 1 << 2;
/** An end tag inside such an element cannot close an element outside it. */
export const SCOPE = 1 << 3;
export const HEADING = 1 << 4;
export const TABLE = 1 << 5;
export const TABLE_PART = 1 << 6;
export const PRE = 1 << 7;
export const CODE = 1 << 8;
/** A region of a page, as opposed to a part of a text. */
export const LANDMARK = 1 << 9;
export const LIST = 1 << 10;
export const IMAGE = 1 << 11;
export const CONTROL = 1 << 12;
/** Inline formatting. Its end tag closes it even if a block opened inside it is still open. */
export const FORMATTING = 1 << 13;
export const ANCHOR = 1 << 14;
export const TIME = 1 << 15;
export const BREAK = 1 << 16;
/** A superscript or subscript. */
export const SCRIPT = 1 << 17;
export const STRIKE = 1 << 18;
/** Shows another document, or a recording. */
export const EMBED = 1 << 19;
/** An icon, or a label for screen readers. It has no text, but may stand for a word. Set by `keepVisible`. */
export const GLYPH = 1 << 20;
/** A tooltip or side note written inside its sentence. Set by `keepVisible`. */
export const INLINE_NOTE = 1 << 21;
/** Its content is text up to its end tag, whatever it looks like. */
export const RAW_TEXT = 1 << 22;
/** Listed in the `Document`'s `head`, `links` or `templates`. */
export const INDEXED = 1 << 23;
/** An outline in a drawing. */
export const SHAPE = 1 << 24;
/** A custom element, or one with a namespace prefix. */
export const CUSTOM = 1 << 25;

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const TABLE_PARTS = 'caption thead tbody tfoot tr td th';
const LANDMARKS = 'article aside footer header main nav';

const GROUPS: [number, string][] = [
  [BLOCK, `${HEADINGS} ${TABLE_PARTS} ${LANDMARKS} address blockquote center dd details dialog dir div dl dt fieldset`],
  [
    BLOCK,
    'figcaption figure form hgroup hr legend li listing menu ol p plaintext pre search section summary table ul xmp',
  ],
  [VOID, 'area base basefont br col embed frame hr img input keygen link meta param source track wbr'],
  [UNSEEN, 'area audio base canvas col colgroup datalist embed frame iframe link meta noembed noframes param rp rt'],
  [UNSEEN, 'script select source style template textarea title track video'],
  [SCOPE, 'caption object table td template th'],
  [HEADING, HEADINGS],
  [TABLE, 'table'],
  [TABLE_PART, TABLE_PARTS],
  [PRE, 'listing plaintext pre xmp'],
  [CODE, 'code kbd samp tt'],
  [LANDMARK, LANDMARKS],
  [LIST, 'dir menu ol ul'],
  [IMAGE, 'img'],
  [CONTROL, 'button input select textarea'],
  [FORMATTING, 'a b big code em font i nobr s small strike strong tt u'],
  [ANCHOR, 'a'],
  [TIME, 'time'],
  [BREAK, 'br'],
  [SCRIPT, 'sub sup'],
  [STRIKE, 'del s strike'],
  [EMBED, 'amp-iframe amp-video amp-youtube audio canvas embed iframe lite-vimeo lite-youtube object video'],
  [EMBED, 'mux-player mux-video video-js'],
  [RAW_TEXT, 'iframe noembed noframes plaintext script style textarea title xmp'],
  [INDEXED, 'area base frame iframe link meta script style template title'],
  [SHAPE, 'circle ellipse line path polygon polyline rect stop'],
  [0, 'body foreignobject g head html ins label math meter mjx-container noscript optgroup option picture progress q'],
  [0, 'slot span svg text use #suspense'],
  [0, 'abbr bdi cite clippath defs mark symbol tspan var'],
];

export interface Tag {
  readonly name: string;
  readonly flags: number;
  /** A small number that no other tag of the page has. */
  readonly index: number;
}

const TAGS = new Map<string, Tag>();
for (const [flag, names] of GROUPS) {
  for (const name of names.split(' ')) {
    const { flags = 0, index = TAGS.size } = TAGS.get(name) ?? {};
    TAGS.set(name, { name, flags: flags | flag, index });
  }
}
const TAGS_BY_HASH = new HashedNames(TAGS);

export const KNOWN_TAGS = TAGS.size;

/** The tag with a lower-case name. */
export function tagNamed(name: string): Tag {
  return TAGS.get(name) ?? { name, flags: 0, index: -1 };
}

/** Gives each tag name of one page a single `Tag`. */
export class TagNames {
  readonly #custom = new Map<string, Tag>();

  /** The tag written at `[start, end)` of `html`, whose name has `hash`. */
  find(hash: number, html: string, start: number, end: number): Tag {
    const known = TAGS_BY_HASH.get(hash);
    if (known && known.name.length === end - start) return known;
    const name = html.slice(start, end).toLowerCase();
    let tag = this.#custom.get(name);
    if (!tag) {
      tag = { name, flags: /[-:]/.test(name) ? CUSTOM : 0, index: KNOWN_TAGS + this.#custom.size };
      this.#custom.set(name, tag);
    }
    return tag;
  }
}
