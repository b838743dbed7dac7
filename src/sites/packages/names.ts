// Between a package's name, as in `npm:zod@4`, and the URL of its page on the registry.

import { WebError } from '../../core/errors.js';
import { hostOf } from '../../core/hosts.js';
import type { ReaderSettings } from '../types.js';
import { REGISTRIES } from './registries.js';
import type { PackageRef, RegistryName } from './types.js';

const MAX_NAME_LENGTH = 300;
const VERSION = /^(?!\.+$)[\w.+!*^~<>=|, -]{1,200}$/;
/** `go:8080` is a host and its port. */
const PREFIXED = /^(npm|pypi|crates?|go):(?!\d+(?:[/?#]|$))\s*(.*)$/is;
/** The version follows `@`, or starts with an operator as in a requirements file, where `[extras]` may come first. */
const NAME_AND_VERSION =
  /^(@?[^@\s<>=~!^[]*(?:~(?!=)[^@\s<>=~!^[]*)*)(?:\[[\w, .-]*\])?\s*(?:@\s*|(?=[<>=~!^])|$)(.*)$/s;
/** A file's path follows the first slash, or the second in a name with a scope. */
const SPEC_AND_FILE = /^((?:@[^/]*\/|(?!@))[^/]+)\/([^#]*)(#.*)?$/s;
const DOT_SEGMENT = /(?:^|\/)\.\.(?:\/|$)/;

/** The package that `typed` names, or undefined if it has no registry's prefix. */
export function parsePackageName(typed: string): PackageRef | undefined {
  const [, prefix, rest = ''] = PREFIXED.exec(typed.trim().replace(/^[<"'`](.*)[>"'`]$/s, '$1')) ?? [];
  if (!prefix) return undefined;
  const registry = prefix.toLowerCase().replace(/^crate$/, 'crates') as RegistryName;
  const { example, normalize, hasFiles } = REGISTRIES[registry];
  const [, spec = rest, path, fragment] = (hasFiles && SPEC_AND_FILE.exec(rest)) || [];
  const [, name = '', version] = NAME_AND_VERSION.exec(spec.slice(0, 1000)) ?? [];
  const ref = { registry, name, version: version || (path && 'latest') || undefined, ...(path && { path, fragment }) };
  if (isValid(ref)) return normalize?.(ref) ?? ref;
  const message = `That is not a package's name and version. Give one such as ${example}; the version may be left out, or be a range.`;
  throw new WebError('invalid_input', message);
}

/** The package whose page `url` is, on the public site or on the origin that the registry's `url` setting names. */
export function parsePackagePage(registry: RegistryName, url: URL, own?: ReaderSettings): PackageRef | undefined {
  const { hosts, pages } = REGISTRIES[registry];
  if (!hosts.test(hostOf(url)) && !(own?.url && new URL(own.url).origin === url.origin)) return undefined;
  const { name, version, path } = pages.exec(url.pathname)?.groups ?? {};
  try {
    const decode = (part?: string): string | undefined => part && decodeURIComponent(part);
    const ref = { registry, name: decode(name) ?? '', version: decode(version), path: decode(path) };
    return isValid(ref) ? ref : undefined;
  } catch {
    return undefined;
  }
}

export function packagePageUrl(ref: PackageRef, own?: ReaderSettings): URL {
  const { origin, pagePath } = REGISTRIES[ref.registry];
  return new URL(pagePath(ref) + (ref.fragment ?? ''), own?.url ?? origin);
}

/** As a caller would type it. */
export function formatPackageName({ registry, name, version }: PackageRef): string {
  return `${REGISTRIES[registry].prefix}:${name}${version ? `@${version}` : ''}`;
}

/** The same for every spelling of one package's name. PyPI and crates.io ignore case and the kind of separator. */
export function packageKey({ registry, name }: PackageRef): string {
  const isLoose = registry === 'pypi' || registry === 'crates';
  return formatPackageName({ registry, name: isLoose ? name.toLowerCase().replace(/[-_.]+/g, '-') : name });
}

function isValid({ registry, name, version, path = '' }: PackageRef): boolean {
  if (DOT_SEGMENT.test(path)) return false;
  return name.length <= MAX_NAME_LENGTH && REGISTRIES[registry].names.test(name) && (!version || VERSION.test(version));
}
