import type { Redis } from 'ioredis';
import { SNAPSHOT_SECONDS } from '../../fetch/cache/cache.js';
import { CACHE_FORMAT, type Store } from '../../fetch/cache/store.js';
import { PREFIX, type RedisConnection } from './connection.js';

/** Snapshots and cursors that every replica can see. While Redis is down, each replica has its own. */
export class RedisStore implements Store {
  constructor(private readonly connection: RedisConnection) {}

  async get(key: string): Promise<Buffer | undefined> {
    const bytes = this.connection.shared().then((redis) => redis.getBuffer(nameOf(key)));
    return (await bytes.catch(() => undefined)) ?? undefined;
  }

  async put(key: string, bytes: Buffer, isConfidential = false): Promise<void> {
    const written = this.connection.shared().then(async (redis) => {
      // An older entry would hide the one in this replica's memory.
      if (isConfidential && (await mayPersist(redis))) await redis.del(nameOf(key));
      else await redis.set(nameOf(key), bytes, 'EX', SNAPSHOT_SECONDS);
    });
    await written.catch(() => {});
  }
}

function nameOf(key: string): string {
  return `${PREFIX}:snapshot:v${CACHE_FORMAT}:${key}`;
}

export const PERSISTENCE_WARNING =
  'Redis saves to its disk, or hides its settings, so replicas do not share snapshots of no-store pages and of pages read with credentials. URLs and other snapshots reach that disk. Give it appendonly no and save "".';

/** Whether Redis may write what it holds to its disk. Managed services often refuse CONFIG, which counts as yes. */
export async function mayPersist(redis: Redis): Promise<boolean> {
  const setting = async (name: string): Promise<unknown> =>
    Object.values((await redis.config('GET', name)) as object).at(-1);
  const [appendOnly, save] = await Promise.all([setting('appendonly'), setting('save')]).catch(() => []);
  return appendOnly !== 'no' || save !== '';
}
