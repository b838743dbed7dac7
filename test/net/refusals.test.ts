import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { statusFailure } from '../../build/net/status.js';
import { serve } from '../support/server.js';
import { openWeb, reply } from '../support/web.js';

it.each([
  ['https://en.wikipedia.org/wiki/Vole', 429, '', true],
  ['https://w.example (redirected to https://upload.wikimedia.org)', 403, '', true],
  ['https://a.example/', 403, 'Please respect our User-Agent policy.', true],
  ['https://a.example/', 429, 'Declare your traffic by updating your user agent.', true],
  ['https://en.wikipedia.org/wiki/Vole', 404, '', false],
  ['https://notwikipedia.org/', 403, 'Forbidden', false],
])('%s answering %i "%s" names the contact setting: %s', (label, status, quote, isNamed) => {
  expect(statusFailure(label, status, {}, quote).message.includes('`contact`')).toBe(isNamed);
});

it('searches Serper in plain words if it refuses operators, and still filters by domain', async () => {
  const asked = [];
  const organic = ['https://a.org/1', 'https://b.org/2'].map((link) => ({ link, title: link }));
  const { origin } = await serve(async (request, response) => {
    const { q } = JSON.parse(await text(request));
    asked.push(q);
    const [status, body] = /site:|"/.test(q) ? [400, { message: 'Query pattern not allowed' }] : [200, { organic }];
    reply(status, { 'content-type': 'application/json' }, JSON.stringify(body))(request, response);
  });
  const web = openWeb({ search: { provider: 'serper', apiKey: 'key-for-the-test', baseUrl: origin } });
  const { results, notices } = await web.search('"bank vole" -mouse', { includeDomains: ['a.org'] });
  expect(asked.slice(0, 2)).toEqual(['"bank vole" -mouse site:a.org', 'bank vole a.org']);
  expect([results.map(({ url }) => url), notices[0].code]).toEqual([['https://a.org/1'], 'filter_not_applied']);
});
