import { describe, expect, test } from 'vitest';
import { hasBrowser, shareBrowser } from '../support/browser.js';
import { openWeb, reply, site } from '../support/web.js';

const operation = (operationId, name) => ({
  operationId,
  tags: ['pets'],
  parameters: [{ name, in: 'query', schema: { type: 'string' } }],
  responses: { 200: { description: 'Done' } },
});
const SPEC = {
  openapi: '3.0.3',
  info: { title: 'Kennel', version: '1', license: { name: 'MIT', url: '/licence' } },
  paths: { '/pets': { get: operation('listPets', 'breed') }, '/pets/{id}': { delete: operation('dropPet', 'reason') } },
};
const SOURCE = JSON.stringify(SPEC);
const json = (value, headers = {}) =>
  reply(200, { 'content-type': 'application/json', ...headers }, JSON.stringify(value));
const script = (source) => reply(200, { 'content-type': 'text/javascript' }, source);
const html = (body) => `<!doctype html><title>Docs</title><body>${body}`;
const swagger = (source) => html(`<div id="swagger-ui"></div><script>${source}</script>`);
const initialized = (name) =>
  html(`<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script><script src="${name}"></script>`);
const FILES = {
  '/spec': json(SPEC),
  '/swagger-initializer.js': script(
    '// url: "/old"\n/* it\'s */ SwaggerUIBundle({ url: "/sample", "configUrl" : "/config" })',
  ),
  '/config': json({
    configUrl: '/config',
    urls: [
      { url: '/v1', name: 'Old' },
      { url: '/spec', name: 'New' },
    ],
    'urls.primaryName': 'New',
  }),
  '/swagger-ui-init.js': script(
    `var url = location.search.match(/url=([^&]+)/); var options = {"swaggerDoc": ${SOURCE}};`,
  ),
};

async function open(page, files = {}, render = 'never') {
  const server = await site({ '/docs': page, ...FILES, ...files });
  const web = openWeb({ render });
  return {
    server,
    web,
    fetch: (fragment = '', options = {}) => web.fetch(`${server.origin}/docs${fragment}`, options),
  };
}

test.each([
  swagger("const ui = SwaggerUIBundle({\n url: '/spec',\n oauth2RedirectUrl: window.location.origin + '/back' })"),
  swagger('const where = window.location.origin + "/sp" + "ec"\nSwaggerUIBundle({ url: where })'),
  swagger(`var config = JSON.parse('{"urls":[{"url":"spec","name":"v1"}]}'); SwaggerUIBundle(config)`),
  swagger(`SwaggerUIBundle({ spec: ${SOURCE} })`),
  initialized('swagger-initializer.js'),
  initialized('swagger-ui-init.js'),
  html('<div class="swagger-ui"><a href="/spec"><span class="url">/spec</span></a></div>'),
  html('<noscript>ReDoc requires Javascript to function.</noscript><redoc spec-url="/spec"></redoc>'),
  html('<div id="c"></div><script>Redoc.init("spec", {}, document.getElementById("c"))</script>'),
  html(
    `<div id="redoc">${'<p>Drawn on the server.</p>'.repeat(9)}</div><script>const __redoc_state = {"spec":{"data":${SOURCE}}};</script>`,
  ),
  html('<script id="api-reference" data-url="/spec"></script>'),
  html(`<script id="api-reference" type="application/json">${SOURCE}</script>`),
  html(
    `<div id="app"></div><script>Scalar.createApiReference('#app', { content: ${JSON.stringify(SOURCE)} })</script>`,
  ),
  html('<rapi-doc spec-url="/spec"></rapi-doc>'),
  html('<elements-api apiDescriptionUrl="/spec"></elements-api>'),
])('a viewer is read from its description, with no browser: %#', async (page) => {
  const { content } = await (await open(page)).fetch();
  expect(content).toMatch(/^Read from the API description [\s\S]*GET \/pets[\s\S]*breed/);
});

test('the result names the document that was read and the others, and grep finds a parameter', async () => {
  const { server, web, fetch } = await open(initialized('swagger-initializer.js'));
  const { origin } = server;
  expect((await fetch()).content).toContain(`[New](${origin}/spec). The page also offers [Old](${origin}/v1).`);
  expect((await web.grep(`${origin}/docs`, 'reason')).totalMatches).toBe(1);
  expect((await fetch('', { raw: true })).content).toContain('<div id="swagger-ui">');
});

test("each viewer's fragment opens at the operation", async () => {
  const { fetch } = await open(html('<redoc spec-url="/spec"></redoc>'));
  for (const fragment of [
    '#/pets/dropPet',
    '#/pets/delete_pets__id_',
    '#operation/dropPet',
    '#tag/pets/paths/~1pets~1{id}/delete',
    '#tag/pets/DELETE/pets/{id}',
    '#delete-/pets/-id-',
    '#/operations/dropPet',
  ])
    expect((await fetch(fragment)).content, fragment).toMatch(/^#+ DELETE \/pets\/\{id\}/);
});

test("a description's $refs are relative to it, and not to the page", async () => {
  const files = {
    '/api/root': json({ ...SPEC, paths: { '/pets': { $ref: 'pets.json' } } }),
    '/api/pets.json': json(SPEC.paths['/pets']),
  };
  expect((await (await open(html('<redoc spec-url="/api/root"></redoc>'), files)).fetch()).content).toContain('breed');
});

test('a description that cannot be read is named, with the cause', async () => {
  const { server, fetch } = await open(swagger('SwaggerUIBundle({ url: "/gone" })'));
  const { content, warnings } = await fetch();
  expect(content).toContain(`${server.origin}/gone`);
  expect(warnings.join()).toContain('could not be read (HTTP 404)');
});

test('a page with text of its own keeps it', async () => {
  const prose =
    '<h1>Guide</h1><p>Every request needs a key, which the kennel issues on the first day of each month.</p>';
  const { server, fetch } = await open(html(`${prose}<redoc spec-url="/spec"></redoc>`));
  const { content } = await fetch();
  expect(content).toContain('Every request needs a key');
  expect(content).toContain(`${server.origin}/spec`);
  const quoting = await open(html(`${prose}<pre>SwaggerUIBundle({ url: "/spec" })</pre>`));
  expect((await quoting.fetch()).warnings).toEqual([]);
});

test('a few words beside the viewer are kept too', async () => {
  const { fetch } = await open(html('<p>Retired in May.</p><redoc spec-url="/spec"></redoc>'));
  expect((await fetch()).content).toMatch(/Retired in May[\s\S]*breed/);
});

test('a description on a server that is not allowed is never asked for', async () => {
  const other = await site({ '/spec': json(SPEC) });
  const server = await site({ '/docs': html(`<redoc spec-url="${other.origin}/spec"></redoc>`) });
  const web = openWeb({ render: 'never', allowPrivate: [new URL(server.origin).host] });
  expect((await web.fetch(`${server.origin}/docs`)).warnings.join()).toContain('blocked');
  expect(other.requests).toEqual([]);
});

test('a part follows on from the one before', async () => {
  const { fetch } = await open(html('<redoc spec-url="/spec"></redoc>'));
  const { content } = await fetch();
  const startIndex = content.indexOf('### DELETE');
  expect((await fetch('#/pets/listPets', { startIndex })).content).toBe(content.slice(startIndex));
});

describe.skipIf(!hasBrowser)('in a browser', () => {
  shareBrowser();
  test('an address that a script computes is taken from what the rendering loaded', async () => {
    const source = `fetch(atob('L3NwZWM=')).then((r) => r.json()).then(({ info }) => {
      document.querySelector('div').textContent = info.title })`;
    expect((await (await open(swagger(source), {}, 'auto')).fetch()).content).toContain('breed');
  });
});
