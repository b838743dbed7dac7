import type { IncomingHttpHeaders } from 'node:http';
import { hostOf } from '../../core/hosts.js';
import { isLocalHost } from '../../net/guard/url.js';
import { isSameSecret } from '../../net/secret.js';

export interface Refusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
  /** Answer in OAuth's error shape: a client that probes for OAuth shows that message, and a schema dump for any other. */
  oauthError?: 'invalid_token' | 'invalid_request';
}

export interface AccessPolicy {
  /** Host names that are accepted besides loopback. */
  hosts: string[];
  token: string | undefined;
}

export function isOwnHost(url: URL, hosts: string[]): boolean {
  return !url.username && (isLocalHost(url) || hosts.includes(hostOf(url)));
}

/** Why a request may not come in. Host and Origin keep out web pages, which could otherwise reach a loopback port. */
export function checkRequest(
  { host, origin, authorization }: IncomingHttpHeaders,
  { hosts, token }: AccessPolicy,
): Refusal | undefined {
  const isOurs = (url: URL | null): boolean => url !== null && isOwnHost(url, hosts);
  if (!isOurs(URL.parse(`http://${host ?? ''}`))) {
    return {
      status: 403,
      message: 'This Host is not accepted. The operator can add its name to the publicHosts setting.',
    };
  }
  if (origin !== undefined && !isOurs(URL.parse(origin))) {
    return {
      status: 403,
      message: 'This Origin is not accepted. The operator can add its name to the publicHosts setting.',
    };
  }
  const given = /^bearer +(.*)$/i.exec(authorization ?? '')?.[1] ?? '';
  if (token === undefined || isSameSecret(given, token)) return undefined;
  return {
    status: 401,
    oauthError: 'invalid_token',
    message: 'The token is missing or wrong. Send the header "Authorization: Bearer TOKEN".',
    headers: { 'www-authenticate': 'Bearer realm="webtrawl"' },
  };
}
