import { fork } from 'node:child_process';
import { abortError, fromFailure, WebError } from '../../core/errors.js';
import { MemoryRateLimiter } from '../../core/memory-rate-limiter.js';
import { threadEntry } from '../../core/package-files.js';
import type { Page } from '../../core/page.js';
import type { TaskOptions } from '../../core/workers/pool.js';
import { type AnydocJob, type AnydocReply, MAX_PROCESSES } from './protocol.js';

const permits = new MemoryRateLimiter();

/** Settles only once the process is gone, so that a permit counts a live process. */
function runProcess(job: AnydocJob, signal: AbortSignal): Promise<Page> {
  return new Promise((resolve, reject) => {
    const child = fork(threadEntry('formats/anydoc/child'), {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      signal,
      killSignal: 'SIGKILL',
    });
    let reply: AnydocReply | undefined;
    child.once('message', (message: AnydocReply) => {
      reply = message;
      child.kill('SIGKILL');
    });
    child.on('error', (cause) => {
      if (child.pid !== undefined) return;
      const message = `Could not start a process to read this ${job.format} file. Try again.`;
      reject(new WebError('internal', message, { retryable: true, cause }));
    });
    child.once('exit', (status, killedBy) => {
      if (reply) return 'page' in reply ? resolve(reply.page) : reject(fromFailure(reply.failure));
      const message = `The reader crashed on this ${job.format} file (${killedBy ?? `exit status ${status}`}), which may be broken. Look for another copy, or a PDF version.`;
      reject(signal.aborted ? abortError(signal) : new WebError('bad_response', message));
    });
    if (child.connected) child.send(job);
  });
}

/** Reads a file in a process of its own. Call it on the main thread: a thread that is ended cannot reap its children. */
export async function runAnydoc(job: AnydocJob, { signal, queued }: TaskOptions): Promise<Page> {
  const turn = permits.take('anydoc', { concurrency: MAX_PROCESSES, interval: 0 }, signal);
  const release = await (queued?.time(turn) ?? turn);
  return runProcess(job, signal).finally(release);
}
