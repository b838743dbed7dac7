import { once } from 'node:events';
import { medians, milliseconds, printTable } from './support/measure.js';
import { SITE_FOLDERS } from './support/questions.js';
import { MAIN, type Site, Stage, said } from './support/stage.js';

const ROUNDS = 3;
const LATENCY_MILLISECONDS = 20;
/** The default of the setting `crawl.concurrency`. */
const REQUESTS_AT_ONCE = 4;
const COLUMNS = ['Seconds', 'Pages', 'Peak MB', 'Asked twice'];
const GENERATED_PAGES = [1169, 11_690];
const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

interface Saving {
  seconds: number;
  pages: number;
  megabytes: number;
  askedTwice: number;
}

/** `webtrawl crawl --out`, cold: a real manual beside its references, or with `--only generated` a made-up site at two sizes. */
export function run({ manuals, only }: { manuals: string; only?: string }): Promise<void> {
  return Stage.use((stage) => (only === 'generated' ? crawlGenerated(stage) : crawlManual(stage, manuals)));
}

async function crawlManual(stage: Stage, manuals: string): Promise<void> {
  const startOf = ({ origin }: Site): string => `${origin}/${SITE_FOLDERS.postgresql}/index.html`;
  const [near, far] = [await stage.site(manuals), await stage.site(manuals, 1, LATENCY_MILLISECONDS)];
  const last = new Map<Site, Saving>();
  const ours = (site: Site) => async (): Promise<number> => {
    const saving = await save(stage, site, startOf(site));
    last.set(site, saving);
    return saving.seconds;
  };
  const wget = async (): Promise<number> => {
    const args = ['-q', '-r', '-l', 'inf', '-np', '-P', stage.folder(), startOf(near)];
    return (await milliseconds(() => once(stage.spawn('wget', args), 'exit'))) / 1000;
  };
  const [nearSeconds = 0, wgetSeconds = 0, farSeconds = 0] = await medians(ROUNDS, ours(near), wget, ours(far));
  const row = (site: Site, latency: number, seconds: number, name: string, reference: number): (string | number)[] => [
    `${latency} ms`,
    ...Object.values({ ...(last.get(site) as Saving), seconds }),
    name,
    reference,
    seconds / reference,
  ];
  const allowed = ((last.get(far)?.pages ?? 0) * LATENCY_MILLISECONDS) / 1000 / REQUESTS_AT_ONCE;
  printTable(
    ['Latency', ...COLUMNS, 'Reference', 'Its seconds', 'Ratio'],
    [
      row(near, 0, nearSeconds, 'wget -r', wgetSeconds),
      row(far, LATENCY_MILLISECONDS, farSeconds, `${REQUESTS_AT_ONCE} requests at once`, allowed),
    ],
  );
}

async function crawlGenerated(stage: Stage): Promise<void> {
  const site = await stage.site();
  const rows: number[][] = [];
  for (const count of GENERATED_PAGES) {
    rows.push(Object.values(await save(stage, site, `${site.origin}/generated/${count}/page-0.html`)));
  }
  printTable(COLUMNS, rows);
}

async function save(stage: Stage, site: Site, url: string): Promise<Saving> {
  await site.asked();
  const args = ['--import', REPORT_PEAK, MAIN, 'crawl', url, '--out', stage.folder(), '--max-pages', '100000'];
  const started = performance.now();
  const [, pages, kilobytes] = await said(stage.spawn(process.execPath, args), /Read (\d+) pages.*peak (\d+)\n/s);
  const seconds = (performance.now() - started) / 1000;
  const asked = await site.asked();
  const megabytes = (Number(kilobytes) * 1024) / 1e6;
  return { seconds, pages: Number(pages), megabytes, askedTwice: asked.length - new Set(asked).size };
}
