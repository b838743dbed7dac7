// These two readers have no settings, so each is given a loopback URL directly.

import { describe, expect, it, onTestFinished } from 'vitest';
import { Runtime, resolveSettings } from '../../dist/internals.js';
import { json } from '../support/sites.js';
import { failureOf, html, page, redirect, reply, site } from '../support/web.js';

async function load(name, routes, path) {
  const server = await site(routes);
  const runtime = new Runtime(resolveSettings({ allowPrivate: ['127.0.0.1'], cache: false, render: 'never' }));
  onTestFinished(() => runtime.close());
  const reader = runtime.readers.find((each) => each.name === name);
  runtime.readers.splice(0, runtime.readers.length, { ...reader, match: () => true });
  const options = { view: 'main', signal: new AbortController().signal };
  return (await runtime.loader.load(new URL(server.origin + path), options)).page;
}

describe('Reddit', () => {
  it.each([
    ['a 403', reply(403)],
    ['a redirect to the login', redirect('/login/?dest=x')],
    ['a script challenge', html('<title>Reddit</title><script>solve()</script><form hidden></form>')],
    ['a notice', html("<p>You've been blocked by network security.</p>")],
  ])('has its wall named when it is %s', async (_name, answer) => {
    const { message } = await failureOf(load('reddit', { '/r/pumps': answer, '*': page('Log in') }, '/r/pumps'));
    expect(message).toMatch(/^Reddit .*login.*`web\.search`.*`archived: true`/);
  });

  it('gives a page that is let through, and a 404 as any other', async () => {
    expect((await load('reddit', { '*': page('Pumps') }, '/r/pumps')).title).toBe('Pumps');
    expect((await failureOf(load('reddit', {}, '/r/pumps'))).status).toBe(404);
  });
});

describe('YouTube', () => {
  const details = { videoDetails: { title: 'Fix a "pump"', shortDescription: '# Steps\n0:00 Seals', author: 'Ada' } };
  const missing = [{ code: 'no_transcript', text: expect.stringMatching(/no transcript.*`web\.search`/) }];

  it('gives the title and description, and says that the transcript is missing', async () => {
    const watch = `<title>YouTube</title><script>var player = ${JSON.stringify(details)};</script>`;
    expect(await load('youtube', { '/watch': watch }, '/watch?v=a')).toMatchObject({
      text: '# Fix a "pump"\n\n\\# Steps\n0:00 Seals',
      metadata: { author: 'Ada' },
      notices: missing,
    });
  });

  it("falls back to the page's meta tags, then to oEmbed", async () => {
    const tags = '<title>Pumps</title><meta name="description" content="How to fix one."><script>app()</script>';
    expect((await load('youtube', { '/watch': tags }, '/watch?v=a')).text).toBe('# Pumps\n\nHow to fix one.');
    const routes = { '/watch': '<title> - YouTube</title>', '/oembed': json({ title: 'Seals', author_name: 'Bob' }) };
    expect(await load('youtube', routes, '/watch?v=a')).toMatchObject({ title: 'Seals', notices: missing });
  });

  it.each([
    [
      'a sign-in check',
      `<title>YouTube</title><script>a = {"videoDetails":{"overlay":{"title":{}}},"title":"Sign in"}</script>`,
    ],
    ["a wall's own title", '<title>Before you continue</title><script>app()</script>'],
    ['a rate limit', reply(429)],
  ])('asks oEmbed behind %s, and says that the description is missing', async (_name, watch) => {
    const routes = { '/watch': watch, '/oembed': json({ title: 'Seals' }) };
    const { title, notices } = await load('youtube', routes, '/watch?v=a');
    expect([title, notices[0].text]).toEqual(['Seals', expect.stringContaining('withheld')]);
  });

  it('says so in a failure too', async () => {
    expect((await failureOf(load('youtube', { '*': reply(403) }, '/watch?v=a'))).message).toMatch(/403.*no transcript/);
  });
});
