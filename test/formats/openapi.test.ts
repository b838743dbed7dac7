import { describe, expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { convert } from '../../src/formats/convert.js';
import { read } from '../../src/read/read.js';
import { openWeb, reply, site } from '../support/web.js';

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ content: { 'application/json': { schema } } });
const api = (fields) => ({ openapi: '3.1.0', info: { title: 'Pets', version: '1' }, ...fields });
const source = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const open = (value, contentType?) =>
  convert({ url: 'https://example.com/api', contentType, bytes: Buffer.from(source(value)) }, { view: 'main' });
const section = (page, name) => read(page, { section: name }).content;

const PETS = api({
  servers: [{ url: 'https://{region}.example.com', variables: { region: { default: 'eu', enum: ['eu', 'us'] } } }],
  security: [{ key: [] }],
  paths: {
    '/pets': {
      post: {
        operationId: 'createPet',
        summary: 'Add a pet',
        description: '# Notes\n\n```js\nunclosed(',
        tags: ['Pet'],
        security: [{ oauth: ['write'] }, {}],
        requestBody: { required: true, ...json(ref('Pet')) },
        responses: { 201: { description: 'Made', ...json(ref('Pet')) }, 404: { $ref: '#/components/responses/Gone' } },
        callbacks: { done: { '{$request.body#/url}': { post: { responses: { 200: { description: 'Heard' } } } } } },
      },
    },
    '/pets/{petId}': {
      parameters: [{ name: 'petId', in: 'path', required: true, schema: { type: 'integer' } }],
      get: { deprecated: true, parameters: [{ $ref: '#/components/parameters/size' }] },
    },
  },
  webhooks: { adopted: { post: { summary: 'A pet left' } } },
  components: {
    parameters: { size: { name: 'size', in: 'query', schema: { type: 'string', enum: ['s', '1'], default: 's' } } },
    responses: { Gone: { description: 'No such pet' } },
    securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
    schemas: {
      Base: { required: ['id'], properties: { id: { type: 'integer', readOnly: true } } },
      Pet: {
        allOf: [
          ref('Base'),
          {
            required: ['name'],
            properties: {
              name: { type: ['string', 'null'], description: 'What it answers to' },
              young: { type: 'array', items: ref('Pet') },
              home: { oneOf: [ref('Base'), { const: false }] },
            },
          },
        ],
      },
    },
  },
});

describe('an OpenAPI description', () => {
  it('gives an operation with its body, responses, security and callbacks', async () => {
    expect(section(await open(PETS), 'POST /pets').trim()).toMatchInlineSnapshot(`
      "### POST /pets — Add a pet

      operationId: \`createPet\` · security: \`oauth\` (\`write\`) or none

      **Notes**

      \`\`\`js
      unclosed(
      \`\`\`

      Body:
      - \`Pet\`, required, as application/json
        - all of (\`Base\` object)
          - \`id\` (integer, required, readOnly)
        - \`name\` (string or null, required): What it answers to
        - \`young\` (array of \`Pet\`)
        - \`home\`
          - one of
            - \`Base\`
            - const \`false\`

      Responses:
      - \`201\` (\`Pet\`, as application/json): Made
      - \`404\`: No such pet

      #### Callback done: POST {$request.body#/url}

      Responses:
      - \`200\`: Heard"
    `);
  });

  it('keeps inherited parameters, enums, defaults, servers and webhooks', async () => {
    const page = await open(PETS);
    expect(section(page, 'GET /pets/{petId}').trim()).toMatchInlineSnapshot(`
      "### GET /pets/{petId} (deprecated)

      **Deprecated** · security: \`key\`

      Parameters:
      - \`petId\` (integer, in path, required)
      - \`size\` (string, in query, one of \`s\` | \`"1"\`, default \`s\`)"
    `);
    expect(section(page, 'servers')).toContain('`region` (default `eu`, one of `eu` | `us`)');
    expect(section(page, 'security')).toContain('`key` (apiKey, in `header`, name `X-Key`)');
    expect(section(page, 'POST adopted')).toContain('A pet left');
  });

  it('reads the same from YAML, with a BOM, CRLF, sorted keys or any content type', async () => {
    const { text } = await open(PETS);
    const { openapi, ...rest } = PETS;
    const yaml = stringify({ ...rest, openapi });
    for (const type of ['text/html', 'text/plain', 'application/octet-stream', 'application/yaml']) {
      expect(await open(`\ufeff${yaml.replaceAll('\n', '\r\n')}`, type)).toMatchObject({ format: 'openapi', text });
    }
  });

  it.each([
    ['post /PETS/', 'POST /pets'],
    ['CREATEPET', 'POST /pets'],
    ['#/paths/~1pets/post/requestBody', 'POST /pets'],
    ['GET /pets/7', 'GET /pets/{petId}'],
    ['/pets/:id', 'GET /pets/{petId}'],
    ['pet', 'Pet\n'],
    ['#/components/schemas/Pet', 'Pet\n'],
    ['responses/gone', 'responses/Gone'],
  ])('opens the section %s', async (name, heading) => {
    expect(section(await open(PETS), name).slice(0, heading.length + 4)).toBe(`### ${heading}`);
  });

  it('never answers for an operation with another, and lists the nearest', async () => {
    const page = await open(PETS);
    for (const name of ['GET /pets', 'DELETE /pets/{petId}', '/components/schemas/Cat']) {
      expect(() => section(page, name)).toThrow(
        expect.objectContaining({ quote: expect.stringContaining('POST /pets') }),
      );
    }
  });

  it('reads Swagger 2, merge keys and exact numbers', async () => {
    const { text } = await open(`swagger: "2.0"
info: {title: Old, version: 1.10}
host: example.com
basePath: /v1
schemes: [https]
x-id: &id {type: integer, maximum: 9223372036854775807}
paths:
  /a:
    put:
      parameters: [{<<: *id, name: id, in: query}, {name: b, in: body, schema: {$ref: '#/definitions/B'}}]
      responses: {200: {description: Fine, schema: {type: array, items: {type: string}}}}
definitions: {B: {properties: {c: {type: boolean, default: false}}}}`);
    for (const part of [
      'Version: 1.10',
      '`https://example.com/v1`',
      '- `id` (integer, in query, maximum `9223372036854775807`)',
      '- `b` (`B` object, in body)\n  - `c` (boolean, default `false`)',
      '- `200` (array of string): Fine',
    ]) {
      expect(text).toContain(part);
    }
    const exact = source(api({ components: { schemas: { N: { maximum: 0 } } } })).replace(':0', ':9007199254740993');
    expect((await open(exact)).text).toContain('9007199254740993');
  });

  it('leaves alone what only mentions a version, and says when one is broken', async () => {
    expect((await open({ dependencies: { openapi: '3.0.0' } })).format).toBe('json');
    expect((await open('# Guide\n\n```\nopenapi: 3.0.0\ninfo: {}\n```', 'text/markdown')).format).toBe('markdown');
    expect((await open('openapi: 3.0.0\ninfo: [')).notices).toMatchObject([{ code: 'openapi_invalid' }]);
  });

  it('refuses an alias bomb', async () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}], b: *a${n}}`);
    const bomb = ['openapi: 3.0.0', 'a0: &a0 {x: y}', ...levels].join('\n');
    await expect(open(bomb)).rejects.toMatchObject({ code: 'too_large', message: expect.stringContaining('aliases') });
  });

  it('grows in step with any web of references, and names a section for all that it leaves out', async () => {
    let seed = 7;
    const random = (below) => {
      seed = (seed * 48271) % 2147483647;
      return seed % below;
    };
    for (const size of [2, 5, 20, 60]) {
      const any = () => ref(`S${random(size)}`);
      const shapes = [
        any,
        () => ({ allOf: [any(), any()] }),
        () => ({ type: 'array', items: any() }),
        () => ({ oneOf: [any(), { properties: { z: any() } }] }),
        () => ({ properties: Object.fromEntries([...'abcdefgh'].map((key) => [key, any()])) }),
      ];
      const schemas = Object.fromEntries(Array.from({ length: size }, (_, n) => [`S${n}`, shapes[random(5)]()]));
      const page = await open(
        api({ paths: { '/a': { post: { requestBody: json(any()) } } }, components: { schemas } }),
      );
      expect(page.text.length).toBeLessThan(8000 + 3500 * size);
      for (const name of new Set(page.text.match(/(?<=`)S\d+/g)))
        expect(section(page, name)).toContain(`### ${name}\n`);
    }
  });

  it('moves what makes an operation too long to sections that it names', async () => {
    const properties = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`field${n}`, { type: 'string' }]));
    const description = `First.\n\n${'More words. '.repeat(400)}Last.`;
    const get = { operationId: 'big', description, responses: { 200: json({ properties }) } };
    const page = await open(api({ paths: { '/a': { get } } }));
    expect(section(page, 'big')).toMatch(/First\..*`descriptions\/big`.*`responses\/big\/200`\)\s*$/s);
    expect(section(page, 'descriptions/big')).toContain('Last.');
    expect(section(page, 'responses/big/200')).toContain('field299');
  });

  it('names the responses of an operation whose body leaves them no room', async () => {
    const properties = Object.fromEntries(Array.from({ length: 130 }, (_, n) => [`field${n}`, { type: 'string' }]));
    const failures = Array.from({ length: 12 }, (_, n) => [400 + n, { description: `Cause ${n}. `.repeat(9) }]);
    const responses = { 201: { description: 'Made', ...json(ref('Base')) }, ...Object.fromEntries(failures) };
    const post = { operationId: 'wide', requestBody: json({ properties }), responses };
    const page = await open(api({ paths: { '/a': { post } }, components: PETS.components }));
    expect(section(page, 'wide').length).toBeLessThan(3700);
    expect(section(page, 'wide')).toMatch(/field129.*`201` \(`Base`.*`411` \(see section `responses\/wide`/s);
    expect(section(page, 'responses/wide')).toMatch(/Made.*Cause 0.*Cause 11/s);
  });

  it('is outlined, queried, searched and given raw', async () => {
    const { origin } = await site({ '/api': reply(200, { 'content-type': 'application/json' }, source(PETS)) });
    const [web, url] = [openWeb(), `${origin}/api`];
    expect((await web.fetch(url, { outline: true })).content).toContain('### POST /pets — Add a pet');
    expect((await web.fetch(url, { query: 'what it answers to' })).content).toContain('`name`');
    expect(JSON.stringify(await web.grep(url, 'X-Key'))).toContain('apiKey');
    expect((await web.fetch(url, { raw: true })).content).toBe(source(PETS));
  });

  it('reads other files through the guard, in bounded number, and names those that it cannot', async () => {
    const file = (value) => reply(200, { 'content-type': 'text/plain' }, stringify(value));
    const refs = ['models/pet.yaml#/Pet', 'missing.yaml', 'file:///no/such/file.yaml', 'denied.yaml'];
    const denied = await site({ '/x': file({ description: 'secret' }) });
    const many = Array.from({ length: 210 }, (_, n) => ({ $ref: `many/${n}.yaml` }));
    const { origin, requests } = await site({
      '/api': file(api({ paths: { '/a': { $ref: 'a.yaml' } } })),
      '/many': file(api({ components: { schemas: { All: { oneOf: many } } } })),
      '/a.yaml': file({ post: { requestBody: json({ allOf: refs.map(($ref) => ({ $ref })) }) } }),
      '/models/pet.yaml': file({ Pet: { properties: { tag: { $ref: 'tag.yaml' }, twin: { $ref: '#/Pet' } } } }),
      '/models/tag.yaml': file({ type: 'string', description: 'A collar tag' }),
      '/denied.yaml': reply(302, { location: `${denied.origin}/x` }, ''),
    });
    const web = openWeb({ allowPrivate: [new URL(origin).host] });
    const { content, notices } = await web.fetch(`${origin}/api`, { section: 'POST /a' });
    expect(content).toContain('A collar tag');
    expect(content.match(/unresolved \$ref \S+(?:missing|file|denied)\.yaml/g)).toHaveLength(3);
    expect(notices).toMatchObject([{ code: 'refs_unresolved' }]);
    expect(denied.requests).toEqual([]);
    const before = requests.length;
    const warn = vi.spyOn(process, 'emitWarning');
    await web.fetch(`${origin}/many`);
    expect(warn).not.toHaveBeenCalled();
    expect(requests.length - before).toBe(201);
  });
});
