import type { Redis } from 'ioredis';
import { PREFIX } from './connection.js';

/** Jobs and results change shape only together with this name, so releases that differ never share a queue. */
export const QUEUE = 'crawl-v4';
export const HEARTBEAT_MILLISECONDS = 1000;

const REGISTRY = `${PREFIX}:${QUEUE}-workers`;
const ABSENT_MILLISECONDS = 5000;

export function resultsKey(crawl: string): string {
  return `${PREFIX}:results:${crawl}`;
}

async function redisNow(redis: Redis): Promise<number> {
  const [seconds, microseconds] = await redis.time();
  return Number(seconds) * 1000 + Number(microseconds) / 1000;
}

// Workers register themselves, since managed Redis services often lack the CLIENT LIST that BullMQ would use.

export async function registerWorker(redis: Redis, worker: string, concurrency: number): Promise<void> {
  const now = await redisNow(redis);
  await redis
    .multi()
    .zadd(REGISTRY, now + ABSENT_MILLISECONDS, `${concurrency} ${worker}`)
    .zremrangebyscore(REGISTRY, 0, now)
    .pexpire(REGISTRY, ABSENT_MILLISECONDS)
    .exec();
}

export async function unregisterWorker(redis: Redis, worker: string, concurrency: number): Promise<void> {
  await redis.zrem(REGISTRY, `${concurrency} ${worker}`);
}

/** How many jobs each running worker does at once. */
export async function runningWorkers(redis: Redis): Promise<number[]> {
  const members = await redis.zrangebyscore(REGISTRY, await redisNow(redis), '+inf');
  return members.map((member) => Number.parseInt(member, 10));
}
