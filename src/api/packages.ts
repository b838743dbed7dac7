// Turns a package's name into what a call reads: its page for a fetch, and its docs for a crawl.

import { WebError } from '../core/errors.js';
import { type Notice, notice } from '../core/notice.js';
import { withoutSecrets } from '../core/secrets.js';
import { parseUrl } from '../net/guard/url.js';
import { PLAIN_VERSION } from '../sites/packages/failures.js';
import {
  formatPackageName,
  packageKey,
  packagePageUrl,
  parsePackageName,
  parsePackagePage,
} from '../sites/packages/names.js';
import { isPackageReader, type PackageReader } from '../sites/packages/reader.js';
import type { PackageRef } from '../sites/packages/types.js';
import type { Control } from './crawl/crawl.js';
import type { Runtime } from './runtime.js';

export interface NamedPackage {
  ref: PackageRef;
  reader: PackageReader;
}

export interface SiteRequest {
  url: string;
  include?: string[];
  exclude?: string[];
  maxPages?: number;
  maxAge?: number;
  cursor?: string;
}

/** A request with a package's docs in place of its name, and what the result must say of them. */
interface DocsRequest<Request> {
  request: Request;
  /** With the time that is left. */
  control: Control;
  notices: Notice[];
}

/** A grep reads one page by default, but a package's name stands for all its docs. */
const PACKAGE_GREP_PAGES = 100;

export function packageNamed({ readers }: Pick<Runtime, 'readers'>, typed: string): NamedPackage | undefined {
  const ref = parsePackageName(typed);
  if (!ref) return undefined;
  const reader = readers.filter(isPackageReader).find(({ name }) => name === ref.registry);
  if (reader) return { ref, reader };
  throw new WebError('not_configured', `The ${ref.registry} reader is off (the sites setting). Give a URL instead.`);
}

/** The package whose own page `typed` is. */
export function packageAt({ readers }: Pick<Runtime, 'readers'>, typed: string): NamedPackage | undefined {
  const url = parseUrl(typed);
  for (const reader of readers.filter(isPackageReader)) {
    const ref = parsePackagePage(reader.name, url, reader.settings);
    // A Go module's page is already the start of its docs.
    if (ref && !ref.path && ref.registry !== 'go') return { ref, reader };
  }
  return undefined;
}

/** Reads a URL, or a package's name as the URL of its page. */
export function parsePageUrl(runtime: Pick<Runtime, 'readers'>, typed: string): URL {
  const named = packageNamed(runtime, typed);
  return named ? packagePageUrl(named.ref, named.reader.settings) : parseUrl(typed);
}

/** For a call that reads a site. A request for anything but a package comes back as it is. */
export async function toDocsRequest<Request extends SiteRequest>(
  runtime: Runtime,
  request: Request,
  control: Control,
  { isGrep = false } = {},
): Promise<DocsRequest<Request>> {
  const isOnePage = isGrep && request.maxPages === 1 && !request.cursor;
  const named = packageNamed(runtime, request.url) ?? (isOnePage ? undefined : packageAt(runtime, request.url));
  if (!named) return { request, control, notices: [] };
  const { signal, timeLimit } = control;
  const started = performance.now();
  const { ref, reader } = named;
  const asked = packagePageUrl(ref, reader.settings);
  if (ref.path) return { request: { ...request, url: asked.href }, control, notices: [] };
  runtime.loader.guard.checkUrl(asked);
  const docs = await runtime.loader.withSiteHttp(reader, asked, { signal, maxAge: request.maxAge }, (http) =>
    reader.findDocs(ref, http),
  );
  // A limit of 0 would mean none.
  const rest = {
    ...control,
    timeLimit: timeLimit && Math.max(0.001, timeLimit - (performance.now() - started) / 1000),
  };
  const found = { ...ref, version: docs.version };
  const name = formatPackageName(PLAIN_VERSION.test(docs.version) ? found : ref);
  const notices = [notice('package_version', `The name resolved to ${name}.`), ...(docs.notices ?? [])];
  if (!docs.url) {
    const text = `No docs were found for ${name}, so only its README and the registry's facts were read.`;
    const url = packagePageUrl(found, reader.settings).href;
    return {
      request: { ...request, url, maxPages: 1, maxDepth: 0 },
      control: rest,
      notices: [...notices, notice('no_docs', text)],
    };
  }
  const { index } = runtime;
  const record = { name: packageKey(ref), version: docs.version, url: withoutSecrets(docs.url) };
  // A copy's age is not true of the docs later on. And a broken index fails no crawl.
  const lasting = (docs.notices ?? []).filter(({ code }) => code !== 'stale_copy');
  await index?.call('savePackageDocs', { ...record, notices: lasting }).catch(() => {});
  const exclude = docs.exclude ? [...(request.exclude ?? []), ...docs.exclude] : request.exclude;
  const include = request.include?.length ? request.include : (docs.include ?? request.include);
  return {
    request: {
      ...request,
      url: docs.url,
      include,
      exclude,
      ...(isOnePage && { maxPages: Math.max(PACKAGE_GREP_PAGES, docs.pageCount ?? 0) }),
    },
    control: rest,
    notices,
  };
}
