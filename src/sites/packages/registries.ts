// How each registry spells its packages and their pages.

import { npmRegistries } from './npm-settings.js';
import type { Registry, RegistryName } from './types.js';

/** A Go module's plain URL is that of its docs too. Its facts get one of their own, so that neither passes for a change in the other. */
export const GO_FACTS_QUERY = '?tab=overview';

/** `+` is legal in a path, and common in versions. */
function segment(text: string): string {
  return encodeURIComponent(text).replaceAll('%2B', '+');
}

function below(path: string | undefined): string {
  return path ? `/${path.split('/').map(segment).join('/')}` : '';
}

const npm: Registry = {
  prefix: 'npm',
  origin: 'https://www.npmjs.com',
  hosts: /^(?:www\.)?npmjs\.(?:com|org)$/,
  names: /^(?:@\w[\w.~-]*\/[\w~-]|[a-z\d-])[\w.~-]*$/i,
  example: 'npm:zod@4',
  pagePath: ({ name, version, path }) => `/package/${name}${version ? `/v/${segment(version)}${below(path)}` : ''}`,
  pages: /^\/package\/(?<name>(?:(?:@|%40)[^/]+\/)?[^/]+)(?:\/v\/(?<version>[^/]+)(?:\/(?<path>.+))?)?\/?$/,
  hasFiles: true,
  ownServers: (settings) => npmRegistries(settings).servers(),
};

const pypi: Registry = {
  prefix: 'pypi',
  origin: 'https://pypi.org',
  hosts: /^(?:www\.)?pypi\.org$/,
  names: /^[a-z\d](?:[\w.-]*[a-z\d])?$/i,
  example: 'pypi:requests@2.32',
  // `4.2` in a page's URL is that very release, so a name's short version is spelt as the range that it means.
  normalize: (ref) => ({ ...ref, version: ref.version?.replace(/^v?(\d+(?:\.\d+)?)(?:\.x)?$/i, '$1.*') }),
  pagePath: ({ name, version }) =>
    `/project/${name.toLowerCase().replace(/[-_.]+/g, '-')}/${version ? `${segment(version)}/` : ''}`,
  pages: /^\/(?:project|p)\/(?<name>[^/]+)(?:\/(?<version>[^/]+))?\/?$/,
};

const crates: Registry = {
  prefix: 'crate',
  origin: 'https://crates.io',
  hosts: /^(?:www\.)?crates\.io$/,
  names: /^[a-z][\w-]*$/i,
  example: 'crate:serde@1',
  pagePath: ({ name, version }) => `/crates/${name}${version ? `/${segment(version)}` : ''}`,
  pages:
    /^\/crates\/(?<name>[^/]+)(?:\/(?!(?:versions|reverse_dependencies|dependencies|security|settings)\/?$)(?<version>[^/]+))?\/?$/,
};

const go: Registry = {
  prefix: 'go',
  origin: 'https://pkg.go.dev',
  hosts: /^pkg\.go\.dev$/,
  // The standard library, whose paths start with no host name, is not a module.
  names: /^[a-z\d-]+(?:\.[a-z\d-]+)+(?:\/[\w~+-][\w.~+-]*)*$/i,
  example: 'go:golang.org/x/net@v0.30.0',
  pagePath: ({ name, version = 'latest' }) => `/${name}@${segment(version)}${GO_FACTS_QUERY}`,
  pages: /^\/(?<name>[^@]+?)(?:@(?<version>[^/]+))?\/?$/,
};

export const REGISTRIES: Record<RegistryName, Registry> = { npm, pypi, crates, go };
