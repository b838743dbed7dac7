// What the class names of frameworks, highlighters, editors and shop themes mean. Utility classes that stand for one
// CSS declaration are in `style/utilities.ts`.

// The bits of `Element.classFlags`. Each comment describes an element that has the bit.
/** Hidden by a CSS framework's convention, until a script or a click shows it. */
export const HIDES = 1;
/** No part of the text: an edit link, a preview, a compiler's remark. */
export const DECORATIVE = 1 << 1;
/** Part of an accordion, a spoiler or a "read more". */
export const FOLD = 1 << 2;
export const PANEL = 1 << 3;
export const TAB_BAR = 1 << 4;
export const GUTTER = 1 << 5;
export const COPY = 1 << 6;
export const MATH = 1 << 7;
export const CODE_LINE = 1 << 8;
export const SIGNATURE = 1 << 9;
export const ICON = 1 << 10;
/** Named after screen readers, which may mean that it is for them alone. */
export const SR_NAMED = 1 << 11;
export const ADMONITION = 1 << 12;
/** Shown only on narrow screens, nearly always as a second copy of something. */
const NARROW = 1 << 13;
/** Shown at some screen width, whatever else the class list says. */
export const RESPONSIVE = 1 << 14;
/** For screen readers alone. */
export const SR_ONLY = 1 << 15;
/** Its text is the name of an icon, which a font draws. */
export const LIGATURE = 1 << 16;
/** A tooltip, or the term that has one. */
export const TOOLTIP = 1 << 17;
/** A note that is written inside its sentence and shown beside it. */
export const SIDENOTE = 1 << 18;
export const DIFF_REMOVED = 1 << 19;
export const DIFF_ADDED = 1 << 20;
export const OLD_PRICE = 1 << 21;
/** A figure that a script counts up to. */
export const COUNTER = 1 << 22;
/** Holds code, perhaps with no `pre`. */
export const CODE_BOX = 1 << 23;
export const RATING = 1 << 24;
/** Named as some kind of note, which may or may not be part of its sentence. */
export const NOTE_NAMED = 1 << 25;
/** The text of a code editor. */
export const EDITOR = 1 << 26;
/** An email address that a proxy has masked. */
export const MASKED = 1 << 27;

/** Whole class names, in lower case, by who writes them. */
const NAMES: [flag: number, bySource: Record<string, string>][] = [
  [
    HIDES,
    {
      common: 'hidden hide invisible display-none u-hidden',
      bootstrap: 'd-none',
      bulma: 'is-hidden',
      angular: 'ng-hide',
      webflow: 'w-condition-invisible',
      amazon: 'aok-hidden',
    },
  ],
  [
    SR_ONLY,
    {
      common: 'sr-only visually-hidden visuallyhidden screen-reader-only u-visually-hidden u-sr-only',
      wordpress: 'screen-reader-text',
      foundation: 'show-for-sr',
      drupal: 'element-invisible',
      amazon: 'a-offscreen',
      stackExchange: 'v-visible-sr',
    },
  ],
  [
    DECORATIVE,
    {
      mediawiki: 'mw-editsection mw-cite-backlink mw-jump-link',
      mathjax: 'mathjax_preview',
      sphinx: 'viewcode-link',
      rustdoc: 'hideme',
      tufte: 'margin-toggle',
      latexml: 'ltx_tag_note',
      twoslash: 'twoslash-popup-container twoslash-completion-list twoslash-meta-line twoslash-tag-line',
    },
  ],
  [
    NARROW,
    {
      common: 'hidden-desktop hide-desktop hide-on-desktop desktop-hide mobile-only',
      tailwind: 'sm:hidden md:hidden lg:hidden xl:hidden',
      bootstrap: 'd-sm-none d-md-none d-lg-none d-xl-none hidden-lg visible-xs hidden-md-up',
      shopify: 'large-up-hide medium-up--hide',
      elementor: 'elementor-hidden-desktop',
      foundation: 'show-for-small-only',
    },
  ],
  [
    PANEL,
    {
      common: 'tab-panel tabpanel tabs-panel tabs__panel',
      bootstrap: 'tab-pane',
      mkdocs: 'tabbed-block',
      sphinx: 'sd-tab-content',
      webflow: 'w-tab-pane',
    },
  ],
  [TAB_BAR, { common: 'tabs tab-labels', bootstrap: 'nav-tabs', mkdocs: 'tabbed-labels', webflow: 'w-tab-menu' }],
  [
    GUTTER,
    {
      common: 'gutter line-number linenumber',
      pygments: 'linenos lineno linenodiv',
      prism: 'line-numbers-rows react-syntax-highlighter-line-number',
      vitepress: 'line-numbers-wrapper',
      chroma: 'ln lnt',
      highlightJs: 'hljs-ln-numbers',
      github: 'blob-num',
      rouge: 'rouge-gutter',
      codeMirror: 'cm-gutters',
      crayon: 'crayon-nums',
    },
  ],
  [
    CODE_LINE,
    {
      common: 'line code-line',
      prism: 'token-line',
      expressiveCode: 'ec-line',
      codeMirror: 'cm-line',
      gitbook: 'highlight-line',
    },
  ],
  [
    CODE_BOX,
    {
      common: 'code codeblock code-block codebox sourcecode',
      forums: 'bbc_code bbcode_code codecontent',
      quill: 'ql-code-block-container',
    },
  ],
  [DIFF_REMOVED, { shiki: 'remove', expressiveCode: 'del', pygments: 'gd' }],
  [DIFF_ADDED, { shiki: 'add', expressiveCode: 'ins', pygments: 'gi' }],
  [
    MATH,
    {
      common: 'math latex tex equation formula',
      ckeditor: 'math-tex',
      canvas: 'equation_image',
      katex: 'katex katex-display',
      mathjax: 'mathjax mathjax_display mathjax_svg mathjax_svg_display mathjax_chtml mjx-chtml',
      mkdocs: 'arithmatex',
      mediawiki: 'mwe-math-element',
      github: 'js-inline-math js-display-math',
      quill: 'ql-formula',
    },
  ],
  [SIGNATURE, { sphinx: 'sig', rustdoc: 'code-header' }],
  [ADMONITION, { common: 'admonition callout alert', docbook: 'note tip important caution warning' }],
  [SIDENOTE, { common: 'footnote aside', latexml: 'ltx_note_content', substack: 'footnote-hovercard' }],
  [EDITOR, { codeMirror: 'cm-content' }],
  [MASKED, { cloudflare: '__cf_email__' }],
  [OLD_PRICE, { common: 'was' }],
  [COUNTER, { divi: 'percent-value' }],
];

/** Parts of class names, which themes and CSS modules put prefixes and suffixes around. */
const PATTERNS: [flag: number, pattern: RegExp][] = [
  [FOLD, /accordion|collaps|faq|spoiler|toggle|expand|answer|read-?more|disclosure/],
  [COPY, /copy(?!right)|clipboard/],
  [ICON, /icon|^(?:fa|bi|mdi|ri|ti|ph|bx|la|pi|lucide|feather)-/],
  [LIGATURE, /^material-(?:icons|symbols)|^google-symbols$|^mat-icon$/],
  [SR_NAMED, /sr-only|visually-?hidden|screen-?reader|hidden-accessible|assistive-text/],
  [RESPONSIVE, /^(?:\w+:)+(?:block|flex|grid|inline|table|contents|visible|not-sr)|^d-\w\w-(?!none)/],
  [TOOLTIP, /tool-?tip|popover|popper|popup|hover-?(?:card|info|text|content)/],
  [
    SIDENOTE,
    /(?:side|margin|inline)[-_]?note(?![-_]*(?:n[ur]|ref|toggle|mark|wrap))|footnote[-_]+(?:note|text|content|body)/,
  ],
  [DIFF_REMOVED, /delet(?:ed|ion)|removed|(?:diff|line|highlight)[-_]*(?:remove|del|minus)/],
  [DIFF_ADDED, /inserted|addition|added|(?:diff|line|highlight)[-_]*(?:add|ins|plus)/],
  [OLD_PRICE, /(?:old|was|original|previous|before|former|compare(?:[-_]?at)?)[-_]*price|compare[-_]?at/],
  [OLD_PRICE, /price(?:[-_]*item)?[-_]*(?:old|was|original|previous|before|former|compare|strike|crossed)/],
  [COUNTER, /count-?(?:er|up|to)|odometer/],
  [NOTE_NAMED, /note|annotation|gloss|^fn$/],
  [RATING, /stars?(?![a-z])|rating/],
];

/** Custom elements that mean what a class name would. */
export const FLAGS_BY_TAG = new Map([
  // Distill
  ['d-footnote', SIDENOTE],
  ['dt-fn', SIDENOTE],
  ['d-math', MATH],
  // MathLive
  ['math-field', MATH],
  ['math-span', MATH],
  // GitHub
  ['clipboard-copy', DECORATIVE],
  ['details-menu', DECORATIVE],
]);

/** Where editors and converters keep the TeX of a formula that they have drawn. */
export const TEX_ATTRIBUTES = 'latex tex formula math equation equation-content expr katex'
  .split(' ')
  .map((name) => `data-${name}`);
/** The state of a task in Tiptap, Lexical, Quill and Obsidian. */
export const TASK_ATTRIBUTES = ['data-checked', 'aria-checked', 'data-list', 'data-task'];
/** The attributes by which Amazon and rich-text editors mark struck text. */
export const STRIKE_ATTRIBUTES = ['data-a-strike', 'data-strike', 'data-strikethrough'];
/** The attributes that hold a counter's final value in jQuery countTo, Elementor and PureCounter, whose elements may start out empty. */
export const COUNTER_ATTRIBUTES = ['data-to', 'data-count-to', 'data-to-value', 'data-purecounter-end'];

/** The patterns from here on set no flag. Each is tested only on elements that other signs have singled out. */
export const PRICE_CLASS = /price|amount|money|cost|currency|preis|prix|precio/i;
export const CENTS_CLASS =
  /(?<!per|re|ac|des)cents?(?![a-z])|centimes|centavos|fraction|decimal|\bdec\b|pence|penny|minor|mantissa/i;
/** The part of a tooltip that pops up, as opposed to its term. */
export const POPUP_CLASS =
  /(?:tip|popover|popup|hover)[-_]*(?:text|content|body|inner|bubble|box|panel|info|card)|__popper/i;
export const CODE_TITLE_CLASS = /title|header|file-?name|label|toolbar|caption|\blang\b|language-id/i;
/** The class or id of a post's text in vBulletin, phpBB and SMF. */
export const POST_TEXT_NAME = /(?:^|\s)(?:post|message|msg|comment)[_-]?(?:body|text|content|message|msg)|^post$/i;
export const FORMULA_IMAGE_CLASS = /latex|math|formula|equation|\btex\b/i;
/** The services that draw TeX, and the folders in which converters keep what they drew. */
export const FORMULA_IMAGE_SOURCE = /latex|mathtex|mimetex|cht=tx|[?&](?:tex|math)=|\/(?:math|equations?|tex)\//i;
/** A list item's level, from 0, where an editor writes nested lists flat. Google Docs, Quill, Draft.js and Trix, in that order. */
export const LIST_LEVEL_CLASS =
  /(?:^|\s)(?:lst-kix_\w+-|ql-indent-|public-DraftStyleDefault-depth|(?:list-)?indent-(?:level-)?)(\d)(?:\s|$)/;
/** A list item's level in other editors' exports. Menus use such names too, so it is not trusted on items with links. */
export const LEVEL_CLASS = /(?:level|depth|lvl|indent)[-_]*(\d)(?:\s|$)/i;
/** The state of a task where no checkbox gives it: Notion, Confluence, Lexical, Evernote. */
export const TASK_DONE_CLASS = /(?:^|\s)(?:checkbox-on|checked|is-checked|\S*[a-z_-](?<!un)checked)(?:\s|$)/i;
export const TASK_OPEN_CLASS = /(?:^|\s)(?:checkbox-off|\S*unchecked)(?:\s|$)/i;

const FLAGS_BY_NAME = new Map<string, number>();
for (const [flag, bySource] of NAMES) {
  for (const name of Object.values(bySource).join(' ').split(' ')) {
    FLAGS_BY_NAME.set(name, flag | (FLAGS_BY_NAME.get(name) ?? 0));
  }
}
const ANY_PATTERN = new RegExp(PATTERNS.map(([, { source }]) => source).join('|'));

/** What one lower-case class name says. */
export function flagsForClass(name: string): number {
  let flags = FLAGS_BY_NAME.get(name) ?? 0;
  if (name.length < 3 || !ANY_PATTERN.test(name)) return flags;
  for (const [flag, pattern] of PATTERNS) if (pattern.test(name)) flags |= flag;
  return flags;
}

/** Settles what the names of one class list say together, for a wide screen. */
export function resolveClassFlags(flags: number): number {
  if (flags & RESPONSIVE) return flags & ~(HIDES | SR_NAMED);
  return flags & NARROW ? flags | DECORATIVE : flags;
}
