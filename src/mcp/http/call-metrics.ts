import { EventEmitter, once } from 'node:events';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { type Failure, toWebError, WebError } from '../../core/errors.js';
import { log } from '../../core/log.js';
import { parseUrl } from '../../net/guard/url.js';
import { failureResult, type Tool } from '../tools/tool.js';

const MAX_LOGGED_REFUSALS = 10;

type Work<Result> = (onFailure: (failure: Failure) => void) => Promise<Result>;
type Ending = { isError?: boolean; characters: number };

/** Bounds, counts and logs the service's tool calls and REST calls. */
export class CallMetrics {
  readonly registry = new Registry();
  readonly #events = new EventEmitter();
  #running = 0;

  readonly #finished = new Counter({
    name: 'webtrawl_calls_total',
    help: 'Tool calls, by outcome: ok or an error code',
    labelNames: ['tool', 'outcome'],
    registers: [this.registry],
  });
  readonly #seconds = new Histogram({
    name: 'webtrawl_call_seconds',
    help: 'How long tool calls took',
    labelNames: ['tool'],
    buckets: [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 50],
    registers: [this.registry],
  });
  readonly #refusals = new Counter({
    name: 'webtrawl_guard_refusals_total',
    help: 'URLs that the guard refused',
    registers: [this.registry],
  });
  readonly #inFlight = new Gauge({
    name: 'webtrawl_calls_in_flight',
    help: 'Tool calls now running',
    registers: [this.registry],
  });

  constructor(private readonly maxCalls: number) {
    collectDefaultMetrics({ register: this.registry });
  }

  watch(tool: Tool): Tool {
    const handler: Tool['handler'] = (input, context = {}) =>
      this.#call(
        tool.name,
        input,
        (onFailure) => tool.handler(input, { ...context, onFailure }),
        ({ isError, content }) => ({ isError, characters: content[0].text.length }),
      ).catch((error: unknown) => failureResult(toWebError(error), context));
    return { ...tool, handler };
  }

  /** Runs a REST call, whose `work` gives the text of the reply or throws. */
  measure(name: string, input: unknown, work: Work<string>): Promise<string> {
    return this.#call(name, input, work, (text) => ({ characters: text.length }));
  }

  /** For a URL that the guard refused outside any call. */
  countRefusal(): void {
    this.#refusals.inc();
  }

  async idle(): Promise<void> {
    if (this.#running > 0) await once(this.#events, 'idle');
  }

  async #call<Result>(
    tool: string,
    input: unknown,
    work: Work<Result>,
    describe: (result: Result) => Ending,
  ): Promise<Result> {
    const failures: Failure[] = [];
    const stopTimer = this.#seconds.startTimer({ tool });
    const record = ({ isError, characters }: Ending): void => {
      const outcome = isError ? failures.at(-1)?.code : 'ok';
      const refusals = failures.filter(({ code }) => code === 'blocked').map(({ message }) => message);
      this.#finished.inc({ tool, outcome });
      this.#refusals.inc(refusals.length);
      log({
        tool,
        host: hostIn(input),
        outcome,
        ms: Math.round(stopTimer() * 1000),
        characters,
        refusals: refusals.length > 0 ? refusals.slice(0, MAX_LOGGED_REFUSALS) : undefined,
      });
    };
    try {
      const result = await this.#run(() => work((failure) => failures.push(failure)));
      record(describe(result));
      return result;
    } catch (thrown) {
      const error = toWebError(thrown);
      failures.push(error);
      record({ isError: true, characters: error.message.length });
      throw error;
    }
  }

  async #run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#running >= this.maxCalls) throw busy();
    this.#inFlight.set(++this.#running);
    try {
      return await work();
    } finally {
      this.#inFlight.set(--this.#running);
      if (this.#running === 0) this.#events.emit('idle');
    }
  }
}

function busy(): WebError {
  return new WebError('rate_limited', 'The service is busy with other calls. Retry in a second or two.', {
    retryAfter: 1,
  });
}

/** Paths and queries can hold secrets, so the log has the host alone. */
function hostIn(input: unknown): string | undefined {
  const { url } = Object(input);
  try {
    return typeof url === 'string' ? parseUrl(url).host : undefined;
  } catch {
    return undefined;
  }
}
