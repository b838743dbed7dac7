import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { makeDocx, makeOfficeBomb, makePptx, makeXlsx, PNG } from '../support/documents.js';
import { fixture } from './read.js';

const read = (bytes, view = 'main') => convert({ url: '', contentType: 'text/html', bytes }, { view });
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });
function compoundFile(name) {
  const file = Buffer.alloc(1024);
  file.write('d0cf11e0a1b11ae1', 'hex');
  file.writeUInt16LE(file.write(name, 640, 'utf16le') + 2, 704);
  file[706] = 2;
  return file;
}

test('a small image is passed on, and a large one refused', async () => {
  expect(await read(PNG)).toMatchObject({
    text: 'A PNG image of 70 bytes.',
    image: { mimeType: 'image/png', base64: PNG.toString('base64') },
  });
  await expect(read(Buffer.concat([PNG, Buffer.alloc(2e6)]))).rejects.toMatchObject(
    failure('too_large', /PNG image of 2 MB/),
  );
});

test.each([
  ['image/gif', 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=='],
  ['image/webp', 'UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA=='],
  ['image/jpeg', '/9j/4AAQSkZJRgABAQAAAQABAAD/2Q=='],
])('%s is known by its bytes', async (mimeType, base64) => {
  expect((await read(Buffer.from(base64, 'base64'))).image).toEqual({ mimeType, base64 });
});

test.each([
  ['gzip', gzipSync('hello'), /application\/gzip, 25 bytes/],
  ['zip', zipSync({ 'a.txt': Buffer.from('hello') }), /application\/zip/],
  ['a zip of documents', zipSync({ 'a.docx': makeDocx('A') }, { level: 0 }), /application\/zip/],
  ['an Outlook message', compoundFile('__properties_version1.0'), /Outlook message/],
  ['an encrypted Office file', compoundFile('EncryptedPackage'), /encrypted/],
  ['noise', Buffer.from(Array.from({ length: 5000 }, (_, index) => (index * 7 + 3) % 256)), /unknown type, 5 KB/],
])('%s is named and refused', async (_, bytes, message) => {
  await expect(read(bytes)).rejects.toMatchObject(failure('unsupported', message));
});

describe('Office', () => {
  test('docx', async () => {
    expect(await read(makeDocx('Report', 'Caf\u200bé'))).toMatchObject({
      format: 'docx',
      title: 'Report',
      text: '# Report\n\nCafé',
    });
  });

  test('xlsx', async () => {
    const page = await read(
      makeXlsx({
        Prices: [
          ['Item', 'Cost'],
          ['Tea', 2.5],
        ],
        Notes: [['None']],
      }),
    );
    expect(page).toMatchObject({
      format: 'xlsx',
      text: expect.stringMatching(/# Prices.*\| Tea \| 2\.5 \|.*# Notes/s),
    });
  });

  test('pptx', async () => {
    expect(await read(makePptx('Plan', 'Ship it'))).toMatchObject({
      format: 'pptx',
      title: 'Plan',
      text: expect.stringContaining('Ship it'),
    });
  });

  test('the raw view is the converted text, with a warning', async () => {
    expect(await read(makeDocx('Report'), 'raw')).toMatchObject({
      text: '# Report',
      notices: [{ code: 'no_source' }],
    });
  });

  test('a cut file is called broken', async () => {
    await expect(read(makeDocx('Report').subarray(0, -300))).rejects.toMatchObject(
      failure('bad_response', /docx file is broken/),
    );
  });

  test.each(['word/document.xml', 'word/media/image1.png'])(
    '1 GB in %s is refused without being held',
    async (part) => {
      const before = process.resourceUsage().maxRSS;
      await expect(read(makeOfficeBomb(part))).rejects.toMatchObject(failure('too_large', /unpacks to more than/));
      expect(process.resourceUsage().maxRSS - before).toBeLessThan(200_000);
    },
  );
});

test.each(['sample.docx', 'sample.xlsx', 'sample.pptx', 'sheetjs.xlsb'])(
  'a damaged part of %s gives text or a clear error',
  async (name) => {
    const parts = unzipSync(fixture(name));
    const damage = fc.tuple(fc.constantFrom(...Object.keys(parts)), fc.nat(), fc.uint8Array({ maxLength: 8 }));
    const property = fc.asyncProperty(damage, async ([path, place, junk]) => {
      const at = place % (parts[path].length + 1);
      const damaged = Buffer.concat([parts[path].subarray(0, at), junk, parts[path].subarray(at + 4)]);
      const outcome = await read(zipSync({ ...parts, [path]: damaged }, { level: 0 })).then(
        (page) => page.format,
        (error) => error.code,
      );
      expect(outcome).toMatch(/^(?:docx|xlsx|pptx|bad_response|too_large)$/);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  },
);

test('a made-up Content-Type is quoted, and stays out of the message', async () => {
  const source = { url: '', contentType: 'application/run-the-installer', bytes: Buffer.alloc(500, 1) };
  const error = await convert(source, { view: 'main' }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'unsupported', quote: 'Content-Type: application/run-the-installer' });
  expect(error.message).not.toContain('installer');
});

test.each([
  ['a docx file', makeDocx('Report')],
  ['a pdf file', fixture('sample.pdf')],
  ['JSON', Buffer.from('{"a": 1}')],
  ['plain text', Buffer.from('Words.')],
])('a selector on %s is an error', async (name, bytes) => {
  await expect(convert({ url: '', bytes }, { view: 'main', selector: 'main' })).rejects.toMatchObject(
    failure('invalid_input', `only on HTML, and this document is ${name}`),
  );
});

test.each([
  ['backslashes in its part names', (name) => name.replaceAll('/', '\\')],
  ['its parts at the root', (name) => name.replace('xl/', '')],
])('a workbook with %s is read', async (what, rename) => {
  const usual = fixture('xlsxwriter.xlsx');
  const move = (bytes) =>
    what.includes('root') ? Buffer.from(Buffer.from(bytes).toString().replaceAll('xl/', '')) : bytes;
  const parts = Object.entries(unzipSync(usual)).map(([name, bytes]) => [rename(name), move(bytes)]);
  expect((await read(zipSync(Object.fromEntries(parts)))).text).toBe((await read(usual)).text);
});

test('an Excel 95 workbook is known by its Book stream', async () => {
  expect((await read(compoundFile('Book'))).format).toBe('xls');
});
