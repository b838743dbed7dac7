import type { Failure } from './errors.js';
import type { EncodedImage } from './image.js';
import type { PageMetadata } from './metadata.js';
import type { Notice } from './notice.js';

export interface Link {
  /** Absolute, http or https, with its fragment. */
  url: string;
  text: string;
  nofollow?: boolean;
  /** Its `hreflang`. */
  language?: string;
}

/** Where a URL's `#id` leads: the offset in the Markdown of the block that holds it. */
export interface Anchor {
  id: string;
  index: number;
}

/** A definition, such as an API entry: its term is `[start, termEnd)` in the Markdown, and its body runs to `end`. */
export interface Definition {
  start: number;
  termEnd: number;
  end: number;
}

export type Format =
  | 'html'
  | 'markdown'
  | 'text'
  | 'json'
  | 'csv'
  | 'notebook'
  | 'openapi'
  | 'feed'
  | 'pdf'
  | 'docx'
  | 'xlsx'
  | 'pptx'
  | 'doc'
  | 'xls'
  | 'ppt'
  | 'odt'
  | 'ods'
  | 'odp'
  | 'rtf'
  | 'epub'
  | 'email'
  | 'mht'
  | 'image';

/** Which text is wanted: the main content, everything visible, or the source. */
export type View = 'main' | 'whole' | 'raw';

/** All that decides what a body converts to. */
export interface ConvertOptions {
  view: View;
  /** A CSS selector: convert only what matches. */
  selector?: string;
  /** With the whole view, also give the main one, so that grep needs no second parse. */
  withMain?: boolean;
}

export interface MainView {
  page: Page;
  /** For each block that both views have, in order: its start and end in the whole view, then in the main one. */
  blocks: [wholeStart: number, wholeEnd: number, mainStart: number, mainEnd: number][];
}

/** A sign-in form in the main column of a page that has little else. */
export interface SignInForm {
  /** Its button's words, in lower case. */
  label: string;
  /** It surely signs in, and the page has next to no text beside it. Otherwise it takes a redirect or a status to tell. */
  isAlone: boolean;
}

/** Where a manual publishes the data behind its search box. */
export interface SearchData {
  format: 'sphinx' | 'mkdocs' | 'mdbook' | 'javadoc' | 'rustdoc' | 'doxygen' | 'llms-full';
  /** The manual's folder, to which the data's files and pages are relative. */
  root: string;
  /** The data's file, if its name is not the usual one. */
  file?: string;
  /** Pages are at `name/`, not at `name.html`. */
  hasFolderUrls?: boolean;
}

/** A viewer of API descriptions on a page, such as Swagger UI, and where its settings may be. */
export interface ApiViewer {
  /** What the addresses in its settings are relative to. */
  base: string;
  /** The source of the inline scripts that may set it up, and its attributes as JSON. */
  settings: string[];
  scriptUrls: string[];
  /** The page has no text of its own beside the viewer, but for the few words in `label`. */
  isAlone: boolean;
  label: string;
}

/** The numbers of a PDF's pages that have a picture in place of text, by whether OCR has read them. */
export interface Scans {
  read: number[];
  unread: number[];
}

/** A converted document. Plain data, so that it crosses threads, the cache and Redis. */
export interface Page {
  url: string;
  format: Format;
  title: string;
  metadata: PageMetadata;
  /** The whole text of the view. Every offset counts its UTF-16 code units. */
  text: string;
  /** False for source code, JSON and the raw view, where `#` and backslashes mean nothing. */
  isMarkdown: boolean;
  anchors: Anchor[];
  /** The anchor at which reading starts if the URL has no fragment, where its path or query names a place. */
  opensAt?: string;
  definitions: Definition[];
  /** From the whole page, navigation included; each URL once. */
  links: Link[];
  /** The URL that continues this page, from a pager, `rel="next"` or a `Link` header. */
  nextPage?: string;
  /** `nextPage` is the next document of a series, such as a manual's next chapter, and not the rest of this one. */
  nextIsSeparate?: boolean;
  /** The page's robots metadata asks that its links be left alone. */
  nofollow?: boolean;
  searchData?: SearchData;
  apiViewer?: ApiViewer;
  /** Characters of visible text that the main view left out. */
  omittedLength: number;
  /** A meta refresh that a browser would follow at once. */
  redirect?: string;
  /** The page has scripts and next to no text of its own. */
  shell?: boolean;
  /** The linked style sheets that may strike a price or hide a stock line, and that this conversion did not have. */
  styleSheets?: string[];
  /** The files that an API description's `$ref`s name, and that this conversion did not have. */
  referencedFiles?: string[];
  /** The text is still to be read by native code, which a thread may not run. */
  needsAnydoc?: boolean;
  /** The pages of this long PDF are still to be read, by several threads. */
  needsPdfShares?: boolean;
  /** This PDF has only its `scans` and metadata so far, so that it is laid out once, after OCR. */
  needsLayout?: boolean;
  /** With `needsLayout`: what the thread read of the PDF. `runConversion` takes it off, and keeps it for the layout. */
  pdfShare?: Uint8Array;
  /** The page is a bot wall or CAPTCHA in place of content; the value names the kind. */
  challenge?: string;
  signIn?: SignInForm;
  /** `selector` matched nothing visible, so `text` is empty. A fetch fails with this; a crawl still follows the links. */
  unmatched?: Failure;
  scans?: Scans;
  /** Why a PDF has no text. A load fails with this, unless it asks for a page's picture. */
  noText?: Failure;
  image?: EncodedImage;
  notices: Notice[];
  /** Names the code that made a loaded page. Only texts from the same code are compared for changes. */
  madeBy?: string;
  /** The main view of the same parse, if `withMain` asked for it and it can differ. */
  main?: MainView;
}
