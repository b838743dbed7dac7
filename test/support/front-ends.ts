// Sites built on real front ends from npm, as routes by path. The tests and the `browsing` benchmark serve them on loopback.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { bundle, send } from './react-app.js';

const { resolve } = createRequire(import.meta.url);
const packaged = (name, path) => readFileSync(join(dirname(resolve(`${name}/package.json`)), path));
const json = (value) => send('application/json', JSON.stringify(value));
const script = (source) => send('text/javascript', source);

/** The browser refuses any request of these pages to another host, whatever a new version of a package may try. */
const OWN_ORIGIN_ONLY = `<meta http-equiv="content-security-policy" content="default-src 'self' data: 'unsafe-inline' 'unsafe-eval'">`;
const html = (title, body) =>
  send(
    'text/html; charset=utf-8',
    `<!doctype html><html lang="en"><head>${OWN_ORIGIN_ONLY}<title>${title}</title><link rel="icon" href="data:,"></head><body>${body}</body></html>`,
  );

const WOODS = ['Alder', 'Birch', 'Cedar', 'Elm', 'Hazel', 'Larch', 'Maple', 'Oak', 'Pine', 'Walnut'];
const PIECES = ['stool', 'bench', 'shelf', 'table', 'chest', 'ladder'];
export const PRODUCTS = PIECES.flatMap((piece) => WOODS.map((wood) => `${wood} ${piece}`)).map((name, n) => ({
  id: n + 1,
  name,
  price: `€${40 + n * 7}.50`,
  summary: `Made to order in ${2 + (n % 5)} weeks, oiled by hand and delivered assembled.`,
}));

const SHOP = `
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Shop() {
  const [{ items, total }, setList] = useState({ items: [] });
  const [busy, setBusy] = useState(true);
  async function more() {
    setBusy(true);
    const next = await (await fetch('/products?from=' + items.length)).json();
    setList({ items: [...items, ...next.items], total: next.total });
    setBusy(false);
  }
  useEffect(() => void more(), []);
  return <>
    <header><nav><a href="/">Joinery</a> <a href="/about">About</a> <button>Basket</button></nav></header>
    <main>
      <h1>Furniture</h1>
      <ul>{items.map(({ id, name, price, summary }) =>
        <li key={id}><h2><a href={'/products/' + id}>{name}</a></h2><p>{summary}</p><p>{price}</p></li>)}</ul>
      {items.length !== total && <button disabled={busy} onClick={more}>{busy ? 'Loading…' : 'Load more'}</button>}
    </main>
    <footer><a href="/terms">Terms</a></footer>
  </>;
}
createRoot(document.getElementById('root')).render(<Shop />);`;

const APP = '<div id="root"></div><script src="/app.js"></script>';

/** A React list that shows 10 of `PRODUCTS`, and fetches 10 more for each press of its button. */
export const shop = () => ({
  '/': html('Furniture', APP),
  '/app.js': script(bundle(SHOP)),
  '/products': (request, response) => {
    const from = Number(request.url.split('=')[1]);
    json({ items: PRODUCTS.slice(from, from + 10), total: PRODUCTS.length })(request, response);
  },
});

export const DELIVERIES = Array.from(
  { length: 200 },
  (_, n) => `Parcel ${7001 + n} left dock ${1 + (n % 9)} weighing ${300 + n * 13} grams.`,
);

const LOG = `
import { createRoot } from 'react-dom/client';
import { List } from 'react-window';

const Row = ({ index, rows, style, ariaAttributes }) => <div style={style} {...ariaAttributes}>{rows[index]}</div>;
fetch('/deliveries.json').then((reply) => reply.json()).then((rows) =>
  createRoot(document.getElementById('root')).render(<main>
    <h1>Deliveries</h1>
    <List rowComponent={Row} rowCount={rows.length} rowHeight={30} rowProps={{ rows }} style={{ height: 600 }} />
  </main>));`;

/** `DELIVERIES` in a react-window list, which scrolls inside the page and mounts only the rows near the 20 in view. */
export const virtualList = () => ({
  '/': html('Deliveries', APP),
  '/app.js': script(bundle(LOG)),
  '/deliveries.json': json(DELIVERIES),
});

const operation = (tag, summary, parameter, description) => ({
  tags: [tag],
  summary,
  parameters: [{ name: parameter, in: 'query', description, schema: { type: 'string' } }],
  responses: { 200: { description: 'The request succeeded.' }, 401: { description: 'The key is missing.' } },
});
const RESOURCES = ['berths', 'vessels', 'pilots', 'invoices'];
const HARBOUR_API = {
  openapi: '3.0.3',
  info: {
    title: 'Harbour API',
    version: '2.1',
    description: 'Books berths and pilots for the vessels that call here.',
  },
  paths: Object.fromEntries(
    RESOURCES.map((name, n) => [
      `/${name}`,
      {
        get: operation(name, `List ${name}`, 'cursor', `A cursor over ${name} expires after ${15 * (n + 1)} minutes.`),
        post: operation(name, `Add ${name}`, 'batch', `One batch holds up to ${25 * (n + 1)} ${name}.`),
        delete: operation(name, `Remove ${name}`, 'reason', `Why the ${name} are removed, for the audit log.`),
      },
    ]),
  ),
};

/** Swagger UI over 12 operations, all collapsed. */
export const swaggerUi = () => ({
  '/': html(
    'Swagger UI',
    `<link rel="stylesheet" href="/swagger-ui.css"><div id="swagger-ui"></div><script src="/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({ url: '/openapi.json', dom_id: '#swagger-ui', deepLinking: true, validatorUrl: null });</script>`,
  ),
  '/swagger-ui.css': send('text/css', packaged('swagger-ui-dist', 'swagger-ui.css')),
  '/swagger-ui-bundle.js': script(packaged('swagger-ui-dist', 'swagger-ui-bundle.js')),
  '/openapi.json': json(HARBOUR_API),
});

const MANUAL = {
  '/_sidebar.md': '- [Overview](/)\n- [Installation](install.md)\n- [Configuration](configuration.md)\n',
  '/README.md': `# Lantern

Lantern watches a folder of photographs and keeps a set of thumbnails beside it. It runs as a small service, notices new
files within a second, and never changes an original.

## Why Lantern

Galleries spend most of their time scaling the same pictures again. Lantern does that work once, when a picture arrives.
`,
  '/install.md': `# Installation

Unpack the archive anywhere on the path, and start the service with the folder that it should watch. The first run reads
every picture, so it takes about a minute for each thousand. Later runs read only the pictures that changed.
`,
  '/configuration.md': `# Configuration

Lantern reads its settings once, at the start, from a file in the watched folder. Every setting has a default, so the
file may be empty or missing.

| Setting | Default | Meaning |
|---|---|---|
| \`width\` | 320 | The width of a thumbnail, in pixels |
| \`port\` | 8417 | Where the status page listens |

## Example

\`\`\`toml
[thumbnails]
width = 640
\`\`\`
`,
};

/** A Docsify manual of three pages, with hash routes and a sidebar. */
export const docsify = () => ({
  '/': html(
    'Lantern',
    `<link rel="stylesheet" href="/core.css"><div id="app"></div>
<script>window.$docsify = { name: 'Lantern', loadSidebar: true };</script><script src="/docsify.js"></script>`,
  ),
  '/core.css': send('text/css', packaged('docsify', 'dist/themes/core.min.css')),
  '/docsify.js': script(packaged('docsify', 'dist/docsify.min.js')),
  ...Object.fromEntries(Object.entries(MANUAL).map(([path, text]) => [path, send('text/markdown', text)])),
});
