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

/** Says which login something was read with. Both fields are digests, so it can be stored. */
export interface LoginMark {
  /** Of where the login is kept. It outlasts signing in again, so the index goes by it. */
  source: string;
  /** Of the login's values too. Another sign-in may be another user's, so the cache goes by it. */
  id: string;
}
