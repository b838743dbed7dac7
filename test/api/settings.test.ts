import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { createWeb } from '../../dist/index.js';
import { run } from '../support/program.js';
import { site, tempFile, tempFolder, text } from '../support/web.js';

const echoAgent = () => site({ '/': (request, response) => text(request.headers['user-agent'])(request, response) });

describe('sources of settings', () => {
  it('rank as flag, file, variable, default', async () => {
    const { origin } = await echoAgent();
    const agent = async (args, env) => (await run(['fetch', origin, ...args], { env })).stdout.trim();
    const env = { WEBTRAWL_USER_AGENT: 'variable' };
    const config = tempFile('config.json', '{ "userAgent": "file" }');
    expect(await agent(['--config', config, '--user-agent', 'flag'], env)).toBe('flag');
    expect(await agent([], { ...env, WEBTRAWL_CONFIG: config })).toBe('file');
    expect(await agent([], env)).toBe('variable');
    expect(await agent([], {})).toMatch(/^webtrawl\/\d/);
  });

  it.skipIf(process.platform !== 'linux')(
    "include the user's config folder, and never the working directory",
    async () => {
      const { origin, requests } = await echoAgent();
      const folder = tempFolder();
      mkdirSync(join(folder, 'webtrawl'));
      for (const name of ['config.json', 'webtrawl.json', 'webtrawl/config.json']) {
        writeFileSync(join(folder, name), '{ "allowPrivate": ["127.0.0.1"] }');
      }
      const fetchWith = (XDG_CONFIG_HOME) =>
        run(['fetch', origin], { cwd: folder, env: { WEBTRAWL_ALLOW_PRIVATE: '', XDG_CONFIG_HOME } });
      for (const home of [tempFolder(), '.']) expect((await fetchWith(home)).stderr).toMatch(/^Blocked/);
      expect(requests).toEqual([]);
      expect((await fetchWith(folder)).code).toBe(0);
    },
  );
});

describe('the settings file', () => {
  const clean = '{\n  "version": 1,\n  "userAgent": "mine",\n  "timeout": 20\n}\n';

  it.each([
    ['a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['comments and a trailing comma', '// mine\n{ "$schema": "x", "userAgent": "mine", /* why */ }'],
    ['values as strings', '{ "userAgent": " mine ", "timeout": "20", "robots": "Never", "maxBytes": "5 MB" }'],
  ])('is read with %s', async (_name, content) => {
    const { origin } = await echoAgent();
    expect((await run(['fetch', origin, '--config', tempFile('config.json', content)])).stdout).toBe('mine\n');
  });

  it.each([
    ['{ "allow_private": [] }', /Unknown setting allow_private in .*Did you mean allowPrivate\?/],
    ['{ "timeout": -1 }', /timeout in .* must be a number of seconds/],
    ['{ "crawl": { "dealy": 1 } }', /Unknown setting crawl.dealy .*concurrency, delay/],
    ['{ "allowPrivate": ["10/8"] }', /allowPrivate.0 in .* must be host, host:port or a CIDR range/],
    ['{ "search": "bing" }', /search in .* must be one of brave, tavily, searxng/],
    ['{ "version": 2 }', /version other than 1/],
    ['{\n "token": secret-word }', /not valid JSON: .* on line 2/],
    ['[]', /does not hold an object/],
    ['null', /does not hold an object/],
    ['', /is empty/],
    ['\ufeff \r\n// { "denyDomains": ["a.test"] }', /is empty, or has only comments/],
    ['{ "denyDomains": ["a.test"', /ends too early/],
    ['{ "denyDomains": ["a.test"],\n "denyDomains": [] }', /repeats a key on line 2/],
  ])('stops start-up on %s', async (content, message) => {
    const { code, stderr } = await run(['--config', tempFile('config.json', content)]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toContain('secret-word');
  });

  it('finds a provider module beside itself', async () => {
    const config = tempFile('config.json', '{ "search": "./own.mjs" }');
    const provider = `export default { name: 'own', isConfigured: () => true,
      search: async (query) => [{ title: query, url: 'https://o.test/', snippet: '' }] };`;
    writeFileSync(join(dirname(config), 'own.mjs'), provider);
    expect((await run(['search', 'otters', '--config', config])).stdout).toContain('1. otters');
  });
});

describe('createWeb', () => {
  it('names a bad setting', () => {
    expect(() => createWeb({ timeOut: 5 })).toThrow(/Unknown setting timeOut. Did you mean timeout\?/);
    expect(() => createWeb({ headers: { 'https://a.test': { 'x-a': 'b\r\nx-b: c' } } })).toThrow(/one line/);
  });

  it('shows no key when printed', () => {
    const web = createWeb({ search: { provider: 'brave', apiKey: 'secret-key' }, token: 'secret-token' });
    expect(inspect(web, { depth: 10, showHidden: true }) + JSON.stringify(web)).not.toContain('secret');
  });
});
