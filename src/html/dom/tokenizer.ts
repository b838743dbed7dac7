import { AttributeTable, EMPTY_HASH, extendHash } from './attributes.js';
import { type Tag, TagNames } from './tags.js';

/** Receives the tokens of a page. Positions are offsets into it, and character references are left undecoded. */
export interface TokenSink {
  text(start: number, end: number): void;
  /** The tag's attributes are the table's entries from `firstAttribute` on. True if its content is raw text. */
  startTag(tag: Tag, firstAttribute: number, isSelfClosing: boolean): boolean;
  endTag(tag: Tag): void;
  comment(start: number, end: number): void;
  /** False where CDATA sections do not exist, which is everywhere but in XML, SVG and MathML. */
  allowsCdata(): boolean;
  cdata(start: number, end: number): void;
}

/** Further attributes of one tag are ignored, which bounds the time to look one up. */
const MAX_ATTRIBUTES = 256;

const SPACE = 32;
const EXCLAMATION = 33;
const QUOTE = 34;
const APOSTROPHE = 39;
const SLASH = 47;
const LESS_THAN = 60;
const EQUALS = 61;
const GREATER_THAN = 62;
const QUESTION = 63;

const COMMENT_END = /--!?>/g;
const RAW_TEXT_ENDS = new Map<string, RegExp>();

function isLetter(code: number): boolean {
  return (code | 32) >= 97 && (code | 32) <= 122;
}

function endsName(code: number): boolean {
  return code <= SPACE || code === GREATER_THAN || code === SLASH;
}

/** The HTML standard's tokenizer for a page held in one string. It crosses text, scripts and values by `indexOf`. */
export class Tokenizer {
  readonly attributes: AttributeTable;
  readonly #html: string;
  readonly #sink: TokenSink;
  readonly #tagNames = new TagNames();
  #at = 0;

  constructor(html: string, sink: TokenSink) {
    this.attributes = new AttributeTable(html);
    this.#html = html;
    this.#sink = sink;
  }

  run(): void {
    const html = this.#html;
    let textStart = 0;
    for (let open = html.indexOf('<'); open >= 0 && open + 1 < html.length; open = this.#nextTag()) {
      const next = html.charCodeAt(open + 1);
      this.#at = open + 1;
      if (!isLetter(next) && next !== SLASH && next !== EXCLAMATION && next !== QUESTION) continue;
      if (open > textStart) this.#sink.text(textStart, open);
      if (next === SLASH) this.#readEndTag();
      else if (isLetter(next)) this.#readStartTag();
      else this.#readDeclaration();
      textStart = this.#at;
    }
    if (textStart < html.length) this.#sink.text(textStart, html.length);
  }

  /** The position of the next `<`. Most tags directly follow another, so one character is checked before `indexOf` is called. */
  #nextTag(): number {
    const at = this.#at;
    return at < this.#html.length && this.#html.charCodeAt(at) === LESS_THAN ? at : this.#html.indexOf('<', at);
  }

  /** The position of the next `text`, or the end of the page. */
  #find(text: string, from: number): number {
    const found = this.#html.indexOf(text, from);
    return found < 0 ? this.#html.length : found;
  }

  #readTagName(): Tag {
    const html = this.#html;
    const start = this.#at;
    let at = start;
    let hash = EMPTY_HASH;
    for (; at < html.length; at++) {
      const code = html.charCodeAt(at);
      if (endsName(code)) break;
      hash = extendHash(hash, code);
    }
    this.#at = at;
    return this.#tagNames.find(hash, html, start, at);
  }

  #readStartTag(): void {
    const html = this.#html;
    const tag = this.#readTagName();
    const first = this.attributes.length;
    let isSelfClosing = false;
    while (this.#at < html.length) {
      const code = html.charCodeAt(this.#at);
      if (code === GREATER_THAN) {
        this.#at++;
        if (this.#sink.startTag(tag, first, isSelfClosing)) this.#readRawText(tag);
        return;
      }
      isSelfClosing = code === SLASH;
      if (code <= SPACE || code === SLASH) this.#at++;
      else this.#readAttribute(this.attributes.length - first < MAX_ATTRIBUTES);
    }
  }

  #readAttribute(isKept: boolean): void {
    const html = this.#html;
    const { length } = html;
    const nameStart = this.#at;
    let at = nameStart;
    let hash = EMPTY_HASH;
    for (; at < length; at++) {
      const code = html.charCodeAt(at);
      if (endsName(code) || (code === EQUALS && at > nameStart)) break;
      hash = extendHash(hash, code);
    }
    const nameEnd = at;
    while (at < length && html.charCodeAt(at) <= SPACE) at++;
    let start = at;
    let end = at;
    if (at < length && html.charCodeAt(at) === EQUALS) {
      at++;
      while (at < length && html.charCodeAt(at) <= SPACE) at++;
      const quote = at < length ? html.charCodeAt(at) : 0;
      if (quote === QUOTE || quote === APOSTROPHE) {
        start = at + 1;
        end = this.#find(quote === QUOTE ? '"' : "'", start);
        at = end + 1;
      } else {
        start = at;
        while (at < length && html.charCodeAt(at) > SPACE && html.charCodeAt(at) !== GREATER_THAN) at++;
        end = at;
      }
    }
    this.#at = at;
    if (isKept) this.attributes.add(hash, nameStart, nameEnd, start, end);
  }

  #readRawText({ name }: Tag): void {
    const endTag = RAW_TEXT_ENDS.get(name) ?? new RegExp(`</${name}(?=[\\s/>])`, 'gi');
    RAW_TEXT_ENDS.set(name, endTag);
    endTag.lastIndex = this.#at;
    const isClosed = name !== 'plaintext' && endTag.test(this.#html);
    const end = isClosed ? endTag.lastIndex - name.length - 2 : this.#html.length;
    if (end > this.#at) this.#sink.text(this.#at, end);
    this.#at = end;
  }

  #readEndTag(): void {
    const html = this.#html;
    if (++this.#at < html.length && isLetter(html.charCodeAt(this.#at))) this.#sink.endTag(this.#readTagName());
    const isNext = this.#at < html.length && html.charCodeAt(this.#at) === GREATER_THAN;
    this.#at = (isNext ? this.#at : this.#find('>', this.#at)) + 1;
  }

  /** A comment, a CDATA section, or a doctype or the like, which carries nothing. */
  #readDeclaration(): void {
    const html = this.#html;
    const at = this.#at;
    if (html.startsWith('!--', at)) {
      // The opening dashes may be the closing ones too, as in `<!-->`.
      COMMENT_END.lastIndex = at + 1;
      this.#at = COMMENT_END.test(html) ? COMMENT_END.lastIndex : html.length;
      this.#sink.comment(at + 3, this.#at - 3);
    } else if (html.startsWith('![CDATA[', at) && this.#sink.allowsCdata()) {
      const end = this.#find(']]>', at);
      this.#sink.cdata(at + 8, end);
      this.#at = end + 3;
    } else this.#at = this.#find('>', at) + 1;
  }
}
