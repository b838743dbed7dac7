import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Places } from '../../build/read/place.js';
import { read } from '../../build/read/read.js';
import { makePdf, pdfText } from '../support/documents.js';
import { serve } from '../support/server.js';
import { toolsOf } from '../support/tools.js';
import { openWeb, page, site, tempFolder, text } from '../support/web.js';

const FILLER = '<p>Nothing of note is said in this paragraph, which only takes up some room on the page.</p>'.repeat(
  12,
);
const MANUAL = page(
  'Kettle',
  `<h2 id="care">Care</h2><p>Descale the boiler every month.</p>${FILLER}<p>The <b>filter</b> lifts out, top-first & dry.</p>
  <h2>Storage</h2><p>Wind the cord around the base.</p>${FILLER}`,
).replace('</body>', '<footer><p>Made in Sheffield since 1921</p></footer></body>');

test('every call links to a real id, or else quotes the words', async () => {
  const { origin } = await site({ '/': MANUAL });
  const [web, url] = [openWeb({ index: { dir: tempFolder() } }), `${origin}/`];
  const best = (result) => result.passages[0].link;
  expect(best(await web.fetch(url, { query: 'descale boiler' }))).toBe(`${url}#care`);
  expect(best((await web.survey(url, { query: 'descale boiler' })).pages[0])).toBe(`${url}#care`);
  expect(best((await web.recall('descale boiler')).pages[0])).toBe(`${url}#care`);
  expect((await web.fetch(url, { section: 'Storage' })).link).toBe(`${url}#:~:text=Storage`);
  const { outline } = await web.fetch(url, { outline: true });
  expect(outline.map(({ link }) => link.slice(url.length))).toEqual(['#:~:text=Kettle', '#care', '#:~:text=Storage']);
  const [{ link }] = (await web.grep(url, 'filter lifts')).matches;
  expect(link).toBe(`${url}#:~:text=The%20filter%20lifts`);
  expect((await web.fetch(link)).content).toMatch(/^The \*\*filter\*\* lifts/);
});

test("a search result's passage links to its place", async () => {
  const url = `${(await site({ '/': MANUAL })).origin}/`;
  const search = { name: 'mine', isConfigured: () => true, search: async () => [{ title: 'Kettle', url }] };
  const { results } = await openWeb({ search }).search('descale boiler', { read: 1 });
  expect(results[0].passages[0].link).toBe(`${url}#care`);
  expect((await toolsOf({ search })('web_search', { query: 'descale boiler', read: 1 })).text).toContain('| #care]');
});

test("a PDF's passage links to its page, and the link opens there", async () => {
  const lines = ['Fill the kettle with cold water.', 'Descale the boiler every month.'];
  const pdf = makePdf(lines.map((line) => [pdfText(line, 72, 300)]));
  const { origin } = await serve((_, reply) => reply.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf));
  const [web, url] = [openWeb(), `${origin}/kettle.pdf`];
  const { passages } = await web.fetch(url, { query: 'descale boiler' });
  expect(passages[0].link).toBe(`${url}#page=2`);
  const { content } = await web.fetch(passages[0].link);
  expect(lines.map((line) => content.includes(line))).toEqual([false, true]);
});

test('the link of a match outside the main content opens the whole page there', async () => {
  const { origin } = await site({ '/': MANUAL, '/log': text('one\n\ntwo words\n') });
  const web = openWeb();
  const [match] = (await web.grep(origin, 'Sheffield')).matches;
  expect(match.wholePage).toBe(true);
  expect(await web.fetch(match.link)).toMatchObject({ wholePage: true, content: expect.stringMatching(/^Made in/) });
  expect((await web.grep(`${origin}/log`, 'two')).matches[0].link).toBe(`${origin}/log#:~:text=two%20words`);
});

test('the link to any line of any page opens with that line in sight, under a route too', () => {
  const word = fc.constantFrom(
    'pump',
    'Pump',
    'a-b',
    'x,y',
    '&',
    '**bold**',
    '`os.path`',
    '100%',
    '日本語。',
    'é',
    ':~:',
    '[to](http://a.test/)',
  );
  const line = fc.tuple(fc.constantFrom('', '## ', '- ', '1. ', '> '), fc.array(word, { minLength: 1, maxLength: 12 }));
  const url = fc.constantFrom('http://a.test/', 'http://a.test/#/guide');
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 30 }), url, (parts, url) => {
      const lines = parts.map(([mark, words]) => mark + words.join(' '));
      const source = { url, title: '', text: lines.join('\n\n'), isMarkdown: true, anchors: [], definitions: [] };
      const places = new Places(source);
      let index = 0;
      for (const each of lines) {
        const link = new URL(places.linkTo(index));
        expect(link.href.startsWith(url)).toBe(true);
        const { startIndex, notices } = read(source, { fragment: link.hash });
        expect(notices).toEqual([]);
        const isAbove = startIndex <= index && index - startIndex < 2000;
        expect(isAbove || source.text.slice(startIndex, startIndex + 1000).includes(each)).toBe(true);
        index += each.length + 2;
      }
    }),
    { seed: 26, numRuns: 40 },
  );
});

test('web_fetch lists all links of a page, a part at a time', async () => {
  const paths = Array.from({ length: 700 }, (_each, at) => `/日本/${at}`);
  const { origin: url } = await site({ '/': page('Hub', FILLER, paths) });
  const call = toolsOf();
  const results = [(await call('web_fetch', { url, links: true })).text];
  const next = () => /links_from=(\d+)/.exec(results.at(-1))?.[1];
  while (next()) results.push((await call('web_fetch', { url, links_from: next() })).text);
  expect(results[0]).toContain('This page is about Hub');
  expect(
    results
      .join('\n')
      .match(/(?<=^…\/\S+\/)\d+/gm)
      .map(Number),
  ).toEqual([...paths.keys()]);
  for (const result of results) expect(Buffer.byteLength(result)).toBeLessThan(10_000);
});
