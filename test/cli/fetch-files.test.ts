import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { makePdf, PNG, pdfText } from '../support/documents.js';
import { run } from '../support/program.js';
import { page, redirect, reply, site, tempFolder } from '../support/web.js';

it('fetch -o saves a file as it came, or a page as text, and never text under the name of a file', async () => {
  const [pdf, large] = [
    makePdf([[pdfText('Minutes of the meeting', 72, 72)]]),
    Buffer.concat([PNG, Buffer.alloc(900_000)]),
  ];
  const barred = await site({ '*': reply(200, {}, PNG) });
  const { origin } = await site({
    '/': page('Plain'),
    '/moved': redirect('/pdf'),
    '/refresh': '<meta http-equiv="refresh" content="0; url=/pdf">',
    '/pdf': reply(200, {}, pdf),
    '/large': reply(200, {}, large),
    '/csv': reply(200, { 'content-type': 'text/csv' }, 'a,b\r\n1,2\r\n'),
    '/away': redirect(`http://localhost:${barred.port}/`),
  });
  const cwd = tempFolder();
  const save = (path, name) => run(['fetch', origin + path, '--deny-domains', 'localhost', '-o', name], { cwd });
  const saved = async (path, name) => {
    expect(await save(path, name)).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('Saved') });
    return readFileSync(join(cwd, name));
  };
  expect((await saved('/moved', 'a.pdf')).equals(Buffer.from(pdf))).toBe(true);
  expect((await saved('/refresh', 'b.pdf')).equals(Buffer.from(pdf))).toBe(true);
  expect((await saved('/large', 'a.png')).equals(large)).toBe(true);
  expect(String(await saved('/csv', 'a.csv'))).toBe('a,b\r\n1,2\r\n');
  expect(String(await saved('/pdf', 'a.md'))).toMatch(/^(?!%PDF).*Minutes of the meeting/s);
  expect(String(await saved('/', 'plain'))).toMatch(/^# Plain/);

  for (const [path, name, cause] of [
    ['/', 'c.pdf', 'cannot be saved as .pdf'],
    ['/absent', 'c.pdf', '404'],
    ['/away', 'c.png', 'Blocked'],
    ['/pdf', 'absent/c.pdf', 'Cannot write'],
  ]) {
    expect(await save(path, name)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(existsSync(join(cwd, name))).toBe(false);
  }
  expect(barred.connections).toBe(0);
});

it('fetch - reads a list of URLs as an editor saves it', async () => {
  const { origin } = await site({ '/a': page('First'), '/b': page('Second') });
  const input = `\uFEFF# To read\r\n ${origin}/a \r\n\r\n${origin}/b\tIts link text\r\n`;
  const { code, stdout } = await run(['fetch', '-', '--json'], { input });
  const outcomes = stdout.trim().split('\n');
  expect([code, ...outcomes.map((line) => JSON.parse(line).page.title)]).toEqual([0, 'First', 'Second']);
});
