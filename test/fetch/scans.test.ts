import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { decode } from 'fast-png';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { chooseLanguages } from '../../src/fetch/scans/languages.js';
import { drawPicture } from '../../src/formats/pdf/draw.js';
import { makePdf, PDF_SCAN, pdfText } from '../support/documents.js';
import { hasProgram, run } from '../support/program.js';
import { failureOf, openWeb, reply, site, tempFile, tempFolder } from '../support/web.js';

const pdf = (bytes, headers = {}) => reply(200, { 'content-type': 'application/pdf', ...headers }, bytes);
const textOf = ({ notices }, code) => notices.find((each) => each.code === code)?.text;
const pixels = ({ base64 }) => decode(Buffer.from(base64, 'base64'));
const scans = (count) => makePdf(Array(count).fill([PDF_SCAN]));

/** Drawing commands for a grey picture that fills the page. */
function inlinePicture({ width, height, data }) {
  const hex = deflateSync(data).toString('hex');
  return `q 612 0 0 792 0 0 cm BI /W ${width} /H ${height} /CS /G /BPC 8 /F [/AHx /Fl] ID ${hex}> EI Q`;
}

/** Puts a script named tesseract first on the PATH. It logs each reading, runs `action`, and finds one word. */
function fakeTesseract(action = '') {
  const folder = tempFolder();
  const [path, log] = [join(folder, 'tesseract'), join(folder, 'log')];
  const hocr = `<div class='ocr_page' title='bbox 0 0 2000 2800'><span class='ocr_line' title='bbox 200 900 500 940; x_size 40'><span class='ocrx_word' title='bbox 200 900 500 940; x_wconf 95'>walrus</span></span></div>`;
  const script = `[ "$1" = --list-langs ] && echo eng && exit\necho "$$ $OMP_THREAD_LIMIT key=$SOME_KEY" >> ${log}\n${action}\necho "${hocr}"`;
  writeFileSync(path, `#!/bin/sh\n${script}\n`);
  chmodSync(path, 0o755);
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  vi.stubEnv('SOME_KEY', 'secret');
  onTestFinished(() => void vi.unstubAllEnvs());
  return () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
}

test('a long PDF with a scanned cover has all of its text, with OCR or without, and from the cache', async () => {
  const readings = fakeTesseract();
  const sheets = Array.from({ length: 69 }, (_, index) => [pdfText(`Words of sheet ${index * 7}`, 72, 300)]);
  const { origin } = await site({ '/a.pdf': pdf(makePdf([[PDF_SCAN], ...sheets])) });
  for (const [ocr, cover] of [
    ['auto', /^<!-- page 1, OCR -->\s+(# )?walrus/],
    ['never', /^<!-- page 1, scanned and not read -->/],
  ]) {
    const web = openWeb({ ocr });
    const { content } = await web.fetch(`${origin}/a.pdf`);
    expect(content).toMatch(cover);
    expect(content).toContain('Words of sheet 476');
    expect((await web.fetch(`${origin}/a.pdf`)).content).toBe(content);
  }
  expect(readings()).toHaveLength(1);
});

describe('a screenshot of a PDF', () => {
  const report = makePdf([
    [pdfText('First words', 72, 300)],
    ['1 0 0 rg 0 0 612 400 re f 0 g', pdfText('Second words', 72, 300)],
  ]);

  test('shows the page that is named, with its text', async () => {
    const { origin } = await site({ '/a.pdf': pdf(report) });
    const web = openWeb();
    const first = await web.fetch(`${origin}/a.pdf`, { screenshot: true });
    expect(first.content.trim()).toBe('<!-- page 1 -->\n\nFirst words');
    expect(textOf(first, 'pdf_page')).toMatch(/page 1 of 2.*"page 2"/);
    const second = await web.fetch(`${origin}/a.pdf`, { screenshot: true, section: 'Page 2' });
    expect(second.content).toMatch(/^<!-- page 2 -->\n\nSecond words/);
    const { height, data } = pixels(second.image);
    expect([height, ...data.slice(-3)]).toEqual([1568, 255, 0, 0]);
    expect((await web.fetch(`${origin}/a.pdf#page=2`, { screenshot: true })).image).toEqual(second.image);
    const past = await failureOf(web.fetch(`${origin}/a.pdf`, { screenshot: true, section: 'page 3' }));
    expect(past).toMatchObject({ code: 'invalid_input', message: expect.stringContaining('has 2 pages') });
  });

  test('is offered and given for a scan with no OCR', async () => {
    const { origin } = await site({ '/a.pdf': pdf(scans(2)) });
    const web = openWeb({ ocr: 'never' });
    expect((await failureOf(web.fetch(`${origin}/a.pdf`))).message).toMatch(/scanned.*`screenshot: true`.*OCR is off/);
    const shown = await web.fetch(`${origin}/a.pdf`, { screenshot: true });
    expect(pixels(shown.image).data[0]).toBe('x'.charCodeAt(0));
    expect(shown.content).toContain('page 1, scanned and not read');
  });

  test('becomes a JPEG to stay within its limit', async () => {
    const data = createHash('shake256', { outputLength: 1000 * 1000 }).digest();
    const noisy = makePdf([[inlinePicture({ width: 1000, height: 1000, data })]]);
    const { mimeType, base64 } = await drawPicture(noisy, 1, { maxBytes: 750_000 });
    expect(mimeType).toBe('image/jpeg');
    expect(Buffer.from(base64, 'base64').length).toBeLessThanOrEqual(750_000);
  });
});

describe('OCR', () => {
  test.skipIf(!hasProgram('tesseract'))('reads a scanned file through the layout', async () => {
    const lines = [
      'The harbour office counted 418 ships in the spring, and',
      'most of them carried timber from the north.',
    ];
    const original = makePdf([
      [
        pdfText('Harbour report', 72, 100, { size: 24 }),
        ...lines.map((line, at) => pdfText(line, 72, 150 + at * 15, { size: 12 })),
      ],
    ]);
    const scan = makePdf([[inlinePicture(pixels(await drawPicture(original, 1, { format: 'png', maxBytes: 0 })))]]);
    const { stdout, stderr } = await run(['extract', tempFile('scan.pdf', scan), '--timeout', '120']);
    expect(stdout.trim()).toBe(`<!-- page 1, OCR -->\n\n# Harbour report\n\n${lines.join(' ')}`);
    expect(stderr).toContain('page 1 is from OCR');
  });

  test('reads each page once, names the unread ones, and keeps earlier offsets', async () => {
    const readings = fakeTesseract();
    const { origin } = await site({ '/a.pdf': pdf(scans(7)) });
    const [web, url] = [openWeb({ index: { dir: tempFolder() } }), `${origin}/a.pdf`];
    const named = await web.fetch(url, { section: 'page 7' });
    expect(named.content).toBe('<!-- page 7, OCR -->\n\nwalrus');
    expect(textOf(named, 'scanned_pages')).toMatch(/pages 1-6 .*"pages 1-5"/);
    expect(textOf(await web.recall('walrus'), 'scanned_pages')).toMatch(/1 of these/);
    const part = await web.fetch(url, { maxLength: 100 });
    expect(textOf(part, 'scanned_pages')).toMatch(/of page 6 /);
    expect(textOf(part, 'changed')).toBeUndefined();
    const found = await web.grep(url, 'walrus');
    expect(found.notices.map(({ code }) => code)).toEqual(['ocr_text']);
    const rest = await web.fetch(url, { startIndex: part.nextIndex });
    expect(part.content.length + rest.content.length).toBe(part.totalLength);
    expect(textOf(rest, 'scanned_pages')).toMatch(/of page 6 /);
    expect(readings().map((line) => line.replace(/^\d+ /, ''))).toEqual(Array(7).fill('1 key='));
  });

  test('keeps no word of a no-store scan on disk', async () => {
    fakeTesseract();
    const { origin } = await site({ '/a.pdf': pdf(scans(1), { 'cache-control': 'no-store' }) });
    const dir = tempFolder();
    const web = openWeb({ cache: { dir } });
    expect((await web.fetch(`${origin}/a.pdf`)).content).toContain('walrus');
    await web.close();
    expect(readdirSync(dir, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())).toEqual([]);
  });

  test('says how to install tesseract where there is none', async () => {
    const { origin } = await site({ '/a.pdf': pdf(scans(1)) });
    const web = openWeb();
    // Only tesseract.exe is sought there, which hides this machine's program.
    vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    const { message } = await failureOf(web.fetch(`${origin}/a.pdf`));
    expect(message).toMatch(/`screenshot: true`.*apt install tesseract-ocr/);
  });

  test('reads a signed-in scan for a crawl and for the index, and for no one else', async () => {
    fakeTesseract();
    const scan = pdf(scans(2));
    const { origin } = await site({
      '/': reply(200, { 'content-type': 'text/html' }, '<h1>Files</h1><p>See <a href="/a.pdf">the minutes</a>.</p>'),
      '/a.pdf': (request, response) => (request.headers.authorization ? scan : reply(403))(request, response),
    });
    const stores = { cache: { dir: tempFolder() }, index: { dir: tempFolder() } };
    const member = openWeb({ ...stores, headers: { [origin]: { authorization: 'Bearer k' } } });
    expect((await member.grep(`${origin}/`, 'walrus', { maxPages: 5 })).matches).toHaveLength(2);
    await member.index.add(`${origin}/`);
    expect(JSON.stringify(await member.recall('walrus'))).toContain('/a.pdf');
    await member.close();
    const stranger = openWeb(stores);
    expect(await failureOf(stranger.fetch(`${origin}/a.pdf`))).toMatchObject({ status: 403 });
    expect(JSON.stringify(await stranger.recall('walrus').catch(String))).not.toContain('/a.pdf');
  });

  test('kills tesseract on abort', async () => {
    const readings = fakeTesseract('exec /bin/sleep 100');
    const { origin } = await site({ '/a.pdf': pdf(scans(1)) });
    const stop = new AbortController();
    const failed = failureOf(openWeb().fetch(`${origin}/a.pdf`, { signal: stop.signal }));
    await vi.waitFor(() => expect(readings()[0]).toMatch(/^\d+ /), 20_000);
    stop.abort();
    await failed;
    await vi.waitFor(() => expect(() => process.kill(Number.parseInt(readings()[0], 10), 0)).toThrow(), 5000);
  });

  test('gives the text pages when tesseract fails', async () => {
    fakeTesseract('exit 1');
    const { origin } = await site({ '/a.pdf': pdf(makePdf([[pdfText('Real words', 72, 300)], [PDF_SCAN]])) });
    const page = await openWeb().fetch(`${origin}/a.pdf`);
    expect(page.content).toContain('Real words');
    expect(textOf(page, 'scanned_pages')).toMatch(/page 2 .*tesseract program failed/);
  });

  test.each([
    [[], 'de-AT', ['deu'], []],
    [[], 'zh-TW', ['chi_tra'], []],
    [[], 'fr', ['eng'], ['French']],
    [[], '--psm 0', ['eng'], []],
    [['DEU+eng', 'fra'], 'ja', ['deu', 'eng'], ['fra']],
  ])('with the setting %j, reads %s as %j', (configured, stated, codes, missing) => {
    expect(chooseLanguages(['chi_sim', 'chi_tra', 'deu', 'eng'], configured, stated)).toEqual({ codes, missing });
  });
});
