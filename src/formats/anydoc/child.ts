// The entry of the process that reads one file. The library works on another thread, so these handlers run meanwhile.

import { toWebError, WebError } from '../../core/errors.js';
import { byteSize } from '../../core/text.js';
import { type AnydocJob, type AnydocReply, MAX_MEMORY_BYTES } from './protocol.js';
import { readWithAnydoc } from './read.js';

const MEMORY_CHECK_MILLISECONDS = 50;

function send(reply: AnydocReply): void {
  process.send?.(reply);
}

function fail(error: unknown): void {
  send({ failure: toWebError(error).toJSON() });
}

// The parent has died. `process.exit` would wait for the native call to return.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.once('message', (job: AnydocJob) => {
  setInterval(() => {
    if (process.memoryUsage.rss() <= MAX_MEMORY_BYTES) return;
    const message = `This ${job.format} file needs over ${byteSize(MAX_MEMORY_BYTES)} of memory to read. Look for a smaller version.`;
    fail(new WebError('too_large', message));
  }, MEMORY_CHECK_MILLISECONDS).unref();
  readWithAnydoc(job).then((page) => send({ page }), fail);
});
