import { isIP } from 'node:net';
import { hostOf } from '../core/hosts.js';
import { resolveHost } from '../net/connector.js';
import { parseAllowRule } from '../net/guard/allow-rule.js';
import { allowingOrigin, type Guard, isPrivateAddress } from '../net/guard/policy.js';
import type { Contact } from './browser/traffic.js';
import type { CachedResponse } from './cache/responses.js';
import { digest } from './cache/store.js';
import type { LoginMark } from './logins/login.js';
import type { Logins } from './logins/logins.js';
import type { SiteReader } from './site-reader.js';
import type { AccessScope, LoaderSettings, OriginAccess, Permissions, Provenance, Trail } from './types.js';

/** A name with no dot, or under a domain that is only used inside networks. */
const INTRANET_NAME = /^[^.]+$|\.(localhost|local|localdomain|internal|intranet|corp|home|lan|private|home\.arpa)$/;

/** Tells public pages from those that only the operator's settings opened. */
export class AccessRules {
  readonly #guard: Guard;
  readonly #headers: LoaderSettings['headers'];
  readonly #loginSettings: LoaderSettings['logins'];
  readonly #logins: Logins;
  readonly #readers: SiteReader[];
  readonly #allowPrivate: string[];

  constructor(guard: Guard, { headers, logins: loginSettings }: LoaderSettings, readers: SiteReader[], logins: Logins) {
    this.#guard = guard;
    this.#headers = headers;
    this.#loginSettings = loginSettings;
    this.#logins = logins;
    this.#readers = readers;
    this.#allowPrivate = guard.rules.flatMap((rules) => rules.allowPrivate);
  }

  /** The provenance of the page at `url`, from the responses that it was made of and the other URLs requested. */
  describe(
    url: string,
    responses: CachedResponse[],
    { trail, contacts = [], reader }: { trail: Trail; contacts?: Contact[]; reader?: SiteReader },
  ): Pick<Provenance, 'storable' | 'scope' | 'signIns' | 'fetchedAt' | 'freshUntil'> {
    const all: Contact[] = [{ url, privateAddresses: [] }, ...responses, ...contacts];
    const [own, ...others] = this.accessTo(all, reader) as [OriginAccess, ...OriginAccess[]];
    const { origin: _origin, ...permissions } = own;
    // Sorted and without repeats, since the index groups pages by their scope's JSON.
    const distinct = new Set([...trail.via, ...others].map((each) => JSON.stringify(each)));
    distinct.delete(JSON.stringify(own));
    const via = [...distinct].sort().map((each): OriginAccess => JSON.parse(each));
    const scope: AccessScope = { ...permissions, ...(via.length > 0 && { via }) };
    const fetchedAt = Math.min(Date.now(), ...responses.map(({ checkedAt }) => checkedAt));
    const freshUntil = responses.length > 0 ? Math.min(...responses.map((response) => response.freshUntil)) : 0;
    const storable = trail.storable && responses.every((response) => response.storable);
    return { storable, scope, signIns: this.#signIns(url, scope, all), fetchedAt, freshUntil };
  }

  /** Whether the origins of a page have the very sign-ins that it was read with, and no other. */
  hasSameSignIns(url: string, { scope, signIns }: Provenance): boolean {
    return signIns === this.#signIns(url, scope, []);
  }

  /** The login that a contact was made with counts before today's, since the login may have changed during the load. */
  #signIns(url: string, { via = [] }: AccessScope, contacts: Contact[]): string | undefined {
    const used = new Map(contacts.flatMap((each) => (each.login ? [[new URL(each.url).origin, each.login.id]] : [])));
    const origins = new Set([new URL(url).origin, ...via.map(({ origin }) => origin)]);
    const ids = [...origins].flatMap((origin) => used.get(origin) ?? this.#logins.idOf(origin) ?? []);
    return ids.length > 0 ? digest(ids.sort()) : undefined;
  }

  /** The permissions that each origin among `contacts` needed, in order of first contact. */
  accessTo(contacts: Contact[], reader?: SiteReader): OriginAccess[] {
    const byOrigin = new Map<string, Contact[]>();
    for (const contact of contacts) {
      const { origin } = new URL(contact.url);
      byOrigin.set(origin, [...(byOrigin.get(origin) ?? []), contact]);
    }
    return [...byOrigin].map(([origin, own]) => {
      const privateAddresses = [...new Set(own.flatMap((contact) => contact.privateAddresses ?? []))];
      const login = own.find((contact) => contact.login)?.login;
      const credentials = own.some(({ isAnonymous }) => !isAnonymous) && this.#credentials(origin, reader, login);
      const isUnrecorded = this.#allowPrivate.length > 0 && own.some((contact) => !contact.privateAddresses);
      return {
        origin,
        ...(privateAddresses.length > 0 && { privateAddresses }),
        ...(credentials && { credentials }),
        ...(isUnrecorded && { allowPrivate: digest(this.#allowPrivate) }),
      };
    });
  }

  /** The widest scope that today's settings give a URL, for a stored page that did not record its own. */
  currentScope(url: string): AccessScope {
    const allowPrivate = this.#allowPrivate.length > 0 ? digest(this.#allowPrivate) : undefined;
    const { origin } = new URL(url);
    return { credentials: this.#credentials(origin, undefined, this.#logins.find(origin)?.mark), allowPrivate };
  }

  /** Whether requests to `origin` are made in the user's name. */
  hasCredentials(origin: string): boolean {
    return origin in this.#headers || this.#logins.has(origin);
  }

  /** Whether a call may press a page's controls. With credentials a click acts in the user's name, so the operator must allow it. */
  allowsClicks(origin: string): boolean {
    return !this.hasCredentials(origin) || this.#loginSettings[origin]?.allowClicks === true;
  }

  /** Whether today's settings would still open a page that was read under `scope`. It uses no network. */
  mayShow(url: string, scope: AccessScope): boolean {
    return this.#mayOpen(url, scope) && (scope.via ?? []).every((each) => this.#mayPass(each));
  }

  #mayPass(access: OriginAccess): boolean {
    const { origin } = access;
    if (this.#mayOpen(origin, access)) return true;
    const isOwnServer = this.#readers.some((reader) => reader.ownServers?.().some((own) => own.origin === origin));
    return isOwnServer && this.#mayOpen(origin, access, allowingOrigin(this.#guard, origin));
  }

  #mayOpen(
    url: string,
    { privateAddresses = [], credentials, allowPrivate }: Permissions,
    guard = this.#guard,
  ): boolean {
    try {
      const parsed = new URL(url);
      guard.checkUrl(parsed);
      guard.checkAddresses(parsed, privateAddresses);
      if (allowPrivate && allowPrivate !== digest(this.#allowPrivate)) return false;
      if (!credentials) return true;
      const logins = [undefined, this.#logins.find(parsed.origin)?.mark];
      return [undefined, ...this.#readers].some((reader) =>
        logins.some((login) => this.#credentials(parsed.origin, reader, login) === credentials),
      );
    } catch {
      return false;
    }
  }

  /** Whether the URL is private by its name, its address or the settings. It uses no network. */
  looksPrivate(url: URL): boolean {
    const host = hostOf(url);
    if (this.hasCredentials(url.origin)) return true;
    if (isIP(host)) return isPrivateAddress(host);
    return INTRANET_NAME.test(host) || this.#allowPrivate.some((entry) => parseAllowRule(entry)?.name === host);
  }

  /** Whether the URL must not be told to a third party, such as an archive. A name that does not resolve counts as public. */
  async isPrivate(url: URL, signal: AbortSignal): Promise<boolean> {
    if (this.looksPrivate(url)) return true;
    if (isIP(hostOf(url))) return false;
    const answers = await resolveHost(url.hostname, signal).catch(() => []);
    return answers.some(({ address }) => isPrivateAddress(address));
  }

  #credentials(origin: string, reader: SiteReader | undefined, login: LoginMark | undefined): string | undefined {
    const apiHeaders = reader?.credentials && this.#headers[reader.credentials.origin];
    const servers = reader?.ownServers?.().filter((own) => own.origin === origin && own.secrets) ?? [];
    const sent = [this.#headers[origin], reader?.credentials, apiHeaders, ...servers, ...(login ? [login.source] : [])];
    return sent.some(Boolean) ? digest(sent) : undefined;
  }
}
