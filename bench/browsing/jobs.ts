import { DELIVERIES, docsify, PRODUCTS, shop, virtualList } from '../../test/support/front-ends.js';

export type Call = [tool: string, input: Record<string, unknown>];
export type Script = (url: string) => Call[];

/** Every script knows the page's labels and how many steps it needs, so none spends a call on finding them out. */
export interface Job {
  name: string;
  routes: typeof shop | typeof virtualList | typeof docsify;
  /** What the results must hold between them. */
  answer: string[];
  webtrawl: Script;
  /** Playwright MCP through its tools for navigating, clicking and reading. */
  peerTools: Script;
  /** Playwright MCP at its cheapest: one program, written for this page, that returns bare text. */
  peerCode: Script;
}

const repeat = (times: number, ...calls: Call[]): Call[] => Array.from({ length: times }, () => calls).flat();
const program =
  (body: string): Script =>
  (url) => [['browser_run_code_unsafe', { code: `async (page) => { await page.goto('${url}'); ${body} }` }]];
const READ_MAIN: Call = ['browser_snapshot', { target: 'main' }];

export const JOBS: Job[] = [
  {
    name: 'React list: all 60 products',
    routes: shop,
    answer: PRODUCTS.flatMap(({ name, price }) => [name, price]),
    webtrawl: (url) => [['web_fetch', { url, load_more: 10 }]],
    peerTools: (url) => [
      ['browser_navigate', { url }],
      ...repeat(5, ['browser_click', { target: 'text=Load more' }]),
      READ_MAIN,
    ],
    peerCode: program(`for (let n = 0; n < 5; n++) await page.click('text=Load more');
await page.locator('li').nth(59).waitFor(); return page.innerText('main');`),
  },
  {
    name: 'Virtual list: all 200 rows',
    routes: virtualList,
    answer: DELIVERIES,
    webtrawl: (url) => [['web_fetch', { url, max_length: 10_000 }]],
    // The list mounts 26 rows of 30 pixels. A key press scrolls fewer, and returns before the scroll ends.
    peerTools: (url) => [
      ['browser_navigate', { url }],
      ['browser_wait_for', { text: 'Parcel 7001' }],
      READ_MAIN,
      ...repeat(
        7,
        ['browser_evaluate', { target: 'role=list', function: '(list) => list.scrollBy(0, 780)' }],
        READ_MAIN,
      ),
    ],
    peerCode: program(`const rows = new Set(); const list = page.getByRole('list');
for (let n = 0; n < 10; n++) {
  await list.evaluate((list, n) => list.scrollTo(0, n * 600), n);
  await page.locator('[aria-posinset="' + (n + 1) * 20 + '"]').waitFor();
  for (const row of await page.getByRole('listitem').allInnerTexts()) rows.add(row);
}
return [...rows].join(' ');`),
  },
  {
    name: 'Docsify: a page in the sidebar',
    routes: docsify,
    answer: ['8417', 'Where the status page listens'],
    webtrawl: (url) => [['web_fetch', { url, click: ['Configuration'] }]],
    peerTools: (url) => [['browser_navigate', { url }], ['browser_click', { target: 'text=Configuration' }], READ_MAIN],
    peerCode: program(`await page.click('text=Configuration'); await page.waitForSelector('table');
return page.innerText('main');`),
  },
];
