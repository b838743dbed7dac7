import { once } from 'node:events';
import { PERSISTENCE_WARNING } from '../../api/redis/store.js';
import { Runtime } from '../../api/runtime.js';
import { WebError } from '../../core/errors.js';
import { log } from '../../core/log.js';
import { JOBS_AT_ONCE, type JobProcessor } from '../../crawl/executor.js';
import { type CommandContext, EXIT, parseFlags } from '../context.js';

const CONCURRENCY = {
  concurrency: { type: 'integer', description: '', default: JOBS_AT_ONCE, min: 1, max: 1000 },
} as const;

export async function run({ settings, flags, signal }: CommandContext): Promise<number> {
  const { concurrency } = parseFlags(CONCURRENCY, { concurrency: flags.concurrency });
  const runtime = new Runtime(settings, { hasManyUsers: true });
  const processJob: JobProcessor = async (job, stop) => {
    const result = await runtime.processJob(job, stop);
    if (result.kind === 'failure' && result.failure.code === 'blocked') log({ refusals: [result.failure.message] });
    return result;
  };
  try {
    if (!runtime.redis) {
      throw new WebError('not_configured', 'A worker takes its jobs from Redis. Set redisUrl or WEBTRAWL_REDIS_URL.');
    }
    const onError = (message: string): void => log({ event: 'redis', message });
    const drain = await runtime.redis.startWorker({ processJob, concurrency, onError });
    if (await runtime.redis.mayPersist()) log({ event: 'warning', message: PERSISTENCE_WARNING });
    log({ event: 'ready', concurrency });
    if (!signal.aborted) await once(signal, 'abort');
    log({ event: 'draining' });
    await drain();
    return EXIT.success;
  } finally {
    await runtime.close();
  }
}
