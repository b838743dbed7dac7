// Finds which version of a package's docs a site really has.

import { type Notice, notice } from '../../core/notice.js';
import type { PackageContext } from './types.js';

/** Where `url` leads after its redirects, or undefined if the site says that it has no such page. */
export async function landingOf({ http }: PackageContext, url: string): Promise<URL | undefined> {
  const response = await http.get(url, { headers: { accept: 'text/html' }, withoutToken: true });
  // Any other failure says nothing of the version, so the crawl is left to meet it and report it.
  return [404, 410].includes(response.status) ? undefined : new URL(response.url);
}

/** The base of a registry's docs host. A mirror's packages may be private, so the public host is not told their names. */
export function docsBase({ settings }: PackageContext, publicBase: string): string | undefined {
  return (settings.docsUrl ?? (settings.apiUrl ? undefined : publicBase))?.replace(/\/+$/, '');
}

export function otherVersion(which: string): Notice {
  const text = `No docs were found for this very version, so these are ${which}, and may differ. A fetch of the name gives this version's README.`;
  return notice('docs_other_version', text);
}
