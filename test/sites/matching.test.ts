// Real hosts appear only here, where nothing opens a socket.

import { afterEach, expect, it, vi } from 'vitest';
import { createReaders } from '../../src/sites/index.js';
import { siteParameter } from '../../src/sites/stack-exchange.js';

const readerOf = (url, sites = {}) => createReaders(sites).find((reader) => reader.match(new URL(`https://${url}`)));

afterEach(() => void vi.unstubAllEnvs());

it.each(
  Object.entries({
    file: ['github.com/o/r/blob/main/a.ts', 'gitlab.example.com/g/r/-/blob/main/a.ts'],
    github: [
      'github.com/o/r',
      'www.github.com/o/r.js/',
      'github.com/o/r/tree/a/b',
      'github.com/o/r/issues/1#issuecomment-2',
      'github.com/o/r/pull/1/files',
      'github.com/o/r/releases/tag/a/v1',
      'github.com/teams-of-x/r?tab=readme-ov-file',
    ],
    stackexchange: [
      'stackoverflow.com/questions/1/a-b',
      'stackoverflow.com/questions/1/a-b/2#2',
      'ru.meta.stackoverflow.com/q/1/2',
      'unix.stackexchange.com/a/1',
      'mathoverflow.net/questions/1',
      'askubuntu.com/questions/1/',
    ],
    hackernews: ['news.ycombinator.com/item?id=1'],
    googledocs: [
      'docs.google.com/document/d/a/edit',
      'docs.google.com/spreadsheets/u/1/d/a/',
      'docs.google.com/presentation/d/a',
    ],
    reddit: ['www.reddit.com/r/a/comments/b/c/', 'old.reddit.com/r/a.json', 'redd.it/a'],
    youtube: ['www.youtube.com/watch?v=a', 'youtu.be/a', 'm.youtube.com/shorts/a'],
    none: [
      'github.com/o',
      'github.com/topics/pumps',
      'github.com/o/r/issues',
      'github.com/o/r/pull/1.diff',
      'github.com/o/r/wiki',
      'github.com/o/r/releases/download/v1/a.tgz',
      'gist.github.com/o/1',
      'github.com.example.org/o/r',
      'stackoverflow.com/questions/tagged/c',
      'notstackoverflow.com/q/1',
      'api.stackexchange.com/questions/1',
      'news.ycombinator.com/news',
      'docs.google.com/document/d/e/a/pub',
      'docs.google.com/document/d/a/export?format=pdf',
      'i.redd.it/a.png',
      'www.youtube.com/@channel',
      'forum.example.org/t/a/1',
    ],
  }),
)('takes the right URLs for %s', (name, urls) => {
  for (const url of urls) expect(readerOf(url)?.name ?? 'none', url).toBe(name);
});

it('turns a reader off', () => {
  expect(readerOf('github.com/o/r', { github: false })).toBeUndefined();
  expect(createReaders({ wayback: false }).some(({ isArchive }) => isArchive)).toBe(false);
});

it("keeps a further origin's token from the public API", () => {
  vi.stubEnv('GITHUB_TOKEN', 'secret');
  const originFor = (url, github) => readerOf(url, { github }).credentials?.origin;
  const enterprise = { url: 'https://git.example.com/', tokenEnv: 'GITHUB_TOKEN' };
  expect(originFor('git.example.com/o/r', enterprise)).toBe('https://git.example.com');
  expect(originFor('github.com/o/r', enterprise)).toBeUndefined();
  expect(originFor('github.com/o/r', { tokenEnv: 'GITHUB_TOKEN' })).toBe('https://api.github.com');
  expect(originFor('github.com/o/r', {})).toBeUndefined();
});

it.each([
  ['stackoverflow.com', 'stackoverflow'],
  ['pt.stackoverflow.com', 'pt.stackoverflow'],
  ['www.superuser.com', 'superuser'],
  ['math.meta.stackexchange.com', 'math.meta'],
  ['mathoverflow.net', 'mathoverflow.net'],
  ['answers.example.com', 'answers.example.com'],
])("gives the API Stack Exchange's name for %s", (host, name) => {
  expect(siteParameter(new URL(`https://${host}/`))).toBe(name);
});
