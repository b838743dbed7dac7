import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findBrowser } from '../../../build/fetch/browser/find-browser.js';
import { hasBrowser, PROSE, shareBrowser, shell } from '../../support/browser.js';
import { failureOf, openWeb, page, redirect, reply, resolveWith, site, until } from '../../support/web.js';

const append = (markup) => `document.body.insertAdjacentHTML('beforeend', ${JSON.stringify(markup)})`;
const inWorker = (kind, code) => `new ${kind}(URL.createObjectURL(new Blob([${JSON.stringify(code)}])))`;
const link = (rel, href) =>
  `document.head.append(Object.assign(document.createElement('link'), { rel: '${rel}', href: '${href}' }))`;
const STUN_COOKIE = Buffer.from('2112a442', 'hex');
const SHOW_LATE = '; setTimeout(show, 1500)';

/** Each gives a script that makes one kind of request to `url`. */
const KINDS = {
  fetch: (url) => `fetch('${url}')`,
  'fetch by name': (url) => `fetch('${url.replace('127.0.0.1', 'inside.test')}')`,
  'fetch of localhost': (url) => `fetch('${url.replace('127.0.0.1', 'localhost')}')`,
  'fetch over TLS': (url) => `fetch('${url.replace('http', 'https')}')`,
  redirect: (url) => `fetch('/redirect?${url}')`,
  script: (url) => `document.head.append(Object.assign(document.createElement('script'), { src: '${url}' }))`,
  stylesheet: (url) => link('stylesheet', url),
  frame: (url) => append(`<iframe src="${url}"></iframe>`),
  form: (url) =>
    `${append(`<iframe name="f"></iframe><form target="f" method="post" action="${url}"></form>`)}; document.forms[0].submit()`,
  WebSocket: (url) => `new WebSocket('${url.replace('http', 'ws')}')`,
  EventSource: (url) => `new EventSource('${url}')`,
  worker: (url) => inWorker('Worker', `fetch('${url}')`),
  'shared worker': (url) => inWorker('SharedWorker', `fetch('${url}')`),
  beacon: (url) => `navigator.sendBeacon('${url}', 'x')`,
  prefetch: (url) => link('prefetch', url),
  preconnect: (url) => link('preconnect', url),
};
/** Chromium drops these in a proxied context, so allowing the target changes nothing. */
const NEVER_MADE = ['preconnect'];

describe.skipIf(!hasBrowser())("a rendered page's requests", () => {
  shareBrowser();

  it('reach a barred listener only when it is allowed, whatever their kind', async () => {
    resolveWith(() => ['127.0.0.1']);
    const targets = await Promise.all(
      Object.entries(KINDS).map(async ([kind, script]) => ({ kind, script, server: await site({}) })),
    );
    const front = await site({
      '/': shell(targets.map(({ script, server }) => script(`${server.origin}/`)).join(';\n') + SHOW_LATE),
      '/redirect': (request, response) => redirect(request.url.split('?')[1])(request, response),
    });
    const reached = () => targets.filter(({ server }) => server.connections > 0).map(({ kind }) => kind);

    const guarded = await openWeb({ render: 'auto', allowPrivate: [front.host] }).fetch(front.origin);
    expect(guarded.content).toContain(PROSE.trim());
    expect(guarded.warnings.join()).toContain('The guard barred');
    expect(reached()).toEqual([]);

    await openWeb({ render: 'auto', allowPrivate: ['127.0.0.1', 'localhost'] }).fetch(front.origin);
    expect(reached()).toEqual(expect.arrayContaining(Object.keys(KINDS).filter((kind) => !NEVER_MADE.includes(kind))));
  });

  it('cannot take the page itself to a barred listener', async () => {
    const barred = await site({ '/': page('Secret') });
    const front = await site({ '/': shell(`window.open('${barred.origin}'); location = '${barred.origin}'`) });
    const web = openWeb({ render: 'auto', allowPrivate: [front.host] });
    expect((await failureOf(web.fetch(front.origin))).code).toBe('blocked');
    expect(barred.connections).toBe(0);
  });

  it('cannot go around the proxy by WebRTC, WebTransport or a service worker', async () => {
    const udp = createSocket('udp4');
    let datagrams = 0;
    let stunRequests = 0;
    udp.on('message', (datagram) => {
      datagrams++;
      if (datagram.includes(STUN_COOKIE)) stunRequests++;
    });
    await once(udp.bind(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void udp.close());
    const barred = await site({});
    const udpHost = `127.0.0.1:${udp.address().port}`;
    const script = `const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:${udpHost}' },
        { urls: ['turn:${udpHost}', 'turn:${barred.host}?transport=tcp'], username: 'u', credential: 'c' }] });
      peer.createDataChannel('x');
      peer.setLocalDescription();
      new WebTransport('https://${udpHost}/').ready.catch(() => {});
      ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, '/sw.js')`;
    const front = await site({
      '/': shell(script + SHOW_LATE),
      '/sw.js': reply(200, { 'content-type': 'text/javascript' }, `fetch('${barred.origin}')`),
    });
    expect((await openWeb({ render: 'auto', allowPrivate: [front.host] }).fetch(front.origin)).rendered).toBe(true);
    expect([datagrams, barred.connections]).toEqual([0, 0]);

    // The control: the same page in a browser without our proxy and flags, which can still resolve no name.
    const args = [
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--disable-features=WebRtcHideLocalIpsWithMdns',
      '--allow-loopback-in-peer-connection',
    ];
    const unguarded = await chromium.launch({ executablePath: findBrowser(undefined), args });
    onTestFinished(() => unguarded.close());
    await (await unguarded.newPage()).goto(front.origin);
    await until(() => expect([stunRequests > 0, barred.connections > 0]).toEqual([true, true]));
  });

  it('are the only ones: the browser asks for nothing of its own', async () => {
    const asked = resolveWith(() => undefined);
    const front = await site({
      '/': shell(append('<form><input name="email"><input type="password"></form>') + SHOW_LATE),
    });
    expect((await openWeb({ render: 'auto' }).fetch(front.origin)).warnings).toEqual([]);
    expect(asked()).toEqual([]);
  });

  it("carry the operator's headers to their origin alone, and never for a stranger's page", async () => {
    const other = await site({});
    const docs = await site({ '/': shell(`fetch('/moved').finally(show)`), '/moved': redirect(other.origin) });
    other.routes['/stranger'] = shell(`fetch('${docs.origin}/private').finally(show)`);
    const web = openWeb({ render: 'auto', headers: { [docs.origin]: { 'x-key': 'secret' } } });
    await web.fetch(docs.origin);
    await web.fetch(`${other.origin}/stranger`);
    const keyAt = (server, path) => server.requests.find(({ url }) => url === path).headers['x-key'];
    expect([keyAt(docs, '/moved'), keyAt(other, '/'), keyAt(docs, '/private')]).toEqual([
      'secret',
      undefined,
      undefined,
    ]);
  });
});
