import dns from 'node:dns';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { WebError } from '../../dist/index.js';
import { checkSettings, createLazyWeb, resolveSettings, WorkerPool } from '../../dist/internals.js';
import { serve } from './server.js';

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'webtrawl-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function tempFile(name, content) {
  const path = join(tempFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** Starting a thread costs more than most tests do, so they share these. */
export const pool = new WorkerPool();

/**
 * A `Web` that may reach 127.0.0.1, with a cache of its own, closed when the test ends. It has no index unless
 * `settings` names one. With `{ pool: undefined }` as its `parts`, it starts threads of its own, as `createWeb` does.
 */
export function openWeb(settings = {}, parts = {}) {
  const usual = { allowPrivate: ['127.0.0.1'], render: 'never', cache: { dir: tempFolder() }, index: false };
  const checked = checkSettings({ ...usual, ...settings }, (path) => path.join('.'));
  const web = createLazyWeb(resolveSettings(checked), { pool, ...parts });
  onTestFinished(() => web.close());
  return web;
}

export async function failureOf(promise) {
  const error = await promise.then(
    (value) => expect.fail(`expected a failure, got ${JSON.stringify(value)?.slice(0, 200)}`),
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(WebError);
  expect(error.message).not.toContain('\n');
  return error;
}

export function page(title, body = '', links = []) {
  const navigation = links.map((href) => `<a href="${href}">link</a>`).join(' ');
  return `<!doctype html><html><head><title>${title}</title></head><body><nav>${navigation}</nav><main><h1>${title}</h1>
<p>This page is about ${title}, and it explains the subject in one full sentence.</p>${body}</main></body></html>`;
}

export function reply(status, headers = {}, body = '') {
  return (_request, response) => response.writeHead(status, headers).end(body);
}

export const redirect = (location, headers = {}) => reply(302, { location, ...headers });
export const html = (body, headers = {}) =>
  reply(200, { 'content-type': 'text/html; charset=utf-8', ...headers }, body);
export const text = (body, headers = {}) => reply(200, { 'content-type': 'text/plain', ...headers }, body);

/** Serves `routes` by path, or by path and query: HTML or a handler. `*` takes the rest. They may be added to later. */
export async function site(routes) {
  const started = await serve((request, response) => {
    const route = routes[request.url] ?? routes[request.url.split('?')[0]] ?? routes['*'] ?? reply(404);
    (typeof route === 'string' ? html(route) : route)(request, response);
  });
  const paths = () => started.requests.map(({ url }) => url);
  const pagePaths = () => paths().filter((path) => !/(robots|llms)\.txt$|sitemap/.test(path));
  return Object.assign(started, { routes, paths, pagePaths });
}

/** Replaces the system resolver. Every answer must be loopback: a broken guard would dial it. */
export function resolveWith(answersFor) {
  const lookup = vi.spyOn(dns, 'lookup').mockImplementation((host, options, done) => {
    const addresses = /^[\d.]+$/.test(host) ? [host] : answersFor(host);
    if (addresses === 'stall') return;
    if (!addresses) return done(Object.assign(new Error('not found'), { code: 'ENOTFOUND' }));
    const answers = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
    process.nextTick(() => (options?.all ? done(null, answers) : (done ?? options)(null, addresses[0], 4)));
  });
  onTestFinished(() => lookup.mockRestore());
  return () => lookup.mock.calls.map(([host]) => host).filter((host) => !/^[\d.]+$/.test(host));
}

export async function collect(pages) {
  const all = [];
  for (;;) {
    const { done, value } = await pages.next();
    if (done)
      return { pages: all, paths: all.map(({ url }) => url.replace(/^\w+:\/\/[^/]*/, '')).sort(), report: value };
    all.push(value);
  }
}

export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
