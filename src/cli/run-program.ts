import { systemCode, toWebError } from '../core/errors.js';
import { EXIT, note, noteQuote } from './context.js';
import { type Host, runCommand } from './run-command.js';

/** Runs the command in `process.argv`, prints its failure if it has one, and sets the exit status. */
export async function runProgram(host: Host): Promise<void> {
  try {
    // MCP clients start us with no arguments, and should not wait for a parser of them.
    if (process.argv.length > 2) await (await import('./program.js')).createProgram(host).parseAsync();
    else
      await runCommand(
        () => import('./commands/serve.js'),
        { overrides: [], input: {}, flags: {}, operands: [] },
        host,
      );
  } catch (error) {
    process.exitCode = report(error, host.signal);
  }
}

function report(error: unknown, signal: AbortSignal): number {
  // Commander has already printed its help, version or complaint.
  if (systemCode(error).startsWith('commander.')) return Object(error).exitCode === 0 ? EXIT.success : EXIT.failure;
  // A reader that has had enough, such as `head`, is no failure.
  if (signal.aborted) return signal.reason === 'stdout' ? EXIT.success : EXIT.interrupted;
  const { message, quote } = toWebError(error);
  note(message);
  noteQuote(quote);
  return EXIT.failure;
}
