/** Long enough to be a visitor's id. It may still name a page, as the id of a conference talk does. */
const SESSION_ID = /(?<=[?&])session_?id=[^&#]{16,}(?:&|(?=#|$))/gi;

/** A URL or a page key, less a parameter that may be a visitor's id. */
export function withoutSessionId(address: string): string {
  const bare = address.replace(SESSION_ID, '');
  return bare === address ? address : bare.replace(/[?&](?=#|$)/, '');
}

/**
 * Learns, address by address, that a session id does not choose the page: two ids gave the same text. Its findings are
 * kept among the crawl's `seen` keys, so that a cursor carries them. They have a space, which no key has.
 */
export class SessionIds {
  constructor(private readonly seen: Set<string>) {}

  observe(key: string, contentHash: string): void {
    const bare = withoutSessionId(key);
    if (bare === key) return;
    const text = `${bare} ${contentHash}`;
    this.seen.add(this.seen.has(text) ? `${bare} any` : text);
  }

  /** Whether the page has been read under other ids. */
  isRepeat(key: string): boolean {
    const bare = withoutSessionId(key);
    return bare !== key && this.seen.has(`${bare} any`);
  }
}
