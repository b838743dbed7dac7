import { beforeEach, expect, it } from 'vitest';
import { json } from '../support/sites.js';
import { failureOf, html, openWeb, page, redirect, reply, resolveWith, site, text } from '../support/web.js';

const URL_ASKED = 'https://gone.example.org/docs/pump?v=2';
const [OLD, NEW] = ['20190304050607', '20230102030405'];
const MEMENTO = { 'memento-datetime': 'Mon, 02 Jan 2023 03:04:05 GMT' };
const newest = { [`/web/${URL_ASKED}`]: redirect(`/web/${NEW}/${URL_ASKED}`) };
const capture = (timestamp, url = URL_ASKED) => `/web/${timestamp}id_/${url}`;
const row = (timestamp) => ['org,example)/', timestamp, URL_ASKED, 'text/html', '200', 'DIGEST', '900'];
const index = json([
  ['urlkey', 'timestamp', 'original', 'mimetype', 'statuscode', 'digest', 'length'],
  row('20010101000000'),
  row(OLD),
]);

async function archive(routes, settings = {}) {
  const server = await site(routes);
  const web = openWeb({ sites: { wayback: { apiUrl: server.origin } }, ...settings });
  return { server, web, read: (url = URL_ASKED) => web.fetch(url, { archived: true }) };
}

beforeEach(() => void resolveWith((host) => (host === 'wiki.example.org' ? ['127.0.0.1'] : undefined)));

it('gives the newest copy with its date, and links that lead to the site', async () => {
  const copy = html(page('Pump', '<p>Read <a href="seals">about seals</a> before you begin the work.</p>'), MEMENTO);
  const { read, server, web } = await archive({ ...newest, [capture(NEW)]: copy });
  const { url, content, notices } = await read();
  expect(url).toBe(URL_ASKED);
  expect(content).toContain('(https://gone.example.org/docs/seals)');
  expect(notices).toEqual([{ code: 'archived_copy', text: expect.stringContaining('copy from 2023-01-02') }]);
  expect((await web.fetch(URL_ASKED, { archived: true, startIndex: 8 })).notices).toEqual(notices);
  expect(server.paths()).toHaveLength(2);
});

it.each([
  ['an error page', reply(404, MEMENTO), index],
  ['an outage of the site', reply(500, MEMENTO), text(row(OLD).join(' '))],
  ['a redirect to the home page', redirect(capture(NEW, 'https://gone.example.org/')), index],
  ['a redirect loop', redirect(capture(NEW)), index],
  ['a redirect out of the archive', redirect('https://gone.example.org/'), index],
])('looks for an older copy if the newest is of %s', async (_name, answer, cdx) => {
  const { read } = await archive({
    ...newest,
    [capture(NEW)]: answer,
    [capture(NEW, 'https://gone.example.org/')]: page('Home'),
    [capture(OLD)]: page('Pump'),
    '/cdx/search/cdx': cdx,
  });
  expect(await read()).toMatchObject({ title: 'Pump', warnings: [expect.stringContaining('2019-03-04')] });
});

it('follows an archived redirect if there is nothing else, but not to a denied domain', async () => {
  const moved = 'https://new.example.net/pump';
  const routes = {
    ...newest,
    [capture(NEW)]: redirect(capture(NEW, moved)),
    [capture(NEW, moved)]: page('Moved'),
    '/cdx/search/cdx': json([]),
  };
  expect(await (await archive(routes)).read()).toMatchObject({
    url: moved,
    warnings: [expect.stringContaining('redirected')],
  });
  const denying = await archive(routes, { denyDomains: ['example.net'] });
  expect((await failureOf(denying.read())).message).toContain('Use another source');
});

it.each([
  [reply(404), 'http_status', 'no copy'],
  [reply(403), 'http_status', 'withholds'],
  [reply(429, { 'retry-after': '90' }), 'rate_limited', 'Wayback Machine'],
  [reply(502), 'http_status', 'Wayback Machine'],
])('says why there is no copy: %#', async (answer, code, words) => {
  const { read } = await archive({ '*': answer });
  expect(await failureOf(read())).toMatchObject({ code, message: expect.stringContaining(words) });
});

it('tells the archive nothing unasked, and nothing of a private or denied host', async () => {
  const { read, web, server } = await archive({}, { denyDomains: ['denied.example.org'] });
  expect((await failureOf(web.fetch(URL_ASKED))).message).toContain('`archived: true`');
  for (const url of [
    `${server.origin}/a`,
    'http://wiki.example.org/',
    'http://wiki.corp/',
    'https://denied.example.org/',
  ]) {
    expect((await failureOf(read(url))).code, url).toBe('blocked');
  }
  expect(server.paths()).toEqual([]);
});
