/** The token in the variable that `tokenEnv` names, if it holds one that a header can carry. */
export function readToken(tokenEnv: string | undefined): string | undefined {
  return tokenEnv && /^\s*["']?(?:(?:bearer|token) +)?([!#-&(-~]+)["']?\s*$/i.exec(process.env[tokenEnv] ?? '')?.[1];
}

/** It does not name the variable, since some people put the token itself in `tokenEnv`. */
export function missingTokenMessage(site: string): string {
  return `The variable that sites.${site}.tokenEnv names holds no token. The operator can set it, or remove tokenEnv.`;
}
