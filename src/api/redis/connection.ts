import { once } from 'node:events';
import type * as BullMq from 'bullmq';
import type { Redis, RedisOptions } from 'ioredis';
import { messageOf, systemCode, WebError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';

export const PREFIX = 'webtrawl';

const CONNECT_MILLISECONDS = 3000;
const COMMAND_MILLISECONDS = 3000;

/** The way to the operator's Redis. Connections keep reconnecting, and commands fail at once while they are down. */
export class RedisConnection {
  readonly #url: string;
  readonly #connections = new Set<Redis>();
  #shared: Promise<Redis> | undefined;
  #lastError: unknown;
  #isClosed = false;

  constructor(url: string) {
    this.#url = url;
  }

  /** The connection for commands that do not block. */
  shared(): Promise<Redis> {
    this.#shared ??= this.open();
    return this.#shared;
  }

  /** A connection of its own, once its first attempt to connect has ended either way. */
  async open(options: RedisOptions = {}): Promise<Redis> {
    const { Redis } = await import('ioredis').catch(explainMissing);
    if (this.#isClosed)
      throw new WebError('cancelled', 'The connection to Redis was closed. Call createWeb for a new one.');
    const redis = new Redis(this.#url, {
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      connectTimeout: CONNECT_MILLISECONDS,
      commandTimeout: COMMAND_MILLISECONDS,
      retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
      ...options,
    } as RedisOptions & { replyMapping?: undefined });
    this.#connections.add(redis);
    redis.on('error', (error) => {
      this.#lastError = error;
    });
    await once(redis, 'ready', { signal: AbortSignal.timeout(CONNECT_MILLISECONDS) }).catch(() => {});
    return redis;
  }

  release(redis: Redis): void {
    this.#connections.delete(redis);
    redis.disconnect();
  }

  /** Names the host alone: the URL may hold a password. */
  failure(error: unknown): WebError {
    if (error instanceof WebError) return error;
    const cause = this.#lastError ?? error;
    const reason = systemCode(cause) || oneLine(messageOf(cause), 100);
    return new WebError(
      'connection',
      `Redis at ${new URL(this.#url).host} cannot be reached (${reason}). Start it, or correct the redisUrl setting.`,
    );
  }

  close(): void {
    this.#isClosed = true;
    for (const redis of this.#connections) this.release(redis);
  }
}

/** ioredis and BullMQ would take the default install past its size, so they are optional peers. */
function explainMissing(error: unknown): never {
  if (systemCode(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
  throw new WebError(
    'not_configured',
    'The redisUrl setting needs two packages that are not installed. Run "npm install bullmq@6 ioredis@6" beside webtrawl.',
  );
}

export function loadBullMq(): Promise<typeof BullMq> {
  return import('bullmq').catch(explainMissing);
}
