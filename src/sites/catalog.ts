// Which URLs each site's reader takes. The code that reads one is imported when such a URL is first asked for.

import { TOPIC_PATH, topicCrawlUrl } from './discourse-urls.js';
import type { Site } from './types.js';

/** First path segments of github.com that are not an owner. */
const GITHUB_SECTIONS =
  'about|account|advisories|apps|codespaces|collections|contact|copilot|customer-stories|enterprise|enterprises|events|explore|features|issues|login|marketplace|notifications|orgs|organizations|pricing|pulls|readme|resources|search|security|sessions|settings|site|solutions|sponsors|stars|team|topics|trending|user-attachments|users';

function inRepository(rest: string): RegExp {
  return new RegExp(`^/(?!(?:${GITHUB_SECTIONS})/)(?<owner>[\\w.-]+)/(?<repo>[\\w.-]+?)(?:\\.git)?${rest}/?$`);
}

const repository = () => import('./github/repository.js');
const discussion = () => import('./github/discussion.js');
const releases = () => import('./github/releases.js');

const github: Site = {
  hosts: /^(?:www\.)?github\.com$/,
  origin: 'https://github.com',
  apiUrl: 'https://api.github.com',
  ownApiPath: '/api/v3',
  headers: { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' },
  hasSmallQuota: true,
  routes: [
    [inRepository(''), async () => (await repository()).readRepository],
    [inRepository('/tree/(?<place>.+?)'), async () => (await repository()).readFolder],
    [inRepository('/blob/(?<place>.+?)'), async () => (await repository()).readFile],
    [inRepository('/issues/(?<number>\\d+)'), async () => (await discussion()).readIssue],
    [inRepository('/pull/(?<number>\\d+)'), async () => (await discussion()).readPullRequest],
    [inRepository('/pull/(?<number>\\d+)/(?:files|changes)'), async () => (await import('./github/diff.js')).readDiff],
    [inRepository('/releases'), async () => (await releases()).readReleases],
    [inRepository('/releases/(?:latest|tag/(?<tag>.+?))'), async () => (await releases()).readRelease],
  ],
  sample: '/octocat/Hello-World',
};

const readQuestion = async () => (await import('./stack-exchange.js')).readQuestion;

const stackexchange: Site = {
  hosts:
    /^(?!api\.)(?:[\w-]+\.){0,2}(?:(?:stackoverflow|stackexchange|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net)$/,
  origin: 'https://stackoverflow.com',
  apiUrl: 'https://api.stackexchange.com/2.3',
  sendToken: (key) => ({ query: { key } }),
  hasSmallQuota: true,
  routes: [
    [/^\/questions\/(?<question>\d+)(?:\/[^/]*(?:\/(?<answer>\d+))?)?\/?$/, readQuestion],
    [/^\/(?:q\/(?<question>\d+)|a\/(?<answer>\d+))(?:\/\d+)?\/?$/, readQuestion],
  ],
  sample: '/questions/17992553',
};

const hackernews: Site = {
  hosts: /^news\.ycombinator\.com$/,
  origin: 'https://news.ycombinator.com',
  apiUrl: 'https://hn.algolia.com/api/v1',
  routes: [[/^\/item\/?$/, async () => (await import('./hacker-news.js')).readItem]],
  sample: '/item?id=1',
};

const DISCOURSE_GENERATOR = /<meta\s(?=[^<>]{0,300}\bname=["']?generator\b)[^<>]{0,300}\bcontent=["']?Discourse\b/i;
const HEAD_BYTES = 200_000;

const discourse: Site = {
  recognises: ({ headers, body }) =>
    'x-discourse-route' in headers || DISCOURSE_GENERATOR.test(body.toString('latin1', 0, HEAD_BYTES)),
  origin: 'https://meta.discourse.org',
  sendToken: (key) => ({ headers: { 'api-key': key } }),
  // A forum allows 50 and 200 by default. The rest is left for its other pages.
  windows: [
    { requests: 46, seconds: 10 },
    { requests: 185, seconds: 60 },
  ],
  crawlUrl: topicCrawlUrl,
  routes: [[TOPIC_PATH, async () => (await import('./discourse.js')).readTopic]],
  sample: '/t/1',
};

const googledocs: Site = {
  hosts: /^docs\.google\.com$/,
  origin: 'https://docs.google.com',
  routes: [
    [
      // A published document, /d/e/…/pub, is plain HTML, and an export URL is the file itself.
      /^(?:\/a\/[^/]+)?(?:\/u\/\d+)?\/(?<kind>document|spreadsheets|presentation)(?:\/u\/\d+)?\/d\/(?<id>[\w-]+)(?:\/(?:edit|view|preview|htmlview|present|mobilebasic))?\/?$/,
      async () => (await import('./google-docs.js')).readGoogleFile,
    ],
  ],
  sample: '/spreadsheets/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit#gid=0',
};

/** By their names in the `sites` setting. GitHub's patterns take almost any path, so it comes last. */
export const SITES = { stackexchange, hackernews, discourse, googledocs, github };
