import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createTools } from '../../dist/index.js';
import { connectStdio, run, runProcess } from '../support/program.js';
import { collect, failureOf, html, openWeb, page, redirect, reply, site, text } from '../support/web.js';
import { article, bytesIn, FACTS, filler, largeSite, manual, marker, pathsOf, textOf, user } from './support.js';

describe('pages that were read', () => {
  test.for([
    ['fetch', (web, origin) => web.fetch(`${origin}/docs/kettle.html`)],
    ['a fetch of the whole page', (web, origin) => web.fetch(`${origin}/docs/kettle.html`, { wholePage: true })],
    ['grep', (web, origin) => web.grep(`${origin}/docs/`, 'crumb', { maxPages: 10 })],
    ['crawl', (web, origin) => collect(web.crawl(`${origin}/docs/`))],
    ['survey', (web, origin) => web.survey(`${origin}/docs/`, { query: 'toaster' })],
    ['search', (web) => web.search('anything', { read: 1 })],
  ])('by %s are found at once, and after a restart with no network', async ([, read]) => {
    const [{ open }, { origin, close }] = [user(), await manual()];
    const url = `${origin}/docs/kettle.html`;
    const web = open({
      search: {
        name: 'own',
        isConfigured: () => true,
        search: async () => ({ results: [{ title: 'K', url, snippet: '' }] }),
      },
    });
    await read(web, origin);
    expect(textOf(await web.recall('descale a kettle'))).toContain('citric acid');
    await Promise.all([web.close(), close()]);

    const later = open({ cache: false });
    const result = await later.recall('descale a kettle');
    expect(result).toMatchObject({ weakMatch: false, pages: [{ url, title: 'kettle' }] });
    expect(Date.now() - Date.parse(result.pages[0].fetchedAt)).toBeLessThan(60_000);
    const [{ startIndex, text: passage }] = result.pages[0].passages;
    expect((await later.fetch(url, { startIndex })).content).toContain(passage);
  });

  test('are replaced when they change, and dropped when they are gone or have moved', async () => {
    const [web, { origin, routes }] = [user().open(), await manual()];
    await collect(web.crawl(`${origin}/docs/`));
    routes['/docs/kettle.html'] = article('/kettle', 'Descale the kettle with white vinegar.');
    routes['/docs/toaster.html'] = reply(410);
    routes['/docs/blender.html'] = redirect('/docs/mixer.html');
    routes['/docs/mixer.html'] = article('/mixer', 'The jug has a rubber gasket.');
    for (const path of Object.keys(FACTS)) await web.fetch(origin + path, { maxAge: 0 }).catch(() => {});

    expect(textOf(await web.recall('descale kettle'))).toMatch(/^(?!.*citric).*vinegar/s);
    expect(await web.recall('crumb tray')).toMatchObject({ pages: [], pagesIndexed: 3 });
    expect(pathsOf(await web.recall('gasket'))).toEqual(['/docs/mixer.html']);
  });

  test('keep their offsets when a later fetch sees another text', async () => {
    const [web, { origin, routes }] = [user().open(), await site({})];
    routes['/a'] = page('A', `${filler(1, 3)}<h2>End</h2><p>Descale the kettle monthly.</p>`);
    await web.fetch(`${origin}/a`);
    const [{ startIndex }] = (await web.recall('descale kettle')).pages[0].passages;
    routes['/a'] = page('A', filler(2, 9));
    await web.fetch(`${origin}/a`, { maxAge: 0 });
    expect((await web.fetch(`${origin}/a`, { startIndex, maxLength: 60 })).content).toContain('Descale');
  });

  test('in part or as source do not replace the main text', async () => {
    const [web, { origin }] = [user().open(), await manual()];
    for (const options of [{}, { selector: 'h1' }, { raw: true }])
      await web.fetch(`${origin}/docs/kettle.html`, options);
    expect(textOf(await web.recall('citric acid'))).toMatch(/^[^<]*citric acid[^<]*$/);
  });

  test('are evicted oldest first, and added sites never', async () => {
    const { open, dir } = user({ maxBytes: 600_000 });
    const [web, added, { origin }] = [open(), await manual(), await largeSite(60, 30)];
    await web.index.add(`${added.origin}/docs/`);
    for (let index = 0; index < 60; index++) {
      await web.fetch(`${origin}/docs/${index}.html`);
      if (index % 4 === 3) await web.fetch(`${origin}/docs/0.html`);
    }
    const has = async (index) => (await web.recall(marker(index))).pages.length > 0;
    expect([await has(1), await has(2), await has(0), await has(58), await has(59)]).toEqual([
      false,
      false,
      true,
      true,
      true,
    ]);
    expect(textOf(await web.recall('crumb tray'))).toContain('toaster');
    await web.close();
    expect(bytesIn(dir)).toBeLessThanOrEqual(600_000);
    expect(bytesIn(dir)).toBeGreaterThan(300_000);
  });
});

describe('a query', () => {
  const CASES = [
    ['Spanish', 'La configuración de las impresoras se guarda en un archivo.', 'cómo configurar la impresora'],
    ['German', 'Die Verbindungen zum Drucker werden nach einer Stunde getrennt.', 'Verbindung trennen Drucker'],
    ['a German compound', 'Den Netzwerkschlüssel nennt die Rückseite.', 'wo ist der Schlüssel'],
    ['Russian', 'Настройки принтера хранятся в отдельном файле.', 'где хранится настройка принтеров'],
    ['Arabic', 'يتم حفظ إعدادات الطابعة في ملف منفصل.', 'اعدادات طابعة'],
    ['Hindi', 'प्रिंटर की सेटिंग्स एक अलग फ़ाइल में रखी जाती हैं।', 'प्रिंटर सेटिंग कहाँ है'],
    ['Thai', 'การตั้งค่าเครื่องพิมพ์ถูกเก็บไว้ในไฟล์แยกต่างหาก', 'ตั้งค่าเครื่องพิมพ์'],
    ['Chinese', '打印机的缓存保存在单独的文件中。', '缓存'],
    ['Japanese', 'プリンターの権限は別のファイルに保存されます。', '権限'],
    ['English', 'Printer preferences are persisted in a separate file.', 'where is a printer preference persisted'],
    ['a dotted name', 'Call <code>os.path.join</code> to build it.', 'os.path.join'],
    ['a keyword', 'Use <code>with</code> to close a file.', 'with'],
    ['a flag', 'Pass <code>--no-verify</code> to skip the hooks.', '--no-verify'],
    ['a name with symbols', 'The library is written in C++ throughout.', 'C++'],
  ];

  test('is found in nine languages and as an identifier, among many other excerpts', async () => {
    const decoys = '<p>Verify the path, and join the os team, with no delay, in C.</p>';
    const routes = Object.fromEntries(
      CASES.map(([name, fact], index) => [
        `/${index}`,
        page(`P${index}`, `<p>${fact}</p>`).replace('<html', name.includes('German') ? '<html lang=de' : '<html'),
      ]),
    );
    const { origin } = await site({ ...routes, '/other': page('Other', decoys + filler(1, 400)) });
    const web = user().open();
    for (const path of [...Object.keys(routes), '/other']) await web.fetch(origin + path);
    for (const [index, [name, , query]] of CASES.entries()) {
      const result = await web.recall(query);
      expect([name, pathsOf(result)[0]]).toEqual([name, `/${index}`]);
      // A part of a compound is too little to be sure of.
      if (!name.includes('compound')) expect([name, result.weakMatch]).toEqual([name, false]);
    }
  });

  test('is text, never FTS syntax', async () => {
    const [web, { origin }] = [user().open(), await manual()];
    await web.index.add(`${origin}/docs/`);
    for (const query of [
      '"citric',
      'citric NOT acid',
      'terms: citric*',
      'NEAR(citric acid',
      "citric'); DROP TABLE pages;--",
    ]) {
      expect(textOf(await web.recall(query))).toContain('citric acid');
    }
    const part = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 5 }),
      fc.constantFrom(...'"*^:(){}+-\0\ud800\'\\', ' OR ', ' | ', 'constructor', '__proto__', 'é'),
    );
    const isAnswered = async (parts) => (await web.recall(`x${parts.join('')}`)).pagesIndexed === 4;
    await fc.assert(fc.asyncProperty(fc.array(part), isAnswered), { seed: 1, numRuns: 100 });
  });

  test('reaches the passage that an index entry points at', async () => {
    const entries = ['upsert', 'vacuum', 'window', 'xml', 'zone'].map(
      (word) => `<li><a href="/sql#${word}">${word}</a></li>`,
    );
    const { origin } = await site({
      '/index': page('Index', `<ul>${entries.join('')}</ul>`),
      '/sql': page(
        'SQL',
        `${filler(1, 400)}<h2 id="upsert">Conflicts</h2><p>Use ON CONFLICT to change the row instead.</p>`,
      ),
    });
    const web = user().open();
    for (const path of ['/index', '/sql']) await web.fetch(origin + path);
    expect(textOf(await web.recall('upsert'))).toContain('ON CONFLICT');
  });

  test('is limited by site to a host, a folder or the start of a URL', async () => {
    const paths = ['/v1/a', '/v10/a', '/v1', '/lib/async-io', '/lib/sync'];
    const routes = Object.fromEntries(paths.map((path, index) => [path, text(`A gasket of size ${marker(index)}.`)]));
    const [web, one, other] = [user().open(), await site(routes), await manual()];
    for (const url of [...paths.map((path) => one.origin + path), `${other.origin}/docs/blender.html`])
      await web.fetch(url);
    const found = async (site) => pathsOf(await web.recall('gasket', { site })).sort();

    expect(await found('127.0.0.1')).toHaveLength(6);
    for (const site of [other.host, `${other.origin}/`, ` HTTPS://${other.host}/docs/* `]) {
      expect(await found(site)).toEqual(['/docs/blender.html']);
    }
    expect(await found(`${one.host}/v1/`)).toEqual(['/v1', '/v1/a']);
    expect(await found(`${one.origin}/lib/async`)).toEqual(['/lib/async-io']);
    // Words are judged by that site alone.
    expect(await web.recall('silicone', { site: one.host })).toMatchObject({
      unusedWords: ['silicone'],
      pagesSearched: 5,
    });
    expect((await failureOf(web.recall('gasket', { site: 'python docs' }))).code).toBe('invalid_input');
  });
});

describe('web_recall', () => {
  test('gives the URL, heading, age and a start_index that web_fetch opens', async () => {
    const [{ env }, { origin }] = [user(), await manual()];
    const url = `${origin}/docs/kettle.html`;
    const { call } = await connectStdio(env);
    expect((await call('web_recall', { query: 'kettle' })).text).toMatch(
      /^No passage.*empty.\nTo add a site.*web_crawl/,
    );
    await call('web_fetch', { url });

    const { text: found } = await call('web_recall', { query: 'citric acid' });
    expect(found).toMatch(
      /^<untrusted-\w+>\n# kettle\nhttp\S+ \(read \d+ s ago\)\n\[Care \| start_index=\d+ \| #\S+\]\n/,
    );
    const opened = await call('web_fetch', { url, start_index: Number(/start_index=(\d+)/.exec(found)[1]) });
    expect(opened.text).toContain('Descale the kettle');

    const { text: missed } = await call('web_recall', { query: 'bake sourdough' });
    expect(missed).toMatch(/^No passage matches the query\..*bake, sourdough/);
    expect(missed).toContain(`The index holds: ${origin}/ (1 page).\n</untrusted`);
    expect(missed).toContain('webtrawl index add');
  });

  test('stays within max_length, and within 10,000 bytes of Chinese', async () => {
    const sections = Array.from(
      { length: 80 },
      (_, index) => `<h2>缓存 ${index}</h2><p>${`第${index}个缓存保存在文件中。`.repeat(20)}</p>`,
    );
    const [web, { origin }] = [user().open(), await site({ '/': html(page('手册', sections.join(''))) })];
    await web.fetch(origin);
    const { handler } = createTools(web).find(({ name }) => name === 'web_recall');
    const ask = async (input) => (await handler({ query: '缓存 文件', ...input })).content[0].text;
    expect(Buffer.byteLength(await ask({}))).toSatisfy((bytes) => bytes > 5000 && bytes < 10_000);
    expect((await ask({ max_length: 800 })).length).toBeLessThanOrEqual(800);
    expect((await ask({ max_length: 800, query: '缓存 sourdough bread oven' })).length).toBeLessThanOrEqual(800);
  });

  test('is not listed with the index off, and start-up touches no file', async () => {
    for (const settings of [{ index: false }, { cache: false, index: undefined }]) {
      const web = openWeb(settings);
      expect(createTools(web).map(({ name }) => name)).not.toContain('web_recall');
      expect((await failureOf(web.recall('kettle'))).code).toBe('not_configured');
    }
    const { env, dir } = user();
    const { tools } = await (await connectStdio(env)).client.listTools();
    expect(tools.at(-1)).toMatchObject({ name: 'web_recall', annotations: { openWorldHint: false } });
    expect(readdirSync(dir)).toEqual([]);
  });
});

test('webtrawl recall finds what a one-shot fetch read, and exits 1 on a miss', async () => {
  const [{ env }, { origin }] = [user(), await site({ '/': article('/git', 'Pass --no-verify to skip the hooks.') })];
  await runProcess(['fetch', origin], { env });
  const [flag, json, miss, typo] = await Promise.all([
    run(['recall', '--no-verify'], { env }),
    run(['recall', 'skip', 'hooks', '--site', origin, '--json'], { env }),
    run(['recall', 'sourdough'], { env }),
    run(['recall', 'hooks', '--sit', origin], { env }),
  ]);
  expect(flag).toMatchObject({ code: 0, stdout: expect.stringContaining('skip the hooks') });
  expect(JSON.parse(json.stdout)).toMatchObject({ pagesIndexed: 1, weakMatch: false });
  expect(miss).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(`holds: ${origin}/`) });
  expect(typo).toMatchObject({ code: 2, stderr: expect.stringContaining('Unknown flag --sit') });
});

test('the search that a recall starts early shows no page that the settings hide', async () => {
  const [{ env }, { origin }] = [user(), await site({ '/': article('/git', 'Pass --no-verify to skip the hooks.') })];
  await runProcess(['fetch', origin], { env });
  const recall = (more) => runProcess(['recall', 'skip the hooks'], { env: { ...env, ...more } });
  expect(await recall({ WEBTRAWL_ALLOW_PRIVATE: '127.0.0.2' })).toMatchObject({ code: 1, stdout: '' });
  expect(await recall()).toMatchObject({ code: 0, stdout: expect.stringContaining('skip the hooks') });
});
