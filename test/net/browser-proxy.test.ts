import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openBrowserProxy } from '../../dist/net/browser-proxy.js';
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
