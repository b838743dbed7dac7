// A URL's bytes as they came, for saving. Nothing is converted, rendered, cached or indexed.

import type { WebError } from '../core/errors.js';
import type { CachedResponse } from './cache/responses.js';
import { type LoadContext, obeysRobots } from './load-context.js';
import type { RequestDeps } from './page-request.js';
import { followRedirects, Redirect } from './redirects.js';
import { isRedirect, redirectLocation } from './response-headers.js';
import { refusedLogin } from './sign-in.js';
import { isPlainSuccess } from './success-status.js';

/** The successful response at the end of the redirects, under the guard, credentials and robots rule of a fetch. */
export function downloadFile(url: URL, context: LoadContext, deps: RequestDeps): Promise<CachedResponse> {
  const { settings, guard, client, robots, converter } = deps;
  let refused: WebError | undefined;
  return followRedirects<CachedResponse>(url, { guard }, async (hop) => {
    if (obeysRobots(settings, context)) await robots.check(hop, context.budget);
    const { response, cookies } = await client.get({ ...hop, variant: 'html' }, { ...context, skipsCache: true });
    refused ??= refusedLogin(response, deps);
    if (isRedirect(response)) return new Redirect(redirectLocation(response.headers), response.status, cookies);
    // A redirect that only looks like one to a sign-in page ends at the file.
    if (refused && (response.status >= 300 || /html/i.test(response.headers['content-type'] ?? ''))) throw refused;
    if (!isPlainSuccess(response.status)) throw await converter.toHttpError(response, hop.label, context);
    return response;
  });
}
