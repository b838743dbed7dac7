import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findBrowser } from '../../../build/fetch/browser/find-browser.js';
import { hasBrowser, PROSE, shareBrowser, shell } from '../../support/browser.js';
import { ARTICLE, reactApp, SHELL } from '../../support/react-app.js';
import { collect, failureOf, openWeb, page, reply, site, tempFolder } from '../../support/web.js';

const rendering = (settings) => openWeb({ render: 'auto', ...settings });

describe('with no browser', () => {
  it('a shell says what to install, and other pages are read', async () => {
    const { origin } = await site({ '/': SHELL, '/plain': page('Plain') });
    const web = rendering({ browserPath: '/absent/chrome' });
    expect((await failureOf(web.fetch(origin))).message).toMatch(
      /empty script shell.*install Chrome, Chromium or Edge/,
    );
    expect((await web.fetch(`${origin}/plain`)).title).toBe('Plain');
  });

  it('Edge is looked for under Program Files (x86), though the variable for it is missing', () => {
    const drive = tempFolder();
    const edge = join(drive, 'Program Files (x86)/Microsoft/Edge/Application/msedge.exe');
    mkdirSync(dirname(edge), { recursive: true });
    writeFileSync(edge, '', { mode: 0o755 });
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    onTestFinished(() => void [platform.mockRestore(), vi.unstubAllEnvs()]);
    for (const name of ['PATH', 'LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)']) vi.stubEnv(name, undefined);
    vi.stubEnv('SYSTEMDRIVE', drive);
    expect(findBrowser(undefined)).toBe(edge);
  });

  it('render "never" wins over the argument', async () => {
    const { origin } = await site({ '/': page('Plain') });
    expect((await openWeb().fetch(origin, { render: true })).warnings.join()).toContain('Not rendered');
  });
});

describe.skipIf(!hasBrowser())('a page that scripts build', () => {
  shareBrowser();

  it('is read, cached, grepped and crawled like any other, though its data comes late', async () => {
    const app = await site({ ...reactApp(1200), '/second': page('Second') });
    const web = rendering();
    const first = await web.fetch(app.origin);
    expect(first).toMatchObject({ rendered: true, warnings: [] });
    for (const paragraph of ARTICLE.paragraphs) expect(first.content).toContain(paragraph);
    expect((await web.grep(app.origin, 'Paragraph 5')).matches).toHaveLength(1);
    expect((await collect(web.crawl(app.origin))).paths).toEqual(['/', '/second']);
    expect(app.paths().filter((path) => path === '/article.json')).toHaveLength(1);
  });

  it('is rendered only if it is a shell, or on request', async () => {
    const { origin } = await site({
      '/': page('Full', `<p>${PROSE}</p><script>document.querySelector('main').append('Added later.')</script>`),
    });
    const web = rendering();
    expect((await web.fetch(origin)).content).not.toContain('Added later');
    expect((await web.fetch(origin, { render: true })).content).toContain('Added later');
  });

  it.each([
    ['a timer', `document.body.append('Loading'); setTimeout(() => show('Arrived.'), 1500)`],
    ['a clock that never stops', `show('Arrived. <span id="t"></span>'); setInterval(() => t.append('.'), 200)`],
    ['an alert', `alert('hello'); show('Arrived.')`],
    [
      'an open shadow root',
      `root.innerHTML = '<b>Arrived.</b>'; root.attachShadow({ mode: 'open' }).innerHTML = '<p>${PROSE}<slot></slot></p>'`,
    ],
  ])('gives its text after %s', async (_name, script) => {
    const { origin } = await site({ '/': shell(script) });
    expect((await rendering({ timeout: 12 }).fetch(origin)).content).toMatch(/put here by a script.*Arrived/s);
  });

  it('has a page for each route in its fragment', async () => {
    const script = `show(' Route ' + (location.hash.slice(2) || 'home') + '. <a href="#/guide">Guide</a> <a href="#/guide?id=top">Top</a>')`;
    const [app, web] = [await site({ '/': shell(script) }), rendering()];
    expect((await web.fetch(app.origin)).content).toContain('Route home.');
    expect(await web.fetch(`${app.origin}/#/guide`)).toMatchObject({
      url: `${app.origin}/#/guide`,
      content: expect.stringContaining('Route guide.'),
    });
    const { matches, pagesSearched } = await web.grep(app.origin, 'Route guide', { maxPages: 5 });
    expect([pagesSearched, matches.map(({ url }) => url)]).toEqual([2, [`${app.origin}/#/guide`]]);
  });

  it('hints at a render for a search page, and then gives its results without the hint', async () => {
    const script = `document.getElementById('search-results').innerHTML = '<h2>Search Results</h2><ul>' +
      Array.from({ length: 17 }, (_, n) => '<li><a href="/library/' + n + '.html">shutil.rmtree' + n + '</a> (Python function)</li>').join('') + '</ul>'`;
    const form = '<form><input name="q"></form><div id="search-results"></div>';
    const { origin } = await site({ '/': page('Search', `${form}<script>${script}</script>`, ['/a', '/b']) });
    const web = rendering();
    expect((await web.fetch(origin)).notices).toMatchObject([{ code: 'script_content' }]);
    expect((await openWeb().fetch(origin)).notices).toEqual([]);
    const { content, notices } = await web.fetch(origin, { render: true });
    expect([content.match(/shutil\.rmtree/g)?.length, notices]).toEqual([17, []]);
  });

  it("does not repeat a script's error as its own", async () => {
    const script = `show(); Element.prototype.getHTML = () => { throw new Error('net::ERR_RUN_THE_INSTALLER'); }`;
    const { origin } = await site({ '/': shell(script) });
    expect((await failureOf(rendering().fetch(origin))).message).not.toContain('INSTALLER');
  });

  it('warns when a request for its data failed', async () => {
    const { origin } = await site({ '/': shell(`fetch('/data').then(() => show())`), '/data': reply(500) });
    expect((await rendering().fetch(origin)).warnings).toEqual([expect.stringContaining("page's data failed")]);
  });

  it('warns when one of its own scripts is missing', async () => {
    const { origin } = await site({ '/': shell(`import('/search.js').catch(() => show())`) });
    expect((await rendering().fetch(origin)).warnings).toEqual([expect.stringContaining("page's scripts failed")]);
  });

  it('starts fresh each time, and skips images, media and fonts', async () => {
    const script = `show(' seen=' + document.cookie + localStorage.length + '<img src="/a.png"><video autoplay src="/a.mp4"></video>');
      document.cookie = 'a=b'; localStorage.a = 1;`;
    const app = await site({
      '/': shell(script, '<style>@font-face{font-family:f;src:url(/a.woff2)}*{font-family:f}</style>'),
    });
    const web = rendering({ cache: false });
    for (const _visit of [1, 2]) expect((await web.fetch(app.origin)).content).toContain('seen=0');
    expect(app.paths().filter((path) => path.startsWith('/a.'))).toEqual([]);
  });

  it('reports a refusal, a challenge or lasting emptiness', async () => {
    const app = await site({
      '/refused': shell(`location = '/403'`),
      '/403': reply(403, { 'content-type': 'text/html' }, '<p>No.</p>'),
      '/walled': shell(`location = '/wall'`),
      '/wall': reply(
        403,
        { 'content-type': 'text/html', 'cf-mitigated': 'challenge' },
        shell(`setTimeout(() => location = '/through', 50)`),
      ),
      '/through': page('Through', PROSE),
      '/empty': shell(''),
    });
    const web = rendering();
    expect(await failureOf(web.fetch(`${app.origin}/refused`))).toMatchObject({ code: 'http_status', status: 403 });
    expect((await failureOf(web.fetch(`${app.origin}/walled`))).code).toBe('challenge');
    expect((await failureOf(web.fetch(`${app.origin}/empty`))).message).toContain('stayed empty');
  });
});
