import { SNAPSHOT_SECONDS } from '../../fetch/cache/cache.js';
import { CACHE_FORMAT, type Store } from '../../fetch/cache/store.js';
import { PREFIX, type RedisConnection } from './connection.js';
import { mayPersist } from './persistence.js';

/** Snapshots and cursors that every replica can see. While Redis is down, each replica has its own. */
export class RedisStore implements Store {
  readonly #connection: RedisConnection;

  constructor(connection: RedisConnection) {
    this.#connection = connection;
  }

  async get(key: string): Promise<Buffer | undefined> {
    const bytes = this.#connection.shared().then((redis) => redis.getBuffer(nameOf(key)));
    return (await bytes.catch(() => undefined)) ?? undefined;
  }

  async put(key: string, bytes: Buffer, isConfidential = false): Promise<void> {
    const written = this.#connection.shared().then(async (redis) => {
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
