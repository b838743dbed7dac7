// The public types of `explain`. They import nothing, so that they compile on their own.

/**
 * Why a block is kept or dropped. The block:
 * - `score`: scored above or below the page's threshold.
 * - `title`, `lead`: is the main heading, or the summary or price under it.
 * - `heading`, `caption`: heads kept text, or names a kept code sample, formula or table.
 * - `between_content`: stands among kept text, and is code, a formula, a table, or a short stretch with few links.
 * - `list`, `accordion`: belongs to a list or definition that is mostly kept, or to a kept question or group of tabs.
 * - `footnote`: is a note that kept text refers to.
 * - `image`: is a picture, which goes with the text around it.
 * - `document_body`, `outside_body`: lies inside or outside the body of a manual, or of a plain page with few styles.
 * - `boilerplate`: is marked up as a cookie banner, an advertisement, a sign-up box or a dialog; in a manual or a plain
 *   page, also as navigation.
 * - `duplicate`: repeats a kept paragraph, and the model is not sure of it.
 * - `no_content`, `only_block`: is on a page that is only a header and footer, or is the page's only text.
 * - `structure`: was decided when the page was read as an article, a thread, a listing or a product's page.
 */
export type BlockReason =
  | 'score'
  | 'title'
  | 'boilerplate'
  | 'duplicate'
  | 'no_content'
  | 'only_block'
  | 'document_body'
  | 'outside_body'
  | 'footnote'
  | 'accordion'
  | 'list'
  | 'between_content'
  | 'caption'
  | 'lead'
  | 'heading'
  | 'image'
  | 'structure';

/** What one feature did to a block's score. */
export interface FeatureEffect {
  /** The feature's name in the model's table, such as `parent.linkDensity`. */
  name: string;
  /** Its value for the block, rounded as the model reads it. */
  value: number;
  /** The log-odds that it added to the score: positive toward keeping the block, negative toward dropping it. */
  effect: number;
}

/** One block of a page, with its fate. */
export interface ExplainedBlock {
  /** A `term` opens a definition, and an `image` is a picture or an embed. */
  kind: 'paragraph' | 'heading' | 'term' | 'code' | 'math' | 'table' | 'image';
  /** Its element and the two around it, as a CSS selector. */
  element: string;
  /** Its words, with no markup; for a picture, its alt text. */
  text: string;
  /** Whether it is part of the main content. */
  kept: boolean;
  /** The step that decided. */
  reason: BlockReason;
  /** The model's probability that it is main content. Absent for a picture, and where rules alone select. */
  score?: number;
  /** The features that did most to make its score high or low, strongest first. Empty where there is no score. */
  features: FeatureEffect[];
}
