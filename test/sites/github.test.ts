import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  codes,
  githubComment,
  githubIssue,
  githubList,
  headings,
  json,
  queryOf,
  serveGitHubIssue,
  standIn,
  times,
} from '../support/sites.js';
import { redirect, reply, text } from '../support/web.js';

const R = '/repos/acme/pump';
const ISSUE = '/acme/pump/issues/7';
const file = (path, content) =>
  json({ path, encoding: 'base64', content: Buffer.from(content).toString('base64').replace(/.{60}/g, '$&\n') });
const pull = githubIssue({
  title: 'Add a filter',
  state: 'closed',
  merged: true,
  closed_at: '2024-03-12T00:00:00Z',
  head: { ref: 'filter' },
  base: { ref: 'main' },
  additions: 5,
  deletions: 1,
  changed_files: 2,
  comments: 1,
  review_comments: 3,
});

describe('an issue', () => {
  it('gives its state and each comment', async () => {
    const { read, pages, api } = await standIn('github', {
      [`${R}/issues/7`]: json(
        githubIssue({
          state: 'closed',
          state_reason: 'not_planned',
          closed_at: '2024-04-01T00:00:00Z',
          labels: [{ name: 'bug' }],
          comments: 2,
          body: null,
        }),
      ),
      [`${R}/issues/7/comments`]: githubList([
        githubComment(1, 'bob', 'Clean\r\nthe filter.', { author_association: 'OWNER', reactions: { '+1': 4 } }),
        githubComment(2, '', 'Thanks.', { user: null }),
      ]),
    });
    expect(await read(ISSUE)).toMatchObject({
      url: pages.origin + ISSUE,
      title: 'Pump stops',
      author: 'ada',
      date: '2024-03-09',
      warnings: [],
      content: `# Pump stops

Issue acme/pump#7 · closed as not planned on 2024-04-01 · labels: bug

## ada · 2024-03-09

## bob · 2024-03-10 · score 4 · owner

Clean
the filter.

## ghost · 2024-03-10

Thanks.`,
    });
    expect((await read(`${ISSUE}#issuecomment-2`)).content).toBe('## ghost · 2024-03-10\n\nThanks.');
    expect(pages.paths()).toEqual([]);
    expect(api.requests[0].headers).toMatchObject({
      accept: 'application/vnd.github+json',
      'x-github-api-version': '2022-11-28',
    });
  });

  it('is read where it was transferred to', async () => {
    const { read } = await standIn('github', {
      [`${R}/issues/7`]: redirect('/repositories/2/issues/31'),
      '/repositories/2/issues/31': json(
        githubIssue({ comments: 1, html_url: 'https://github.com/acme/seal/issues/31' }),
      ),
      '/repos/acme/seal/issues/31/comments': githubList([githubComment(1, 'bob', 'Moved.')]),
    });
    expect((await read(ISSUE)).content).toMatch(/Issue acme\/seal#31 · moved from acme\/pump#7 .*Moved\.$/s);
  });

  it('leaves out hidden spam, and names the pull request that mentions it', async () => {
    const fix = { html_url: 'https://github.com/acme/pump/pull/8', title: 'Fix', pull_request: { merged_at: '2024' } };
    const { read } = await standIn('github', {
      [`${R}/issues/7`]: json(githubIssue({ state: 'closed', comments: 2 })),
      [`${R}/issues/7/comments`]: githubList([
        githubComment(1, 'eve', 'Buy now.', { minimized: { reason: 'spam' } }),
        githubComment(2, 'bob', 'Use 1.2.', { minimized: { reason: 'outdated' } }),
      ]),
      [`${R}/issues/7/timeline`]: githubList([
        { event: 'cross-referenced', source: { issue: { html_url: 'https://github.com/acme/pump/issues/9' } } },
        { event: 'cross-referenced', source: { issue: fix } },
        { event: 'closed', commit_id: 'abc' },
      ]),
    });
    const { content } = await read(ISSUE);
    expect(content).toMatch(/commit\/abc>\n\nMentioned in pull request <.*pull\/8> · merged · Fix\n\n## ada/);
    expect(content).toMatch(/hidden as spam\n\n## bob .* hidden as outdated\n\nUse 1\.2\.$/);
  });

  it('is reused for ten minutes without a token, and for longer while the API is limited', async () => {
    const { read, api } = await standIn('github', {
      [`${R}/issues/7`]: json(githubIssue(), { 'cache-control': 'max-age=60' }),
    });
    await read(ISSUE);
    vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(Date.now() + 540_000);
    expect([(await read(ISSUE)).warnings, api.paths().length]).toEqual([[], 1]);
    vi.setSystemTime(Date.now() + 3_060_000);
    api.routes[`${R}/issues/7`] = json({}, { 'x-ratelimit-remaining': '0' }, 403);
    for (const _ of [1, 2])
      expect((await read(ISSUE)).warnings).toEqual([expect.stringMatching(/copy from 6\d minutes ago.*rate limit/)]);
    expect(codes(await read(ISSUE, { maxAge: 0 }))).toEqual(['reader_failed']);
    expect(api.paths()).toHaveLength(2);
  });

  it('is not asked for during a secondary rate limit', async () => {
    const limit = json(
      { message: 'You have exceeded a secondary rate limit.' },
      { 'x-ratelimit-remaining': '40' },
      403,
    );
    const { read, api } = await standIn('github', { '*': limit });
    expect((await read(ISSUE)).warnings).toEqual([expect.stringMatching(/rate limit .* 60 s/)]);
    await read('/acme/pump/issues/8');
    expect(api.paths()).toHaveLength(1);
  });

  it('takes one request when it has no comments', async () => {
    const { read, api } = await serveGitHubIssue([]);
    await read(ISSUE);
    expect(api.paths()).toEqual([`${R}/issues/7`]);
  });

  it('reads every page of comments, and counts those past the limit', async () => {
    const long = await serveGitHubIssue(times(250, (n) => ['bob', `Note ${n}.`]));
    const whole = await long.read(ISSUE);
    expect([headings(whole.content).length, whole.warnings]).toEqual([252, []]);
    const longer = await serveGitHubIssue(times(3234, (n) => ['bob', `Note ${n}.`]));
    expect((await longer.read(ISSUE)).notices).toEqual([
      { code: 'items_missing', text: expect.stringContaining('234 of 3234 comments are missing') },
    ]);
  });

  it.each([
    ['is rate-limited', json({}, { 'x-ratelimit-remaining': '0' }, 403), 'rate limit'],
    ['stalls', () => {}, 'Timed out'],
  ])('keeps the comments that it has when a later page %s', async (_name, failure, reason) => {
    const { read, api } = await serveGitHubIssue(
      times(130, (n) => ['bob', `Note ${n}.`]),
      { timeout: 10 },
    );
    api.routes[`${R}/issues/7/comments?per_page=100&page=2`] = failure;
    const { content, warnings } = await read(ISSUE);
    expect(content).toMatch(/Note 100\.$/);
    expect(warnings).toEqual([expect.stringMatching(`^30 of 130 comments are missing.*${reason}`)]);
  });
});

describe('a pull request', () => {
  const at = (hour) => `2024-03-10T${hour}:00:00Z`;
  const line = (id, login, body, fields) =>
    githubComment(id, login, body, {
      path: 'src/pump.ts',
      diff_hunk: '@@ -1,9 +1,9 @@\n a\n b\n c\n-d\n+e',
      ...fields,
    });
  const routes = {
    [`${R}/issues/8`]: json(githubIssue({ pull_request: { url: '' } })),
    [`${R}/pulls/8`]: json(pull),
    [`${R}/issues/8/comments`]: githubList([githubComment(1, 'ada', 'Done.', { created_at: at(14) })]),
    [`${R}/pulls/8/reviews`]: githubList([
      { id: 20, user: { login: 'bob' }, state: 'CHANGES_REQUESTED', body: 'Two things.', submitted_at: at(12) },
      { id: 21, user: { login: 'ada' }, state: 'COMMENTED', body: '', submitted_at: at(13) },
      { id: 22, user: { login: 'bob' }, state: 'APPROVED', body: '', submitted_at: at(15) },
    ]),
    [`${R}/pulls/8/comments`]: githubList([
      line(30, 'bob', 'Why e?', { line: 12, pull_request_review_id: 20 }),
      line(31, 'bob', 'A typo.', { line: null, original_start_line: 3, original_line: 4, pull_request_review_id: 20 }),
      line(32, 'ada', 'It is faster.', { line: 12, in_reply_to_id: 30, pull_request_review_id: 21 }),
    ]),
    [`${R}/pulls/8/files`]: githubList([
      {
        filename: 'README.md',
        status: 'modified',
        additions: 5,
        deletions: 1,
        patch: '@@ -1 +1 @@\n ```\n-# Old\n+# New',
      },
      { filename: 'logo.png', status: 'added', additions: 0, deletions: 0 },
    ]),
  };

  it.each(['/acme/pump/pull/8', '/acme/pump/issues/8'])(
    'at %s has its reviews and line comments in order',
    async (path) => {
      const { content, warnings } = await (await standIn('github', routes)).read(path);
      expect(content).toContain(
        'Pull request acme/pump#8 · merged on 2024-03-12 · filter into main · 2 files changed, +5 -1',
      );
      expect(headings(content)).toEqual([
        '# Add a filter',
        '## ada · 2024-03-09',
        '## bob · 2024-03-10 · review: changes requested',
        '## bob · 2024-03-10 · src/pump.ts:12',
        '### ada · 2024-03-10 · reply to bob',
        '## bob · 2024-03-10 · src/pump.ts:3-4 · outdated',
        '## ada · 2024-03-10',
        '## bob · 2024-03-10 · review: approved',
      ]);
      expect(content).toContain('```diff\n b\n c\n-d\n+e\n```\n\nWhy e?');
      expect(warnings).toEqual([]);
    },
  );

  it('gives its diff by file, and says which files have none', async () => {
    const { read } = await standIn('github', routes);
    const diff = await read('/acme/pump/pull/8/files');
    expect(diff.content).toContain(
      '## README.md\n\nmodified · +5 -1\n\n````diff\n@@ -1 +1 @@\n ```\n-# Old\n+# New\n````',
    );
    expect(diff.content).toContain('## logo.png\n\nadded · +0 -0 · no diff');
    expect(codes(diff)).toEqual(['diff_omitted']);
  });
});

describe('a repository', () => {
  const repository = json({
    full_name: 'acme/pump',
    description: 'Moves water.',
    default_branch: 'main',
    stargazers_count: 12,
    archived: true,
    license: { spdx_id: 'MIT' },
  });
  const entries = json([
    { name: 'README.md', type: 'file', size: 2048 },
    { name: 'src', type: 'dir', size: 0 },
  ]);

  it('gives its facts, its README with working links, and its files', async () => {
    const { read, pages } = await standIn('github', {
      [R]: repository,
      [`${R}/readme`]: file(
        'README.md',
        '\ufeffPümp\n====\n\n## Install\n\nSee [the guide](docs/guide.md), [this](/LICENSE) and `[not](this)`.',
      ),
      [`${R}/contents`]: entries,
    });
    const { content, links } = await read('/acme/pump.git', { links: true });
    const blob = `${pages.origin}/acme/pump/blob/main`;
    expect(content).toContain('Moves water.\n\narchived · 12 stars · licence: MIT · default branch: main');
    expect(content).toContain(
      `### Pümp\n\n#### Install\n\nSee [the guide](${blob}/docs/guide.md), [this](${blob}/LICENSE) and \`[not](this)\`.`,
    );
    expect(content).toContain('## Files\n\n- src/\n- README.md (2 KB)');
    expect(links).toContainEqual({ url: `${pages.origin}/acme/pump/tree/main/src`, text: 'src' });
    expect((await read('/acme/pump#install')).content).toMatch(/^#### Install/);
  });

  it('needs neither a README nor files', async () => {
    const { read } = await standIn('github', { [R]: repository });
    expect(await read('/acme/pump/')).toMatchObject({ title: 'acme/pump', warnings: [] });
  });

  it('finds where a branch name with a slash ends', async () => {
    const { read } = await standIn('github', {
      [`${R}/contents/my%20docs`]: (...call) =>
        (queryOf(call[0]).get('ref') === 'fix/leak' ? entries : reply(404))(...call),
      [`${R}/contents/my%20docs/README.md`]: file('my docs/README.md', 'About the docs.'),
    });
    const { title, content } = await read('/acme/pump/tree/fix/leak/my docs');
    expect(title).toBe('acme/pump/my docs at fix/leak');
    expect(content).toMatch(/- src\/\n- README\.md.*## my docs\/README\.md\n\nAbout the docs\.$/s);
  });

  it('gives a file of its own server from the API, whatever its size', async () => {
    const { read } = await standIn('github', {
      [`${R}/contents/a.py`]: file('a.py', '# Start\nprint(1)\n'),
      [`${R}/contents/a.ipynb`]: file('a.ipynb', '{"cells":[{"cell_type":"code","source":["1 + 1"]}]}'),
      [`${R}/contents/big.csv`]: (...call) =>
        (call[0].headers.accept.includes('raw')
          ? text('a,b\n')
          : json({ path: 'big.csv', content: '', encoding: 'none' }))(...call),
    });
    expect((await read('/acme/pump/blob/main/a.py#L2')).content).toBe('print(1)\n');
    expect((await read('/acme/pump/blob/main/a.ipynb')).content).toBe('```\n1 + 1\n```');
    expect((await read('/acme/pump/blob/main/big.csv')).content).toBe('| a | b |\n|---|---|');
  });
});

it('reads a release, the latest one, and the list', async () => {
  const assets = [{ name: 'pump.tgz', size: 3_100_000, browser_download_url: 'https://files.example.com/pump.tgz' }];
  const release = (n) => ({
    tag_name: `cli/v${n}`,
    name: null,
    body: '## Fixes\r\n* No leak',
    author: { login: 'ada' },
    published_at: '2024-05-01T00:00:00Z',
    prerelease: true,
    assets,
  });
  const { read } = await standIn('github', {
    [`${R}/releases/tags/cli%2Fv2`]: json(release(2)),
    [`${R}/releases/latest`]: json(release(1)),
    [`${R}/releases`]: githubList(times(12, release)),
  });
  expect((await read('/acme/pump/releases/tag/cli%2Fv2')).content).toContain(
    '## ada · 2024-05-01 · cli/v2 · pre-release\n\n#### Fixes\n\n* No leak\n\n## Assets\n\n- <https://files.example.com/pump.tgz> (3.1 MB)',
  );
  expect((await read('/acme/pump/releases/latest')).title).toBe('cli/v1');
  expect((await read('/acme/pump/releases')).warnings).toEqual([expect.stringContaining('?page=2')]);
  expect(headings((await read('/acme/pump/releases?page=2')).content)).toHaveLength(3);
});

it('tells a submodule from an empty file, and says where it leads', async () => {
  const html_url = 'https://github.com/acme/seal/tree/abc';
  const { read } = await standIn('github', {
    [`${R}/contents/lib`]: json([
      { name: 'seal', type: 'file', size: 0, download_url: null, html_url },
      { name: 'empty', type: 'file', size: 0, download_url: 'https://example.com/empty' },
    ]),
    [`${R}/contents/lib/seal`]: json({ type: 'submodule', submodule_git_url: 'git://example.com/seal', sha: 'abc' }),
  });
  expect((await read('/acme/pump/tree/main/lib')).content).toContain(
    `- seal (submodule) <${html_url}>\n- empty (0 bytes)`,
  );
  expect((await read('/acme/pump/tree/main/lib/seal')).content).toContain('git://example.com/seal · commit abc');
});
