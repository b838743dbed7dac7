import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { listSavedLogins, readSavedLogin, writeSavedLogin } from '../../build/fetch/logins/saved-logins.js';
import { hasBrowser, shareBrowser, shell } from '../support/browser.js';
import { virtualDisplay } from '../support/display.js';
import { hasProgram, run, start } from '../support/program.js';
import { html, page, redirect, reply, resolveWith, site, tempFile, tempFolder, text, until } from '../support/web.js';

const FIXTURE = new URL('../fixtures/login-v1', import.meta.url);
const SESSION = 'session7f3a9c';
const TOKEN = 'token51be07';

/** One user's folders, and commands that run in them. */
function user(variables = {}) {
  const home = tempFolder();
  const env = {
    XDG_DATA_HOME: join(home, 'data'),
    XDG_CACHE_HOME: join(home, 'cache'),
    WEBTRAWL_ALLOW_DOMAINS: '127.0.0.1,localhost,corp.test',
    ...variables,
  };
  const files = () =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  return {
    env,
    dir: join(home, 'data/webtrawl/logins'),
    run: (...args) => run(args, { env }),
    filesWith: (word) => files().filter((file) => readFileSync(file).includes(word)),
  };
}

function loginWith(value, domain = '127.0.0.1') {
  const cookie = { name: 'sid', value, domain, path: '/', expires: -1, httpOnly: true, secure: false, sameSite: 'Lax' };
  return { cookies: [cookie], localStorage: [] };
}

/** Runs `login` here, and has `person` work the window that it opened. */
async function signIn(me, url, person) {
  const launch = vi.spyOn(chromium, 'launch');
  onTestFinished(() => launch.mockRestore());
  const opened = {};
  const onOutput = (chunk) => chunk.includes('press Enter') && opened.resolve();
  const isOpen = new Promise((resolve) => Object.assign(opened, { resolve }));
  const result = run(['login', url], { env: me.env, onOutput });
  await Promise.race([isOpen, result.then(({ stderr }) => expect.fail(stderr))]);
  const browser = await launch.mock.results.at(-1).value;
  await person(browser.contexts()[0].pages()[0], browser).catch(async (error) => {
    await browser.close();
    throw error;
  });
  return result;
}

/** A wiki that signs its users in through a provider at `providerHost`, and has a page that reads local storage. */
async function wikiBehindProvider(providerHost) {
  const signedIn = (handler) => (request, response) =>
    (request.headers.cookie?.includes(`sid=${SESSION}`) ? handler : redirect(`${providerUrl}/`))(request, response);
  const wiki = await site({
    '/': signedIn(html(page('Handbook', '<p>The zebrafish tank is cleaned on Mondays.</p>', ['/pay']))),
    '/pay': signedIn(html(page('Pay', '<p>The quokka bonus is paid in March.</p>'))),
    '/app': shell(`fetch('/api', { headers: { authorization: localStorage.token } }).then((r) => r.text()).then(show)`),
    '/api': (request, response) =>
      text(request.headers.authorization === TOKEN ? 'Narwhal plans' : 'No')(request, response),
    '/callback': html(`<script>localStorage.token = '${TOKEN}'; location = '/'</script>`, {
      'set-cookie': `sid=${SESSION}; HttpOnly; Path=/`,
    }),
  });
  const provider = await site({
    '/': html(`<script>localStorage.own = 'providerstorage'; location = '${wiki.origin}/callback'</script>`, {
      'set-cookie': 'idp=providercookie',
    }),
  });
  const providerUrl = `http://${providerHost}:${provider.port}`;
  return wiki;
}

describe.skipIf(process.platform !== 'linux')('saved logins', () => {
  test('format 1 opens', async () => {
    const me = user();
    cpSync(FIXTURE, me.dir, { recursive: true });
    expect(readSavedLogin(me.dir, 'https://wiki.example')).toMatchObject({
      cookies: [{ name: 'sid', value: 'abc', domain: 'wiki.example', expires: -1, httpOnly: true }, { name: 'org' }],
      localStorage: [{ name: 'token', value: 'xyz' }],
    });
    expect((await me.run('doctor')).stdout).toMatch(/ok +logins +https:\/\/wiki.example \(2026-12-31\)/);
  });

  test.each([
    ['cut short', (saved) => saved.slice(0, -60), 'is damaged'],
    ['not JSON', () => SESSION, 'is damaged'],
    ['of another shape', (saved) => saved.replace('"Lax"', `"${SESSION}"`), 'is damaged'],
    ['newer', (saved) => saved.replace('"version": 1', '"version": 2'), 'Upgrade webtrawl'],
    ["another origin's", (saved) => saved.replace('wiki.example', 'other.example'), 'another origin'],
  ])('a file that is %s is named but never quoted, and logout removes it', async (_name, spoil, cause) => {
    const me = user();
    const path = await writeSavedLogin(me.dir, 'https://wiki.example', loginWith(SESSION));
    writeFileSync(path, spoil(readFileSync(path, 'utf8')));
    const { code, stdout } = await me.run('doctor');
    expect(code).toBe(2);
    for (const part of [path, cause]) expect(stdout).toContain(part);
    expect(stdout).not.toContain(SESSION);
    expect((await me.run('logout', 'wiki.example')).code).toBe(0);
    expect(existsSync(path)).toBe(false);
  });

  test('every origin has a private file of its own, and a new login is seen at once', async () => {
    const dir = join(tempFolder(), 'logins');
    const long = `https://${'a.'.repeat(120)}`;
    const origins = ['http://[::1]:8080', 'http://a-1', 'http://a:1', 'https://a:1', `${long}com`, `${long}org`];
    for (const origin of origins) await writeSavedLogin(dir, origin, loginWith(origin));
    expect(origins.map((origin) => readSavedLogin(dir, origin).cookies[0].value)).toEqual(origins);
    expect((await listSavedLogins(dir)).logins).toHaveLength(origins.length);
    expect(statSync(dir).mode & 0o777).toBe(0o700);
    for (const name of readdirSync(dir)) expect(statSync(join(dir, name)).mode & 0o777).toBe(0o600);
    await writeSavedLogin(dir, 'http://a:1', loginWith('http://a:2'));
    expect(readSavedLogin(dir, 'http://a:1').cookies[0].value).toBe('http://a:2');
  });

  test('logout takes the URL that login took, and says what else there is', async () => {
    const me = user();
    for (const origin of ['https://www.wiki.example', 'https://other.example'])
      await writeSavedLogin(me.dir, origin, loginWith(SESSION));
    expect((await me.run('logout', 'Wiki.example/page')).stdout).toContain('login for https://www.wiki.example');
    expect(await me.run('logout', 'wiki.example')).toMatchObject({
      code: 1,
      stderr: 'No login is saved for https://wiki.example. Give one of these: https://other.example.\n',
    });
    const cookies = tempFile('cookies.txt', 'wiki.example\tFALSE\t/\tTRUE\t0\tsid\tabc\n');
    const config = tempFile('config.json', JSON.stringify({ logins: { 'wiki.example': { cookies } } }));
    const { stderr } = await me.run('logout', 'wiki.example', '--config', config);
    expect(stderr).toContain(`still signed in, by the cookies in ${cookies}. Remove its entry`);
  });

  test('logout removes a file that a signed-in link led to, and keeps a site that was added as a guest', async () => {
    const me = user();
    const store = await site({ '/report': page('Report', '<p>The pangolin budget doubled.</p>') });
    const wiki = await site({
      '/help/': page('Help', '<p>Any axolotl may read this.</p>'),
      '/download': redirect(`${store.origin}/report`),
    });
    await me.run('index', 'add', `${wiki.origin}/help/`);
    await writeSavedLogin(me.dir, wiki.origin, loginWith(SESSION));
    expect((await me.run('fetch', `${wiki.origin}/download`)).stdout).toContain('pangolin');
    expect(me.filesWith('pangolin')).not.toEqual([]);
    expect((await me.run('logout', wiki.origin)).stdout).toContain('and 1 page that was read with it');
    expect(me.filesWith('pangolin')).toEqual([]);
    expect((await me.run('recall', 'axolotl')).stdout).toContain('may read this');
  });

  test('with no display, login points to cookies.txt', async () => {
    const { code, stderr } = await user({ DISPLAY: undefined, WAYLAND_DISPLAY: undefined }).run('login', '127.0.0.1:8');
    expect(code).toBe(2);
    expect(stderr).toMatch(/^There is no display.*cookies\.txt.*in --logins/);
  });

  test('login says what to allow for a private host', async () => {
    const wiki = await site({});
    const { stderr } = await user({ WEBTRAWL_ALLOW_PRIVATE: '' }).run('login', wiki.origin);
    expect(stderr).toContain(`pass --allow-private 127.0.0.1:${wiki.port}`);
    expect(wiki.requests).toEqual([]);
  });
});

describe.skipIf(process.platform !== 'linux' || !hasBrowser() || !hasProgram('Xvfb'))('the sign-in window', () => {
  const display = virtualDisplay();
  shareBrowser();

  test('a sign-in through a provider opens the site to every command, until logout removes all that was read', async () => {
    const [me, wiki] = [user({ ...display, WEBTRAWL_RENDER: 'auto' }), await wikiBehindProvider('localhost')];
    const other = await site({ '/': page('Public', '<p>The axolotl is a salamander.</p>') });
    const login = start(['login', `127.0.0.1:${wiki.port}`], { env: me.env });
    await until(() => expect(wiki.paths().filter((path) => path === '/')).toHaveLength(2));
    login.child.stdin.write('\n');
    expect(await login.exited, login.stderr).toBe(0);
    expect(login.stdout).toContain(`Kept 1 cookie and 1 item of local storage for ${wiki.origin}`);
    expect(login.stdout + login.stderr).not.toMatch(new RegExp(`${SESSION}|${TOKEN}|ended at|Blocked`));
    expect([...me.filesWith('providercookie'), ...me.filesWith('providerstorage')]).toEqual([]);
    wiki.routes['/callback'] = reply(403);
    expect((await me.run('fetch', wiki.origin)).stdout).toContain('zebrafish');
    expect((await me.run('fetch', `${wiki.origin}/app`)).stdout).toContain('Narwhal plans');
    expect((await me.run('index', 'add', wiki.origin)).stdout).toContain('2 pages');
    await me.run('fetch', other.origin);
    expect((await me.run('recall', 'quokka bonus')).stdout).toContain('paid in March');
    expect(me.filesWith('quokka')).not.toEqual([]);
    expect(me.filesWith(SESSION)).toHaveLength(1);

    expect((await me.run('logout', wiki.origin)).stdout).toMatch(
      /^Forgot the login for .*, and [23] pages that were read/,
    );
    const traces = [SESSION, TOKEN, 'zebrafish', 'quokka', 'Narwhal', 'narwhal', 'Handbook', `:${wiki.port}`];
    for (const trace of traces) expect(me.filesWith(trace), trace).toEqual([]);
    expect((await me.run('recall', 'axolotl')).stdout).toContain('salamander');
  });

  test('a sign-in in a pop-up survives closing the window, under the origin that the site moved to', async () => {
    resolveWith(() => ['127.0.0.1']);
    const routes = {};
    const server = await site(routes);
    const at = (host) => `http://${host}.corp.test:${server.port}`;
    const home = html(
      `<img src="/logo.png"><button onclick="confirm('Sure?') && window.open('${at('sso')}/form')">Sign in</button>
       <script>onmessage = ({ data }) => { localStorage.token = data; document.title = 'In'; }</script>`,
      { 'set-cookie': ['sid=1; HttpOnly', 'deep=2; Path=/docs'] },
    );
    routes['/'] = (request, response) =>
      (request.headers.host.startsWith('www.') ? home : redirect(at('www.wiki')))(request, response);
    routes['/form'] = html(`<button onclick="opener.postMessage('${TOKEN}', '*'); window.close()">Allow</button>`, {
      'set-cookie': ['idp=3', 'org=4; Domain=corp.test; Max-Age=600'],
    });
    const me = user(display);
    const { code, stderr } = await signIn(me, at('wiki'), async (tab) => {
      const popup = tab.waitForEvent('popup');
      tab.once('dialog', (dialog) => dialog.accept());
      await tab.click('button');
      await (await popup).click('button').catch(() => {});
      await tab.waitForFunction("document.title === 'In'");
      await tab.close();
    });
    expect(code, stderr).toBe(0);
    expect(stderr).toContain(`The site moved from ${at('wiki')} to ${at('www.wiki')}`);
    expect(stderr).not.toMatch(/ended at|Blocked/);
    const { cookies, localStorage } = readSavedLogin(me.dir, at('www.wiki'));
    expect(cookies.map(({ name }) => name).sort()).toEqual(['deep', 'org', 'sid']);
    expect(localStorage).toEqual([{ name: 'token', value: TOKEN }]);
    expect(server.paths()).toContain('/logo.png');
  });

  test('a provider that the guard refuses is named and never reached, and nothing is kept', async () => {
    const provider = await site({ '/': reply(200) });
    const wiki = await site({ '/': `<a href="${provider.origin}/">Sign in</a>` });
    const me = user({ ...display, WEBTRAWL_ALLOW_PRIVATE: `127.0.0.1:${wiki.port}` });
    const { code, stderr } = await signIn(me, wiki.origin, async (tab, browser) => {
      await Promise.all([tab.waitForEvent('requestfailed'), tab.click('a')]);
      await browser.close();
    });
    expect(code).toBe(2);
    expect(stderr).toContain(`pass --allow-private 127.0.0.1:${provider.port}`);
    expect(stderr).toContain('Nothing was kept');
    expect(provider.requests).toEqual([]);
    expect(existsSync(me.dir)).toBe(false);
  });

  test('Ctrl-C keeps nothing, and leaves no profile', async () => {
    const [me, wiki] = [user({ ...display, TMPDIR: tempFolder() }), await wikiBehindProvider('localhost')];
    const login = start(['login', wiki.origin], { env: me.env });
    // The end of input is not Enter.
    login.child.stdin.end();
    await until(() => expect(wiki.paths().filter((path) => path === '/')).toHaveLength(2));
    login.child.kill('SIGINT');
    expect(await login.exited).toBe(130);
    expect(login.stderr).toContain('Nothing was kept');
    expect(existsSync(me.dir)).toBe(false);
    expect(readdirSync(me.env.TMPDIR).filter((name) => name.includes('profile'))).toEqual([]);
  });
});
