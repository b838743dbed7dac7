// What a page says about itself. title.ts finds the headline; author.ts, dates.ts and product/ each weigh the page's
// structured data (schema-org.ts, microdata.ts), its meta tags (head-data.ts) and the lines near that headline (lines.ts).

import type { PageMetadata } from '../../core/metadata.js';
import { oneLine } from '../../core/text.js';
import type { Document } from '../dom/tree.js';
import type { SegmentedPage } from '../segmented-page.js';
import { firstText } from '../values/schema-org.js';
import { readAuthor } from './author.js';
import { readDates } from './dates.js';
import { type HeadData, metaValues } from './head-data.js';
import { PageContext } from './page-context.js';
import { readProduct } from './product/product.js';

export interface Metadata extends PageMetadata {
  title: string;
}

/** The most characters of each text. */
const LIMITS = { author: 200, date: 40, modified: 40, language: 40, description: 500, siteName: 100 };
/** A longer URL is left out, since a part of one is another URL. */
const MAX_CANONICAL = 2000;

function readLanguage({ root }: Document, { meta }: HeadData): string {
  const declared =
    root.attribute('lang') || root.attribute('xml:lang') || meta.get('content-language') || meta.get('og:locale');
  return /^\s*([a-z]{2,3}(?:[-_][a-z\d]{2,8}){0,3})\b/i.exec(declared ?? '')?.[1]?.replaceAll('_', '-') ?? '';
}

export function readMetadata({ document, head, blocks, urls }: SegmentedPage): Metadata {
  const language = readLanguage(document, head);
  const address = [urls.absolute(''), head.meta.get('og:url') ?? ''].find((url) => URL.canParse(url));
  const page = new PageContext(document, head, blocks, address ? new URL(address) : undefined, language);
  const product = readProduct(page);
  const descriptions = metaValues(head, ['description', 'og:description', 'twitter:description']);
  const texts: Pick<PageMetadata, keyof typeof LIMITS> = {
    // The names and dates on a product's page are those of its reviews and deliveries.
    ...(!product && { author: readAuthor(page), ...readDates(page) }),
    language,
    description: descriptions.find((text) => text.trim()) ?? firstText(page.works[0], 'description'),
    siteName: page.titles.siteName,
  };
  const metadata: Metadata = { title: page.titles.title };
  for (const key of Object.keys(LIMITS) as (keyof typeof LIMITS)[]) {
    const line = oneLine(texts[key] ?? '', LIMITS[key]);
    if (line) metadata[key] = line;
  }
  if (urls.canonical && urls.canonical.length <= MAX_CANONICAL) metadata.canonical = urls.canonical;
  if (product) metadata.product = product;
  return metadata;
}
