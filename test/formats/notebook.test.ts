import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';

const read = (body, path = 'a.ipynb') =>
  convert(
    { url: `https://example.com/${path}`, contentType: 'text/plain', bytes: Buffer.from(body) },
    { view: 'main' },
  );
const textOf = async (...cells) => (await read(JSON.stringify({ cells, nbformat: 4 }))).text;
const fixture = (extension) =>
  readFileSync(new URL(`../fixtures/cases/notebook-with-plot.${extension}`, import.meta.url), 'utf8');

test.each(['a.ipynb', 'download'])('a notebook at %s gives its prose, code and output', async (path) => {
  const { must, mustNot } = JSON.parse(fixture('json'));
  const page = await read(fixture('ipynb'), path);
  for (const part of [...must, '```python', '[image: Figure size 640x480']) expect(page.text).toContain(part);
  for (const part of mustNot) expect(page.text).not.toContain(part);
  expect(page).toMatchObject({ format: 'notebook', title: 'Tides', notices: [{ code: 'objects_omitted' }] });
});

const stream = (text) => ({ output_type: 'stream', name: 'stdout', text });
test.each([
  [[{ output_type: 'error', ename: 'E', traceback: ['\x1b[0;31mE\x1b[0m', 'no'] }], 'Error:\n\n```\nE\nno\n```'],
  [[stream('1%\r'), stream(['100%\r\n', 'done'])], 'Output:\n\n```\n100%\ndone\n```'],
  [[{ data: { 'text/plain': '<HTML object>', 'text/html': '<p>A <b>b</b></p>' } }], 'Output:\n\nA **b**'],
  [[{ data: { 'application/vnd.plotly.v1+json': {} } }], '[interactive output: application/vnd.plotly.v1+json]'],
  [[null, 3], ''],
])('the outputs %j', async (outputs, expected) => {
  expect(await textOf({ cell_type: 'code', source: [], outputs })).toBe(expected);
});

test("a cell's pictures leave markers, and its open fence ends with it", async () => {
  const cells = ['![Map](data:image/png;base64,AAAA) <img src="attachment:a.png">', '```\nx', '# B'];
  expect(await textOf(...cells.map((source) => ({ cell_type: 'markdown', source })))).toBe(
    '[image: Map] [image]\n\n```\nx\n```\n\n# B',
  );
});

test('format 3 is read, and a cut file is given as JSON', async () => {
  const cells = [{ cell_type: 'code', language: 'python', input: ['1+1'], outputs: [{ text: ['2'] }] }];
  expect((await read(JSON.stringify({ worksheets: [{ cells }] }))).text).toBe(
    '```python\n1+1\n```\n\nOutput:\n\n```\n2\n```',
  );
  expect((await read('{"cells": [{"source"')).format).toBe('json');
});
