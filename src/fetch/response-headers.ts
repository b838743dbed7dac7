// Reading the response headers that steer a load: redirects, refreshes and robots directives.

import { isUtf8 } from 'node:buffer';

type HeaderMap = Record<string, string>;

/** These take a value after a colon, as an agent's name takes its directives. */
const VALUED = /^(max-[a-z-]+|unavailable_after)$/;

export function isRedirect({ status, headers }: { status: number; headers: HeaderMap }): boolean {
  return [301, 302, 303, 307, 308].includes(status) && Boolean(headers.location);
}

export function redirectLocation(headers: HeaderMap): string {
  return asUtf8(headers.location ?? '');
}

/** Where a `Refresh` header sends a browser at once. */
export function refreshTarget(headers: HeaderMap): string | undefined {
  return /^\s*[01](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"'\s][^"']*)/i.exec(asUtf8(headers.refresh ?? ''))?.[1];
}

/** The address that a `Link` header gives as `rel="next"`, as written. A link with an `anchor` is about another page. */
export function nextLink(headers: HeaderMap): string | undefined {
  for (const [, address, rest = ''] of asUtf8(headers.link ?? '').matchAll(/<([^<>]*)>((?:"[^"]*"|[^"<])*)/g)) {
    const parameters = [...rest.matchAll(/;\s*([\w*-]+)\s*=\s*("[^"]*"|[^;,\s]*)/g)];
    const parameter = (wanted: string): string | undefined =>
      parameters.find(([, name]) => name?.toLowerCase() === wanted)?.[2];
    if (/(?:^|["'\s])next(?:$|["'\s])/i.test(parameter('rel') ?? '') && !parameter('anchor')) return address;
  }
  return undefined;
}

/** Whether an `X-Robots-Tag` tells `agent`, or everyone, not to follow the page's links. Each header is one line. */
export function forbidsFollowing(headers: HeaderMap, agent: string): boolean {
  const lines = headers['x-robots-tag']?.toLowerCase().split('\n') ?? [];
  return lines.some((line) => {
    let isForUs = true;
    return line.split(',').some((part) => {
      const [first = '', ...rest] = part.split(':').map((word) => word.trim());
      const namesAgent = rest.length > 0 && /^[\w*-]+$/.test(first) && !VALUED.test(first);
      if (namesAgent) isForUs = first === agent.toLowerCase() || first === '*';
      return isForUs && /(^| )(nofollow|none)( |$)/.test((namesAgent ? rest[0] : first) ?? '');
    });
  });
}

/** Headers arrive as Latin-1, but browsers read an unescaped URL in one as UTF-8. */
function asUtf8(value: string): string {
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

export function forbidsStoring(headers: HeaderMap): boolean {
  return /no-store/i.test(headers['cache-control'] ?? '');
}
