import type { Redis } from 'ioredis';

export const PERSISTENCE_WARNING =
  'Redis saves to its disk, or hides its settings, so replicas do not share snapshots of no-store pages and of pages read with credentials. URLs and other snapshots reach that disk. Give it appendonly no and save "".';

/** Whether Redis may write what it holds to its disk. Managed services often refuse CONFIG, which counts as yes. */
export async function mayPersist(redis: Redis): Promise<boolean> {
  const setting = async (name: string): Promise<unknown> =>
    Object.values((await redis.config('GET', name)) as object).at(-1);
  const [appendOnly, save] = await Promise.all([setting('appendonly'), setting('save')]).catch(() => []);
  return appendOnly !== 'no' || save !== '';
}
