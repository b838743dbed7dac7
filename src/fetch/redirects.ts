import type { CookieJar } from 'tough-cookie';
import { WebError } from '../core/errors.js';
import { shownUrl } from '../core/hosts.js';
import { oneLine } from '../core/text.js';
import type { Guard } from '../net/guard/policy.js';
import { MAX_HOST_LENGTH, MAX_URL_LENGTH } from '../net/guard/url.js';
import type { CachedResponse } from './cache/responses.js';
import { forbidsStoring } from './response-headers.js';

const MAX_REDIRECTS = 20;
export const PERMANENT_REDIRECTS = [301, 308];
const MAX_COOKIES_PER_RESPONSE = 50;
/** Stands in for the Set-Cookie headers that a login's session took. */
export const LOGIN_RENEWED = 'login renewed';

/** One request of a redirect chain. The guard has passed its URL. */
export interface Hop {
  /** Without its fragment. */
  url: URL;
  /** The last fragment in the chain. */
  fragment: string;
  /** How messages name it: by the caller's own URL and by origins, never by a path that a site chose. */
  label: string;
  /** The Cookie header, from cookies that earlier hops set. */
  cookie: string;
  /** Whether any hop so far has set a cookie. */
  hasCookies: boolean;
  /** What led here. The first hop has none. */
  via?: Redirect;
}

/** An HTTP redirect, a Refresh header or a meta refresh. */
export class Redirect {
  constructor(
    readonly location: string,
    readonly status: number,
    /** The response's Set-Cookie headers. */
    readonly cookies: string[],
  ) {}
}

/**
 * A redirect that is `no-store` or depends on a cookie is how a site hands out a private file from a storage host, so
 * what it leads to stays off the disk too. A permanent one's `no-store` does not count: it only gives the page's address.
 */
export function isPrivateRedirect({ cookie }: Hop, { status, headers }: CachedResponse): boolean {
  return Boolean(cookie) || (forbidsStoring(headers) && !PERMANENT_REDIRECTS.includes(status));
}

/**
 * The redirect loop: calls `visit` for each hop until it gives something other than a `Redirect`. Cookies last for
 * this one chain. `linked` says that `start` is not the caller's own URL.
 */
export async function followRedirects<Result>(
  start: URL,
  { guard, linked }: { guard: Guard; linked?: boolean },
  visit: (hop: Hop) => Promise<Result | Redirect>,
): Promise<Result> {
  const startLabel = linked ? `a URL on ${start.origin}` : shownUrl(start);
  let hop: Hop = {
    url: withoutFragment(start),
    fragment: start.hash,
    label: startLabel,
    cookie: '',
    hasCookies: false,
  };
  let jar: CookieJar | undefined;
  let renewals = 0;
  const visited = new Set<string>();
  try {
    for (;;) {
      guard.checkUrl(hop.url);
      // Coming back with a new cookie is how consent pages work, and is no loop.
      const state = `${hop.url.href} ${renewals} ${hop.cookie}`;
      if (visited.has(state)) throw endlessRedirects(startLabel, 'a redirect loop');
      if (visited.size > MAX_REDIRECTS) throw endlessRedirects(startLabel, `more than ${MAX_REDIRECTS} redirects`);
      visited.add(state);

      const via = await visit(hop);
      if (!(via instanceof Redirect)) return via;

      if (via.cookies.length > 0) jar ??= new (await import('tough-cookie')).CookieJar();
      for (const cookie of via.cookies.slice(0, MAX_COOKIES_PER_RESPONSE)) {
        if (cookie === LOGIN_RENEWED) renewals++;
        else jar?.setCookieSync(cookie, hop.url.href, { ignoreError: true });
      }
      const target = URL.parse(via.location, hop.url.href);
      if (!target || target.href.length > MAX_URL_LENGTH || target.hostname.length > MAX_HOST_LENGTH) {
        throw new RedirectError(`${hop.label} redirects to an invalid URL. Use another source.`);
      }
      const url = withoutFragment(target);
      const label = `${startLabel} (redirected${url.origin === start.origin ? '' : ` to ${url.origin}`})`;
      const cookie = jar?.getCookieStringSync(url.href) ?? '';
      hop = { url, fragment: target.hash || hop.fragment, label, cookie, hasCookies: jar !== undefined, via };
    }
  } catch (error) {
    throw hop.via ? quotingTarget(error, hop.url) : error;
  }
}

/** The redirects lead nowhere: they loop, never end, or name an invalid URL. */
export class RedirectError extends WebError {
  constructor(message: string) {
    super('bad_response', message);
  }
}

function endlessRedirects(label: string, kind: string): WebError {
  return new RedirectError(`${label} leads to ${kind}. It may need a login: use another source.`);
}

/** Where a redirect led helps with the next step, but it is the site's text, so it goes in the quote. */
function quotingTarget(error: unknown, target: URL): unknown {
  const isAboutTarget = error instanceof WebError && (error.status !== undefined || error.code === 'robots');
  if (!isAboutTarget) return error;
  const quote = oneLine(`Redirected to ${shownUrl(target)} ${error.quote ?? ''}`);
  return new WebError(error.code, error.message, { ...error.toJSON(), quote, cause: error });
}

function withoutFragment(url: URL): URL {
  if (!url.href.includes('#')) return url;
  const bare = new URL(url);
  bare.hash = '';
  return bare;
}
