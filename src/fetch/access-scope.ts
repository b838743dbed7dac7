// Reads a page's `AccessScope`. The index's thread needs this, and none of the network code behind `AccessRules`.
import type { AccessScope, Permissions } from './types.js';

/** Whether the page, or any origin on the way to it, took a permission of this kind. */
export function took(scope: AccessScope, kind: keyof Permissions): boolean {
  return [scope, ...(scope.via ?? [])].some((each) => each[kind]);
}

/** Whether reading the page at `url` took the credentials of `origin`, there or on the way. */
export function tookCredentialsOf(origin: string, url: string, scope: AccessScope): boolean {
  const steps = [{ ...scope, origin: URL.parse(url)?.origin }, ...(scope.via ?? [])];
  return steps.some((step) => step.origin === origin && step.credentials);
}
