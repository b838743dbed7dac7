import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { makeDocx } from '../support/documents.js';
import { run } from '../support/program.js';
import { json } from '../support/sites.js';
import { page, reply, site, tempFolder } from '../support/web.js';

const SKILL = readFileSync(new URL('../../skills/webtrawl/SKILL.md', import.meta.url), 'utf8');
const FACT = 'The retry limit is five attempts';

it('the skill has the front matter of an Agent Skill', () => {
  const { name, description } = parse(SKILL.split('---\n')[1]);
  expect(name).toBe('webtrawl');
  expect(description).toMatch(/^.{1,1024}$/);
});

it('every command in the skill runs, and exits as the skill says', async () => {
  const readme = `# zod\n\n${FACT}.\n`;
  const tarball = gzipSync(
    await packTar([{ header: { name: 'package/README.md', size: readme.length }, body: readme }]),
  );
  const { origin, host, routes } = await site({
    '/docs/': page('Manual', '', ['/docs/retries']),
    '/docs/retries': page('Retries', `<h2>Backoff</h2><p>${FACT}, which <code>MAX_ATTEMPTS</code> changes.</p>`),
    '/zod.tgz': reply(200, {}, tarball),
  });
  routes['/search'] = json({ results: [{ url: `${origin}/docs/retries`, title: 'Retries', content: 'On retries' }] });
  routes['/npm/zod'] = json({
    'dist-tags': { latest: '4.0.0' },
    versions: { '4.0.0': { dist: { tarball: `${origin}/zod.tgz` } } },
  });
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'report.docx'), makeDocx('Report', FACT));
  const env = {
    XDG_DATA_HOME: tempFolder(),
    SEARXNG_URL: origin,
    WEBTRAWL_SITES: JSON.stringify({ npm: { apiUrl: `${origin}/npm/` } }),
  };
  const runLine = (line) => {
    const local = line.replace(/ +#.*/, '').replace('https://example.com', origin).replace('example.com', host);
    const words = local.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
    return run(words.slice(1), { env, cwd });
  };

  const lines = [...SKILL.matchAll(/^```sh\n(.*?)\n```/gms)].flatMap(([, code]) => code.split('\n'));
  expect(lines.length).toBeGreaterThan(10);
  for (const line of lines) {
    const expected = /--outline/.test(line) ? 'Backoff' : /^webtrawl (map|index)/.test(line) ? host : FACT;
    expect(await runLine(line), line).toMatchObject({ code: 0, stdout: expect.stringContaining(expected) });
  }
  expect((await runLine("webtrawl grep absent 'https://example.com/docs/'")).code).toBe(1);
  expect((await runLine("webtrawl fetch 'https://example.com/absent'")).code).toBe(2);
});
