import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasSecrets, maskSecrets, withoutSecrets } from '../../src/core/secrets.js';
import { html, page, redirect, reply, site } from '../support/web.js';
import { article, filesHolding, textOf, user } from './support.js';

const SECRET = 'k3y9zq7w1x5v8b2n4m6';

/** Bodies are compressed, so a search of the file's bytes could miss a secret in one. */
function storedText(file) {
  const database = new DatabaseSync(file);
  const bodies = database.prepare('SELECT body FROM bodies').all();
  database.close();
  return readFileSync(file, 'latin1') + bodies.map(({ body }) => brotliDecompressSync(body)).join('');
}

test.for([
  ['/a?access_token=abc', '/a'],
  ['/a?Access-Token=abc&page=2', '/a?page=2'],
  ['/a?v=1&apiKey=abc#top', '/a?v=1#top'],
  ['/a?X-Amz-Date=20260101&X-Amz-Credential=AK%2F1&X-Amz-Signature=ff', '/a'],
  [`/a?sv=2024&sig=${SECRET}%3D`, '/a?sv=2024'],
  [`/a?code=${SECRET}`, '/a'],
  ['/a;jsessionid=F00?x=1', '/a?x=1'],
  ['/a#access_token=abc', '/a'],
  ['/login?next=%2Fa%3Faccess_token%3Dabc', '/login'],
  ['/a?token=ETH&key=max_connections_per_host&code=404&sessionId=2', undefined],
  [`/a?pageToken=${SECRET}&id=${SECRET}&author=somebody-else`, undefined],
])('the secrets of %s', ([path, expected]) => {
  expect(withoutSecrets(`https://a.test${path}`)).toBe(`https://a.test${expected ?? path}`);
});

test('removing secrets leaves none, and masking them keeps every offset', () => {
  const part = fc.constantFrom(
    '?',
    '&',
    '#',
    ';',
    '=',
    'token',
    'sig',
    'password',
    'x',
    SECRET,
    '](https://a.test/',
    ' ',
  );
  const property = fc.property(fc.array(part, { maxLength: 14 }), (parts) => {
    const text = parts.join('');
    expect(maskSecrets(text, [])).toHaveLength(text.length);
    expect(hasSecrets(withoutSecrets(new URL(`https://a.test/${text}`).href))).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('a page is kept without the secrets of its URL, of its redirects and of its links', async () => {
  const { open, file } = user();
  const body = `<p>The ledger is <a href="/next?token=${SECRET}">here</a>. Try ?api_key=YOUR_KEY.</p><p>You sent ${SECRET}.</p>`;
  const { origin } = await site({
    '/direct': page('Direct', body),
    '/link': redirect(`/signed?X-Amz-Signature=${SECRET}`),
    '/signed': article('/signed', 'A signed invoice.'),
    [`/share?token=${SECRET}1`]: article('/share', 'Otters are shared.'),
    [`/share?token=${SECRET}2`]: article('/share', 'Herons are shared.'),
  });
  const web = open({ cache: false });
  for (const path of [`/direct?access_token=${SECRET}`, '/link', `/share?token=${SECRET}1`, `/share?token=${SECRET}2`])
    await web.fetch(origin + path);
  const paths = { ledger: '/direct', invoice: '/signed', otters: '/share', herons: '/share' };
  for (const [word, path] of Object.entries(paths)) expect((await web.recall(word)).pages[0].url).toBe(origin + path);
  expect(textOf(await web.recall('ledger'))).toContain('YOUR_KEY');
  await web.close();
  expect(storedText(file)).not.toContain(SECRET);
  const first = await open({ cache: false }).fetch(`${origin}/share?token=${SECRET}1`, { startIndex: 2 });
  expect(first.content).toContain('Otters');
});

test("a signed URL's date and lifetime are not masked where the page's own text has them", async () => {
  const { origin } = await site({ '/rows': article('/rows', `Sales were 604800 on 20260101, by ${SECRET}.`) });
  const web = user().open();
  await web.fetch(`${origin}/rows?X-Goog-Date=20260101&X-Goog-Expires=604800&X-Goog-Signature=${SECRET}`);
  expect(textOf(await web.recall('sales'))).toContain('Sales were 604800 on 20260101, by REDACTED');
});

test('a secret is masked whole, though it starts with a shorter one', () => {
  expect(maskSecrets(`Sent ${SECRET}.`, [SECRET.slice(0, 8), SECRET])).toBe('Sent REDACTED-----------.');
});

test('an added site with signed links is stored without them, and is refreshed through them', async () => {
  const { open, file } = user();
  let fact = 'The report counts otters.';
  const start = html(page('Files', '', [`/report?signature=${SECRET}`]), { etag: '"1"' });
  const { origin } = await site({
    '/': (request, response) => (request.headers['if-none-match'] ? reply(304) : start)(request, response),
    [`/report?signature=${SECRET}`]: (...parts) => html(article('/report', fact))(...parts),
    '/report': reply(403),
  });
  const web = open({ cache: false });
  expect(await web.index.add(origin)).toMatchObject({ pages: 2 });
  fact = 'The report counts herons.';
  expect(await web.index.refresh()).toMatchObject([{ pages: 2, report: { failed: 0 } }]);
  expect(textOf(await web.recall('report counts'))).toMatch(/^(?!.*otters).*herons/s);
  await web.close();
  expect(storedText(file)).not.toContain(SECRET);
});

describe('an index of format 1', () => {
  const FIXTURE = new URL('../fixtures/index-v1/with-secrets.sqlite', import.meta.url);

  async function expectWhole({ open, file, dir }) {
    const web = open({ cache: false });
    expect(await web.index.list()).toMatchObject([
      { kept: true, pages: 3 },
      { kept: true, pages: 1 },
      { kept: false, pages: 3 },
    ]);
    for (const word of ['otters', 'herons', 'invoice', 'ledger', 'Ulaanbaatar', 'marmoset'])
      expect(textOf(await web.recall(word))).toContain(word);
    expect(filesHolding(SECRET, dir)).toEqual([]);
    await web.close();
    expect(storedText(file)).not.toContain(SECRET);
  }

  test('opens whole, and loses its secrets', async () => {
    const owner = user();
    copyFileSync(FIXTURE, owner.file);
    expect(storedText(owner.file)).toContain(SECRET);
    await expectWhole(owner);
  });

  test.for(['DROP TABLE old_pages', 'UPDATE sites SET key', 'VACUUM'])('survives a kill at %s', async (statement) => {
    const owner = user();
    copyFileSync(FIXTURE, owner.file);
    const module = (name) => JSON.stringify(new URL(`../../build/recall/${name}.js`, import.meta.url).href);
    const script = `
      const [{ Database }, { prepareFile }] = [await import(${module('database')}), await import(${module('prepare-file')})];
      const database = new Database(process.argv[1], 1e9, { hold: (call) => call() });
      for (const name of ['exec', 'run']) database[name] = (sql, ...rest) => sql.includes(process.argv[2])
        ? process.kill(process.pid, 'SIGKILL') : Database.prototype[name].call(database, sql, ...rest);
      prepareFile(database);`;
    const migrate = () => execFileSync(process.execPath, ['--input-type=module', '-e', script, owner.file, statement]);
    expect(migrate).toThrow(expect.objectContaining({ signal: 'SIGKILL' }));
    await expectWhole(owner);
  });
});
