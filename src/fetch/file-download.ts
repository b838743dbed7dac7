// A URL's bytes as they came, for saving. Nothing is converted, rendered, cached or indexed.

import type { CachedResponse } from './cache/responses.js';
import { type LoadContext, obeysRobots } from './load-context.js';
import type { RequestDeps } from './page-request.js';
import { followRedirects, Redirect } from './redirects.js';
import { isRedirect, redirectLocation } from './response-headers.js';
import { isPlainSuccess } from './success-status.js';

/** The successful response at the end of the redirects, under the guard, credentials and robots rule of a fetch. */
export function downloadFile(url: URL, context: LoadContext, deps: RequestDeps): Promise<CachedResponse> {
  const { settings, guard, client, robots, converter } = deps;
  return followRedirects<CachedResponse>(url, { guard }, async (hop) => {
    if (obeysRobots(settings, context)) await robots.check(hop, context.budget);
    const { response, cookies } = await client.get({ ...hop, variant: 'html' }, { ...context, skipsCache: true });
    if (isRedirect(response)) return new Redirect(redirectLocation(response.headers), response.status, cookies);
    if (!isPlainSuccess(response.status)) throw await converter.toHttpError(response, hop.label, context.budget);
    return response;
  });
}
