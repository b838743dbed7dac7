import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { references } from '../../scripts/reference.js';
import { NOTICE_CODES } from '../../src/core/notice-codes.js';
import { environment, run } from '../support/program.js';
import { sendJson } from '../support/providers.js';
import { page, site, tempFile } from '../support/web.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const blocks = (path, language) =>
  [...read(path).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
const node = async (args, env) =>
  (await promisify(execFile)(process.execPath, args, { cwd: ROOT, env: environment(env) })).stdout;

describe('the manual', () => {
  it.each(Object.entries(references()))('has %s as the code defines it (npm run reference)', (path, expected) => {
    expect(read(path)).toBe(expected);
  });

  it('stays within 20 pages and 25,000 words', () => {
    const manual = PAGES.filter((path) => path.startsWith('docs/'));
    expect(manual.length).toBeLessThanOrEqual(20);
    expect(manual.flatMap((path) => read(path).match(/\S+/g)).length).toBeLessThanOrEqual(25_000);
  });

  it('has as many cells in each row of a table as in its header', () => {
    const cellsOf = (row) => row.split(/(?<!\\)\|/).length;
    const tables = PAGES.flatMap(
      (path) =>
        read(path)
          .replace(/^```.*?^```/gms, '')
          .match(/(?:^\|.*\n)+/gm) ?? [],
    );
    const broken = tables.flatMap((table) =>
      table
        .trim()
        .split('\n')
        .filter((row, _at, [header]) => cellsOf(row) !== cellsOf(header)),
    );
    expect(tables.length).toBeGreaterThan(20);
    expect(broken).toEqual([]);
  });

  it('has no broken link', () => {
    const slug = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-');
    const broken = PAGES.flatMap((from) => {
      const prose = read(from).replace(/^```.*?^```|`[^`\n]*`/gms, '');
      return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, id]) => {
        const path = file ? join(dirname(from), file) : from;
        const slugs = () => [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
        return existsSync(join(ROOT, path)) && (!id || slugs().includes(id)) ? [] : `${from}: ${link}`;
      });
    });
    expect(broken).toEqual([]);
  });

  it('lists the notice codes that the program gives, and no others', () => {
    const source = readdirSync(join(ROOT, 'src'), { recursive: true })
      .filter((path) => path.endsWith('.ts') && !path.endsWith('notice-codes.ts'))
      .map((path) => read(`src/${path}`))
      .join('');
    const unused = Object.keys(NOTICE_CODES).filter(
      (code) => !source.includes(`'${code}'`) && !source.includes(` ${code}:`),
    );
    expect(unused).toEqual([]);
    // The compiler checks the codes given to `notice`, but a search provider's `warn` takes any string.
    const warned = [...source.matchAll(/\.warn\(\s*'(\w+)',/g)].map(([, code]) => code);
    expect(Object.keys(NOTICE_CODES)).toEqual(expect.arrayContaining(warned));
  });

  it('uses only commands and flags that exist', async () => {
    const lines = PAGES.flatMap(
      (path) =>
        blocks(path, 'sh')
          .join('')
          .match(/(?<=^|\d |= )webtrawl \w.*/gm) ?? [],
    );
    const general = (await run(['--help'])).stdout + (await run(['--help-settings'])).stdout;
    expect(lines.length).toBeGreaterThan(8);
    for (const command of new Set(lines.map((line) => line.split(' ')[1]))) {
      const help = (await run([command, '--help'])).stdout;
      expect(help).toContain(`webtrawl ${command}`);
      const used = lines
        .filter((line) => line.startsWith(`webtrawl ${command}`))
        .flatMap((line) => line.match(/(?<= )--?[a-z][\w-]*/gi) ?? []);
      for (const flag of used) expect(help + general).toContain(flag);
    }
  });

  it('shows settings that the program and the JSON Schema both accept', async () => {
    const schema = z.fromJSONSchema(JSON.parse(read('settings.schema.json')));
    for (const example of ['settings', 'providers'].flatMap((name) => blocks(`docs/${name}.md`, 'json'))) {
      expect(schema.safeParse(JSON.parse(example)).error).toBeUndefined();
      const doctor = await run(['doctor', '--config', tempFile('config.json', example)], {
        env: { WIKI_TOKEN: 'token' },
      });
      expect(doctor).toMatchObject({ code: 0, stdout: expect.stringMatching(/ok +search/) });
    }
    for (const wrong of [{ timout: 5 }, { robots: 'sometimes' }, { cache: { ttl: -1 } }])
      expect(schema.safeParse(wrong).success).toBe(false);
  });
});

describe('the examples', () => {
  const otters = () =>
    site({ '/': page('Otters', '<h2>Checkpointing</h2><p>Otters hold hands.</p>', ['/b']), '/b': page('Beavers') });

  it("in the library's page run", async () => {
    const { origin } = await otters();
    const [fetching, extracting, handing] = blocks('docs/library.md', 'js');
    const evaluate = (code) => node(['--input-type=module', '-e', code]);
    expect(await evaluate(`${fetching.replace(/https:[^']*/, origin)}console.log(page.content)`)).toContain(
      'hold hands',
    );
    expect(await evaluate(`${extracting}console.log(title, markdown)`)).toContain('[swim](https://example.com/swim)');
    expect(read('examples/agent.mjs')).toContain(handing);
  });

  it('read.mjs reads, greps and crawls', async () => {
    const { origin } = await otters();
    expect(await node(['examples/read.mjs', origin, 'hold hands'])).toMatch(
      /start_index.*\/:\d+: Otters hold hands.*Beavers \d+/s,
    );
  });

  it('agent.mjs lets an agent SDK call the tools', async () => {
    const { origin } = await otters();
    // In place of a model: it asks for the page, and then repeats what the tool gave.
    const model = await site({
      '/v1/messages': async (request, response) => {
        const { messages, tools } = await json(request);
        const [result] = messages.at(-1).content;
        const turn = result.type
          ? { stop_reason: 'end_turn', content: result.content }
          : {
              stop_reason: 'tool_use',
              content: [{ type: 'tool_use', id: '1', name: tools[0].name, input: { url: origin } }],
            };
        sendJson(response, 200, { type: 'message', role: 'assistant', usage: {}, ...turn });
      },
    });
    const env = { ANTHROPIC_BASE_URL: model.origin, ANTHROPIC_API_KEY: 'unused' };
    expect(await node(['examples/agent.mjs', 'any', 'What do otters do?'], env)).toContain('Otters hold hands');
  });
});
