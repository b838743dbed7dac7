import { EventEmitter, once } from 'node:events';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { type Failure, WebError } from '../../core/errors.js';
import { log } from '../../core/log.js';
import { parseUrl } from '../../net/guard/url.js';
import { failureResult, type Tool, type ToolContext, type ToolResult } from '../tools/tool.js';

const MAX_LOGGED_REFUSALS = 10;

/** Bounds, counts and logs the service's tool calls. */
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
    return { ...tool, handler: (input, context = {}) => this.#call(tool, input, context) };
  }

  async idle(): Promise<void> {
    if (this.#running > 0) await once(this.#events, 'idle');
  }

  async #call(tool: Tool, input: unknown, caller: ToolContext): Promise<ToolResult> {
    const failures: Failure[] = [];
    const context = { ...caller, onFailure: (failure: Failure) => failures.push(failure) };
    const stopTimer = this.#seconds.startTimer({ tool: tool.name });
    const result =
      this.#running < this.maxCalls ? await this.#run(tool, input, context) : failureResult(busy(), context);

    const outcome = result.isError ? failures.at(-1)?.code : 'ok';
    const refusals = failures.filter(({ code }) => code === 'blocked').map(({ message }) => message);
    this.#finished.inc({ tool: tool.name, outcome });
    this.#refusals.inc(refusals.length);
    log({
      tool: tool.name,
      host: hostIn(input),
      outcome,
      ms: Math.round(stopTimer() * 1000),
      characters: result.content[0].text.length,
      refusals: refusals.length > 0 ? refusals.slice(0, MAX_LOGGED_REFUSALS) : undefined,
    });
    return result;
  }

  async #run(tool: Tool, input: unknown, context: ToolContext): Promise<ToolResult> {
    this.#inFlight.set(++this.#running);
    try {
      return await tool.handler(input, context);
    } finally {
      this.#inFlight.set(--this.#running);
      if (this.#running === 0) this.#events.emit('idle');
    }
  }
}

function busy(): WebError {
  return new WebError('rate_limited', 'The service is busy with other calls. Retry in a second or two.');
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
