// Where each package version's docs were found, so that its name can select their pages with no network.

import type { Notice } from '../core/notice.js';
import type { Database } from './database.js';
import { filterSql } from './pages.js';
import { hasUrl, type SiteSelector } from './site-selector.js';
import type { PageFilter } from './types.js';

export interface PackageDocsRecord {
  /** With its registry's prefix, in one spelling. */
  name: string;
  version: string;
  /** The docs' start page. */
  url: string;
  /** They say if the docs are another version's. */
  notices: Notice[];
}

const MAX_RECORDS = 20_000;

export function savePackageDocs(database: Database, { name, version, url, notices }: PackageDocsRecord): void {
  database.write(() => {
    database.run('INSERT OR REPLACE INTO packages VALUES (?, ?, ?, ?)', name, version, url, JSON.stringify(notices));
    const isOld = `rowid <= (SELECT max(rowid) FROM packages) - ${MAX_RECORDS}`;
    database.run(`DELETE FROM packages WHERE ${isOld} AND url NOT IN (SELECT url FROM sites)`);
  });
}

export function findPackageDocs(database: Database, name: string): PackageDocsRecord[] {
  return database
    .all<Record<keyof PackageDocsRecord, string>>('SELECT * FROM packages WHERE name = ?', name)
    .map((row) => ({ ...row, notices: JSON.parse(row.notices) }));
}

export function forgetPackageDocs(database: Database, site: SiteSelector): void {
  for (const { url } of database.all<{ url: string }>('SELECT DISTINCT url FROM packages')) {
    if (hasUrl(site, url)) database.run('DELETE FROM packages WHERE url = ?', url);
  }
}

export function listUrls(database: Database, filter: PageFilter): string[] {
  const [condition, ...parameters] = filterSql(filter);
  return database.json(`SELECT json_group_array(url) FROM pages WHERE ${condition}`, ...parameters);
}
