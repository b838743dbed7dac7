import { hash } from 'node:crypto';

export function digest(...parts: unknown[]): string {
  return contentHash(JSON.stringify(parts));
}

export function contentHash(content: Uint8Array | string): string {
  return hash('sha256', content).slice(0, 40);
}
