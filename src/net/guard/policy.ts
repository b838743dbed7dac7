import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { WebError } from '../../core/errors.js';
import { hostOf, isWithinDomain } from '../../core/hosts.js';
import { oneLine } from '../../core/text.js';
import { type Address, isInSubnet, parseAddress } from './address.js';
import { type AllowRule, fullLength, parseAllowRule, portOf } from './allow-rule.js';
import { BAD_PORTS, BENCHMARKING, METADATA, SPECIAL_RANGES } from './ranges.js';

export interface GuardRules {
  allowPrivate: string[];
  allowDomains: string[];
  denyDomains: string[];
  trustProxy: boolean;
}

/** Decides where a model's or a page's URL may lead. Its checks throw a `blocked` error, and do no I/O. */
export interface Guard {
  /** What the verdicts depend on, for keeping caches apart. */
  readonly rules: readonly GuardRules[];
  /** Everything that can be judged without a look-up, address literals included. */
  checkUrl(url: URL): void;
  /** Refuses if any answer for the URL's name is barred. */
  checkAddresses(url: URL, addresses: string[]): void;
}

/** A guard that allows only what every one of `rules` allows. */
export function createGuard(...rules: GuardRules[]): Guard {
  const policies = rules.map((each) => new Policy(each));
  return {
    rules,
    checkUrl(url: URL): void {
      for (const policy of policies) policy.checkUrl(url);
    },
    checkAddresses(url: URL, addresses: string[]): void {
      for (const policy of policies) for (const address of addresses) policy.checkAddress(url, parseAddress(address));
    },
  };
}

/** The guard, as if `allowPrivate` also named this origin. */
export function allowingOrigin({ rules }: Guard, origin: string): Guard {
  return createGuard(...rules.map((each) => ({ ...each, allowPrivate: [...each.allowPrivate, origin] })));
}

// Judged without a look-up, so that they stay barred when a proxy resolves names.
const LOCAL_NAMES = [
  { domain: 'localhost', kind: 'a loopback address' },
  { domain: 'metadata.google.internal', kind: METADATA },
  { domain: 'metadata.goog', kind: METADATA },
];

const KNOWN_SCHEMES = /^(about|blob|chrome|data|file|s?ftps?|git|gopher|javascript|mailto|ssh|tel|view-source|wss?):$/;

const SPECIAL = SPECIAL_RANGES.map(([cidr, kind]) => ({ subnet: ipaddr.parseCIDR(cidr), kind }));

/** Whether only `allowPrivate` can open this address. */
export function isPrivateAddress(address: string): boolean {
  return barredKind(parseAddress(address)) !== undefined;
}

/** Why an address is not globally routable, or undefined if it is. */
function barredKind(address: Address): string | undefined {
  return SPECIAL.find(({ subnet }) => isInSubnet(address, subnet))?.kind ?? undefined;
}

class Policy {
  readonly #allowRules: AllowRule[];

  constructor(private readonly rules: GuardRules) {
    this.#allowRules = rules.allowPrivate.flatMap((entry) => parseAllowRule(entry) ?? []);
  }

  checkUrl(url: URL): void {
    if (url.protocol !== 'http:' && url.protocol !== 'https:') {
      // A page can make up a scheme, so only well-known ones are named in the message.
      if (KNOWN_SCHEMES.test(url.protocol)) {
        throw refusal(`${url.protocol} URLs are never opened. Give an http or https URL.`);
      }
      throw refusal('URLs with this scheme are never opened. Give an http or https URL.', oneLine(url.protocol, 60));
    }
    if (url.username || url.password) {
      throw refusal(
        `the URL for ${url.host} holds a user name or password. Remove it; the operator can send credentials with the headers setting.`,
      );
    }
    const host = hostOf(url);
    const address = isIP(host) ? parseAddress(host) : undefined;
    this.#checkDomain(address?.toString() ?? host);

    const port = portOf(url);
    const allowRules = this.#matchingRules(url, address);
    if (BAD_PORTS.has(port) && !allowRules.some((rule) => rule.port === port)) {
      throw refusal(`port ${port} of ${url.hostname} belongs to another protocol. Use another URL, or ${remedy(url)}.`);
    }
    if (address) this.checkAddress(url, address);
    else if (allowRules.length === 0) this.#checkLocalName(url, host);
  }

  checkAddress(url: URL, address: Address): void {
    const kind = barredKind(address);
    if (!kind) return;
    const allowRules = this.#matchingRules(url, address);
    // A broad range, or a name that someone else may repoint, must not open the cloud's credentials.
    const allowed =
      kind === METADATA ? allowRules.some(({ subnet }) => subnet?.[1] === fullLength(address)) : allowRules.length > 0;
    if (!allowed) throw addressRefusal(url, kind);
  }

  #checkDomain(host: string): void {
    const { allowDomains, denyDomains } = this.rules;
    const denied = denyDomains.find((domain) => isWithinDomain(host, domain));
    if (denied) {
      throw refusal(`${host} is denied. Use another site, or ask the operator to remove "${denied}" from denyDomains.`);
    }
    if (allowDomains.length > 0 && !allowDomains.some((domain) => isWithinDomain(host, domain))) {
      throw refusal(
        `${host} is not an allowed domain. Use another site, or ask the operator to add "${host}" to allowDomains.`,
      );
    }
  }

  #checkLocalName(url: URL, host: string): void {
    const local = LOCAL_NAMES.find(({ domain }) => isWithinDomain(host, domain));
    if (!local) return;
    const isLoopbackAllowed =
      local.kind !== METADATA && ['127.0.0.1', '::1'].some((ip) => this.#matchingRules(url, parseAddress(ip)).length);
    if (!isLoopbackAllowed) throw addressRefusal(url, local.kind);
  }

  #matchingRules(url: URL, address: Address | undefined): AllowRule[] {
    const host = hostOf(url);
    return this.#allowRules.filter(
      ({ name, subnet, port }) =>
        (port === undefined || port === portOf(url)) &&
        (name === host || (address && subnet && isInSubnet(address, subnet))),
    );
  }
}

function refusal(reason: string, quote?: string): WebError {
  return new WebError('blocked', `Blocked: ${reason}`, { quote });
}

function remedy(url: URL): string {
  return `ask the operator to add "${url.hostname}:${portOf(url)}" to allowPrivate`;
}

/** Names the kind of address and never the address, which would let a model map the private network. */
function addressRefusal(url: URL, kind: string): WebError {
  const isLiteral = isIP(hostOf(url)) !== 0;
  const cause = `${url.hostname} ${isLiteral ? 'is' : 'leads to'} ${kind}`;
  if (kind === METADATA && !isLiteral) {
    return refusal(`${cause}. Use a public URL; only that exact address in allowPrivate would open it.`);
  }
  const fakeIp =
    kind === BENCHMARKING
      ? ' A fake-IP proxy (Clash, Surge, sing-box) answers every name from 198.18.0.0/15: behind one, set proxy and trustProxy, or add that range to allowPrivate.'
      : '';
  return refusal(`${cause}. Use a public URL, or ${remedy(url)}.${fakeIp}`);
}
