// The loopback site that an installed copy reads. It also answers /search as SearXNG does.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { makePdf, pdfText } from '../support/documents.js';

const FILLER = '<p>The harbour office keeps this manual for the crews of visiting ships, and revises it yearly.</p>';

const fixture = (name) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));
const html = (title, body) => ['text/html', `<!doctype html><title>${title}</title><body>${body}</body>`];
const article = (title, text) => `<main><h1>${title}</h1><p>${text}</p>${FILLER.repeat(4)}</main>`;
const page = (title, text) => html(title, article(title, text));

export async function startSite() {
  const server = createServer((request, response) => {
    const route = routes[new URL(request.url, origin).pathname];
    if (route) response.writeHead(200, { 'content-type': route[0] }).end(route[1]);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const origin = `http://${host}`;
  const results = [{ url: `${origin}/tides`, title: 'Tide tables', content: 'When the water is high.' }];
  const routes = {
    '/search': ['application/json', JSON.stringify({ results })],
    '/tides': page('Tide tables', 'The spring tide reaches 7 metres at the lighthouse.'),
    '/manual/': page('Manual', 'See <a href="berths">berths</a> and <a href="pilots">pilots</a>.'),
    '/manual/berths': page('Berths', 'The deepest berth takes a draught of 14 metres.'),
    '/manual/pilots': page('Pilots', 'A pilot boards at the yellow buoy.'),
    '/app': html('App', '<div id="root"></div><script src="/app.js"></script>'),
    '/app.js': ['text/javascript', `root.innerHTML = ${JSON.stringify(article('Weather', 'A gale is due.'))}`],
    '/dues.pdf': ['application/pdf', makePdf([[pdfText('Harbour dues rise in March.', 72, 100)]])],
    // The bytes are Shift JIS, which only the package's character maps decode.
    '/port.pdf': ['application/pdf', makePdf([['BT /Japanese 12 Tf 72 700 Td <93fa967b> Tj ET']])],
    '/scan.pdf': ['application/pdf', fixture('scan.pdf')],
    '/report.odt': ['application/octet-stream', fixture('report.odt')],
  };
  return { host, origin, close: () => server.close().closeAllConnections() };
}
