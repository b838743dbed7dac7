import { readFileSync } from 'node:fs';
import { packageFile } from '../../core/package-files.js';
import type { ConvertOptions, Page } from '../../core/page.js';
import type { RecognisedPage } from '../../formats/pdf/types.js';
import type { RecognisedStore } from '../scans/scan-reader.js';
import type { Cache, CachePlacement, CacheRead } from './cache.js';
import { type CacheEntry, digest, NO_BODY } from './store.js';

/** The build writes this hash of the extractor's code and model. */
export const CONVERTER_VERSION = readFileSync(packageFile('dist/converter-version.txt'), 'utf8');

/** All that a conversion reads, with the body as its hash. */
interface ConversionInput {
  url: string;
  contentType?: string;
  bodyHash: string;
}

export function conversionKey({ url, contentType, bodyHash }: ConversionInput, options: ConvertOptions): string {
  const { view, selector, withMain } = options;
  return digest('conversion', CONVERTER_VERSION, url, contentType, bodyHash, view, selector, Boolean(withMain));
}

/** Pages by what they were converted from. An entry never goes stale, and only a holder of the body can find it. */
export class ConversionCache {
  constructor(private readonly cache: Cache) {}

  async get(input: ConversionInput, options: ConvertOptions, read: CacheRead): Promise<Page | undefined> {
    return (await this.cache.get<CacheEntry & { page: Page }>(conversionKey(input, options), read))?.page;
  }

  /** The pages of one PDF that OCR has read. Each entry names its URL, by which a purge finds it. */
  recognisedPages({ url, bodyHash }: ConversionInput, placement: CachePlacement): RecognisedStore {
    const key = (number: number, languages: string[]): string =>
      digest('ocr', CONVERTER_VERSION, url, bodyHash, number, languages);
    return {
      get: async (number, languages) =>
        (await this.cache.get<CacheEntry & { found: RecognisedPage }>(key(number, languages), placement))?.found,
      put: (number, languages, found) =>
        this.cache.put(key(number, languages), { url, found, body: NO_BODY }, placement),
    };
  }

  /** A page that has its main view too is stored for both, so that a fetch after a grep does not parse it again. */
  async put(input: ConversionInput, options: ConvertOptions, page: Page, placement: CachePlacement): Promise<void> {
    await Promise.all([
      this.cache.put(conversionKey(input, options), { page, body: NO_BODY }, placement),
      page.main && this.put(input, { view: 'main', selector: options.selector }, page.main.page, placement),
    ]);
  }
}
