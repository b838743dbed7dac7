// The certificate authorities that are trusted: Node's own, those in NODE_EXTRA_CA_CERTS, and the system's.

import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import tls, { type SecureContext } from 'node:tls';

/** Node has this from 22.15. */
const { getCACertificates } = tls as { getCACertificates?(store: 'default' | 'system'): string[] };

let roots: X509Certificate[] | undefined;
let withSystemRoots: SecureContext | undefined;

export const READS_SYSTEM_ROOTS = Boolean(getCACertificates);

export function trustedRoots(): X509Certificate[] {
  roots ??= [...new Set(rootTexts())].flatMap(parseCertificate);
  return roots;
}

/** Undefined, which stands for Node's own store, until `addSystemRoots` has been called. */
export function rootContext(): SecureContext | undefined {
  return withSystemRoots;
}

/** Reading the system's store is slow, so it waits for the first certificate that Node's own store does not trust. */
export function addSystemRoots(): void {
  if (READS_SYSTEM_ROOTS) withSystemRoots ??= contextWith([]);
}

/** OpenSSL ends a chain only at a self-signed certificate, so `intermediates` must hold none. */
export function contextWith(intermediates: X509Certificate[]): SecureContext {
  return tls.createSecureContext({ ca: [...trustedRoots(), ...intermediates].map(String) });
}

export function pemBlocks(text: string): string[] {
  return text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}

/** A list of one, or an empty one if `source` is no certificate. */
export function parseCertificate(source: string | Buffer): X509Certificate[] {
  try {
    return [new X509Certificate(source)];
  } catch {
    return [];
  }
}

function rootTexts(): string[] {
  if (getCACertificates) return [...getCACertificates('default'), ...getCACertificates('system')];
  try {
    return [...tls.rootCertificates, ...pemBlocks(readFileSync(process.env.NODE_EXTRA_CA_CERTS ?? '', 'latin1'))];
  } catch {
    // The variable is unset, or Node has already warned that its file cannot be read.
    return [...tls.rootCertificates];
  }
}
