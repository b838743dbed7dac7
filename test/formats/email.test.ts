import { expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { noticeCodes } from './read.js';

const read = (source, url = 'file', view = 'main') =>
  convert({ url, contentType: 'text/plain', bytes: Buffer.from(source) }, { view });

const MESSAGE = `From: Ada Ek <ada@example.com>
To: bo@example.com
Subject: =?utf-8?Q?Caf=C3=A9_fees?=
Date: Wed, 4 Mar 2026 23:30:00 -0500
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p>It costs <b>=A34</b>.</p><p><img src=3D"cid:1" alt=3D"A map"></p>
--b
Content-Type: application/pdf
Content-Disposition: attachment; filename="fees.pdf"
Content-Transfer-Encoding: base64

JVBERi0x
--b--
`;

test.each([MESSAGE, `\ufeff\r\n${MESSAGE.replaceAll('\n', '\r\n')}`])(
  'a message gives headers, body and attachments',
  async (source) => {
    const page = await read(source);
    expect(page.text).toBe(
      '# Café fees\n\nFrom: Ada Ek (ada@example.com)\nTo: bo@example.com\nDate: Wed, 4 Mar 2026 23:30:00 -0500\n\n' +
        'It costs **£4**.\n\n![A map]\n\n## Attachments\n\n- fees.pdf (application/pdf, 6 bytes)',
    );
    expect(noticeCodes(page)).toEqual(['objects_omitted']);
    expect((await read(source, 'file', 'raw')).text).toContain('JVBERi0x');
  },
);

test('a plain body keeps its lines, and a patch stays source', async () => {
  const source = 'From: ada@example.com\nSubject: Fix\nMessage-ID: <1@example.com>\n\n# one\ntwo\n';
  expect((await read(source)).text).toContain('```\n# one\ntwo\n```');
  expect((await read(source, 'fix.patch')).text).toBe(source);
});

test('a saved page is read as HTML, with links from where it was saved', async () => {
  const page = await read(
    'From: <Saved by Blink>\nSnapshot-Content-Location: https://example.com/a/\nMIME-Version: 1.0\n' +
      'Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n' +
      '<h1>Tides</h1><p>The <a href="ebb">ebb</a> follows the flood.</p>\n--b--\n',
  );
  expect(page).toMatchObject({ format: 'mht', text: expect.stringContaining('[ebb](https://example.com/a/ebb)') });
});

test('a message of too many parts is refused', async () => {
  const source = MESSAGE.replace('--b--', '--b\n\nx\n'.repeat(10_001));
  await expect(read(source)).rejects.toMatchObject({ code: 'too_large' });
});
