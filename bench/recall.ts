import { measureCrawlCost } from './recall/crawl-cost.js';
import { addManuals } from './recall/manuals.js';
import { loadMiniSearch } from './recall/minisearch.js';
import { measureQuality } from './recall/quality.js';
import { measureSpeed, multiply } from './recall/speed.js';
import { Stage } from './support/stage.js';

const COPIES = 10;

/** `--only` takes any of quality, speed, large (ten times the manuals) and crawl, with commas between. */
export function run({
  manuals,
  only = 'quality,speed,large,crawl',
}: {
  manuals: string;
  only?: string;
}): Promise<void> {
  const parts = only.split(',');
  return Stage.use(async (stage) => {
    const site = await stage.site(manuals);
    if (parts.includes('crawl')) await measureCrawlCost(stage, site);
    if (parts.every((part) => part === 'crawl')) return;
    const indexed = await addManuals(stage, site);
    const peer = parts.includes('quality') || parts.includes('speed') ? loadMiniSearch(indexed) : undefined;
    if (peer && parts.includes('quality')) await measureQuality(indexed, site, peer);
    if (parts.includes('speed')) await measureSpeed(indexed, peer);
    if (!parts.includes('large')) return;
    await multiply(indexed, COPIES);
    await measureSpeed(indexed);
  });
}
