import { expect, it } from 'vitest';
import { collect, openWeb, page, reply, site } from '../support/web.js';

const CODE = {
  'list-item': '- ```sh\n  [no](/code)\n  ```',
  'numbered-item': '1. ```\n   [no](/code)\n   ```',
  'nested-list': '- a\n  - ```\n    [no](/code)\n    ```',
  quote: '> ```\n> [no](/code)\n> ```',
  'unclosed-in-quote': '> ```\n> code',
  'unclosed-in-list': '- ```\n  code',
  'unclosed-before-another': '- ```\n  code\n\n[Between](/between)\n\n```\n[no](/code)\n```',
  tildes: '- ~~~\n  ```\n  [no](/code)\n  ~~~',
  'longer-fence': '````\n```\n[no](/code)\n````',
  'indented-code': 'Open a block with:\n\n    ```',
};

it('a crawl follows every kind of link after code in a Markdown page, and none inside it', async () => {
  const names = Object.keys(CODE);
  const linksOf = (name) => ['inline', 'reference', 'auto'].map((kind) => `/${name}-${kind}`);
  const docs = await site({
    '/between': page('Between'),
    '/': page(
      'Front',
      '',
      names.map((name) => `/${name}.md`),
    ),
  });
  for (const [name, code] of Object.entries(CODE)) {
    const [inline, reference, auto] = linksOf(name);
    const markdown = `# ${name}\n\n${code}\n\n[One](${inline}), [two][2], <${docs.origin}${auto}>\n\n[2]: ${reference}\n`;
    docs.routes[`/${name}.md`] = reply(200, { 'content-type': 'text/markdown' }, markdown);
    for (const path of linksOf(name)) docs.routes[path] = page(path);
  }
  const { report } = await collect(openWeb().crawl(docs.origin, { maxPages: 100 }));
  expect(docs.paths()).toEqual(expect.arrayContaining([...names.flatMap(linksOf), '/between']));
  expect(docs.paths()).not.toContain('/code');
  expect(report.stopped).toBe('complete');
});
