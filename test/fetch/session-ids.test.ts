import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { cleanUrl, pageKey } from '../../build/core/normalize-url.js';
import { collect, html, openWeb, page, site } from '../support/web.js';

test.for([
  ['numbers', ['1', '2', '3']],
  ['long ids', [randomUUID(), randomUUID(), randomUUID()]],
])('talks that sessionId names by %s are pages of their own', async ([, ids]) => {
  const paths = ids.map((id) => `/talk?sessionId=${id}`);
  const talks = paths.map((path, n) => [path, page(`Talk ${n}`)]);
  const { origin } = await site({ '/': page('Programme', '', paths), ...Object.fromEntries(talks) });
  expect(paths.map((path) => cleanUrl(origin + path).href)).toEqual(paths.map((path) => origin + path));
  expect(new Set(paths.map((path) => pageKey(new URL(origin + path)))).size).toBe(3);
  expect((await collect(openWeb().crawl(origin))).paths).toEqual(['/', ...paths].sort());
});

test.for(['PHPSESSID', 'jsessionid', 'sessionid'])('a crawl ends though %s changes on every page', async (name) => {
  const paths = ['/', '/a', '/b', '/c'];
  const visit = (path) => (request, response) => {
    const links = paths.map((each) => `${each}?${name}=${randomUUID()}`);
    html(page(`Page ${path}`, `<p>Go <a href="${links[0]}">home</a> from here.</p>`, links))(request, response);
  };
  const { origin } = await site(Object.fromEntries(paths.map((path) => [path, visit(path)])));
  expect((await collect(openWeb().crawl(origin))).report).toMatchObject({ pages: 4, stopped: 'complete' });
});
