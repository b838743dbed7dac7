import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { gunzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { user } from '../recall/support.js';
import { collect, openWeb, page, site, text } from '../support/web.js';
import { fixture, noticeCodes, readBytes } from './read.js';

// LibreOffice saved the fixtures. Every file is served as text/plain, since the bytes decide.
async function fetchBytes(bytes, options = {}) {
  const { origin } = await site({ '/file': text(bytes) });
  return openWeb().fetch(`${origin}/file`, options);
}

/** The reader processes that start during the test. `onStart` gets each once it runs. */
function watchProcesses(onStart = (_child) => {}) {
  const children = [];
  const watch = ({ process: child }) =>
    child.once('spawn', () => {
      if (!/anydoc.child/.test(child.spawnargs.join())) return;
      children.push(child);
      onStart(child);
    });
  subscribe('child_process', watch);
  onTestFinished(() => unsubscribe('child_process', watch));
  return children;
}

const REPORT = /^# Harbour report\n\nThe café .*~~\$9~~.*\(https:\/\/example.com\/tides\).*## Fees.*\| Ketch \| 40 \|/s;

test.each([
  ['report.odt', /opens at dawn\.\[\^1\] \(comment: Commentword\) It was ~~\$9~~ for 10\^6 grains/],
  ['report.doc', REPORT],
  ['report.rtf', /café ~~Deletedword~~.* for 10\^6 grains.*\| Ketch \| 40 \|/s],
  ['fees.ods', /## Fees.*\| Ketch \| 7.5% \| 2026-03-04 \|.*## Berths/s],
  ['fees.xls', /## Fees.*\| Ketch \| 0.075 \| 2026-03-04 \|.*## Berths/s],
  ['talk.odp', /Harbour plans.*> Noteword.*\| Dredging \| 900 \|/s],
  ['talk.ppt.gz', /Harbour plans.*> Noteword.*Dredging/s],
])('%s is read, with a notice of what is lost', async (name, expected) => {
  const result = await fetchBytes(name.endsWith('.gz') ? gunzipSync(fixture(name)) : fixture(name));
  expect(result.content).toMatch(expected);
  expect(result.format).toBe(name.split('.')[1]);
  expect(noticeCodes(result)).toEqual(['partly_converted']);
});

test('RTF is read after a byte order mark, and raw gives its source', async () => {
  const rtf = "\ufeff\r\n{\\rtf1\\ansi Caf\\'e9\\par}";
  expect((await fetchBytes(rtf)).content).toBe('Café');
  expect((await fetchBytes(rtf, { raw: true })).content).toContain('{\\rtf1');
});

test.each([
  ['only a picture', '{\\rtf1{\\pict\\pngblip 89504e47}}', 'unsupported', /No text was found in this rtf/],
  ['a cut odt', fixture('report.odt').subarray(0, 3000), 'bad_response', /odt file is broken/],
  ['a cut xls', fixture('fees.xls').subarray(0, -300), 'bad_response', /xls file is broken/],
])('%s is an error', async (_, bytes, code, message) => {
  await expect(fetchBytes(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('a file past a limit is refused before any process starts', async () => {
  const zip = Buffer.from(zipSync(unzipSync(fixture('report.odt')), { level: 0 }));
  zip.writeUInt32LE(200_000_000, zip.lastIndexOf('PK\x01\x02') + 24);
  await expect(readBytes(zip)).rejects.toMatchObject({ code: 'too_large' });
  const rtf = Buffer.alloc(100_000_001);
  rtf.write('{\\rtf1');
  await expect(readBytes(rtf)).rejects.toMatchObject({ code: 'too_large' });
});

test('a crash is an error that names the format', async () => {
  watchProcesses((child) => child.kill('SIGKILL'));
  await expect(fetchBytes('{\\rtf1 Crash}')).rejects.toThrow(/reader crashed on this rtf file/);
});

test('an abort kills the process', async () => {
  const controller = new AbortController();
  const children = watchProcesses(() => controller.abort());
  await expect(fetchBytes('{\\rtf1 Abort}', { signal: controller.signal })).rejects.toThrow();
  await vi.waitFor(() => expect(children.map(({ signalCode }) => signalCode)).toEqual(['SIGKILL']), 20_000);
});

test('at most two processes run at once', async () => {
  const alive = [];
  const children = watchProcesses(() => alive.push(children.filter(({ signalCode }) => !signalCode).length));
  await Promise.all([1, 2, 3, 4].map((number) => fetchBytes(`{\\rtf1 File ${number}}`)));
  expect(alive).toHaveLength(4);
  expect(Math.max(...alive)).toBeLessThanOrEqual(2);
});

test('a crawl and the index read these files', async () => {
  const { origin } = await site({ '/': page('Files', '', ['a.odt']), '/a.odt': text(fixture('report.odt')) });
  const { pages } = await collect(openWeb().crawl(`${origin}/`));
  expect(pages.find(({ url }) => url.endsWith('.odt'))?.content).toMatch(REPORT);
  const web = user().open();
  await web.index.add(`${origin}/a.odt`);
  expect(JSON.stringify((await web.recall('ketch')).pages)).toContain('Harbour report');
});
