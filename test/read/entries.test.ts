import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractPage } from '../../src/html/extract.js';
import { Structure } from '../../src/markdown/structure.js';
import { splitIntoExcerpts } from '../../src/read/rank/excerpts.js';
import { read } from '../../src/read/read.js';
import { markdown, SEEDED } from './pages.js';

const html = (body) => extractPage(`<main><h1>Manual</h1>${body}</main>`, { wholePage: true });
const section = (page, name) => read(page, { section: name }).content.trim();
const outline = (page) => read(page, { outline: true }).outline.map(({ level, heading }) => `${level} ${heading}`);
const excerptWith = (page, words) => splitIntoExcerpts(page).find(({ text }) => text.includes(words));

const entry = (signatures, text) =>
  `<article>${signatures.map((each) => `<div><h4>${each}</h4></div>`).join('')}<div><h3>Types</h3>K = key()</div><p>${text}</p></article>`;
const functions = html(
  `<h3>Exports</h3>${entry(['get(K) -> put()'], 'Reads.')}${entry(['put(K)', 'store(K, V)'], 'Writes.')}${entry(['drop(K)'], 'Forgets.')}<h3>Bugs</h3><p>None.</p>`,
);

test('an entry keeps the text under a higher heading that follows its signature', () => {
  expect(section(functions, 'get')).toBe('#### get(K) -> put()\n\n### Types\n\nK = key()\n\nReads.');
  expect(section(functions, 'cache:drop/1')).toMatch(/^#### drop.*Forgets\.$/s);
  expect(excerptWith(functions, 'Forgets').path).toBe('Exports > drop(K)');
  expect(outline(functions).slice(-2)).toEqual(['3 drop(K)', '2 Bugs']);
});

test('signatures in one element share its description', () => {
  expect(section(functions, 'put')).toMatch(/^#### put\(K\).*Writes\.$/s);
  expect(section(functions, 'store')).toMatch(/^#### store.*Writes\.$/s);
  expect(excerptWith(functions, 'Writes').headings[0]).toBe('put(K) store(K, V)');
});

test("a bare signature gets an overload's description, but not another entry's", () => {
  const page = markdown('## open(a)\n\n## open(a, b)\n\nOpens.\n\n## close()\n\n## sync()\n\nFlushes.');
  expect(section(page, 'open')).toMatch(/^## open\(a\).*Opens\.$/s);
  expect(section(page, 'close')).toBe('## close()');
});

test('labels and groups written at the level of the entries are nested', () => {
  const page = markdown('## Functions\n## a()\nA.\n## Returns\n1\n## b()\nB.\n## Returns\n2\n## License\nMIT');
  expect(outline(page)).toEqual(['1 Functions', '2 a()', '3 Returns', '2 b()', '3 Returns', '1 License']);
});

test('a repeated heading over entries is not taken for a label', () => {
  const methods = '## Methods\nThese:\n### a()\nA.\n### b()\nB.\n';
  expect(section(markdown(`# One\n${methods}## Notes\nSome.\n${methods}`), 'b')).toBe('### b()\nB.');
});

test('an entry starts at its id on the line above its signature', () => {
  const method = (name, since) => `<section id="method.${name}">${since}<h4>fn ${name}()</h4></section><p>Does.</p>`;
  const page = html(method('push', '1.0') + method('pop', '1.7'));
  expect(section(page, 'pop')).toMatch(/^1\.7/);
  expect(section(page, 'push')).not.toContain('1.7');
});

const names = Array.from({ length: 12 }, (_, n) => `max_size${n}`);
test.each([
  ['one-row tables', (name) => `<table><tr><td>${name}<td>Type: integer<td>Default: 5</table><p>Limits ${name}.</p>`],
  ['bold lines with ids', (name) => `<a name="set_${name}"></a><p><b>${name}</b></p><p>Limits ${name}.`],
  ['terms', (name) => `<dl><dt>${name} (default: 5)<dd>Limits ${name}.</dl>`],
])('%s open entries, which win over a summary and are in the outline', (_, write) => {
  const summary = '<table><tr><th>Name<th>Use<tr><td>max_size3<td>a limit<tr><td>max_size4<td>another</table>';
  const page = html(`${summary}<h2>Options</h2>${names.map(write).join('')}<h2>Bugs</h2><p>None.</p>`);
  expect(section(page, 'max_size3')).toMatch(/^\**max_size3.*Limits max_size3\.$/s);
  expect(section(page, 'max_size11')).toMatch(/Limits max_size11\.$/);
  expect(excerptWith(page, 'Limits max_size3').path).toMatch(/^Options > max_size3/);
  expect(outline(page)).toContain('3 max_size3');
});

test('a lone one-row table of labelled facts opens an entry', () => {
  const page = html('<table><tr><td>port<td>Type: integer<td>Default: 0</table><p>Where to listen.</p>');
  expect(section(page, 'port')).toMatch(/^port.*listen\.$/s);
});

test("a label such as Returns stays in its entry's excerpt", () => {
  const page = html(
    ['a', 'b', 'c'].map((n) => `<h3>${n}</h3><p>Does.</p><dl><dt>Returns:<dd>${n}-value</dl>`).join(''),
  );
  expect(excerptWith(page, 'b-value')).toMatchObject({ path: 'b', text: expect.stringContaining('Does.') });
});

test('a term of a preformatted man page comes with its indented lines', () => {
  const page = markdown(
    '```\nOPTIONS\n  -q, --quiet\n      Say less.\n\n      Or nothing.\n  -v\n      Say more.\n```',
  );
  expect(section(page, '--quiet')).toBe('-q, --quiet\n      Say less.\n\n      Or nothing.');
});

test('sections stay in order and inside their parents, however headings are nested', () => {
  const heading = fc.tuple(
    fc.integer({ min: 1, max: 4 }),
    fc.constantFrom('a()', 'b(x)', 'Types', 'Notes'),
    fc.boolean(),
  );
  const check = (lines) => {
    const text = lines
      .map(([level, name, hasText]) => `${'#'.repeat(level)} ${name}\n${hasText ? 'Text.\n' : ''}`)
      .join('');
    return new Structure(markdown(text)).sections.every(
      ({ start, nameEnd, end, parent }, at, all) =>
        start > (all[at - 1]?.start ?? -1) && nameEnd <= end && end <= (parent?.end ?? text.length),
    );
  };
  fc.assert(fc.property(fc.array(heading, { maxLength: 12 }), check), SEEDED);
});
