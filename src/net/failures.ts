import { type ErrorCode, systemCode, WebError } from '../core/errors.js';
import { MAX_HEADER_BYTES } from './lenient.js';
import { READS_SYSTEM_ROOTS } from './roots.js';

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(GET|VERIFY)|CERT_UNTRUSTED|INVALID_CA/;
const NO_ISSUER = /^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF)/;
const CERTIFICATE_FAULTS: Record<string, string> = {
  CERT_HAS_EXPIRED: 'has expired',
  CERT_NOT_YET_VALID: 'is not valid yet',
  ERR_TLS_CERT_ALTNAME_INVALID: 'is for another name',
};
const CONNECTION_FAULTS: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was closed without an answer',
  EPIPE: 'the connection was closed without an answer',
  EHOSTUNREACH: 'the host is unreachable',
  ENETUNREACH: 'the network is unreachable',
  ETIMEDOUT: 'the connection timed out',
};

export function isParseError(error: unknown): boolean {
  return systemCode(error).startsWith('HPE_');
}

export function isUntrusted(error: unknown): boolean {
  return UNTRUSTED.test(systemCode(error));
}

/** Whether the chain stopped at a certificate whose issuer is neither in it nor trusted. */
export function lacksIssuer(error: unknown): boolean {
  return NO_ISSUER.test(systemCode(error));
}

export function dnsFailure(cause: unknown, host: string): WebError {
  const code = systemCode(cause);
  // Windows reports a missing name as ENOENT.
  if (['ENOTFOUND', 'ENODATA', 'ENOENT'].includes(code)) {
    return new WebError('dns', `The name ${host} does not exist (${code}). Check its spelling.`, { cause });
  }
  const message = `The DNS look-up for ${host} failed (${code}). Check the name and the network, then try again.`;
  return new WebError('dns', message, { retryable: true, cause });
}

/** Explains a socket, TLS or HTTP parser error. Node's own messages hold resolved addresses, so only codes are quoted. */
export function networkFailure(cause: unknown, host: string): WebError {
  if (cause instanceof WebError) return cause;
  const code = systemCode(cause);
  if (/^(ENOTFOUND|ENOENT|EAI_)/.test(code) || Object(cause).syscall === 'getaddrinfo') return dnsFailure(cause, host);
  const [kind, message] = describe(code, host);
  return new WebError(kind, message, { cause });
}

function describe(code: string, host: string): [ErrorCode, string] {
  if (UNTRUSTED.test(code)) {
    const cause = NO_ISSUER.test(code) ? ': the site did not send its issuer, and no trusted one was found' : '';
    const system = READS_SYSTEM_ROOTS ? '' : ", or use Node 22.15 or later, where the system's roots are trusted too";
    return [
      'tls',
      `The certificate of ${host} is not trusted (${code})${cause}. If a private authority or a company's proxy issued it, the operator can name that authority's file in NODE_EXTRA_CA_CERTS${system}. Otherwise use another source.`,
    ];
  }
  if (code.includes('CERT')) {
    const fault = CERTIFICATE_FAULTS[code] ?? 'is not valid';
    return ['tls', `The certificate of ${host} ${fault} (${code}). Check the URL, or use another source.`];
  }
  if (/^ERR_(SSL|TLS)|^EPROTO$/.test(code)) {
    return ['tls', `The TLS handshake with ${host} failed (${code}). If it speaks plain HTTP, use http://.`];
  }
  if (code.startsWith('ERR_HTTP2')) {
    return ['connection', `The HTTP/2 request to ${host} failed (${code}). Try again, or use another source.`];
  }
  if (code === 'HPE_HEADER_OVERFLOW') {
    return ['bad_response', `${host} sent over ${MAX_HEADER_BYTES / 1024} KB of headers. Use another source.`];
  }
  if (code.startsWith('HPE_')) {
    const nextStep = code === 'HPE_INVALID_CONSTANT' ? 'Check the scheme and port' : 'Use another source';
    return ['bad_response', `${host} did not answer in valid HTTP (${code}). ${nextStep}.`];
  }
  const fault = CONNECTION_FAULTS[code] ?? 'the connection failed';
  return [
    'connection',
    `Could not reach ${host}: ${fault}${code && ` (${code})`}. Check the host and port, or try again later.`,
  ];
}
