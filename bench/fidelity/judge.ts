import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../build/fetch/browser/find-browser.js';

export interface SamplePage {
  name: string;
  url: string;
  html(): string;
  /** Where a manual's page is on disk, so that its style sheets can be served too. */
  path?: string;
}

export interface Verdict {
  /** The body's `innerText`. */
  visible: string;
  /** Every text node, hidden or not, and the attributes that stand for text, each on a line of its own. */
  parts: string;
}

const CACHE = join(tmpdir(), 'webtrawl-judge');
/** No scripts, frames, pictures or refresh; style sheets only from our server. */
const POLICY = "sandbox allow-same-origin; default-src 'none'; style-src 'self' 'unsafe-inline'";
const READ_PAGE = `(() => {
  const parts = [];
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.nodeType === 1) parts.push(...['alt', 'title', 'aria-label', 'value'].map((name) => node.getAttribute(name)));
    else if (!node.parentElement.matches('style, script:not([type^=math])')) parts.push(node.data);
  }
  return { visible: document.body?.innerText ?? '', parts: parts.filter((part) => part?.trim()).join('\\n') };
})()`;

function cacheFile(page: SamplePage): string {
  return join(CACHE, `${createHash('sha256').update(page.html()).digest('hex').slice(0, 32)}.json`);
}

/** Has Chromium lay out each page that is not in the cache. It can reach nothing but a loopback server. */
export async function judgePages(pages: SamplePage[]): Promise<void> {
  const waiting = pages.filter((page) => !existsSync(cacheFile(page)));
  if (waiting.length === 0) return;
  mkdirSync(CACHE, { recursive: true });
  let current: SamplePage | undefined;
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? '/', 'http://judge').pathname);
    if (path.endsWith('/judged.html')) {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': POLICY });
      response.end(current?.html());
    } else if (current?.path && path.endsWith('.css') && existsSync(path)) {
      response.writeHead(200, { 'content-type': 'text/css' }).end(readFileSync(path));
    } else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  // With our server as the proxy for every address, not even a `preconnect` hint leaves the machine.
  const browser = await chromium.launch({
    executablePath: findBrowser(undefined),
    proxy: { server: `http://${host}`, bypass: '<-loopback>' },
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  try {
    const tab = await browser.newPage({ javaScriptEnabled: false, viewport: { width: 1400, height: 900 } });
    for (current of waiting) {
      await tab.goto(`http://${host}${current.path ? dirname(current.path) : ''}/judged.html`);
      writeFileSync(cacheFile(current), JSON.stringify(await tab.evaluate(READ_PAGE)));
    }
  } finally {
    await browser.close();
    server.close();
  }
}

export function readVerdict(page: SamplePage): Verdict {
  return JSON.parse(readFileSync(cacheFile(page), 'utf8'));
}
