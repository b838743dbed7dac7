import { truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseCookiesFile } from '../../../build/fetch/logins/cookies-file.js';
import { secretsOfLogin } from '../../../build/fetch/logins/login-secrets.js';
import { failureOf, openWeb, page, site, tempFile, tempFolder } from '../../support/web.js';
import { ALICE, line } from './support.js';

const ORIGIN = 'https://wiki.example.com';
const parse = (text) => parseCookiesFile(Buffer.from(text), ORIGIN);

it('every way of writing a file gives the same cookies', () => {
  const cookie = fc.record({
    name: fc.stringMatching(/^[\w.-]{1,8}$/),
    value: fc.stringMatching(/^([\w=+/%#"{}:-]{1,9}( [\w#]{1,4})?)?$/),
    domain: fc.constantFrom('wiki.example.com', '.example.com', '127.0.0.1'),
    path: fc.constantFrom('/', '/a/b'),
    expires: fc.oneof(fc.constant(-1), fc.integer({ min: 1e9, max: 4e9 })),
    httpOnly: fc.boolean(),
    secure: fc.boolean(),
    sameSite: fc.constant('Lax'),
  });
  const style = fc.record({
    gap: fc.constantFrom('\t', ' ', '    '),
    end: fc.constantFrom('\n', '\r\n', '\r', '\n\n', ' \n', '\n# A note\n'),
    start: fc.constantFrom('', '\uFEFF', '\uFEFF# Netscape HTTP Cookie File\n'),
    isLower: fc.boolean(),
    isTrimmed: fc.boolean(),
    session: fc.constantFrom('0', '-1', ''),
    time: fc.constantFrom('', '.0', '000'),
  });
  const property = fc.property(fc.array(cookie, { minLength: 1 }), style, (cookies, how) => {
    const flag = (value) => (how.isLower ? String(value) : String(value).toUpperCase());
    const lines = cookies.map(({ name, value, domain, path, expires, httpOnly, secure }) => {
      const expiry = expires < 0 ? how.session || (how.gap === '\t' ? '' : '0') : expires + how.time;
      const fields = [domain, flag(domain.startsWith('.')), path, flag(secure), expiry, name, value].join(how.gap);
      return (httpOnly ? '#HttpOnly_' : '') + (how.isTrimmed ? fields.trimEnd() : fields);
    });
    const text = how.start + lines.join(how.end);
    expect(parse(text)).toEqual(cookies);
    if (how.start) expect(parseCookiesFile(Buffer.from(text, 'utf16le'), ORIGIN)).toEqual(cookies);
  });
  fc.assert(property, { seed: 28, numRuns: 200 });
});

it("reads wget's ports, capitals and Chrome's times, and skips another site's broken line", () => {
  const text = `${line('a', '1', { domain: 'Wiki.Example.com:8443', expires: '13644473600000000' })}other.test\tbroken\n`;
  expect(parse(text)).toMatchObject([{ domain: 'wiki.example.com', expires: 2e9 }]);
});

it.for([
  ['a JSON export', `[\n {"name": "sid", "value": "${ALICE}"}]`, /is JSON.*Netscape/],
  ['a Cookie header', `sid=${ALICE}; a=b`, /seven fields on line 1/],
  ['a cut line', `${line('a', 'b')}127.0.0.1\tFALSE\t${ALICE}`, /seven fields on line 2/],
  ["other sites' cookies", line('sid', ALICE, { domain: 'other.test' }), /no cookie for that origin.*export/],
  ['nothing', '', /no cookie for that origin/],
  ['expired cookies', line('sid', ALICE, { expires: 1e9 }), /has expired.*export/],
])('a file with %s gives the cause, no value and no request', async ([, content, cause]) => {
  const server = await site({ '/': page('Public') });
  const web = openWeb({ logins: { [server.origin]: { cookies: tempFile('cookies.txt', content) } } });
  const error = await failureOf(web.fetch(server.origin));
  expect(error).toMatchObject({ code: 'login', message: expect.stringMatching(cause) });
  expect(JSON.stringify(error)).not.toContain(ALICE);
  expect(server.requests).toEqual([]);
});

it('a missing file, a folder and a huge file are refused', async () => {
  const [{ origin }, huge] = [await site({}), tempFile('cookies.txt', '')];
  truncateSync(huge, 20_000_001);
  const causes = { [`${huge}.gone`]: 'ENOENT', [tempFolder()]: 'not a regular file', [huge]: 'larger than 20 MB' };
  for (const [cookies, cause] of Object.entries(causes)) {
    expect((await failureOf(openWeb({ logins: { [origin]: { cookies } } }).fetch(origin))).message).toContain(cause);
  }
});

it('tokens count as secrets, and preferences, names and cached content do not', () => {
  const named = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
  const cookies = named({
    sid: 's%3Aabc12345',
    x: ALICE,
    user: 'alice-smith',
    tz: 'America%2FLos_Angeles',
    login: 'true',
  });
  const localStorage = named({
    app: JSON.stringify({ user: { accessToken: 'tok-12345', author: 'alice-smith' }, slug: 'the-quarterly-report' }),
    lastPage: '123e4567-e89b-12d3-a456-426614174000',
  });
  expect(new Set(secretsOfLogin({ cookies, localStorage }))).toEqual(
    new Set(['s%3Aabc12345', 's%253Aabc12345', 's:abc12345', ALICE, 'tok-12345']),
  );
});
