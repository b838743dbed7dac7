// Redis never sees a job's id. Its keys are named by a hash of the id, and its values are encrypted with another, so
// any replica can answer a client that brings the id, while Redis's disk holds no text of a page.
import { createHash } from 'node:crypto';
import {
  JOB_LIMITS,
  type JobEnding,
  type JobList,
  type JobProgress,
  type JobStore,
  ROOM_TO_START,
  type StoredJob,
} from '../jobs/store.js';
import { PREFIX, type RedisConnection } from './connection.js';
import { sealWithSecret, unsealWithSecret } from './sealing.js';

/** Stored jobs change shape only together with this name. */
const JOBS = `${PREFIX}:jobs-v1`;
/** A job that is not renewed for this long has lost its replica. */
const LEASE_MILLISECONDS = 10_000;

/** Every script has these keys. `expiries` and `sizes` list all jobs, and `sizes` has their sum under `all`. */
const KEY_NAMES = `local job, lease, expiries, sizes, list = unpack(KEYS)`;
const IS_RUNNING = `(redis.call('EXISTS', job) == 1 and redis.call('HEXISTS', job, 'ending') == 0)`;
const COUNT_BYTES = `local now = redis.call('TIME')[1] * 1000
for _, expired in ipairs(redis.call('ZRANGEBYSCORE', expiries, 0, now)) do
  redis.call('HINCRBY', sizes, 'all', 0 - (redis.call('HGET', sizes, expired) or 0))
  redis.call('HDEL', sizes, expired)
  redis.call('ZREM', expiries, expired)
end
local bytes = tonumber(redis.call('HGET', sizes, 'all') or 0)`;

/** ARGV: progress, most jobs, most bytes, lifetime. */
const CREATE = `${COUNT_BYTES}
if redis.call('ZCARD', expiries) >= tonumber(ARGV[2]) or bytes > tonumber(ARGV[3]) then return 0 end
redis.call('HSET', job, 'progress', ARGV[1])
redis.call('ZADD', expiries, now + ARGV[4], job)
redis.call('HSET', sizes, job, 0)
for _, key in ipairs({ job, expiries, sizes }) do redis.call('PEXPIRE', key, ARGV[4]) end
redis.call('SET', lease, 1, 'PX', ${LEASE_MILLISECONDS})
return 1`;

/** ARGV: progress. */
const RENEW = `if not ${IS_RUNNING} then return 0 end
redis.call('HSET', job, 'progress', ARGV[1])
redis.call('SET', lease, 1, 'PX', ${LEASE_MILLISECONDS})
return 1`;

/** ARGV: index, item, most bytes. A list that is too short has lost items in a restart of Redis. */
const APPEND = `local length = redis.call('LLEN', list)
if not ${IS_RUNNING} or length < tonumber(ARGV[1]) then return 'ended' end
if length > tonumber(ARGV[1]) then return 'added' end
${COUNT_BYTES}
if bytes + #ARGV[2] > tonumber(ARGV[3]) then return 'full' end
redis.call('RPUSH', list, ARGV[2])
redis.call('PEXPIRE', list, redis.call('PTTL', job))
if redis.call('HEXISTS', sizes, job) == 1 then
  redis.call('HINCRBY', sizes, job, #ARGV[2])
  redis.call('HINCRBY', sizes, 'all', #ARGV[2])
end
return 'added'`;

/** ARGV: ending. */
const END = `if not ${IS_RUNNING} then return 0 end
return redis.call('HSET', job, 'ending', ARGV[1])`;

const READ = `local fields = redis.call('HMGET', job, 'progress', 'ending')
return { fields[1], fields[2], redis.call('EXISTS', lease), redis.call('LLEN', list) }`;

/** ARGV: skip, bytes. */
const ITEMS = `local items, room = {}, tonumber(ARGV[2])
while true do
  local item = redis.call('LINDEX', list, ARGV[1] + #items)
  if not item or (#items > 0 and #item > room) then return items end
  items[#items + 1] = item
  room = room - #item
end`;

/** Jobs that every replica can see. */
export class RedisJobStore implements JobStore {
  constructor(private readonly connection: RedisConnection) {}

  async create(id: string, progress: JobProgress): Promise<boolean> {
    const { kept, bytesInAll, milliseconds } = JOB_LIMITS;
    return (
      (await this.#run(CREATE, id, [sealJson(progress, id), kept, bytesInAll - ROOM_TO_START, milliseconds])) === 1
    );
  }

  async renew(id: string, progress: JobProgress): Promise<boolean> {
    return (await this.#run(RENEW, id, [sealJson(progress, id)])) === 1;
  }

  async append(id: string, list: JobList, index: number, item: Buffer): Promise<'added' | 'full' | 'ended'> {
    const reply = await this.#run(APPEND, id, [index, sealWithSecret(item, id), JOB_LIMITS.bytesInAll], list);
    return String(reply) as 'added' | 'full' | 'ended';
  }

  async end(id: string, ending: JobEnding): Promise<boolean> {
    return (await this.#run(END, id, [sealJson(ending, id)])) === 1;
  }

  async read(id: string): Promise<StoredJob | undefined> {
    type Reply = [progress: Buffer | null, ending: Buffer | null, leases: number, pages: number];
    const [progress, ending, leases, pages] = (await this.#run(READ, id, [])) as Reply;
    if (!progress) return undefined;
    return {
      ...unsealJson<JobProgress>(progress, id),
      ending: ending ? unsealJson<JobEnding>(ending, id) : undefined,
      isAbandoned: !ending && leases === 0,
      pages,
    };
  }

  async items(id: string, list: JobList, skip: number, bytes: number): Promise<Buffer[]> {
    const items = (await this.#run(ITEMS, id, [skip, bytes], list)) as Buffer[];
    return items.map((item) => unsealWithSecret(item, id));
  }

  async #run(script: string, id: string, values: (Buffer | number)[], list: JobList = 'pages'): Promise<unknown> {
    const job = `${JOBS}:${createHash('sha256').update(`name ${id}`).digest('hex')}`;
    const keys = [job, `${job}:lease`, `${JOBS}:expiries`, `${JOBS}:sizes`, `${job}:${list}`];
    const redis = await this.connection.shared();
    return redis
      .callBuffer('EVAL', `${KEY_NAMES}\n${script}`, keys.length, ...keys, ...values)
      .catch((error: unknown) => Promise.reject(this.connection.failure(error)));
  }
}

function sealJson(value: JobProgress | JobEnding, id: string): Buffer {
  return sealWithSecret(Buffer.from(JSON.stringify(value)), id);
}

function unsealJson<Value>(sealed: Buffer, id: string): Value {
  return JSON.parse(unsealWithSecret(sealed, id).toString());
}
