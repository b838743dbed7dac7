#!/usr/bin/env node

import { systemCode, toWebError } from '../core/errors.js';
import { EXIT, note, noteQuote } from './context.js';
import { runCommand } from './run-command.js';

const stopping = new AbortController();

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  // The first signal cancels the work and cleans up; the second exits at once.
  process.on(name, () => (stopping.signal.aborted ? process.exit(EXIT.interrupted) : stopping.abort(name)));
}
process.stdout.on('error', () => stopping.abort('stdout'));
process.stderr.on('error', () => {});

// stdout carries results or the protocol, whatever a custom provider prints.
console.log = console.info = console.debug = console.error;

try {
  // MCP clients start us with no arguments, and should not wait for a parser of them.
  if (process.argv.length > 2) await (await import('./program.js')).createProgram(stopping.signal).parseAsync();
  else
    await runCommand(
      () => import('./commands/serve.js'),
      { overrides: [], input: {}, flags: {}, operands: [] },
      stopping.signal,
    );
} catch (error) {
  process.exitCode = report(error);
}
// A stalled look-up or a custom provider's timer must not keep us here once the output is out.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));

function report(error: unknown): number {
  // Commander has already printed its help, version or complaint.
  if (systemCode(error).startsWith('commander.')) return Object(error).exitCode === 0 ? EXIT.success : EXIT.failure;
  // A reader that has had enough, such as `head`, is no failure.
  if (stopping.signal.aborted) return stopping.signal.reason === 'stdout' ? EXIT.success : EXIT.interrupted;
  const { message, quote } = toWebError(error);
  note(message);
  noteQuote(quote);
  return EXIT.failure;
}
