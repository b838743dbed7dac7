import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { openBrowserProxy } from '../../build/net/browser-proxy.js';
import { serve } from '../support/server.js';

test("a form's answer arrives, though the site sent it before it had the form's body", async () => {
  const site = await serve((_request, response) => response.end('Signed in'));
  const proxy = await openBrowserProxy(async () => connect(site.port, '127.0.0.1'), 1e6);
  onTestFinished(() => proxy.close());
  const headers = {
    'content-length': 7,
    'proxy-authorization': `Basic ${btoa(`${proxy.username}:${proxy.password}`)}`,
  };
  for (let round = 0; round < 20; round++) {
    const post = request(proxy.server, { method: 'POST', path: `${site.origin}/in`, headers });
    post.flushHeaders();
    setTimeout(() => post.end('u=a&p=b'), round % 3);
    const [answer] = await once(post, 'response');
    expect(await text(answer)).toBe('Signed in');
  }
  expect(site.requests.map(({ headers }) => headers.connection)).not.toContain('close');
});

// The server has a thread of its own, so that it can answer and close between two writes of the proxy.
const SERVER = `require('node:http').createServer((request, response) => {
  if (request.url === '/drop') request.socket.destroy();
  else response.setHeader('connection', request.url === '/close' ? 'close' : request.headers.connection).end('done');
}).listen(0, '127.0.0.1', function () { require('node:worker_threads').parentPort.postMessage(this.address().port); });`;

/** Gives a function that posts through a new proxy, and returns the status that comes back. */
async function poster() {
  const worker = new Worker(SERVER, { eval: true });
  const [port] = await once(worker, 'message');
  const proxy = await openBrowserProxy(async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return socket;
  }, 1e6);
  onTestFinished(async () => void [proxy.close(), await worker.terminate()]);
  const login = `Proxy-Authorization: Basic ${btoa(`${proxy.username}:${proxy.password}`)}`;
  return async (path) => {
    const socket = connect(Number(new URL(proxy.server).port), '127.0.0.1');
    socket.write(`POST http://127.0.0.1:${port}${path} HTTP/1.1\r\nHost: a\r\n${login}\r\nContent-Length: 2\r\n\r\n{}`);
    for await (const chunk of socket) return String(chunk).slice(9, 12);
    return 'no answer';
  };
}

test.each(['/', '/close'])('the answer of a server that does not read the body arrives: %s', async (path) => {
  const post = await poster();
  for (let round = 0; round < 30; round++) expect(await post(path)).toBe('200');
});

test('a POST that the server drops is answered, so that the browser does not send it again', async () => {
  expect(await (await poster())('/drop')).toBe('502');
});
