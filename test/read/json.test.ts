import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOutJson } from '../../src/formats/json.js';
import { splitIntoExcerpts } from '../../src/read/rank/excerpts.js';
import { read } from '../../src/read/read.js';
import { failureOf, openWeb, reply, site, tempFolder } from '../support/web.js';

const pageOf = (text) => ({ text, format: 'json', isMarkdown: false, title: '', anchors: [], definitions: [] });
const section = (text, name) => read(pageOf(text), { section: name }).content;
const json = (body, type = 'application/json') => reply(200, { 'content-type': type }, body);
const NOTICE = 'This release has a slow pattern in its email check, so please move to a later one as soon as you can.';
const versions = Array.from({ length: 40 }, (_, minor) => [
  `3.${minor}.0`,
  {
    name: 'kit',
    dist: { tarball: `https://files.example/kit-${minor}.tgz`, integrity: 'ab12'.repeat(minor * 5) },
    ...([7, 22].includes(minor) && { deprecated: NOTICE }),
  },
]);
const REGISTRY = JSON.stringify({ name: 'kit', versions: Object.fromEntries(versions), sizes: [...Array(50).keys()] });

function* pointers(value, pointer = '') {
  if (pointer) yield [pointer, value];
  if (typeof value !== 'object' || !value) return;
  for (const [key, child] of Object.entries(value))
    yield* pointers(child, `${pointer}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`);
}

test('fetch, grep, crawl and recall say which value a text lies in', async () => {
  const { origin } = await site({ '/kit': json(`\ufeff${REGISTRY}`) });
  const web = openWeb({ index: { dir: tempFolder() } });
  const url = `${origin}/kit`;
  const deprecated = ['/versions/3.22.0', '/versions/3.7.0'];
  const noticed = (passages) =>
    passages.flatMap(({ heading, text }) => (text.includes(NOTICE) ? heading : [])).toSorted();

  const { passages } = await web.fetch(url, { query: 'deprecated' });
  expect(noticed(passages)).toEqual(deprecated);
  expect(JSON.stringify(passages)).not.toContain('3.23.0');
  const [best] = (await web.fetch(url, { query: '3.31.0 tarball' })).passages;
  expect(best.heading).toMatch(/^\/versions\/3\.31\.0/);

  const { matches } = await web.grep(url, 'slow pattern');
  expect(matches.map(({ heading }) => heading).toSorted()).toEqual(deprecated.map((each) => `${each}/deprecated`));
  expect(await web.fetch(matches[0].link)).toMatchObject({ url, content: `"${NOTICE}"` });
  expect((await web.fetch(url, { startIndex: matches[1].startIndex })).pointer).toBe('/versions/3.22.0/deprecated');

  const surveyed = await web.survey(url, { query: 'deprecated' });
  expect(noticed(surveyed.pages.flatMap((page) => page.passages))).toEqual(deprecated);
  await web.index.add(url);
  const recalled = await web.recall('deprecated');
  expect(noticed(recalled.pages.flatMap((page) => page.passages))).toEqual(deprecated);

  expect((await failureOf(web.fetch(`${url}#/versions/3.22.0/dits`))).quote).toBe(
    '/versions/3.22.0 has 3 keys: name, dist, deprecated',
  );
  expect((await failureOf(web.fetch(url, { section: 'deprecated' }))).quote).toContain('/versions/3.7.0/deprecated');
});

test('the outline lists keys, sums up a long array, and goes deeper with a section', () => {
  const outline = (text, name) =>
    read(pageOf(text), { outline: true, section: name }).outline.map(({ heading }) => heading);
  expect(outline(REGISTRY).slice(0, 3)).toEqual(['/name', '/versions {40 keys}', '/versions/3.0.0 {2 keys}']);
  expect(outline(REGISTRY).at(-1)).toBe('/sizes [50 items]');
  expect(outline(REGISTRY, '/versions/3.1.0/dist')).toEqual(
    ['tarball', 'integrity'].map((key) => `/versions/3.1.0/dist/${key}`),
  );
  expect(outline('{"a":1}\n'.repeat(9))).toEqual(['(top level) [9 items]', '/0 {1 key}', '/0/a']);
});

test.each([
  ['{"a":[12345678901234567890,1.0,1e400]}', '/a', '[12345678901234567890,1.0,1e400]'],
  ['{"a/b":{"~1":2}}', '/a~1b/~01', '2'],
  ['{"a b":{"":2}}', '#/a%20b/', '2'],
  ['{"a":{"only":2}}', 'only', '2'],
  ['{"a":{"b":2}}', '# /a {1 key} (11) @1', '{"b":2}'],
  ['{"a":1}\r\n\r\n{"a":2}\r\n', '/1/a', '2'],
  ['{"a":[1\n{"a":2}\n', '/1/a', '2'],
  ['// "a": {\n{/* [ */"a":[1,2,],}', '/a/1', '2'],
  ['[NaN,-Infinity,2]', '/2', '2'],
])('in %j the section %s is %s', (text, name, value) => {
  expect(section(text, name)).toBe(value);
});

test('a repeated key keeps both values', () => {
  const page = pageOf('{"a":1,"a":2}');
  expect(read(page, { section: '/a' })).toMatchObject({ content: '1', notices: [{ code: 'several_sections' }] });
  expect(read(page, { section: '/a', startIndex: 11 }).content).toBe('2');
});

test('comments and very deep values can be searched', () => {
  const [commented] = read(pageOf('{\n// strict checks\n"a":true\n}'), { query: 'strict' }).passages;
  expect(commented.text).toContain('"a":true');
  const deep = layOutJson(`{"a":${'['.repeat(1e4)}"needle"${']'.repeat(1e4)},"b":2}`);
  expect(read(pageOf(deep), { query: 'needle' }).passages[0].heading).toBe(`/a${'/0'.repeat(99)}`);
  expect(section(deep, '/b')).toBe('2');
  expect(() => section(deep, `/a${'/0'.repeat(100)}`)).toThrow('100 steps');
});

test('each pointer gives its value, and each passage lies in the value that it names', () => {
  const key = fc.oneof(fc.string({ maxLength: 6 }), fc.constantFrom('a/b', '~0', '%20', 'é\n', '0', '#'));
  const leaf = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.lorem({ maxCount: 90 }), fc.constant('needle'));
  const nest = (inner) => fc.oneof(fc.array(inner, { maxLength: 4 }), fc.dictionary(key, inner, { maxKeys: 4 }));
  const property = fc.property(nest(nest(fc.oneof(leaf, nest(leaf)))), fc.constantFrom(0, 2), (value, indent) => {
    const page = pageOf(layOutJson(JSON.stringify(value, null, indent)));
    for (const [pointer, expected] of pointers(JSON.parse(page.text))) {
      expect(JSON.parse(section(page.text, `#${encodeURI(pointer)}`))).toEqual(expected);
    }
    const blocks = splitIntoExcerpts(page).flatMap(({ start, text, blocks }) =>
      blocks.map((block) => ({
        heading: block.json.pointer,
        startIndex: start + block.start,
        text: text.slice(block.start, block.end),
      })),
    );
    const { passages } = read(page, { query: 'needle' });
    expect(passages.length > 0).toBe(page.text.includes('needle'));
    for (const { heading, startIndex, text } of [...blocks, ...passages]) {
      const named = read(page, { section: heading });
      const end = startIndex + text.replace(/,?(?: …)?$/, '').length;
      expect(end).toBeLessThanOrEqual(named.startIndex + named.content.length);
      expect(page.text.slice(startIndex, Math.max(startIndex, named.startIndex))).toMatch(/^(?:".*": ?)?$/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
