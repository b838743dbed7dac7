import { resolve } from 'node:path';
import { milliseconds, printTable, quantile } from './support/measure.js';
import { callMany, startService } from './support/service-calls.js';
import { MAIN, Stage } from './support/stage.js';

const CALLS = 1000;

/** Many clients on a new HTTP service with an empty cache, and then on that of the checkout in `baseline`. */
export function run({ baseline }: { baseline?: string }): Promise<void> {
  return Stage.use(async (stage) => {
    const { origin } = await stage.site();
    const measure = async (main: string, calls: number) => {
      const service = await startService(stage, main, origin);
      const started = performance.now();
      const { times, wrong } = await callMany(service, `${origin}/generated/${CALLS}`, calls);
      const answering = performance.now() - started;
      const [cpu = 0, bytes = 0] = await service.metrics('process_cpu_seconds_total', 'process_resident_memory_bytes');
      // The shutdown counts, so that writes which were put off are paid for.
      const seconds = (answering + (await milliseconds(service.stop))) / 1000;
      return { seconds, row: [wrong, seconds, cpu, quantile(times, 0.5), quantile(times, 0.99), bytes / 1e6] };
    };
    // The clients and the site warm up first, or the first service would pay for that.
    await measure(MAIN, CALLS / 4);
    const ours = await measure(MAIN, CALLS);
    const theirs = baseline ? await measure(resolve(baseline, 'dist/cli/main.js'), CALLS) : undefined;
    printTable(
      [`${CALLS} calls`, 'Wrong', 'Seconds', 'CPU seconds', 'p50, ms', 'p99, ms', 'Resident MB'],
      [['webtrawl', ...ours.row], ...(theirs ? [['Baseline', ...theirs.row]] : [])],
    );
    if (theirs) console.log(`\nTime against the baseline: ${(ours.seconds / theirs.seconds).toFixed(2)}`);
  });
}
