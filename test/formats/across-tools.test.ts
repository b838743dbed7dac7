import { expect, test } from 'vitest';
import { user } from '../recall/support.js';
import { run } from '../support/program.js';
import { toolsOf } from '../support/tools.js';
import { collect, openWeb, page, reply, site, text } from '../support/web.js';

const json = (value) => reply(200, { 'content-type': 'application/json' }, JSON.stringify(value));
const api = (paths) => ({ openapi: '3.1.0', info: { title: 'Pumps', version: '1' }, paths });
const rows = Array.from({ length: 400 }, (_, n) => `part${n};${n === 300 ? 'zirconium' : 'steel'};${n}`);
const FILES = {
  '/docs/': page('Pumps', '', ['api.json', 'parts.csv', 'flow.ipynb']),
  '/docs/api.json': json(api({ '/pumps': { post: { summary: 'Prime a pump', description: 'Floods the impeller.' } } })),
  '/docs/parts.csv': reply(200, { 'content-type': 'text/csv' }, ['name;metal;grams', ...rows].join('\r\n')),
  '/docs/flow.ipynb': json({
    nbformat: 4,
    metadata: {},
    cells: [
      { cell_type: 'markdown', source: ['# Flow\n', 'Cavitation starts here.'] },
      { cell_type: 'code', source: 'print(head)', outputs: [{ output_type: 'stream', text: '12 metres' }] },
    ],
  }),
};
const EXPECTED = [
  ['api.json', 'impeller', /POST \/pumps.*Floods the impeller/s],
  ['parts.csv', 'zirconium', /name\W+metal\W+grams.*part300\W+zirconium/s],
  ['flow.ipynb', 'cavitation', /Cavitation starts.*print\(head\).*12 metres/s],
];

test.each(['fetch', 'add'])('a description, a row and a notebook are recalled after %s', async (way) => {
  const { origin } = await site(FILES);
  const web = user().open();
  for (const [file, query, expected] of EXPECTED) {
    const url = `${origin}/docs/${file}`;
    await (way === 'add' ? web.index.add(url) : web.fetch(url));
    expect(JSON.stringify((await web.recall(query)).pages)).toMatch(expected);
  }
});

test('a crawl converts the description, table and notebook that a page links to', async () => {
  const { origin } = await site(FILES);
  const { pages } = await collect(openWeb().crawl(`${origin}/docs/`));
  for (const [file, , expected] of EXPECTED)
    expect(pages.find(({ url }) => url.endsWith(file))?.content, file).toMatch(expected);
});

test("the command line's grep gives a table's header once", async () => {
  const { origin } = await site(FILES);
  const { stdout } = await run(['grep', 'part30', `${origin}/docs/parts.csv`], { env: { WEBTRAWL_INDEX: 'false' } });
  expect(stdout).toMatch(/^ +-\W*name\W+metal\W+grams.*\n\d+:\W*part30\b/);
  expect(stdout.match(/metal/g)).toHaveLength(1);
});

test('a huge page that waits for a search is found by it', async () => {
  const { origin } = await site({ '/log': text(`${`${'-'.repeat(999)}\n\n`.repeat(1001)}The zirconium seal.`) });
  const { open } = user();
  const first = open();
  await first.fetch(`${origin}/log`, { maxLength: 500 });
  await first.close();
  expect(JSON.stringify((await open().recall('zirconium')).pages)).toContain('zirconium seal');
});

test("a $ref gets the description's credentials only on its origin", async () => {
  const other = await site({ '/b.json': json({ get: { summary: 'Far' } }) });
  const own = await site({
    '/api.json': json(api({ '/a': { $ref: 'a.json' }, '/b': { $ref: `${other.origin}/b.json` } })),
    '/a.json': json({ get: { summary: 'Near' } }),
  });
  const web = openWeb({ headers: { [own.origin]: { 'x-key': 'sesame' } } });
  expect((await web.fetch(`${own.origin}/api.json`)).content).toMatch(/Near.*Far/s);
  expect(own.requests.find(({ url }) => url === '/a.json').headers['x-key']).toBe('sesame');
  expect(JSON.stringify(other.requests)).not.toContain('sesame');
});

test('the outline of 1,000 operations names every tag, and a tag lists its operations', async () => {
  const operation = (n) => [`/things/${n}`, { get: { summary: `Read thing ${n}`, tags: [`group${n % 40}`] } }];
  const paths = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => operation(n)));
  const { origin } = await site({ '/api': json(api(paths)) });
  const [call, url] = [toolsOf(), `${origin}/api`];
  const { text: outline } = await call('web_fetch', { url, outline: true });
  expect(new Set(outline.match(/group\d+/g)).size).toBe(40);
  const { text: tag } = await call('web_fetch', { url, outline: true, section: 'group39' });
  expect(tag.match(/GET \/things\/\d+/g)).toHaveLength(25);
});

test('YAML past the limit is refused', async () => {
  const { origin } = await site({ '/api.yaml': text(`openapi: 3.0.0\ninfo:\n  title: A\npaths:\n${'#'.repeat(1e7)}`) });
  await expect(openWeb().fetch(`${origin}/api.yaml`)).rejects.toThrow(/10 million characters of YAML/);
});
