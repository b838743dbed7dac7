import { threadEntry } from '../package-files.js';

export type TaskFunction = (...input: never[]) => unknown;

/** Names a function that a worker thread can import and run. Its input and result are plain data. */
export interface WorkerTask<Run extends TaskFunction> {
  module: string;
  name: string;
  /** Never set: it carries the function's type. */
  signature?: Run;
}

/**
 * Each folder lists its tasks in a `worker-tasks.ts`, with type-only imports, so that only a thread loads their code.
 * `module` is a literal path in src/ with no extension, such as `formats/convert`.
 */
export function workerTask<Run extends TaskFunction>(module: string, name: string): WorkerTask<Run> {
  return { module: threadEntry(module).href, name };
}
