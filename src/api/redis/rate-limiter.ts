import { randomUUID } from 'node:crypto';
import { sleep } from '../../core/abort.js';
import { MemoryRateLimiter } from '../../core/memory-rate-limiter.js';
import type { RateLimit, RateLimiter } from '../../core/rate-limiter.js';
import { PREFIX, type RedisConnection } from './connection.js';

/** A permit expires unless renewed, so that a killed process holds up a host only this long. */
const LEASE_MILLISECONDS = 6000;
const POLL_MILLISECONDS = 15;
const LONGEST_POLL_MILLISECONDS = 500;

// Redis's clock is the only one that all machines share.
const NOW = `local time = redis.call('TIME') local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

/** KEYS: holders, pause. ARGV: permit, concurrency, interval, lease. Gives 0, or the milliseconds to wait. */
const TAKE = `${NOW}
local wait = redis.call('PTTL', KEYS[2])
if wait >= 0 then return wait + 1 end
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now)
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return ${POLL_MILLISECONDS} end
redis.call('ZADD', KEYS[1], now + ARGV[4], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[4])
if tonumber(ARGV[3]) > 0 then redis.call('SET', KEYS[2], 1, 'PX', ARGV[3]) end
return 0`;

/** KEYS: holders. ARGV: permit, lease. */
const RENEW = `${NOW}
redis.call('ZADD', KEYS[1], 'XX', now + ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])`;

/** KEYS: pause. ARGV: milliseconds. */
const PAUSE = `if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;

/** One rate limit for all machines. Each also limits itself, which is all that is left while Redis is down. */
export class RedisRateLimiter implements RateLimiter {
  readonly #local = new MemoryRateLimiter();

  constructor(private readonly connection: RedisConnection) {}

  async take(key: string, limit: RateLimit, signal: AbortSignal): Promise<() => void> {
    const releaseLocal = await this.#local.take(key, limit, signal);
    const permit = randomUUID();
    const [holders, pause] = redisKeys(key);
    const settings = [Math.min(limit.concurrency, 1e6), Math.ceil(limit.interval * 1000), LEASE_MILLISECONDS];
    try {
      for (let wait = 1; wait > 0; ) {
        wait = Number(await this.#run(TAKE, [holders, pause], [permit, ...settings]));
        if (wait > 0) await sleep(Math.min(wait, LONGEST_POLL_MILLISECONDS), signal);
      }
    } catch (error) {
      releaseLocal();
      throw error;
    }
    const renew = (): Promise<unknown> => this.#run(RENEW, [holders], [permit, LEASE_MILLISECONDS]);
    const renewal = setInterval(renew, LEASE_MILLISECONDS / 3).unref();
    return () => {
      clearInterval(renewal);
      void this.#run(`redis.call('ZREM', KEYS[1], ARGV[1])`, [holders], [permit]).then(releaseLocal);
    };
  }

  async pause(key: string, seconds: number): Promise<void> {
    await this.#local.pause(key, seconds);
    if (seconds > 0) await this.#run(PAUSE, [redisKeys(key)[1]], [Math.ceil(seconds * 1000)]);
  }

  #run(script: string, keys: string[], values: (string | number)[]): Promise<unknown> {
    const result = this.connection.shared().then((redis) => redis.eval(script, keys.length, ...keys, ...values));
    return result.catch(() => 0);
  }
}

function redisKeys(key: string): [holders: string, pause: string] {
  return [`${PREFIX}:turns:${key}`, `${PREFIX}:pause:${key}`];
}
