import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerPool } from '../../dist/internals.js';
import { times } from '../support/sites.js';
import { html, openWeb, page, site, tempFolder, text } from '../support/web.js';

const PAGES = 60;

/** A site whose pages take 20 ms each, and threads that convert the start page and then nothing until `release`. */
async function heldCrawl(body = '') {
  const delayed = (source) => (request, response) => setTimeout(html(source), 20, request, response);
  const paths = times(PAGES, (number) => `/docs/${number}`);
  const routes = Object.fromEntries(paths.map((path) => [path, delayed(page(path, body))]));
  const server = await site({ '/docs/': delayed(page('Contents', '', paths)), ...routes });
  const pool = new WorkerPool();
  onTestFinished(() => pool.close());
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const tryInBatch = pool.tryInBatch.bind(pool);
  pool.tryInBatch = async (...input) => {
    if (server.pagePaths().length > 1) await released;
    return tryInBatch(...input);
  };
  const [dir, leaving] = [tempFolder(), new AbortController()];
  const saving = openWeb({}, { pool }).save(`${server.origin}/docs/`, dir, { signal: leaving.signal });
  return { server, dir, saving, release, leaving };
}

test('a saved crawl downloads on while the converter is busy, and asks for each page once', async () => {
  const { server, dir, saving, release } = await heldCrawl();
  await vi.waitFor(() => expect(server.pagePaths()).toHaveLength(PAGES + 1), 20_000);
  release();
  expect(await saving).toMatchObject({ written: PAGES + 1, report: { stopped: 'complete' } });
  expect(new Set(server.pagePaths()).size).toBe(server.pagePaths().length);
  expect(readdirSync(dir)).toContain(`${PAGES}.md`);
});

test('it stops running ahead once the waiting pages are large, and can be cancelled there', async () => {
  const { server, saving, release, leaving } = await heldCrawl(`<!--${'x'.repeat(1_000_000)}-->`);
  await vi.waitFor(() => expect(server.pagePaths().length).toBeGreaterThan(20), 20_000);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  expect(server.pagePaths().length).toBeLessThan(40);
  leaving.abort();
  release();
  await expect(saving).rejects.toMatchObject({ code: 'cancelled' });
});

test('a missing sitemap is asked for once, unless the caller wants fresh answers', async () => {
  const { origin, paths, routes } = await site({ '/': page('Home'), '/lone': page('Lone') });
  const web = openWeb();
  const asked = () => paths().filter((path) => path === '/llms.txt').length;
  for (let round = 0; round < 2; round++) await web.map(origin);
  expect(asked()).toBe(1);
  routes['/llms.txt'] = text(`# Site\n\n- [Lone](${origin}/lone)\n`);
  const { urls } = await web.map(origin, { maxAge: 0 });
  expect(urls.map(({ url }) => url)).toContain(`${origin}/lone`);
});
