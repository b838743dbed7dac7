/**
 * Readers for sites that defeat a plain fetch. ../fetch/site-reader.ts has their interface.
 *
 * - `catalog.ts` says which URLs each site takes, and `api-reader.ts` makes its readers from that and the settings.
 * - `github/`, `stack-exchange.ts`, `hacker-news.ts`, `discourse.ts` and `google-docs.ts` each ask an API through
 *   `api-client.ts`, and describe a `ReaderDocument`, which `write-document.ts` turns into a page in a worker thread.
 *   `contain-markdown.ts` keeps each post's Markdown inside its own section.
 * - `packages/` reads a package at a version. `registries.ts` and `names.ts` there spell its name and its page, and each
 *   registry's module gives a `PackageVersion`, which `write-version.ts` describes, and finds that version's docs.
 * - `wayback.ts` serves `archived`, `raw-file.ts` skips a forge's code viewer, and `reddit.ts` and `youtube.ts` say
 *   what cannot be read there.
 */

import { hostOf } from '../core/hosts.js';
import type { SiteReader } from '../fetch/site-reader.js';
import { createApiReaders } from './api-reader.js';
import { SITES } from './catalog.js';
import { createPackageReader } from './packages/reader.js';
import { REGISTRIES } from './packages/registries.js';
import type { RegistryName } from './packages/types.js';
import { rawFileReader } from './raw-file.js';
import { readToken } from './token.js';
import type { ReaderSettings } from './types.js';

const YOUTUBE_HOSTS = /^(?:(?:www|m|music)\.)?youtube\.com$/;
const YOUTUBE_VIDEO = /^\/(?:watch\/?$|(?:shorts|live)\/[\w-]+)/;

const reddit: SiteReader = {
  name: 'reddit',
  hasNoFallback: true,
  match: (url) => /^(?:(?:www|old|new|np|m|sh)\.)?(?:reddit\.com|redd\.it)$/.test(hostOf(url)),
  read: async (url, http) => (await import('./reddit.js')).readReddit(url, http),
};

const youtube: SiteReader = {
  name: 'youtube',
  hasNoFallback: true,
  match: (url) =>
    hostOf(url) === 'youtu.be'
      ? url.pathname !== '/'
      : YOUTUBE_HOSTS.test(hostOf(url)) && YOUTUBE_VIDEO.test(url.pathname),
  read: async (url, http) => (await import('./youtube.js')).readVideo(url, http),
};

function createWaybackReader({ url, apiUrl = url, tokenEnv }: ReaderSettings): SiteReader {
  const base = (apiUrl ?? 'https://web.archive.org').replace(/(?:\/web)?\/*$/, '');
  const token = readToken(tokenEnv);
  return {
    name: 'wayback',
    isArchive: true,
    credentials: token ? { origin: new URL(base).origin, headers: { authorization: `Bearer ${token}` } } : undefined,
    sample: new URL('https://example.com/'),
    match: () => false,
    read: async (page, http) => (await import('./wayback.js')).readArchivedCopy(page, base, http),
  };
}

/** The readers that the `sites` setting leaves on. The first that matches a URL reads it. */
export function createReaders(sites: Partial<Record<string, ReaderSettings | boolean>>): SiteReader[] {
  const unlessOff = (name: string, create: (settings: ReaderSettings) => SiteReader[]): SiteReader[] => {
    const settings = sites[name] ?? true;
    return settings ? create(settings === true ? {} : settings) : [];
  };
  return [
    ...(Object.keys(REGISTRIES) as RegistryName[]).flatMap((name) =>
      unlessOff(name, (settings) => [createPackageReader(name, settings)]),
    ),
    rawFileReader,
    ...Object.entries(SITES).flatMap(([name, site]) =>
      unlessOff(name, (settings) => createApiReaders(name, site, settings)),
    ),
    ...unlessOff('wayback', (settings) => [createWaybackReader(settings)]),
    reddit,
    youtube,
  ];
}
