import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { codes, headings, json, queryOf, standIn, times } from '../support/sites.js';
import { failureOf, html, openWeb, page, reply, site } from '../support/web.js';

const CHANGED = expect.stringContaining('The page has changed');
describe('Stack Exchange', () => {
  const post = (name, body, fields) => ({
    owner: { display_name: name },
    body,
    creation_date: 1_710_000_000,
    content_license: 'CC BY-SA 4.0',
    ...fields,
  });
  const items = (list, fields = {}) =>
    reply(
      200,
      { 'content-type': 'application/json', 'content-encoding': 'gzip' },
      gzipSync(JSON.stringify({ items: list, has_more: false, ...fields })),
    );
  const question = post('Ren&#233;e', '<p>Why does it <code>leak</code>?</p>', {
    question_id: 5,
    title: 'Why &quot;leak&quot;?',
    tags: ['pumps'],
    score: 3,
    answer_count: 3,
    link: 'https://stackoverflow.com/questions/5/why-leak',
  });
  const routes = () => ({
    '/questions/5': items([question]),
    '/answers/11': items([{ answer_id: 11, question_id: 5 }]),
    '/questions/5/answers': items([
      post('cy', '<p>Tape it.</p>', { answer_id: 10, score: -1 }),
      post('bob', '<pre><code>seal &lt; 2\n</code></pre>', {
        answer_id: 11,
        score: 40,
        content_license: 'CC BY-SA 3.0',
      }),
      post('dee', '<p>New seal.</p>', { answer_id: 12, score: 7, is_accepted: true }),
    ]),
    '/posts/5;12;11;10/comments': items([post('eve', 'Which <i>seal</i>?', { comment_id: 70, post_id: 12, score: 0 })]),
  });

  it('puts the accepted answer first, then the best, each with its author, score and licence', async () => {
    const { read, api } = await standIn('stackexchange', routes());
    const { content, warnings } = await read('/questions/5/why-leak');
    expect(content).toBe(`# Why "leak"?

3 answers · tags: pumps · licence: CC BY-SA 4.0

<https://stackoverflow.com/questions/5/why-leak>

## Renée · 2024-03-09 · score 3 · question

Why does it \`leak\`?

## dee · 2024-03-09 · score 7 · accepted answer

New seal.

### eve · 2024-03-09 · comment · reply to dee

Which *seal*?

## bob · 2024-03-09 · score 40 · answer · CC BY-SA 3.0

\`\`\`
seal < 2
\`\`\`

## cy · 2024-03-09 · score -1 · answer

Tape it.`);
    expect(warnings).toEqual([]);
    expect(api.paths()[0]).toBe('/questions/5?site=stackoverflow&filter=withbody');
  });

  it('finds the question of a link to an answer', async () => {
    const { read } = await standIn('stackexchange', routes());
    expect((await read('/a/11/999')).content).toContain('score 40 · linked answer');
    expect((await read('/questions/5/why-leak/10#10')).content).toMatch(/^## cy/);
  });

  it('takes an apiUrl with no version, or with a site of its own', async () => {
    const api = await site({
      '/2.3/questions/5': items([{ ...question, answer_count: 0 }]),
      '/2.3/posts/5/comments': items([]),
    });
    const { read } = await standIn('stackexchange', {}, { reader: { apiUrl: `${api.origin}?site=unix` } });
    expect(await read('/q/5')).toMatchObject({ title: 'Why "leak"?', warnings: [] });
    expect(queryOf(api.requests.at(-1)).getAll('site')).toEqual(['unix']);
  });

  it('keeps the answers when the comments fail', async () => {
    const { read } = await standIn('stackexchange', { ...routes(), '/posts/5;12;11;10/comments': reply(500) });
    const { content, warnings } = await read('/q/5');
    expect(content).toContain('Tape it.');
    expect(warnings).toEqual([expect.stringMatching(/^The comments are missing.*500/)]);
  });

  it('knows a throttle from its HTTP 400, and names it when the page is a challenge', async () => {
    const throttle = {
      error_id: 502,
      error_name: 'throttle_violation',
      error_message: 'too many requests, more available in 7200 seconds',
    };
    const { read, pages } = await standIn('stackexchange', { '/questions/5': json(throttle, {}, 400) });
    pages.routes['*'] = reply(403, { 'cf-mitigated': 'challenge' });
    const { code, message, retryAfter } = await failureOf(read('/q/5'));
    expect([code, retryAfter]).toEqual(['rate_limited', 7200]);
    expect(message).toMatch(/^The rate limit .* The web page failed too: .* bot challenge/);
    expect(message).toContain(`${pages.origin}/feeds/question/5`);
    expect(message).toMatch(/rate limit .* 120 minutes; a token raises the limit \(sites\.stackexchange\.tokenEnv\)/);
  });

  it('calls a method again only after its backoff, and answers from the cache until then', async () => {
    const { read, api } = await standIn('stackexchange', {
      ...routes(),
      '/questions/5': items([question], { backoff: 600 }),
    });
    await read('/q/5');
    expect((await read('/q/5')).warnings).toEqual([]);
    expect((await read('/q/6')).warnings).toEqual([expect.stringMatching(/Try again in \d{3} s/)]);
    expect(api.paths()).toHaveLength(3);
  });

  it("follows a duplicate to its original's answers, or says that it could not", async () => {
    const duplicate = { ...question, question_id: 6, title: 'Drips', answer_count: 0, closed_reason: 'Дубликат' };
    const closed_details = { original_questions: [{ question_id: 5, title: question.title }] };
    const { read, api, pages } = await standIn('stackexchange', {
      ...routes(),
      '/filters/create': items([{ filter: '!a(b' }]),
      '/questions/6': (request, response) =>
        items([queryOf(request).get('filter') === '!a(b' ? { ...duplicate, closed_details } : duplicate])(
          request,
          response,
        ),
      '/posts/6/comments': items([]),
    });
    const { content, warnings } = await read('/q/6');
    expect(content).toContain(`Duplicate of <${pages.origin}/q/5> Why "leak"?`);
    expect(content).toMatch(/## Original question: Why.*accepted answer\n\nNew seal/s);
    expect(warnings).toEqual([]);
    api.routes['/filters/create'] = reply(500);
    // The shorter text is no change of the page, so none is announced.
    expect((await read('/q/6', { maxAge: 0 })).warnings).toEqual([expect.stringContaining('its original is missing')]);
  });

  it('links to where a question was migrated', async () => {
    const migrated_to = { question_id: 9, other_site: { site_url: 'https://superuser.com' } };
    const { read } = await standIn('stackexchange', {
      ...routes(),
      '/questions/5': items([{ ...question, migrated_to }]),
    });
    expect((await read('/q/5')).content).toContain('Moved to <https://superuser.com/q/9>');
  });

  it('sends a key in the query', async () => {
    vi.stubEnv('SE_KEY', 'k3y((');
    const { read, api } = await standIn('stackexchange', routes(), { reader: { tokenEnv: 'SE_KEY' } });
    await read('/q/5');
    expect(api.requests.map((request) => queryOf(request).get('key'))).toEqual(['k3y((', 'k3y((', 'k3y((']);
  });
});

describe('Hacker News', () => {
  const item = (id, author, text, children = []) => ({
    id,
    author,
    text,
    children,
    title: null,
    points: null,
    story_id: 1,
    created_at: '2024-03-09T10:00:00.000Z',
  });
  const story = (children) =>
    json({ ...item(1, 'ada', null, children), title: 'A pump', url: 'https://example.com/pump', points: 88 });

  it('nests replies, and keeps a deleted comment only to hold its replies', async () => {
    const reply = item(3, 'cy', 'See <a href="https:&#x2F;&#x2F;example.com&#x2F;a">this</a>.<p>&gt; Two');
    const { read } = await standIn('hackernews', {
      '/items/1': story([
        item(2, 'bob', 'Nice.', [reply]),
        item(4, null, null),
        item(5, null, null, [item(6, 'dee', 'No.')]),
      ]),
      '/items/3': json(reply),
    });
    const { content } = await read('/item?id=1');
    expect(headings(content)).toEqual([
      '# A pump',
      '## ada · 2024-03-09 · score 88 · story',
      '## bob · 2024-03-09',
      '### cy · 2024-03-09 · reply to bob',
      '## unknown author · 2024-03-09 · deleted',
      '### dee · 2024-03-09',
    ]);
    expect(content).toMatch(
      /<https:\/\/example\.com\/pump>.*3 comments.*See \[this\]\(https:\/\/example\.com\/a\)\.\n\n\\?> Two/s,
    );
    expect((await read('/item?id=3')).content).toMatch(/^# Comment by cy\n\nFrom the thread <.*\/item\?id=1>/);
  });

  it("says how many of the web page's comments the index lacks", async () => {
    const { read, pages, api } = await standIn('hackernews', { '/items/1': story([item(2, 'bob', 'Nice.')]) });
    const row = (id, body = '<div class="commtext c00">Hi</div>') =>
      `<tr class="athing comtr" id="${id}"><td>${body}</td></tr>`;
    const warningsFor = async (webPage) => {
      pages.routes['*'] = webPage;
      return (await read('/item?id=1', { maxAge: 0 })).warnings;
    };
    expect(await warningsFor(html(row(2) + row(3, '[flagged]')))).toEqual([]);
    expect(await warningsFor(html(row(2) + row(3) + row(4)))).toEqual([expect.stringMatching(/^At least 2 comments/)]);
    expect(await warningsFor(html(`<a>9&nbsp;comments</a>${row(2)}`))).toEqual([expect.stringMatching(/^At least 8/)]);
    expect(await warningsFor(reply(500))).toEqual([]);
    api.routes['/items/1'] = json({ ...item(1, 'ada', 'Hi'), created_at: new Date().toJSON() });
    expect(await warningsFor(reply(500))).toEqual([expect.stringContaining('may be missing'), CHANGED]);
  });

  it('reads a chain of any depth', async () => {
    const chain = times(1000, (n) => n).reduce((children, n) => [item(n + 1, `u${n}`, `Reply ${n}`, children)], []);
    const { read } = await standIn('hackernews', { '/items/1': story(chain) });
    expect((await read('/item?id=1')).content).toMatch(/###### u1 · 2024-03-09 · reply to u2\n\nReply 1$/);
  });
});

describe('Discourse', () => {
  const SHELL =
    '<html><head><meta content="Discourse 3.4" name="generator"><script src="/app.js"></script></head><body></body></html>';
  const post = (n) => ({
    id: 5000 + n,
    post_number: n,
    username: `user${n}`,
    created_at: '2024-03-09T10:00:00Z',
    cooked: `<p>Post ${n}.</p>`,
    reply_to_post_number: n === 44 ? 2 : null,
    accepted_answer: n === 44,
    actions_summary: n === 44 ? [{ id: 2, count: 9 }] : [],
  });
  function forum(count, folder = '') {
    const post_stream = { posts: times(20, post), stream: times(count, (n) => 5000 + n) };
    return site({
      [`${folder}/t/57.json`]: json({ title: 'Pumps', posts_count: count, tags: ['water'], post_stream }),
      [`${folder}/t/57/posts.json`]: (request, response) => {
        const posts = queryOf(request)
          .getAll('post_ids[]')
          .map((id) => post(id - 5000));
        json({ post_stream: { posts } })(request, response);
      },
      '*': SHELL,
    });
  }
  const read = (url, settings = {}) => openWeb(settings).fetch(url, { maxLength: 1_000_000 });

  it.each([
    ['', '/t/pumps/57'],
    ['/forum', '/forum/t/pumps/57/1'],
    ['', '/t/57/1'],
  ])('is recognised on any host, and read past 20 posts: %s %s', async (folder, path) => {
    const { content, warnings } = await read((await forum(45, folder)).origin + path);
    expect(content).toMatch(/^# Pumps\n\n45 posts · tags: water\n/);
    expect(content.match(/^Post \d+/gm)).toEqual(times(45, (n) => `Post ${n}`));
    expect(content).toContain('## user44 · 2024-03-09 · score 9 · accepted answer · post 44 · reply to user2');
    expect(warnings).toEqual([]);
  });

  it('says how much of a long topic is missing, and reads the rest from a later post', async () => {
    const { origin } = await forum(1500);
    const start = await read(`${origin}/t/pumps/57`);
    expect(start.warnings).toEqual([expect.stringMatching(/^600 of 1500 posts are missing.* \/57\/1500\.$/)]);
    expect((await read(`${origin}/t/pumps/57/1500#top`)).content).toMatch(/Post 1\..*Post 901\..*Post 1500\.$/s);
  });

  it.each([
    [200, '?page=8', 141],
    [200, '/150', 150],
    [200, '/150?u=ada&page=2', 150],
    [200, '/last', 200],
    [200, '/150#post_7', 7],
    [1000, '?page=48', 941],
  ])('opens a topic of %i posts at the place that %s names', async (count, place, number) => {
    const { content } = await read(`${(await forum(count)).origin}/t/pumps/57${place}`);
    expect(content).toMatch(new RegExp(`^## user${number} `));
  });

  it('reads the linked post first, and says what a rate limit cut off', async () => {
    const server = await forum(200);
    const posts = server.routes['/t/57/posts.json'];
    let left = 2;
    server.routes['/t/57/posts.json'] = (...args) => (left-- > 0 ? posts : reply(429, { 'retry-after': '9' }))(...args);
    const { content, warnings } = await read(`${server.origin}/t/pumps/57?page=8`);
    expect(content).toMatch(/^## user141 /);
    expect(warnings).toEqual([expect.stringMatching(/^140 of 200 posts are missing.*rate limit.*Try again in 9 s/)]);
  });

  it('asks again in a follow-up for the posts that a failure cut off, and calls them no change', async () => {
    const [web, server] = [openWeb(), await forum(100)];
    const posts = server.routes['/t/57/posts.json'];
    let left = 2;
    server.routes['/t/57/posts.json'] = (...args) => (left-- > 0 ? posts : reply(400))(...args);
    expect((await web.fetch(`${server.origin}/t/pumps/57`)).warnings).toEqual([expect.stringMatching(/are missing/)]);
    left = 100;
    const { content, warnings } = await web.fetch(`${server.origin}/t/pumps/57`, { query: 'user100' });
    expect([content, warnings]).toEqual([expect.stringContaining('Post 100.'), []]);
  });

  it("keeps the requests of all calls within the forum's limit", async () => {
    const server = await forum(600);
    const web = openWeb({ timeout: 10, cache: false });
    await web.fetch(`${server.origin}/t/pumps/57`);
    const { warnings } = await web.fetch(`${server.origin}/t/pumps/57`, { maxAge: 0 });
    const inTenSeconds = server.requests.length <= 50;
    // On a slow machine the first requests may have left the window, and then nothing is cut.
    if (warnings.length > 0)
      expect([inTenSeconds, warnings[0]]).toEqual([true, expect.stringMatching(/missing.*rate limit/)]);
    else expect(server.requests).toHaveLength(62);
  });

  it('is read once by a crawl, whichever of its posts and pages are linked', async () => {
    const server = await forum(100);
    const links = (...paths) => paths.map((path) => `<a href="/t/pumps/57${path}">Pumps ${path}</a>`).join(' ');
    server.routes['/'] = page('Forum', links('/100', '?page=3'));
    server.routes['*'] = html(page('Pumps', links('?page=2', '?page=4', '/7')), { 'x-discourse-route': 'topics/show' });
    const pages = [];
    for await (const each of openWeb({ cache: false }).crawl(`${server.origin}/`)) pages.push(each);
    expect(pages.map(({ url }) => new URL(url).pathname)).toEqual(['/', '/t/pumps/57']);
    expect(server.paths().filter((path) => path.includes('posts.json'))).toHaveLength(4);
    expect(server.paths()).not.toContain('/t/pumps/57?page=2');
  });

  it('skips the page on an origin that the settings name, and tries it once', async () => {
    const server = await forum(21);
    const settings = { sites: { discourse: { url: server.origin } } };
    await read(`${server.origin}/t/pumps/57`, settings);
    expect(server.paths()[0]).toBe('/t/57.json');
    server.routes['/t/58'] = html(page('Topic'), { 'x-discourse-route': 'topics/show' });
    expect(codes(await read(`${server.origin}/t/58`, settings))).toEqual(['reader_failed']);
  });

  it('leaves alone other software with the same paths', async () => {
    const server = await site({ '*': page('On Discourse', '<p>Its generator tag says Discourse.</p>') });
    await read(`${server.origin}/t/pumps/57`);
    expect(server.paths()).toEqual(['/t/pumps/57']);
  });
});
