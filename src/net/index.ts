/**
 * The only folder that opens sockets.
 *
 * - `guard/` decides which URLs and addresses are allowed. It does no I/O.
 * - connector.ts resolves a name once, asks the guard, and dials those answers, directly or through proxy.ts.
 * - client.ts sends one request over such a connection, from connection-pool.ts, or with lenient.ts for a malformed
 *   reply, or with http2.ts. message.ts has what they share.
 * - secure-connector.ts adds TLS, with the authorities of roots.ts and the missing intermediates that issuers.ts finds.
 * - content-encoding.ts decodes the body; failures.ts and status.ts word the errors.
 * - browser-proxy.ts gives a browser the same connector. endpoint.ts is the unguarded way to the operator's own services.
 */
export {};
