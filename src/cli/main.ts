#!/usr/bin/env node

import { useCompileCache } from './compile-cache.js';
import { EXIT } from './exit-status.js';
import { startThreadsFor } from './head-start.js';

const stopping = new AbortController();

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  // The first signal cancels the work and cleans up; the second exits at once.
  process.on(name, () => (stopping.signal.aborted ? process.exit(EXIT.interrupted) : stopping.abort(name)));
}
process.stdout.on('error', () => stopping.abort('stdout'));
process.stderr.on('error', () => {});

// stdout carries results or the protocol, whatever a custom provider prints.
console.log = console.info = console.debug = console.error;

useCompileCache();
const pool = await startThreadsFor(process.argv[2]);
const { runProgram } = await import('./run-program.js');
await runProgram({ signal: stopping.signal, pool });
// A stalled look-up or a custom provider's timer must not keep us here once the output is out.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
