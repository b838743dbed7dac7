import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { decodeEntry, encodeEntry } from '../../src/fetch/cache/store.js';
import { versioned } from '../recall/support.js';
import { openWeb, reply, site, tempFolder } from '../support/web.js';
import { moveClock } from './clock.js';

// Written by version 1 of each format. They are never regenerated: every later release must open them.
const STORED = fileURLToPath(new URL('../fixtures/stored-v1/', import.meta.url));

describe('format 1', () => {
  it('of a cache entry opens whole', () => {
    const entry = decodeEntry(readFileSync(join(STORED, 'cache-entry')));
    expect(entry).toMatchObject({ status: 200, headers: { etag: '"1"' }, pages: { main: { title: 'Otters' } } });
    expect(entry.body.toString()).toContain('<h1>Otters</h1>');
  });

  it('of a cache serves its page, and then revalidates', async () => {
    const [docs, dir] = [await site({ '/': reply(304) }), tempFolder()];
    const url = `${docs.origin}/`;
    // The key as release 0.1.0 made it, from the settings and the URL.
    const hash = (...parts) => createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 40);
    const rules = { allowPrivate: ['127.0.0.1'], allowDomains: [], denyDomains: [], trustProxy: false };
    const key = hash(hash([[rules], {}, 'webtrawl', null, 'crawl', 50_000_000]), url);
    const entry = decodeEntry(readFileSync(join(STORED, 'cache-entry')));
    mkdirSync(join(dir, 'v1'));
    writeFileSync(join(dir, 'v1', key), encodeEntry({ ...entry, url }));
    moveClock((entry.checkedAt - Date.now()) / 1000 + 10);

    const web = openWeb({ cache: { dir } });
    expect(await web.fetch(url)).toMatchObject({ title: 'Otters', cacheAge: expect.any(Number) });
    expect(docs.requests).toEqual([]);
    expect((await web.fetch(url, { maxAge: 0 })).content).toContain('Otters hold hands');
    expect(docs.requests.map(({ headers }) => headers['if-none-match'])).toEqual(['"1"']);
  });

  it('of a crawl folder is converted again once, and then revalidated', async () => {
    const [docs, folder] = [
      await site({
        '/': versioned(
          '<h1>Otters</h1><p>Otters hold hands, unlike <a href="/beavers">beavers</a>. They float.',
          '"1"',
        ),
        '/beavers': versioned('<h1>Beavers</h1><p>Beavers build dams. And lodges.', '"1"'),
      }),
      tempFolder(),
    ];
    cpSync(join(STORED, 'folder'), folder, { recursive: true });
    const manifest = join(folder, 'manifest.json');
    writeFileSync(manifest, readFileSync(manifest, 'utf8').replace(/http:\/\/127\.0\.0\.1:\d+/g, docs.origin));
    const web = openWeb();
    expect((await web.save(docs.origin, folder)).changes).toMatchObject({
      added: [],
      changed: { length: 2 },
      removed: [],
    });
    expect(readFileSync(join(folder, 'beavers.md'), 'utf8')).toContain('And lodges');
    expect((await web.save(docs.origin, folder)).changes).toEqual({ added: [], changed: [], removed: [] });
    expect(docs.requests.filter(({ headers }) => headers['if-none-match'])).toHaveLength(2);
  });
});
