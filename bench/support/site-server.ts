// A loopback site in a process of its own, so that it shares no event loop with what is measured.
// It serves the folder in argv[2], and under /generated/COUNT/ a made-up site of COUNT pages, or of small ones under /small/COUNT/.
// At /search it is a SearXNG whose one result is the query's last word.
import { readFileSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { generatedPage, type PageKind } from './generated.js';

const [folder = '.', hostCount = '1', delay = '0'] = process.argv.slice(2);
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.pdf': 'application/pdf',
  '.txt': 'text/plain',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.xml': 'application/xml',
};
const origins: string[] = [];
let asked: string[] = [];

function answer(request: IncomingMessage, response: ServerResponse): void {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://site');
  if (pathname === '/search') {
    const results = [{ title: 'Found', url: searchParams.get('q')?.split(' ').at(-1), content: '' }];
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ results }));
    return;
  }
  const [, kind, count, number] = /^\/(generated|small)\/(\d+)\/page-(\d+)\.html$/.exec(pathname) ?? [];
  if (count) {
    const page = generatedPage(Number(number), Number(count), origins, kind as PageKind);
    response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    return;
  }
  const path = join(folder, decodeURIComponent(pathname).replace(/\/$/, '/index.html'));
  const info = statSync(path, { throwIfNoEntry: false });
  if (!info?.isFile()) {
    response.writeHead(404, { 'content-length': 0 }).end();
    return;
  }
  const type = TYPES[extname(path)] ?? 'application/octet-stream';
  response.writeHead(200, { 'content-type': type, 'content-length': info.size }).end(readFileSync(path));
}

for (let index = 0; index < Number(hostCount); index++) {
  const server = createServer((request, response) => {
    if (request.url === '/asked') {
      response.end(JSON.stringify(asked));
      asked = [];
      return;
    }
    asked.push(`${request.headers.host}${request.url}`);
    if (Number(delay) > 0) setTimeout(answer, Number(delay), request, response);
    else answer(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  origins.push(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}
console.log(origins[0]);
process.stdin.resume().on('end', () => process.exit());
