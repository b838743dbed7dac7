import { JobRunner, type JobWatcher } from '../../api/jobs/runner.js';
import type { JobList, JobProgress, StoredJob } from '../../api/jobs/store.js';
import { runtimeOf } from '../../api/runtime-of.js';
import type { Web } from '../../api/types.js';
import { type Failure, toWebError } from '../../core/errors.js';
import { RestError } from '../failure.js';
import { readFields } from '../fields.js';
import type { RestCall, RestRoute } from '../route.js';
import { spellForRest, toWarning } from '../wording.js';
import type { PageFailure } from './work.js';

type Kind = JobProgress['kind'];

export interface RestJobWatcher extends JobWatcher {
  onFailure(failure: Failure): void;
}

const PATHS: Record<Kind, string> = { crawl: '/v2/crawl', batch: '/v2/batch/scrape' };
/** The documents in one reply, unless its first is larger. */
const REPLY_BYTES = 2_000_000;
/** Clients do not page a job's errors. */
const ERRORS_BYTES = 10_000_000;
const SKIP_FIELD = { type: 'integer', description: 'Documents already taken', min: 0, default: 0 } as const;

/** The endpoints of crawl and batch jobs. */
export class RestJobs {
  readonly routes: RestRoute[] = (['crawl', 'batch'] as const).flatMap((kind): RestRoute[] => [
    { method: 'POST', path: PATHS[kind], run: (call) => this.#start(kind, call) },
    { method: 'GET', path: `${PATHS[kind]}/:id`, run: (call) => this.#status(call) },
    { method: 'GET', path: `${PATHS[kind]}/:id/errors`, run: (call) => this.#errors(call) },
    { method: 'DELETE', path: `${PATHS[kind]}/:id`, run: (call) => this.#cancel(call) },
  ]);
  #runner: Promise<JobRunner> | undefined;

  constructor(
    private readonly web: Web,
    private readonly watcher: RestJobWatcher,
  ) {}

  async close(): Promise<void> {
    await (await this.#runner)?.close();
  }

  /** A failure of Redis is the service's own and may pass, so its status tells a client to retry. */
  async #withRunner<Value>(work: (runner: JobRunner) => Promise<Value>): Promise<Value> {
    this.#runner ??= runtimeOf(this.web).then(({ jobStore }) => new JobRunner(jobStore, this.watcher));
    return this.#runner.then(work).catch((thrown: unknown) => {
      const error = toWebError(thrown);
      throw error.code === 'connection' ? new RestError(503, error.message, error.code) : error;
    });
  }

  async #start(kind: Kind, { body, baseUrl }: RestCall): Promise<unknown> {
    const [{ batchWork, crawlWork }, runtime] = await Promise.all([import('./work.js'), runtimeOf(this.web)]);
    const work = (kind === 'crawl' ? crawlWork : batchWork)(runtime, body, this.watcher.onFailure);
    const warning = toWarning(work.warnings());
    const id = await this.#withRunner((runner) => runner.start(work));
    const invalidURLs = 'invalidURLs' in work ? work.invalidURLs : undefined;
    return { success: true, id, url: `${baseUrl}${PATHS[kind]}/${id}`, invalidURLs, ...warning };
  }

  async #status({ id, query, baseUrl }: RestCall): Promise<unknown> {
    const { skip } = readFields({ skip: SKIP_FIELD }, Object.fromEntries(query)).values;
    // The job is read first, so that a reply which says it has ended leads to all of its documents.
    const { kind, ending, pages, total, expiresAt, warnings } = await this.#find(id);
    const data = (await this.#items(id, 'pages', skip, REPLY_BYTES)).slice(0, Math.max(0, pages - skip));
    const taken = skip + data.length;
    return {
      success: true,
      status: ending?.status ?? 'scraping',
      total: Math.max(pages, total),
      completed: pages,
      creditsUsed: 0,
      expiresAt: new Date(expiresAt).toISOString(),
      next: taken < pages ? `${baseUrl}${PATHS[kind]}/${id}?skip=${taken}` : null,
      error: ending?.error && spellForRest(ending.error),
      ...toWarning(warnings),
      data,
    };
  }

  async #errors({ id }: RestCall): Promise<unknown> {
    const { ending } = await this.#find(id);
    const failures = await this.#items<PageFailure>(id, 'failures', 0, ERRORS_BYTES);
    const hasMore = (await this.#items(id, 'failures', failures.length, 0)).length > 0;
    const isDisallowed = ({ code, retryable }: Failure): boolean => code === 'robots' && !retryable;
    const errors = failures
      .filter((failure) => !isDisallowed(failure))
      .map(({ url, timestamp, code, message }, at) => ({
        id: `${at}`,
        timestamp,
        url,
        code,
        error: spellForRest(message),
      }));
    // The official SDK drops a status reply's `error`, so the cause of a failed job is listed here too.
    if (ending?.error && !failures.some(({ message }) => message === ending.error)) {
      const timestamp = new Date().toISOString();
      errors.push({
        id: 'job',
        timestamp,
        url: '',
        code: ending.code ?? 'cancelled',
        error: spellForRest(ending.error),
      });
    }
    const robotsBlocked = failures.filter(isDisallowed).map(({ url }) => url);
    const cut = hasMore ? [`Only the first ${failures.length} failures are listed.`] : [];
    return { success: true, errors, robotsBlocked, ...toWarning(cut) };
  }

  async #cancel({ id }: RestCall): Promise<unknown> {
    await this.#find(id);
    if (await this.#withRunner((runner) => runner.cancel(id))) return { success: true, status: 'cancelled' };
    throw new RestError(409, 'The job has already ended, so there is nothing to cancel. GET gives its pages.');
  }

  async #find(id: string): Promise<StoredJob> {
    const job = await this.#withRunner((runner) => runner.read(id));
    if (job) return job;
    throw new RestError(
      404,
      'No job has this id. A job is kept for an hour, and may be lost in a restart. Start it again.',
    );
  }

  async #items<Item>(id: string, list: JobList, skip: number, bytes: number): Promise<Item[]> {
    const items = await this.#withRunner(({ store }) => store.items(id, list, skip, bytes));
    return items.map((item) => JSON.parse(item.toString()));
  }
}
