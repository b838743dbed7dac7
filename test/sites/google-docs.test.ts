import { expect, it } from 'vitest';
import { makeXlsx } from '../support/documents.js';
import { codes, standIn } from '../support/sites.js';
import { html, page, redirect, reply, site, text } from '../support/web.js';

const named = (name) => ({
  'content-disposition': `attachment; filename="x.md"; filename*=UTF-8''${encodeURIComponent(name)}`,
});

it("reads a document as Markdown, under its file's name and without its base64 images", async () => {
  const markdown = `\ufeff# Plan\r\n\r\n![A pump][image1] Buy it.\r\n\r\n[image1]: <data:image/png;base64,${'A'.repeat(500_000)}>`;
  const storage = await site({ '/file': text(markdown, named('Plän 2.md')) });
  const { read, pages } = await standIn('googledocs', {
    '/document/d/a-B_1/export?format=md': redirect(`${storage.origin}/file`),
  });
  const path = '/document/u/0/d/a-B_1/edit?usp=sharing';
  expect(await read(path)).toMatchObject({
    url: pages.origin + path,
    title: 'Plän 2',
    content: '# Plan\n\n[image: A pump] Buy it.',
    warnings: [],
  });
});

it('reads the sheet that a link names as a table, and otherwise all of them', async () => {
  const csv = text('\ufeffPart,Note,\r\nSeal,"5,5 | ""wide""\nrubber",\r\n,,\r\n');
  const { read, api } = await standIn('googledocs', {
    '/spreadsheets/d/s/export?format=csv&gid=42': csv,
    '/spreadsheets/d/s/export?format=xlsx': reply(200, {}, makeXlsx({ Parts: [['Seal']], Costs: [[5]] })),
    '/spreadsheets/d/s/export?format=csv': csv,
  });
  const sheet = await read('/spreadsheets/d/s/edit#gid=42');
  expect(sheet.content).toBe('| Part | Note |\n| --- | --- |\n| Seal | 5,5 \\| "wide"<br>rubber |');
  expect(codes(sheet)).toEqual(['one_sheet']);
  expect(await read('/spreadsheets/d/s/edit')).toMatchObject({ format: 'xlsx', warnings: [] });
  api.routes['/spreadsheets/d/s/export?format=xlsx'] = reply(400);
  expect((await read('/spreadsheets/d/s', { maxAge: 0 })).warnings).toEqual([
    expect.stringContaining('first sheet only'),
  ]);
});

it('reads slides, from the origin of the page if no apiUrl is given', async () => {
  const { read, pages } = await standIn('googledocs', {}, { reader: { apiUrl: undefined } });
  pages.routes['/presentation/d/p/export/txt'] = text('\ufeffPumps\r\nThey move water');
  expect((await read('/presentation/d/p/edit')).content).toBe('Pumps\nThey move water');
});

it.each([
  ['a 401', reply(401)],
  ['a redirect to the login', redirect('/ServiceLogin?continue=x')],
  ['a login page', html(page('Sign in'))],
])('takes %s for a private file', async (_name, answer) => {
  const { read, api } = await standIn('googledocs', { '*': answer });
  expect((await read('/document/d/a/edit')).warnings).toEqual([expect.stringContaining('Anyone with the link')]);
  expect(api.paths()).toHaveLength(1);
});

it('keeps stray quotes in a sheet, and says so when one never closes', async () => {
  const { read } = await standIn('googledocs', {
    '/spreadsheets/d/s/export?format=csv&gid=1': text('Pipe,Size\nCopper,5" wide\nSteel'),
    '/spreadsheets/d/s/export?format=csv&gid=2': text('Pipe,Size\nCopper,"5 wide'),
  });
  expect((await read('/spreadsheets/d/s/edit?gid=1')).content).toContain('| Copper | 5" wide |\n| Steel |  |');
  expect((await read('/spreadsheets/d/s/edit?gid=2')).warnings).toEqual([expect.stringContaining('googledocs')]);
});

it('reads the tab that a link names, or else the whole document', async () => {
  const { read } = await standIn('googledocs', {
    '/document/d/a/export?format=md&tab=t.x1': text('Second tab.'),
    '/document/d/a/export?format=md': text('All tabs.'),
  });
  const [tab, gone] = [await read('/document/d/a/edit?tab=t.x1'), await read('/document/d/a/edit?tab=t.gone')];
  expect([tab.content, codes(tab)]).toEqual(['Second tab.', ['one_tab']]);
  expect([gone.content, codes(gone)]).toEqual(['All tabs.', ['fragment_not_found']]);
});
