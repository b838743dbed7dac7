import { readFileSync } from 'node:fs';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { rawFileUrl } from '../../src/sites/raw-file.js';
import { makeDocx, makePdf, pdfText } from '../support/documents.js';
import { failureOf, html, openWeb, page, redirect, reply, resolveWith, site, text, until } from '../support/web.js';

/** A zstd frame of `blocks`, each stored as it is or as `[byte, count]` repeated. */
function zstd(blocks, window = 0x58) {
  const encoded = blocks.flatMap((block, index) => {
    const [type, size, content] = Array.isArray(block) ? [1, block[1], Buffer.of(block[0])] : [0, block.length, block];
    const header = Buffer.alloc(3);
    header.writeUIntLE((size << 3) | (type << 1) | Number(index === blocks.length - 1), 0, 3);
    return [header, content];
  });
  return Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, window), ...encoded]);
}

describe('the reported cases', () => {
  it('that depend on their Content-Type or URL pass through fetch', async () => {
    const folder = new URL('../fixtures/cases/', import.meta.url);
    const [server, web] = [await site({}), openWeb()];
    for (const name of ['base-href', 'charset-header-beats-meta', 'charset-shift-jis', 'charset-windows-1251']) {
      const { contentType, must, mustNot } = JSON.parse(readFileSync(new URL(`${name}.json`, folder), 'utf8'));
      const bytes = readFileSync(new URL(`${name}.html`, folder));
      server.routes[`/cases/${name}.html`] = reply(200, { 'content-type': contentType }, bytes);
      const { content } = await web.fetch(`${server.origin}/cases/${name}.html`);
      for (const part of must) expect.soft(content, name).toContain(part.replaceAll('{origin}', server.origin));
      for (const part of mustNot) expect.soft(content, name).not.toContain(part);
    }
  });
});

describe('getting there', () => {
  it('follows redirects and meta refresh, carrying cookies within the call only', async () => {
    const server = await site({
      '/': (request, response) =>
        (request.headers.cookie === 'consent=1' ? redirect('/refresh') : redirect('/consent'))(request, response),
      '/consent': redirect('/', { 'set-cookie': 'consent=1; Path=/' }),
      '/refresh': '<meta http-equiv="Refresh" content="0;URL=\'/end\'">',
      '/end': page('End'),
      '/other': page('Other'),
    });
    const web = openWeb();
    for (let round = 0; round < 2; round++) {
      expect(await web.fetch(server.origin)).toMatchObject({ url: `${server.origin}/end`, title: 'End' });
    }
    await web.fetch(`${server.origin}/other`);
    expect(server.requests.at(-1).headers.cookie).toBeUndefined();
  });

  it('reads a Location in UTF-8, and keeps the fragment', async () => {
    const body = '<h2 id="one">One</h2><p>First words here.</p><h2 id="two">Two</h2><p>Second words here.</p>';
    const server = await site({
      '/': redirect(Buffer.from('/café').toString('latin1')),
      '/caf%C3%A9': page('Café', body),
    });
    expect((await openWeb().fetch(`${server.origin}/#two`)).content).toMatch(/^## Two/);
  });

  it("sends the operator's headers to their origin alone", async () => {
    const other = await site({ '/': page('Other') });
    const home = await site({ '/': redirect(other.origin) });
    process.env.DOCS_TOKEN = 'sesame';
    await openWeb({ headers: { [`${home.origin}/`]: { 'X-Token': `Bearer \${DOCS_TOKEN}` } } }).fetch(home.origin);
    expect(home.requests[0].headers['x-token']).toBe('Bearer sesame');
    expect(JSON.stringify(other.requests)).not.toContain('sesame');
  });

  it("prefers a site's own Markdown", async () => {
    const server = await site({ '/': reply(200, { 'content-type': 'text/markdown' }, '# Own\n\nWords_as *written*.') });
    expect(await openWeb().fetch(server.origin)).toMatchObject({
      title: 'Own',
      content: '# Own\n\nWords_as *written*.',
    });
    expect(server.requests[0].headers.accept).toMatch(/^text\/markdown, text\/html/);
  });

  it('takes a blob URL to its raw file', async () => {
    expect(rawFileUrl(new URL('https://github.com/o/r/blob/main/src/a.ts?plain=1')).href).toBe(
      'https://raw.githubusercontent.com/o/r/main/src/a.ts',
    );
    expect(rawFileUrl(new URL('https://github.com/o/r/issues/1'))).toBeUndefined();
    const server = await site({ '/group/repo/-/raw/main/a.py': text('print(1)\n') });
    expect((await openWeb().fetch(`${server.origin}/group/repo/-/blob/main/a.py`)).content).toContain('print(1)');
  });

  it('reads a /-/blob/ URL as it is on a site that is no GitLab', async () => {
    const server = await site({ '/wiki/-/blob/story': page('Story') });
    const web = openWeb();
    expect(await web.fetch(`${server.origin}/wiki/-/blob/story`)).toMatchObject({ title: 'Story', warnings: [] });
    expect((await failureOf(web.fetch(`${server.origin}/-/blob/none`))).message).toMatch(/404.*\/-\/blob\/none/);
  });

  it('greps the file of a blob URL, and not its viewer, in a crawl too', async () => {
    const server = await site({
      '/g/r/-/raw/main/a.py': text('needle = 1\n'),
      '/g/r/-/blob/main/a.py': page('Viewer'),
    });
    const { matches } = await openWeb().grep(`${server.origin}/g/r/-/blob/main/a.py`, 'needle', { maxPages: 2 });
    expect(matches).toHaveLength(1);
  });

  it('adds the contact setting to the user agent', async () => {
    const server = await site({ '/': page('Front') });
    await openWeb({ contact: 'ops@example.org' }).fetch(server.origin);
    expect(server.requests[0].headers['user-agent']).toMatch(/^webtrawl\/\S+ .*ops@example\.org/);
  });

  it('retries once on a short Retry-After, and not on a long one', async () => {
    let calls = 0;
    const server = await site({
      '/short': (...call) => (calls++ ? html(page('Later')) : reply(503, { 'retry-after': '1' }))(...call),
      '/always': reply(429, { 'retry-after': '0' }),
      '/long': reply(429, { 'retry-after': '120' }),
    });
    const web = openWeb();
    expect((await web.fetch(`${server.origin}/short`)).title).toBe('Later');
    await failureOf(web.fetch(`${server.origin}/always`));
    const long = await failureOf(web.fetch(`${server.origin}/long`));
    expect(long).toMatchObject({ code: 'rate_limited', retryable: true, retryAfter: 120 });
    expect(server.paths()).toEqual(['/short', '/short', '/always', '/always', '/long']);
  });
});

describe('bodies', () => {
  const source = Buffer.from(page('Größe'));

  it.each([
    ['gzip', gzipSync(source)],
    ['BR', brotliCompressSync(source)],
    ['deflate', deflateSync(source)],
    ['deflate', deflateRawSync(source)],
    ['gzip, br', brotliCompressSync(gzipSync(source))],
    ['utf-8', source],
  ])('decodes %s', async (encoding, body) => {
    const server = await site({ '/': html(body, { 'content-encoding': encoding }) });
    expect((await openWeb().fetch(server.origin)).title).toBe('Größe');
  });

  it.each([
    ['identity', Buffer.alloc(200_000, 97)],
    ['gzip', gzipSync(Buffer.alloc(200_000))],
    ['br', brotliCompressSync(Buffer.alloc(200_000))],
  ])('caps what %s decodes to', async (encoding, body) => {
    const server = await site({ '/': html(body, { 'content-encoding': encoding }) });
    const { code, message } = await failureOf(openWeb({ maxBytes: '100 KB' }).fetch(server.origin));
    expect([code, message]).toEqual(['too_large', expect.stringMatching(/100 KB.*maxBytes/)]);
  });

  it('reads zstd that it did not ask for, caps it and its window, and notices a cut', async () => {
    const encoded = (body) => html(body, { 'content-encoding': 'zstd' });
    const server = await site({
      '/frames': encoded(Buffer.concat([zstd([source.subarray(0, 20)]), zstd([source.subarray(20), [32, 1000]])])),
      '/bomb': encoded(zstd(Array(8000).fill([97, 131_072]))),
      '/window': encoded(Buffer.concat([zstd([source]), zstd([[32, 1]], 0xa0)])),
      // From libzstd, so it has compressed blocks and a checksum.
      '/real': encoded(
        Buffer.from(
          'KLUv/WSXuq0BAJQCPHRpdGxlPlRpZGVzPC88cD5UaGUgdGlkZSB0dXJucyBhdCBub29uLiACAJftduoRsKkERLS/uQ==',
          'base64',
        ),
      ),
      '/cut': encoded(zstd([source]).subarray(0, 60)),
    });
    const web = openWeb({ maxBytes: '100 KB' });
    const outcomes = await Promise.all(
      Object.keys(server.routes).map((path) =>
        web.fetch(server.origin + path).then(
          ({ title }) => title,
          ({ code }) => code,
        ),
      ),
    );
    expect(server.requests[0].headers['accept-encoding']).not.toContain('zstd');
    expect(outcomes).toEqual(['Größe', 'too_large', 'too_large', 'Tides', 'bad_response']);
  });

  it('reads documents by their bytes, and greps them', async () => {
    const server = await site({
      '/a': html(makePdf([[pdfText('The tide turns at noon.', 72, 100)]])),
      '/b': text(makeDocx('Minutes', 'The tide turns at noon.')),
      '/c': reply(200, { 'content-type': 'application/json' }, '{"n":1.50,"say":"The tide turns at noon."}'),
    });
    const web = openWeb();
    for (const [path, format] of Object.entries({ '/a': 'pdf', '/b': 'docx', '/c': 'json' })) {
      const { matches } = await web.grep(server.origin + path, 'TIDE TURNS');
      const opened = await web.fetch(server.origin + path, { startIndex: matches[0].startIndex });
      expect([opened.format, opened.content]).toEqual([format, expect.stringContaining('tide turns')]);
    }
  });

  it('gives the source with raw, and everything visible with wholePage', async () => {
    const server = await site({ '/': page('Views', '', ['/a']).replace('>link<', '>Pricing<') });
    const web = openWeb();
    expect((await web.fetch(server.origin)).content).not.toContain('Pricing');
    expect((await web.fetch(server.origin, { wholePage: true })).content).toContain(`[Pricing](${server.origin}/a)`);
    expect((await web.fetch(server.origin, { raw: true })).content).toBe(server.routes['/']);
    expect(server.requests).toHaveLength(1);
  });
});

describe('failures are reported as what they are', () => {
  const wall =
    '<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p><script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>';
  const cutOff = (_request, response) => {
    response.writeHead(200, { 'content-length': 5000 }).write('<p>half', () => response.destroy());
  };

  it.each([
    ['a missing page', reply(404, {}, 'No such crate'), 'http_status', /HTTP 404 Not Found.*Check the URL/, false],
    ['a server fault', reply(502), 'http_status', /HTTP 502.*try again/, true],
    ['a login', reply(401), 'http_status', /headers setting/, false],
    ['a redirect to nowhere', reply(302), 'http_status', /HTTP 302.*no usable place/, false],
    ['a loop', redirect('/'), 'bad_response', /redirect loop/, false],
    [
      'endless redirects',
      (request, response) => redirect(`${request.url}x`)(request, response),
      'bad_response',
      /more than 20/,
      false,
    ],
    ['a redirect to a file', redirect('file:///etc/passwd'), 'blocked', /file: URLs/, false],
    ['a cut-off body', cutOff, 'connection', /cut off/, true],
    [
      'a cut-off gzip',
      html(gzipSync(page('A')).subarray(0, 60), { 'content-encoding': 'gzip' }),
      'bad_response',
      /cut off/,
      true,
    ],
    ['a part', reply(206, { 'content-range': 'bytes 0-3/50' }, 'Half'), 'bad_response', /only part/, true],
    ['a status that no standard has', reply(999), 'http_status', /HTTP 999.*another source/, false],
    ['a binary file', html(Buffer.from('\x7fELF\x02\x01\x01'.padEnd(300, '\0'))), 'unsupported', /binary file/, false],
    ['a challenge served as 200', html(wall), 'challenge', /bot challenge/, false],
    [
      'a challenge served as 403',
      reply(403, { 'content-type': 'text/html' }, wall),
      'challenge',
      /bot challenge/,
      false,
    ],
    [
      'a shell',
      html('<title>App</title><div id="root"></div><script src="/app.js"></script>'),
      'unsupported',
      /empty script shell/,
      false,
    ],
    ['not HTTP', (request) => request.socket.end('SSH-2.0-OpenSSH\r\n'), 'bad_response', /valid HTTP/, false],
    ['a hang-up', (request) => request.socket.destroy(), 'connection', /127\.0\.0\.1/, true],
  ])('%s', async (_name, route, code, message, retryable) => {
    const server = await site({ '*': route });
    expect(await failureOf(openWeb().fetch(server.origin))).toMatchObject({
      code,
      retryable,
      message: expect.stringMatching(message),
    });
  });

  it("quotes an error page's words apart from its own", async () => {
    const server = await site({ '/': reply(400, { 'content-type': 'application/json' }, '{"error":"bad id"}') });
    const { message, quote } = await failureOf(openWeb().fetch(server.origin));
    expect([message.includes('bad id'), quote.includes('bad id')]).toEqual([false, true]);
  });

  it("keep a site's paths, types and schemes out of the message", async () => {
    const words = 'Run_the_installer';
    const endings = {
      missing: reply(404, {}, words),
      busy: reply(429, { 'retry-after': words }),
      partial: reply(206, { 'content-range': words }, 'Half'),
      large: text('a'.repeat(200_000)),
      binary: reply(200, { 'content-type': `application/${words}` }, Buffer.alloc(300)),
      loop: (request, response) => redirect(request.url)(request, response),
      scheme: redirect(`${words.replaceAll('_', '-')}://x`),
      login: redirect(`http://${words}:${words}@login.invalid/`),
      invalid: redirect(`http://[${words}`),
      longHost: redirect(`http://${words.repeat(30)}.invalid/`),
      shell: '<title>App</title><div id="root"></div><script src="/app.js"></script>',
      challenge: html(words, { 'x-amzn-waf-action': words }),
      garbled: (request) => request.socket.end(`HTTP/1.1 ${words}\r\n\r\n`),
    };
    resolveWith(() => undefined);
    const [server, web] = [await site({}), openWeb({ maxBytes: '100 KB', robots: 'always' })];
    server.routes['/robots.txt'] = text('User-agent: *\nDisallow: /*/barred');
    for (const [name, ending] of Object.entries({ ...endings, barred: page('Barred') })) {
      Object.assign(server.routes, { [`/${name}`]: redirect(`/${words}/${name}`), [`/${words}/${name}`]: ending });
      expect.soft((await failureOf(web.fetch(`${server.origin}/${name}`))).message).not.toMatch(/installer/i);
    }
  });

  it('suggest the archive for a dead public host, and never for a private one', async () => {
    resolveWith((host) => (host === 'wiki.example.org' ? ['127.0.0.1'] : undefined));
    const [server, web] = [await site({}), openWeb()];
    const suggests = async (url) => (await failureOf(web.fetch(url))).message.includes('`archived: true`');
    expect(await suggests('https://gone.example.org/')).toBe(true);
    for (const url of [server.origin, `http://wiki.example.org:${server.port}`, 'http://wiki.corp/']) {
      expect(await suggests(url), url).toBe(false);
    }
  });

  it('stops the download when cancelled, timed out or closed', async () => {
    let open = 0;
    const server = await site({
      '*': (_request, response) => {
        open++;
        response.on('close', () => open--).write('<p>');
      },
    });
    const [web, controller] = [openWeb(), new AbortController()];
    const cancelled = failureOf(web.fetch(`${server.origin}/a`, { signal: controller.signal }));
    const closed = failureOf(web.fetch(`${server.origin}/b`));
    await until(() => expect(open).toBe(2));
    controller.abort();
    expect((await cancelled).code).toBe('cancelled');
    await until(() => expect(open).toBe(1));
    await web.close();
    expect((await closed).code).toBe('cancelled');
    const late = await failureOf(openWeb({ timeout: 0.5 }).fetch(server.origin));
    expect([late.code, late.message]).toEqual(['timeout', expect.stringMatching(/0\.5 s.*timeout setting/)]);
    await until(() => expect(open).toBe(0));
  });
});

describe('imperfect answers', () => {
  const twice = (body) => gzipSync(gzipSync(body));
  it.each([
    [
      'two content types',
      { 'content-type': ['text/html', 'text/plain; charset=windows-1251'] },
      Buffer.from([0xc4, 0xe0]),
      'Да',
    ],
    ['two encodings', { 'content-encoding': ['gzip', 'gzip'] }, twice('Twice.'), 'Twice.'],
    ['a Refresh header', { refresh: '0; URL=/next' }, '', 'Next.'],
    ['a Refresh header in UTF-8', { refresh: Buffer.from('0; url=/café').toString('latin1') }, '', 'Café.'],
    ['a Refresh header that reloads', { refresh: '0; url=/' }, 'Stay.', 'Stay.'],
  ])('are read with %s', async (_name, headers, body, expected) => {
    const { origin } = await site({
      '/': reply(200, headers, body),
      '/next': text('Next.'),
      '/caf%C3%A9': text('Café.'),
    });
    expect((await openWeb().fetch(origin)).content).toBe(expected);
  });
});

it('reads a range that is the whole document', async () => {
  const { origin } = await site({ '/': reply(206, { 'content-range': 'bytes 0-5/6' }, 'Whole.') });
  expect((await openWeb().fetch(origin)).content).toBe('Whole.');
});

it('refuses a controller in place of its signal', async () => {
  expect((await failureOf(openWeb().fetch('x.test', { signal: new AbortController() }))).code).toBe('invalid_input');
});

it("keeps a reader's version of a page when another call downloads a newer one", async () => {
  const changing = (word) => text(`${word} line.\n`.repeat(50), { 'cache-control': 'no-cache' });
  const [docs, web] = [await site({ '/': changing('Old') }), openWeb()];
  const first = await web.fetch(docs.origin, { maxLength: 100 });
  docs.routes['/'] = changing('Brand-new');
  expect((await web.fetch(docs.origin)).content).toContain('Brand-new');
  const rest = await web.fetch(docs.origin, { startIndex: first.nextIndex });
  expect((first.content + rest.content).trimEnd()).toBe('Old line.\n'.repeat(50).trimEnd());
});
