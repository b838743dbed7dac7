import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { connectStdio, run } from '../support/program.js';
import { startBrave } from '../support/providers.js';
import { json, serveGitHubIssue } from '../support/sites.js';
import { html, reply, site, tempFolder } from '../support/web.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

function serveFixture(request, response) {
  const file = pathOf(`../fixtures/guide${request.url.replace(/\/$/, '/index.html')}`);
  if (!existsSync(file)) return reply(404)(request, response);
  const body = readFileSync(file);
  const headers = { etag: `"${createHash('sha1').update(body).digest('hex')}"`, 'cache-control': 'no-cache' };
  if (file.endsWith('.json')) return json(JSON.parse(body))(request, response);
  (request.headers['if-none-match'] === headers.etag ? reply(304, headers) : html(body, headers))(request, response);
}

/** Starts the servers that stand for the hosts in the samples, and translates between the two. */
async function startHosts() {
  const [docs, intranet] = await Promise.all([site({ '*': serveFixture }), site({ '*': serveFixture })]);
  const results = () => [
    { title: 'Workers', url: `${docs.origin}/manual/workers.html`, snippet: 'Running and stopping Tidepool workers.' },
  ];
  const brave = await startBrave({ results });
  const github = await serveGitHubIssue([
    ['bob', 'Clean the filter.'],
    ['ada', 'That fixed it.'],
  ]);
  const files = [{ upload_time_iso_8601: '2024-05-29T15:37:47Z' }];
  const info = { name: 'tidepool', version: '2.1.0', license_expression: 'MIT', description: 'A small job queue.' };
  const release = json({ info, urls: files, releases: { '2.1.0': files } });
  const pypi = await site({ '/pypi/tidepool/json': release, '/pypi/tidepool/2.1.0/json': release });
  const names = [
    ['https://github.com', github.pages.origin],
    ['https://docs.example.com', docs.origin],
    ['docs.example.com', docs.host],
    ['localhost:3000', intranet.host.replace('127.0.0.1', 'localhost')],
  ];
  const env = {
    WEBTRAWL_ALLOW_PRIVATE: [docs.host, github.pages.host, github.api.host, pypi.host].join(),
    WEBTRAWL_SITES: JSON.stringify({ ...github.sites, pypi: { apiUrl: pypi.origin } }),
    WEBTRAWL_SEARCH: JSON.stringify(brave.options),
    // One page at a time, so that they arrive in the same order in every run.
    WEBTRAWL_CRAWL_CONCURRENCY: '1',
    XDG_CACHE_HOME: tempFolder(),
    XDG_DATA_HOME: tempFolder(),
  };
  const toLoopback = (text) => names.reduce((result, [shown, real]) => result.replaceAll(shown, real), text);
  const toShown = (text) =>
    names
      .reduce((result, [shown, real]) => result.replaceAll(real, shown), text)
      .replace(/untrusted-[\da-f]{12}/g, 'untrusted-5f0c2a9e71b4')
      .replace(/\b\d+ s (old|ago)\b/g, '2 s $1')
      .replace(/cursor="?[\w-]{8,}"?/g, 'cursor=…');
  return { env, toLoopback, toShown };
}

/** The page, with the lines after each prompt in its samples replaced by `answer`'s. */
async function withOutput(page, prompt, answer) {
  const lines = [];
  let isOutput = false;
  let count = 0;
  for (const line of readFileSync(pathOf(page), 'utf8').split('\n')) {
    if (line === '````' || line.startsWith(prompt)) isOutput = false;
    if (isOutput) continue;
    lines.push(line);
    if (!line.startsWith(prompt)) continue;
    lines.push((await answer(line.slice(prompt.length))).trimEnd());
    isOutput = true;
    count++;
  }
  expect(count).toBeGreaterThan(4);
  return lines.join('\n');
}

it('the guide shows what its commands print', async () => {
  const { env, toLoopback, toShown } = await startHosts();
  const cwd = tempFolder();
  const actual = await withOutput('../../docs/guide.md', '$ webtrawl ', async (command) => {
    const words = toLoopback(command)
      .match(/"[^"]*"|\S+/g)
      .map((word) => word.replaceAll('"', ''));
    // One list for both streams keeps their order, as a terminal does.
    const chunks = [];
    await run(words, { env, cwd, onOutput: (chunk) => chunks.push(chunk) });
    // A line of progress appears only when a crawl is slow.
    return toShown(chunks.join('').replace(/^\d+ pages? done, .*\n/gm, ''));
  });
  await expect(actual).toMatchFileSnapshot('../../docs/guide.md');
}, 180_000);

it('the tool reference shows what an MCP client receives', async () => {
  const { env, toLoopback, toShown } = await startHosts();
  const { call } = await connectStdio(env);
  const actual = await withOutput('../../docs/tools.md', '→ ', async (line) => {
    const [, name, input] = /^(\w+) (.*)/.exec(toLoopback(line));
    return toShown((await call(name, JSON.parse(input))).text);
  });
  await expect(actual).toMatchFileSnapshot('../../docs/tools.md');
});
