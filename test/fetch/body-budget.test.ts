import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { BodyLease } from '../../build/fetch/body-budget.js';
import { failureOf, openWeb, page, site, text, until } from '../support/web.js';

const MEGABYTE = Buffer.from(`${'tide '.repeat(199)}ebbs\n`.repeat(1000));
const megabytes = (count) => Buffer.concat(Array(count).fill(MEGABYTE));

/** Sends `count` megabytes with no length, as fast as they are read, and then stalls. */
function stalling(count, sent) {
  return async (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/plain' });
    for (let each = 0; each < count && !response.destroyed; each++) {
      await new Promise((resolve) => response.write(MEGABYTE, resolve));
    }
    if (!response.destroyed) sent.push(response);
  };
}

test('large bodies are read a few at a time, a small page passes them, and a stalled one is dropped as busy', async () => {
  const sent = [];
  const server = await site({ '/small': page('Small'), '*': stalling(45, sent) });
  const web = openWeb({ index: false });
  const stop = new AbortController();
  const calls = Array.from({ length: 10 }, (_, at) =>
    failureOf(web.fetch(`${server.origin}/${at}`, { signal: stop.signal })),
  );
  await until(() => expect(sent.length).toBeGreaterThan(0));
  expect((await web.fetch(`${server.origin}/small`)).title).toBe('Small');

  expect(await Promise.race(calls)).toMatchObject({
    code: 'rate_limited',
    retryable: true,
    message: expect.stringMatching(/busy.*Try again/),
  });
  expect(sent.length).toBeLessThan(6);
  stop.abort();
  await Promise.all(calls);
});

test('servers that stall with the budget spent do not hold up other large pages, plain or compressed', async () => {
  const sent = [];
  const server = await site({
    '/plain': text(megabytes(3)),
    '/gzip': text(gzipSync(megabytes(7)), { 'content-encoding': 'gzip' }),
    '*': stalling(25, sent),
  });
  const web = openWeb({ index: false });
  const stop = new AbortController();
  const stalled = ['/a', '/b'].map((path) => failureOf(web.fetch(server.origin + path, { signal: stop.signal })));
  await until(() => expect(sent).toHaveLength(2));
  const pages = await Promise.all(['/plain', '/gzip', '/gzip'].map((path) => web.fetch(server.origin + path)));
  expect(pages.map(({ totalLength }) => Math.round(totalLength / 1e6))).toEqual([3, 7, 7]);
  stop.abort();
  expect((await Promise.all(stalled)).map(({ code }) => code)).toEqual(['cancelled', 'cancelled']);
});

test('waiting for room is not counted against the timeout, for a merged call either', async () => {
  const server = await site({ '/large': text(megabytes(3)), '/silent': () => {} });
  const web = openWeb({ index: false, timeout: 6 });
  // Stands for a page that is being converted. It holds the budget until a later call has used up its timeout.
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const lease = new BodyLease(new AbortController().signal);
  void lease.keepDuring(() => lease.take(50e6).then(() => held));
  const calls = Promise.all([1, 2].map(() => web.fetch(`${server.origin}/large`)));
  await until(() => expect(server.paths()).toContain('/large'));
  expect((await failureOf(web.fetch(`${server.origin}/silent`)).finally(release)).code).toBe('timeout');
  expect((await calls).map(({ totalLength }) => Math.round(totalLength / 1e6))).toEqual([3, 3]);
});
