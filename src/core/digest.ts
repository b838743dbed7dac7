import { createHash } from 'node:crypto';

export function digest(...parts: unknown[]): string {
  return contentHash(JSON.stringify(parts));
}

export function contentHash(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 40);
}
