import { describe, expect, it } from 'vitest';
import { createTools, extract } from '../../dist/index.js';
import { moveClock } from '../fetch/clock.js';
import { run } from '../support/program.js';
import { ownWords, toolsOf } from '../support/tools.js';
import { failureOf, html, openWeb, page, redirect, site } from '../support/web.js';

const paragraphs = (topic, count) =>
  Array.from({ length: count }, (_, at) => `<p>Paragraph ${at} says more about ${topic}, at some length.</p>`).join('');
const routes = () => ({
  '/long': page('Walrus', paragraphs('the walrus', 400)),
  '/longer': page('Heron', `${paragraphs('the heron', 500)}<p>The heron's wingspan is 190 centimetres.</p>`),
  '/short': page('Vole'),
});

describe('several URLs', () => {
  it('come in the order given, and one failure does not fail the rest', async () => {
    const { origin } = await site(routes());
    const urls = [`${origin}/long`, `${origin}/gone`, 'file:///etc/hosts', `${origin}/short`];
    const outcomes = await openWeb().fetchMany(urls);
    expect(outcomes.map(({ url }) => url)).toEqual(urls);
    expect(outcomes.map(({ page, error }) => page?.title ?? error.code)).toEqual([
      'Walrus',
      'http_status',
      'blocked',
      'Vole',
    ]);
    expect(outcomes[0].page.content).toContain('Paragraph 399');
  });

  it('share the length, and a short page leaves its share to the others', async () => {
    const { origin } = await site(routes());
    const web = openWeb();
    const outcomes = await web.fetchMany(
      ['/long', '/short', '/longer'].map((path) => origin + path),
      { maxLength: 3000 },
    );
    const [long, short, longer] = outcomes.map(({ page }) => page);
    expect(short.nextIndex).toBeUndefined();
    expect(long.content.length + short.content.length + longer.content.length).toBeLessThanOrEqual(3000);
    expect(Math.min(long.content.length, longer.content.length)).toBeGreaterThan(1300);
    const rest = await web.fetch(long.url, { startIndex: long.nextIndex });
    expect(long.content + rest.content).toBe((await web.fetch(long.url)).content);
  });

  it('are ranked together for a query', async () => {
    const { origin } = await site(routes());
    const urls = ['/long', '/short', '/longer'].map((path) => origin + path);
    const outcomes = await openWeb().fetchMany(urls, { query: 'heron wingspan', maxLength: 500 });
    expect(outcomes.map(({ page }) => page.weakMatch)).toEqual([true, true, false]);
    expect(outcomes[2].page.content).toContain('190 centimetres');

    const call = toolsOf();
    expect((await call('web_fetch', { urls, query: 'heron wingspan' })).text).toMatch(/^## \S+\/longer\n.*190 cent/s);
    expect((await call('web_fetch', { urls, query: 'sourdough bread' })).text).toMatch(/^No passage.*sourdough, bread/);
  });

  it('are searched whole where their main content does not answer', async () => {
    const footer = '<footer><p>The harbour office telephone is 555 0142.</p></footer>';
    const { origin } = await site({ ...routes(), '/port': page('Port', paragraphs('the port', 9)) + footer });
    const web = openWeb();
    const urls = [`${origin}/long`, `${origin}/port`, `${origin}/gone`];
    const [other, { page: found }, gone] = await web.fetchMany(urls, { query: 'harbour office telephone' });
    expect([other.page.wholePage, gone.error.code]).toEqual([undefined, 'http_status']);
    expect(found).toMatchObject({ weakMatch: false, wholePage: true, content: expect.stringContaining('555 0142') });
    expect(found.notices.map(({ code }) => code)).toContain('outside_main_content');
    expect((await web.fetchMany(urls, { query: 'port paragraph' }))[1].page.wholePage).toBeUndefined();
    const { text } = await toolsOf()('web_fetch', { urls, query: 'harbour office telephone' });
    expect(text).toMatch(/555 0142.*offsets need whole_page/s);
  });

  it('keep their first result if the whole pages do not come within the time limit', async () => {
    let asked = 0;
    const once = (request, response) => asked++ === 0 && redirect('/harbour')(request, response);
    const harbour = `${page('Port', paragraphs('the port', 9))}<footer>Harbour office</footer>`;
    // By then the redirect is too old to reuse, so it is asked for again, and never answered.
    const late = (...call) => {
      moveClock(301);
      html(harbour)(...call);
    };
    const { origin } = await site({ ...routes(), '/port': once, '/harbour': late });
    const urls = [`${origin}/short`, `${origin}/port`];
    const web = openWeb({ cache: false });
    await web.fetch(urls[0], { query: 'vole' });
    const outcomes = await web.fetchMany(urls, { query: 'harbour office', timeLimit: 4 });
    expect([asked, ...outcomes.map(({ page }) => page.weakMatch)]).toEqual([2, true, true]);
  });

  it.each([
    ['is no-store', { 'cache-control': 'no-store' }, {}],
    ['has no cache to go to', {}, { cache: false }],
  ])('are searched whole with no second download, if the response %s', async (_name, headers, settings) => {
    const port = html(
      `${page('Port', paragraphs('the port', 9))}<footer>Harbour office telephone: 555 0142</footer>`,
      headers,
    );
    const { origin, pagePaths } = await site({ '/a': port, '/b': port, '/c': port });
    const [web, query] = [openWeb(settings), 'harbour office telephone'];
    const [first] = await web.fetchMany([`${origin}/a`, `${origin}/b`], { query });
    expect([first.page.wholePage, (await web.fetch(`${origin}/c`, { query })).wholePage]).toEqual([true, true]);
    expect(pagePaths().sort()).toEqual(['/a', '/b', '/c']);
  });

  it('are rate-limited by host', async () => {
    let [open, most] = [0, 0];
    const { origin } = await site({
      '*': (request, response) => {
        most = Math.max(most, ++open);
        setTimeout(() => html(page(`Page ${open--}`))(request, response), 30);
      },
    });
    const urls = Array.from({ length: 8 }, (_, at) => `${origin}/${at}`);
    const outcomes = await openWeb({ crawl: { concurrency: 2 } }).fetchMany(urls);
    expect(outcomes.filter(({ page }) => page)).toHaveLength(8);
    expect(most).toBeLessThanOrEqual(2);
  });

  it('end at the time limit with the pages that arrived', async () => {
    const { origin } = await site({ ...routes(), '/stalls': () => {} });
    const web = openWeb();
    await web.fetch(`${origin}/short`);
    const [stalled, short] = await web.fetchMany([`${origin}/stalls`, `${origin}/short`], { timeLimit: 1 });
    expect([stalled.error.code, short.page.title]).toEqual(['timeout', 'Vole']);
  });

  it('over MCP say which failed and how to go on, and refuse an eleventh', async () => {
    const { origin } = await site(routes());
    const call = toolsOf();
    const { text, isError } = await call('web_fetch', { urls: `${origin}/long, ${origin}/gone` });
    expect(isError).toBeUndefined();
    expect(ownWords(text)).toMatch(/^1 of 2 pages could not be read.*Continue with this url, start_index=\d+.*404/s);
    expect((await call('web_fetch', { urls: [`${origin}/gone`, `${origin}/lost`] })).isError).toBe(true);
    const eleven = Array.from({ length: 11 }, (_, at) => `${origin}/${at}`);
    expect((await call('web_fetch', { urls: eleven })).text).toMatch(/^urls is not valid. Give a list of up to 10/);
    expect((await call('web_fetch', { urls: eleven.slice(0, 2), start_index: 5 })).text).toMatch(
      /^start_index belongs/,
    );
  });

  it('on the command line print one a line with --json, and exit 2 if one failed', async () => {
    const { origin } = await site(routes());
    const { code, stdout } = await run(['fetch', `${origin}/short`, `${origin}/gone`, '--json']);
    const lines = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([code, lines[0].page.title, lines[1].error.status]).toEqual([2, 'Vole', 404]);
    const plain = await run(['fetch', `${origin}/short`, `${origin}/long`]);
    expect([plain.code, plain.stdout.match(/^==> /gm).length]).toEqual([0, 2]);
  });
});

describe('with no max_length, a result stays under 10,000 bytes', () => {
  const chapters = Array.from(
    { length: 60 },
    (_, at) =>
      `<h2>第${at}章 設定の変更と確認の方法</h2><p>${'設定を変更するには管理者の権限が必要です。'.repeat(20)}</p>`,
  );
  it.each([{}, { query: '管理者の権限' }, { outline: true }, { raw: true }, { urls: 10 }])('%j', async (input) => {
    const { origin } = await site({ '*': page('説明書'.repeat(40), chapters.join('')) });
    const urls = input.urls && Array.from({ length: input.urls }, (_, at) => `${origin}/${at}`);
    const { text } = await toolsOf()('web_fetch', { ...input, ...(urls ? { urls } : { url: origin }) });
    expect(Buffer.byteLength(text)).toBeLessThan(10_000);
    expect(text).toMatch(/start_index[^\n]*$|characters\.$/);
  });

  it('and max_length lifts that', async () => {
    const { origin } = await site({ '/': page('説明書', chapters.join('')) });
    expect(Buffer.byteLength((await toolsOf()('web_fetch', { url: origin, max_length: 9000 })).text)).toBeGreaterThan(
      20_000,
    );
  });
});

it('reads on in the version that gave the offset, though a newer one breaks at the same place', async () => {
  const version = (name) => html(page('Notes', paragraphs(name, 200)), { 'cache-control': 'no-cache' });
  const docs = await site({ '/': version('one') });
  const web = openWeb();
  const mine = await web.fetch(docs.origin, { maxLength: 2000 });
  docs.routes['/'] = version('two');
  const theirs = await web.fetch(docs.origin, { maxLength: 2000 });
  expect((await web.fetch(docs.origin, { startIndex: mine.nextIndex })).content).not.toContain('about two');
  expect((await web.fetch(docs.origin, { startIndex: theirs.nextIndex })).content).not.toContain('about one');
});

it('looks in the rest of the page when the main content does not answer', async () => {
  const footer = '<footer><p>Opening hours: Monday to Friday, 9 to 17.</p><a href="/legal">Legal</a></footer></body>';
  const { origin } = await site({ '/': page('Walrus', paragraphs('the walrus', 30)).replace('</body>', footer) });
  const web = openWeb();
  const found = await web.fetch(origin, { query: 'opening hours' });
  expect(found).toMatchObject({
    weakMatch: false,
    wholePage: true,
    content: expect.stringContaining('Monday to Friday'),
  });
  const { startIndex } = found.passages[0];
  expect((await web.fetch(origin, { wholePage: true, startIndex })).content).toContain('Opening hours');
  expect((await toolsOf()('web_fetch', { url: origin, query: 'sourdough' })).text).toMatch(/^No passage matches/);
});

it("puts a product's facts at the head of the text, where a query finds them", async () => {
  const offers = { '@type': 'Offer', price: '24.50', priceCurrency: 'USD', availability: 'https://schema.org/InStock' };
  const data = JSON.stringify({ '@context': 'https://schema.org', '@type': 'Product', name: 'Steel kettle', offers });
  const source = page(
    'Steel kettle',
    `<script type="application/ld+json">${data}</script><h2 id="care">Care</h2>${paragraphs('care', 9)}`,
  );
  const { origin } = await site({ '/': source });
  const web = openWeb();
  expect((await web.fetch(origin)).content).toMatch(
    /^# Steel kettle\n\nProduct: price 24.50 USD \| in stock\n\nThis page/,
  );
  expect((await web.fetch(origin, { query: 'price' })).content).toContain('24.50 USD');
  expect((await web.fetch(`${origin}/#care`)).content).toMatch(/^## Care/);
  expect((await toolsOf()('web_fetch', { url: origin, section: 'Care' })).text).toContain('price 24.50 USD');
  expect(extract(source).product.price).toBe(24.5);
});

it('lists links only when asked', async () => {
  const { origin } = await site({ '/': page('Front', '', ['/a', '/b']) });
  const web = openWeb();
  expect((await web.fetch(origin)).links).toBeUndefined();
  expect((await web.fetch(origin, { links: true })).links.map(({ url }) => url)).toEqual([
    `${origin}/a`,
    `${origin}/b`,
  ]);
});

describe('the library', () => {
  it('refuses a time limit that is no number', async () => {
    const { origin } = await site({ '/': page('Front') });
    expect((await failureOf(openWeb().survey(origin, { timeLimit: 'abc' }))).message).toMatch(
      /^timeLimit is not valid/,
    );
  });

  it('makes tools of a wrapped Web, and keeps the cause of a bug', async () => {
    const { origin } = await site({ '/': page('Front') });
    const web = openWeb();
    const fetchWith = (wrapped) =>
      createTools(wrapped)
        .find(({ name }) => name === 'web_fetch')
        .handler({ url: origin });
    const counted = [];
    const counting = { ...web, fetch: (url, options) => counted.push(url) && web.fetch(url, options) };
    expect((await fetchWith(counting)).content[0].text).toContain('about Front');
    expect((await fetchWith(new Proxy(web, {}))).isError).toBeUndefined();
    expect(counted).toEqual([origin]);

    const bug = new TypeError('ours');
    const broken = Object.assign(new URL(origin), {
      toString() {
        throw bug;
      },
    });
    expect(await failureOf(web.fetch(broken))).toMatchObject({ code: 'internal', cause: bug });
  });
});
