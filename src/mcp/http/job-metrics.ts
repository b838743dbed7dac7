import { Counter, Gauge } from 'prom-client';
import { log } from '../../core/log.js';
import type { RestJobWatcher } from '../../rest/jobs/routes.js';
import type { CallMetrics } from './call-metrics.js';

/** Counts and logs the crawl and batch jobs that this process runs. The log has no id, since an id opens a job's pages. */
export function jobMetrics(calls: CallMetrics): RestJobWatcher {
  const registers = [calls.registry];
  const running = new Gauge({ name: 'webtrawl_jobs_running', help: 'Crawl and batch jobs now running', registers });
  const ended = new Counter({
    name: 'webtrawl_jobs_total',
    help: 'Jobs that have ended, by status',
    labelNames: ['kind', 'status'],
    registers,
  });
  const pages = new Counter({
    name: 'webtrawl_job_pages_total',
    help: 'Pages of the jobs that have ended, by outcome: ok or failed',
    labelNames: ['outcome'],
    registers,
  });
  return {
    onStart: () => running.inc(),
    onFailure({ code, message }) {
      if (code !== 'blocked') return;
      calls.countRefusal();
      log({ refusals: [message] });
    },
    onEnd(kind, status, stored) {
      running.dec();
      ended.inc({ kind, status });
      pages.inc({ outcome: 'ok' }, stored.pages);
      pages.inc({ outcome: 'failed' }, stored.failures);
      log({ event: 'job', kind, status, ...stored });
    },
  };
}
