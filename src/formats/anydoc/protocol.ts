import type { Failure } from '../../core/errors.js';
import type { Page } from '../../core/page.js';

export type AnydocFormat = 'odt' | 'ods' | 'odp' | 'rtf' | 'doc' | 'xls' | 'ppt';

/** The one message that the child process gets. */
export interface AnydocJob {
  url: string;
  format: AnydocFormat;
  bytes: Uint8Array;
}

export type AnydocReply = { page: Page } | { failure: Failure };

export const MAX_INPUT_BYTES = 100_000_000;
export const MAX_MEMORY_BYTES = 1_500_000_000;
export const MAX_PROCESSES = 2;
