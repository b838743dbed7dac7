import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatPassages } from '../../src/read/rank/passages.js';
import { searchTerms, splitWordings } from '../../src/read/rank/query.js';
import { scorePages, toRanking } from '../../src/read/rank/rank.js';
import { terms } from '../../src/read/rank/terms.js';
import { read } from '../../src/read/read.js';
import { anyPage, filler, markdown, plain, reference, SEEDED } from './pages.js';

const bestPassages = (page, query: string, maxLength: number) => read(page, { query, maxLength }).passages;
const best = (page, query: string) => bestPassages(page, query, 3000)[0];
/** A long page with each text in a section of its own. */
const among = (...texts: string[]) =>
  markdown(`${filler(40)}${texts.map((text) => `## Part\n\n${text}\n\n`).join('')}`);

describe('terms', () => {
  test.each([
    ['How do the Connections close?', ['connect', 'close']],
    ['os.path.getSize', ['os.path.getsize', 'getsiz', 'os', 'path', 'get', 'size']],
    ['DISTINCT ON, on C++ 3.11', ['distinct', 'on', 'c++', 'c', '3.11']],
    ['ＣＡＦÉ', ['cafe']],
    ['サーバーのsetuid設定', ['サーバ', 'setuid', '設定']],
  ])('of %j', (text, expected) => {
    expect(terms(text)).toEqual(expected);
  });

  test('gives one whole for each spelling of an identifier', () => {
    expect(new Set(['readOnly', 'read_only', 'READ-ONLY', 'readonly'].map((name) => terms(name)[0])).size).toBe(1);
  });
});

describe('query', () => {
  test.each([
    ['retrying connections', 'A connection is retried twice.'],
    ['pool size', 'Set `maxPoolSize` with care.'],
    ['time zone', 'Give a timezone.'],
    ['delete folder', 'This removes the directory.'],
    ['with', 'Open it in a `with` block.'],
    ['数据库备份', '每天晚上对数据库进行备份。'],
    ['ファイルを削除するには？', 'このコマンドはファイルを削除します。'],
    ['Verbindung', 'Die Datenbankverbindung und jede Verbindung bleibt offen.'],
    ['get rid of old logs', 'This deletes the previous log.'],
    ['zebra | okapi | striped horse', 'A horse with stripes.'],
    ['how much does it cost', 'Product: Kettle | price 19.99 USD | in stock'],
    ['--no-verify', 'Pass `--no-verify` to skip the hook.'],
    ['os.path.join', 'Call `os.path.join` for that.'],
    ['¿Cómo puedo configurar las conexiones?', 'La configuración de la conexión está en un archivo.'],
    ['Wie kann ich Dateien löschen?', 'Der Befehl löscht die Datei.'],
    ['как удалить файлы', 'Удаление файла необратимо.'],
    ['كيف أحذف الملفات', 'يمكنك حذف ملف من القائمة.'],
    ['फ़ाइलें कैसे हटाएं', 'फ़ाइल को हटाने के लिए यह आदेश चलाएँ।'],
    ['วิธีลบไฟล์', 'คำสั่งนี้ใช้ลบไฟล์ออกจากระบบ'],
    ['备份', '每天晚上对数据库进行备份。'],
    ['設定', 'ネットワーク設定を変更します。'],
  ])('%j finds %j, and not weakly', (query, text) => {
    const { passages, weakMatch } = read(among('Something else.', text), { query });
    expect([passages[0].text, weakMatch]).toEqual([text, false]);
  });

  test('a bar separates wordings only between spaces, and later wordings join the fourth', () => {
    expect(splitWordings('a|b || c')).toEqual(['a|b || c']);
    expect(splitWordings('a | b ｜ c | d | e')).toEqual(['a', 'b', 'c', 'd e']);
  });

  test('an index is given each term with its synonyms, and stop words only if there is nothing else', () => {
    expect(searchTerms('the folder')).toMatchObject([
      { term: 'folder', synonyms: [{ term: 'directori' }, { term: 'dir' }] },
    ]);
    expect(searchTerms('with').map(({ term }) => term)).toEqual(['~with']);
  });

  test("an entry's passage keeps the sentence with its default value", () => {
    const api = reference('Settings', [
      ['`work_mem`', `Memory for a sort.\n\n${filler(12)}It is a size. The default value is 4 MB.`],
    ]);
    expect(bestPassages(api, 'memory sort', 300)).toMatchObject([
      { heading: 'work_mem', text: expect.stringContaining('Memory for a sort') },
      { heading: 'work_mem', text: expect.stringContaining('default value is 4 MB') },
    ]);
  });

  test('finds one row among millions of characters', () => {
    const rows = Array.from({ length: 120_000 }, (_, n) => `| ${n} | customer ${n % 977} | paid |`);
    rows[90_001] = '| 90001 | Zebra Ltd | overdue |';
    const page = markdown(`| id | name | state |\n|-|-|-|\n${rows.join('\n')}`);
    expect(best(page, 'overdue customer').text).toContain(
      '| id | name | state |\n|-|-|-|\n| 90001 | Zebra Ltd | overdue |',
    );
  });

  test('labels a passage with its heading path and start_index', () => {
    const page = markdown(
      `# Manual\n\n## Pool\n\n${filler(2)}### Limits\n\nAt most ten.\n\n## Cache\n\n### Limits\n\nAt most five.`,
    );
    const { content, passages } = read(page, { query: 'cache limits', maxLength: 80 });
    expect(content).toBe(
      `[Cache > Limits | start_index=${page.text.indexOf('At most five')} | #:~:text=At%20most%20five%2E]\nAt most five.`,
    );
    expect(content).toBe(formatPassages(passages));
    expect(read(page, { query: 'most', section: 'Pool' }).passages.map(({ text }) => text)).toEqual([
      'At most ten.',
      filler(2).trim(),
    ]);
  });

  test("uses a definition's term as context", () => {
    const api = reference('API', [
      ['`copy(target)`', 'Copies.\n\nFails if the target exists.'],
      ['`rename(target)`', 'Moves.\n\nFails if the target exists.'],
    ]);
    expect(best(api, 'rename fails exists')).toMatchObject({ heading: 'rename()' });
  });

  test('merges neighbours, and leaves out what scores far below the best', () => {
    const page = among('Vacuum frees disk space.\n\nVacuum needs disk space.', 'Press space.');
    expect(bestPassages(page, 'vacuum disk space', 9000).map(({ text }) => text)).toEqual([
      'Vacuum frees disk space.\n\nVacuum needs disk space.',
    ]);
  });

  test('link targets are not words, and are shown only where the links are the content', () => {
    const page = among(
      'Read [the guide](http://x.test/zebra) before you upgrade.',
      '- [Download 2.0](http://x.test/2.zip)',
    );
    expect(bestPassages(page, 'zebra', 3000)).toEqual([]);
    expect(best(page, 'upgrade').text).toBe('Read the guide before you upgrade.');
    expect(best(page, 'download').text).toBe('- [Download 2.0](http://x.test/2.zip)');
  });

  test('a row comes with its header, and a piece of code with its fences', () => {
    const rows = '| a | b |\n'.repeat(50);
    expect(best(markdown(`| K | V |\n|-|-|\n${rows}| zebra | 1 |\n${rows}`), 'zebra').text).toBe(
      '| K | V |\n|-|-|\n| zebra | 1 |',
    );
    expect(read(markdown(`| K | V |\n|-|-|\n${rows}${rows}| zebra | 1 |`), { query: 'zebra' }).content).toMatch(
      /\(100 more rows\)$/,
    );
    const code = 'x = [a](b)\n'.repeat(200);
    expect(best(markdown(`\`\`\`py\n${code}zebra()\n${code}\`\`\``), 'zebra').text).toMatch(
      /^```py\nx = \[a\]\(b\)\n[^`]*zebra[^`]*\n```(\n…)?$/,
    );
  });

  test('finds a heading with nothing under it, and a place in one huge line', () => {
    expect(best(markdown('## Lions\n\n## Zebras\n\n## Gnus'), 'zebra').text).toBe('## Zebras');
    const page = plain(`${'{"a":1},'.repeat(20_000)}{"zebra":2},${'{"a":1},'.repeat(20_000)}`);
    const { text, startIndex } = best(page, 'zebra');
    expect([text.includes('zebra'), page.text.startsWith(text.replace(/ …$/, ''), startIndex)]).toEqual([true, true]);
  });

  test('says when nothing or little matches', () => {
    const page = markdown('# Guide\n\nIt makes sense.\n\n## Use\n\nText.');
    const none = read(page, { query: 'nonsense' });
    expect([none.content, none.notices]).toEqual([
      read(page, { outline: true }).content,
      [{ code: 'no_match', text: expect.stringContaining('nonsense') }],
    ]);
    expect(read(page, { query: 'text Zebras lion gnu' })).toMatchObject({
      weakMatch: true,
      unusedWords: ['Zebras', 'lion', 'gnu'],
      notices: [{ code: 'weak_match' }],
    });
    expect(read(page, { query: 'sense' })).toMatchObject({ weakMatch: false, notices: [] });
  });

  test("with start_index, opens a passage's place and says that it did not search", () => {
    const { content, notices } = read(markdown('One.\n\nTwo.'), { query: 'one', startIndex: 6 });
    expect([content, notices[0].code]).toEqual(['Two.', 'argument_ignored']);
  });

  test('passages of any text fit, and those of plain text are exact and never overlap', () => {
    fc.assert(
      fc.property(anyPage, fc.integer({ min: 40, max: 3000 }), (page, maxLength) => {
        const passages = bestPassages(page, 'alpha gamma 日本語', maxLength);
        expect(formatPassages(passages).length).toBeLessThanOrEqual(maxLength);
        let end = 0;
        for (const { startIndex, text } of page.isMarkdown
          ? []
          : passages.sort((a, b) => a.startIndex - b.startIndex)) {
          expect([startIndex >= end, page.text.startsWith(text.replace(/ ?…$/, ''), startIndex)]).toEqual([true, true]);
          end = startIndex + text.replace(/ ?…$/, '').length;
        }
      }),
      SEEDED,
    );
  });
});

describe('across pages', () => {
  const query = 'rotate signing keys';
  const pages = {
    weak: among('Keys are strings.'),
    index: among('- [Rotate signing keys](http://x.test/strong)'),
    strong: among('Rotate the signing keys monthly.'),
    mirror: among('Rotate the signing keys monthly.'),
    none: among('Nothing.'),
  };
  const found = Object.entries(pages).map(([name, page]) => ({ ...page, url: `http://x.test/${name}`, title: name }));

  test('the best page comes first, a repeated passage once, and a weak one not at all', () => {
    expect(toRanking(scorePages(found, query, 3000), 3000).pages.map(({ index }) => found[index].title)).toEqual([
      'strong',
    ]);
  });

  test('labels are paid for', () => {
    for (let maxLength = 1; maxLength < 300; maxLength++) {
      const { pages } = toRanking(scorePages(found, query, maxLength), maxLength);
      const printed = pages.map(({ passages }) => formatPassages(passages));
      expect(printed.join('\n\n').length).toBeLessThanOrEqual(maxLength);
    }
  });
});
