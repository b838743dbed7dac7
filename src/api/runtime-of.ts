// Apart from web.ts, whose declarations are public and must not reach the runtime's.
import type { Runtime } from './runtime.js';
import type { Web } from './types.js';

export const RUNTIME = Symbol('runtime');

/** The parts behind a `Web`, for the service's jobs, which outlast the call that starts them. */
export function runtimeOf(web: Web): Promise<Runtime> {
  return Reflect.get(web, RUNTIME)();
}
