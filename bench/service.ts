import { resolve } from 'node:path';
import { medians, milliseconds, printTable, quantile } from './support/measure.js';
import { callMany, startService } from './support/service-calls.js';
import { MAIN, Stage } from './support/stage.js';

const CALLS = 1000;
const ROUNDS = 3;

/** Many clients on a new HTTP service with an empty cache, in turns with that of the checkout in `baseline`. A row is the median round. */
export function run({ baseline }: { baseline?: string }): Promise<void> {
  return Stage.use(async (stage) => {
    const { origin } = await stage.site();
    const measure = async (main: string, calls: number) => {
      const service = await startService(stage, main, origin);
      const started = performance.now();
      const { times, wrong } = await callMany(service, `${origin}/generated/${CALLS}`, calls);
      if (wrong > 0) throw new Error(`${main} answered ${wrong} calls wrongly.`);
      const answering = performance.now() - started;
      const [cpu = 0, bytes = 0] = await service.metrics('process_cpu_seconds_total', 'process_resident_memory_bytes');
      // The shutdown counts, so that writes which were put off are paid for.
      const seconds = (answering + (await milliseconds(service.stop))) / 1000;
      return { seconds, row: [seconds, cpu, quantile(times, 0.5), quantile(times, 0.99), bytes / 1e6] };
    };
    // The clients and the site warm up first, or the first service would pay for that.
    await measure(MAIN, CALLS / 4);
    const programs = [MAIN, ...(baseline ? [resolve(baseline, 'dist/cli/main.js')] : [])];
    const rows = new Map<number, number[]>();
    const time = (main: string) => async (): Promise<number> => {
      const { seconds, row } = await measure(main, CALLS);
      rows.set(seconds, row);
      return seconds;
    };
    const [ours = 0, theirs] = await medians(ROUNDS, ...programs.map(time));
    printTable(
      [`${CALLS} calls`, 'Seconds', 'CPU seconds', 'p50, ms', 'p99, ms', 'Resident MB'],
      [['webtrawl', ...(rows.get(ours) ?? [])], ...(theirs ? [['Baseline', ...(rows.get(theirs) ?? [])]] : [])],
    );
    if (theirs) console.log(`\nTime against the baseline: ${(ours / theirs).toFixed(2)}`);
  });
}
