import type { IncomingHttpHeaders } from 'node:http';
import { type AccessPolicy, isOwnHost } from './auth.js';

/**
 * Where a client reaches the service, for the URLs in a reply. A client sends its token to those URLs, so a proxy's
 * `X-Forwarded-Host` counts only if the policy accepts it, as it has already accepted `Host`.
 */
export function baseUrlOf(headers: IncomingHttpHeaders, { hosts }: AccessPolicy): string {
  // Each proxy in a chain adds its own value after those of the proxies nearer the client.
  const forwarded = (name: string): string =>
    String(headers[`x-forwarded-${name}`] ?? '')
      .split(',')[0]
      ?.trim() ?? '';
  const scheme = forwarded('proto').toLowerCase() === 'https' ? 'https' : 'http';
  const proxied = URL.parse(`${scheme}://${forwarded('host')}`);
  const { origin } = proxied && isOwnHost(proxied, hosts) ? proxied : new URL(`${scheme}://${headers.host}`);
  const prefix = forwarded('prefix').replace(/\/$/, '');
  return /^(\/\w[\w.~-]*)+$/.test(prefix) ? `${origin}${prefix}` : origin;
}
