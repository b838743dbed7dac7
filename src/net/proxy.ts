// The operator's upstream proxy: which one a URL uses, and the tunnel through it.

import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import { isIP, isIPv6, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { WebError } from '../core/errors.js';
import { hostOf, isWithinDomain } from '../core/hosts.js';
import { networkFailure } from './failures.js';
import { isInSubnet, parseAddress } from './guard/address.js';
import { parseAllowRule, portOf } from './guard/allow-rule.js';
import { isPrivateAddress } from './guard/policy.js';
import { isLocalHost } from './guard/url.js';
import { addSystemRoots, rootContext } from './roots.js';

/** A proxy URL, `false` for none, or undefined to follow `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`. */
export type ProxySetting = string | false | undefined;

/** `addresses` are the host's, once they are known, so that a range in `NO_PROXY` covers the names that lead into it. */
export function proxyFor(url: URL, setting: ProxySetting, addresses: string[] = []): URL | undefined {
  const text = setting ?? (variable(`${url.protocol.slice(0, -1)}_proxy`) || variable('all_proxy'));
  if (!text || (setting === undefined && (isLocalHost(url) || matchesNoProxy(url, addresses)))) return undefined;
  const proxy = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (proxy?.protocol === 'http:' || proxy?.protocol === 'https:') return proxy;
  throw new WebError(
    'not_configured',
    'The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http or https URL (SOCKS is not supported). Correct it, or set proxy to a URL or to false.',
  );
}

function variable(name: string): string {
  return (process.env[name] || process.env[name.toUpperCase()] || '').trim();
}

/** As curl reads `NO_PROXY`: `*`, domains with their subdomains, addresses and CIDR ranges. An entry may have a port. */
function matchesNoProxy(url: URL, resolved: string[]): boolean {
  const host = hostOf(url);
  const addresses = (isIP(host) ? [host] : resolved).map(parseAddress);
  return variable('no_proxy')
    .split(/[\s,;]+/)
    .some((entry) => {
      if (entry === '*') return true;
      const { name, subnet, port = portOf(url) } = parseAllowRule(entry.replace(/^\*?\.?/, '')) ?? {};
      if (port !== portOf(url)) return false;
      if (subnet) return addresses.length > 0 && addresses.every((address) => isInSubnet(address, subnet));
      return name !== undefined && isWithinDomain(host, name);
    });
}

/** Opens a CONNECT tunnel to the URL's port at `host`, which is its name or an address that the guard has passed. */
export async function tunnel(proxy: URL, url: URL, host: string, signal: AbortSignal): Promise<Socket> {
  const target = `${isIPv6(host) ? `[${host}]` : host}:${portOf(url)}`;
  const headers: Record<string, string> = { host: target };
  if (proxy.username || proxy.password) {
    const credentials = percentDecode(`${proxy.username}:${proxy.password}`);
    headers['proxy-authorization'] = `Basic ${Buffer.from(credentials).toString('base64')}`;
  }
  const proxyHost = hostOf(proxy);
  if (proxy.protocol === 'https:') addSystemRoots();
  const request = (proxy.protocol === 'https:' ? await import('node:https') : http).request({
    host: proxyHost,
    port: proxy.port,
    // Left alone, Node would check the proxy's certificate against the Host header.
    servername: isIP(proxyHost) ? '' : proxyHost,
    method: 'CONNECT',
    path: target,
    headers,
    agent: false,
    ...{ secureContext: rootContext() },
  });
  request.on('error', () => {}).end();
  const [{ statusCode = 0 }, socket] = (await once(request, 'connect', { signal }).catch((error: unknown) => {
    request.destroy();
    throw signal.aborted ? error : networkFailure(error, `the proxy ${proxy.host}`);
  })) as [IncomingMessage, Socket];
  if (statusCode === 200) return socket;
  socket.destroy();
  if (statusCode === 407) {
    throw new WebError('auth', `The proxy ${proxy.host} wants credentials (407). Put user:password@ in the proxy URL.`);
  }
  const message = `The proxy ${proxy.host} would not open the connection (${statusCode}). ${adviseOnRefusal(url, host)}`;
  throw new WebError('connection', message, { retryable: statusCode >= 500 });
}

function adviseOnRefusal(url: URL, host: string): string {
  if (isIP(host) && isPrivateAddress(host)) {
    return `${url.hostname} is a private host: the operator can add it to NO_PROXY, which holds unless the proxy setting is given.`;
  }
  if (host === hostOf(url)) return 'Check the URL, or use another source.';
  return 'Check the URL. If the proxy filters by name, the operator can set trustProxy, which leaves it to bar private names.';
}
