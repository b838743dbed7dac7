// What signs a user in to one origin, whether it came from a cookies.txt file or from `webtrawl login`.

/** A cookie, in the shape of Playwright's `storageState`. */
export interface Cookie {
  name: string;
  value: string;
  /** With a leading dot if the cookie is for subdomains too. */
  domain: string;
  path: string;
  /** In epoch seconds, or -1 for a session cookie. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: 'Strict' | 'Lax' | 'None';
}

export interface Login {
  cookies: Cookie[];
  localStorage: { name: string; value: string }[];
}
