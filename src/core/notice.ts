import type { NoticeCode } from './notice-codes.js';
import { pluralize } from './text.js';

/** A warning: what a result left out or changed, and the argument that gets it. */
export interface Notice {
  /** Stable across releases, such as `content_omitted`. docs/tools.md lists the codes. */
  code: string;
  /**
   * One line that holds nothing a site chose. It names arguments and calls in backticks, as the library spells them,
   * and `spellNames` gives them as another front end does.
   */
  text: string;
  /** The page's own words that `text` speaks of, such as a button's label. One line, and untrusted. */
  quote?: string;
  /** The counts in `text`, by name, for a caller that adds notices up or words them itself. */
  values?: Record<string, number>;
}

/** The two forms in which a public result gives its warnings. */
export interface Warnings {
  /** The text of each notice. */
  warnings: string[];
  /** Each warning with its stable code. */
  notices: Notice[];
}

/** The notices of a page whose counts add up across a crawl. */
const COUNTED = {
  content_omitted: ({ omitted, total }: Omission) =>
    `Left out ${omitted} characters (${Math.min(99, Math.round((100 * omitted) / total))}% of the page's text) as not main content; \`wholePage\` gives everything.`,
  no_main_content: ({ total }: Omission) =>
    `Found no main content, only ${total} characters of menus and footers; \`wholePage\` gives them.`,
};

/** Characters of visible text. */
type Omission = { omitted: number; total: number };

export function notice(code: NoticeCode, text: string, values?: Notice['values']): Notice {
  return { code, text, ...(values && { values }) };
}

export function omissionNotice(code: keyof typeof COUNTED, values: Omission): Notice {
  return notice(code, COUNTED[code](values), values);
}

/** Sums up the notices of many pages: one for each kind, which says how many pages had it. */
export class NoticeTally {
  readonly #kinds = new Map<string, { first: Notice; pages: number; sums: Record<string, number>; differ: boolean }>();

  add(notices: Notice[]): void {
    for (const [key, each] of new Map(notices.map((each) => [`${each.code} ${Boolean(each.values)}`, each]))) {
      const kind = this.#kinds.get(key) ?? { first: each, pages: 0, sums: {}, differ: false };
      kind.pages++;
      kind.differ ||= each.text !== kind.first.text;
      for (const [name, value] of Object.entries(each.values ?? {})) kind.sums[name] = (kind.sums[name] ?? 0) + value;
      this.#kinds.set(key, kind);
    }
  }

  notices(): Notice[] {
    return [...this.#kinds.values()].map(({ first: { code, text, values }, pages, sums, differ }) => {
      const word = values && pages > 1 && COUNTED[code as keyof typeof COUNTED];
      // One page's details must not pass for those of all.
      const rest = word ? ` in all: ${word(sums as Omission)}` : `${differ ? ', of which one says' : ''}: ${text}`;
      return { code, text: `On ${pluralize(pages, 'page')}${rest}`, values: { ...sums, pages } };
    });
  }
}

export function toWarnings(notices: Notice[]): Warnings {
  return { warnings: notices.map(({ text }) => text), notices };
}
