import type { Notice } from '../../core/notice.js';
import type { Page } from '../../core/page.js';
import type { OwnServer, SiteHttp } from '../../fetch/site-reader.js';
import type { ApiClient } from '../api-client.js';
import type { DocumentSection } from '../document.js';
import type { ReaderSettings } from '../types.js';

/** As the `sites` setting spells it. */
export type RegistryName = 'npm' | 'pypi' | 'crates' | 'go';

/** A package as it was asked for. */
export interface PackageRef {
  registry: RegistryName;
  name: string;
  /** A version, a range or a tag. Without one, the newest release is meant. */
  version?: string;
  /** Something inside the package, such as a file, with no leading slash. */
  path?: string;
  /** A place in that file, with its `#`. */
  fragment?: string;
}

/** What is known of a registry without loading its reader. */
export interface Registry {
  /** What comes before the colon of a name. */
  prefix: string;
  /** Of its public pages. */
  origin: string;
  hosts: RegExp;
  /** The names that a package can have. */
  names: RegExp;
  /** A whole name, for error messages and `doctor --online`. */
  example: string;
  /** The one spelling of a name and a version as they were typed. */
  normalize?(ref: PackageRef): PackageRef;
  /** The path of the page for `ref`, percent-encoded. `parsePage` reads it back. */
  pagePath(ref: PackageRef): string;
  /** Its named groups `name`, `version` and `path` are percent-encoded. */
  pages: RegExp;
  /** Its packages' own files are read, and never its web pages. A name may end with a file's path. */
  hasFiles?: boolean;
  ownServers?(settings: ReaderSettings): OwnServer[];
}

export interface PackageContext {
  ref: PackageRef;
  /** The page that stands for `ref`. */
  url: URL;
  api: ApiClient;
  http: SiteHttp;
  settings: ReaderSettings;
}

/** What a registry's module exports. Its failures are the call's: nothing falls back to a web page. */
export interface RegistryReader {
  /** The base of the API, unless `apiUrl` is set. */
  defaultApiUrl(ref: PackageRef, settings: ReaderSettings): string | Promise<string>;
  /** A finished `Page` is given as it is, a URL is a redirect, and undefined has the web page read. */
  read(context: PackageContext): Promise<PackageVersion | Page | URL | undefined>;
  findDocs(context: PackageContext): Promise<PackageDocs>;
  /** The one of `versions` that `wanted` means, with no network. */
  pickVersion(versions: string[], wanted: string | undefined): string | undefined;
}

/** One version of a package. Every string but the README is plain text that the registry or the author chose. */
export interface PackageVersion {
  name: string;
  version: string;
  /** The newest release, which may be this one. */
  latest?: string;
  description?: string;
  /** When it was published, in ISO 8601. */
  date?: string;
  /** Why it should not be used. */
  withdrawals?: { kind: 'deprecated' | 'yanked' | 'retracted'; reason?: string }[];
  licence?: string;
  /** What it runs on, such as `Python >=3.8`. */
  runtime?: string;
  /** Lists under a label such as `Dependencies`. An empty one is left out. */
  requirements?: Record<string, string[]>;
  repository?: string;
  docs?: string;
  homepage?: string;
  /** Of this very version. */
  readme?: Pick<DocumentSection, 'markdown' | 'html' | 'base'>;
  /** They follow the README. */
  sections?: DocumentSection[];
  notices?: Notice[];
}

/** Where a crawl of a package starts. */
export interface PackageDocs {
  /** The version that the name resolved to. */
  version: string;
  /** The start page, whose folder holds the docs. Without one, the package's page is all there is. */
  url?: string;
  /** Globs for a crawl that gives none, where the start page's folder would be the wrong scope. */
  include?: string[];
  /** How many pages they have, if all are already in memory. A grep then reads them all. */
  pageCount?: number;
  /** Globs that are added to the crawl's own. */
  exclude?: string[];
  /** They say so if the docs are, or may be, those of another version. */
  notices?: Notice[];
}
