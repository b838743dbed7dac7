import { describe, expect, it } from 'vitest';
import { hasBrowser, shareBrowser, shell } from '../../support/browser.js';
import { failureOf, html, openWeb, page, redirect, reply, resolveWith, site, text } from '../../support/web.js';
import { ALICE, BOB, cookiesAt, line, loginsFor, RENEWED, saveLogin, sidOf, wiki } from './support.js';

const TOKEN = 't0ken1a2b3c4d5e6';
const ask = (url, options = '') =>
  `fetch('${url}', { credentials: 'include', mode: 'no-cors', ${options} }).catch(() => {})`;

describe.skipIf(!hasBrowser())('a rendering with a login', () => {
  shareBrowser();

  it('has the cookies and local storage, shows neither, keeps what was renewed, and is cached for that login alone', async () => {
    const server = await wiki({
      '/app': shell(`fetch('/me', { headers: { authorization: localStorage.token } }).then((r) => r.text())
        .then((me) => show(me + ' ' + localStorage.token))`),
      '/me': (request, response) => {
        const name = request.headers.authorization === TOKEN && server.users[sidOf(request)];
        const renewal = name === 'Alice' ? { 'set-cookie': `sid=${RENEWED}; Path=/` } : {};
        (name ? text(`Hello ${name} ${sidOf(request)}`, renewal) : reply(401))(request, response);
      },
    });
    const [web, app, stored] = [openWeb({ render: 'auto' }), `${server.origin}/app`, [{ name: 'token', value: TOKEN }]];
    await saveLogin(server.origin, ALICE, stored);
    expect((await web.fetch(app)).content).toMatch(/Hello Alice REDACTED-* REDACTED/);
    expect((await web.fetch(app)).cacheAge).toBeDefined();
    await web.fetch(`${server.origin}/rota`);
    expect(cookiesAt(server).at(-1)).toBe(`sid=${RENEWED}`);

    await saveLogin(server.origin, BOB, stored);
    expect((await web.fetch(app)).content).toContain('Hello Bob');
    await saveLogin(server.origin, BOB);
    const message = expect.stringMatching(/HTTP 401.*webtrawl login/);
    expect(await failureOf(web.fetch(app))).toMatchObject({ code: 'login', message });
  });

  it('gives the same screenshot whatever token the page repeats', async () => {
    const echo = (request, response) =>
      html(page('Account', `<p>${sidOf(request)}</p><input value="${sidOf(request)}">`))(request, response);
    const [{ origin }, web] = [await site({ '/': echo }), openWeb({ render: 'auto' })];
    const pictures = [];
    for (const sid of [ALICE, BOB]) {
      await saveLogin(origin, sid);
      const { image, cacheAge } = await web.fetch(origin, { screenshot: true });
      expect([image.mimeType, cacheAge]).toEqual(['image/png', undefined]);
      pictures.push(image.base64);
    }
    expect(pictures[0] === pictures[1]).toBe(true);
  });

  it("gives no cookie to another port or a subdomain, nor for another site's page", async () => {
    resolveWith(() => ['127.0.0.1']);
    const [server, other] = [await site({ '/data': text('Data') }), await site({ '/data': text('Data') })];
    const [own, otherPort] = [server, other].map(({ origin }) => origin.replace('127.0.0.1', 'wiki.corp.test'));
    const subdomain = otherPort.replace('wiki', 'sub.wiki');
    const asks = [`${own}/renew`, `${own}/after`, `${otherPort}/data`, `${subdomain}/data`].map(
      (url) => `await ${ask(url)};`,
    );
    server.routes['/'] = shell(`(async () => { ${asks.join('')} show(); })()`);
    server.routes['/renew'] = redirect('/after', { 'set-cookie': `sid=${RENEWED}; Domain=corp.test; Path=/` });
    server.routes['/after'] = text('Data');
    server.routes['/leave'] = shell(`location = '${other.origin}/ride'`);
    other.routes['/ride'] = shell(`${ask(`${own}/data`)}.then(() => show())`);
    const file = line('sid', ALICE, { domain: '.corp.test' }) + line('big', 'x'.repeat(5000), { domain: '.corp.test' });
    const web = openWeb({ render: 'auto', logins: loginsFor(own, file) });

    await web.fetch(own);
    expect(other.paths()).toEqual(['/data']);
    await web.fetch(`${other.origin}/ride`);
    await web.fetch(`${own}/leave`, { render: true });
    expect(cookiesAt(other)).toEqual([]);
    const sent = (path) => server.requests.filter(({ url }) => url === path).map(sidOf);
    expect([sent('/'), sent('/after'), sent('/data')]).toEqual([
      [ALICE, ALICE],
      [RENEWED, RENEWED],
      [undefined, undefined],
    ]);
  });
});
