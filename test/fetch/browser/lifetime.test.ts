import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findBrowser } from '../../../build/fetch/browser/find-browser.js';
import { descendantsOf, hasBrowser, PROSE, processes, shell } from '../../support/browser.js';
import { connectStdio, start } from '../../support/program.js';
import { failureOf, openWeb, page, site, tempFolder, until } from '../../support/web.js';

describe.skipIf(!hasBrowser())('a page that scripts build', () => {
  it.each([
    ['spins for ever', 'for (;;);', /^Timed out after 8 s/],
    ['crashes its tab', 'const all = []; for (;;) all.push(new Array(1e7).fill(1.5));', /crashed|^Timed out/],
  ])('that %s ends, and the next call works', async (_name, script, message) => {
    const { origin } = await site({ '/bad': shell(script), '/': shell('show()') });
    const web = openWeb({ render: 'auto', timeout: 8 });
    expect((await failureOf(web.fetch(`${origin}/bad`))).message).toMatch(message);
    expect((await web.fetch(origin)).content).toContain(PROSE.trim());
  });
});

describe.skipIf(!hasBrowser() || process.platform === 'win32')('the browser', () => {
  it('is given no secrets, and leaves no profile behind after SIGHUP', async () => {
    const app = await site({ '/': shell(`fetch('/never')`), '/never': () => {} });
    const secrets = { DB_PASSWORD: 'sesame', DATABASE_URL: 'postgres://me:sesame@db/app' };
    const wrapper = join(tempFolder(), 'browser');
    writeFileSync(wrapper, `#!/bin/sh\nenv >"$0.env"\nexec "${findBrowser(undefined)}" "$@"`, { mode: 0o755 });
    const env = { ...secrets, WEBTRAWL_RENDER: 'auto', WEBTRAWL_BROWSER_PATH: wrapper, TMPDIR: tempFolder() };
    const { child, exited } = start(['fetch', app.origin], { env });
    await until(() => expect(app.paths()).toContain('/never'));
    const given = readFileSync(`${wrapper}.env`, 'utf8');
    expect([given.includes('PATH='), given.includes('sesame')]).toEqual([true, false]);
    expect(readdirSync(env.TMPDIR).join()).toContain('profile');
    child.kill('SIGHUP');
    await exited;
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  it.each(['SIGKILL', 'SIGTERM'])('starts on first need, is reused, and does not outlive %s', async (signal) => {
    const { origin } = await site({ '*': shell('show()'), '/plain': page('Plain') });
    const { call, transport } = await connectStdio({ WEBTRAWL_RENDER: 'auto' });
    const children = () => processes().filter(({ parent }) => parent === transport.pid);
    await call('web_fetch', { url: `${origin}/plain` });
    expect(children()).toEqual([]);
    const results = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => call('web_fetch', { url: `${origin}/${n}` })));
    for (const { text } of results) expect(text).toContain('put here by a script');
    expect(children()).toHaveLength(1);
    expect(children()[0].command.includes('--no-sandbox')).toBe(process.getuid() === 0);
    const family = descendantsOf(transport.pid).map(({ pid }) => pid);
    process.kill(transport.pid, signal);
    await until(() => expect(processes().filter(({ pid }) => family.includes(pid))).toEqual([]));
  });
});
