import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import { expect, onTestFinished } from 'vitest';
import { JOBS_AT_ONCE, Runtime, resolveSettings } from '../../dist/internals.js';
import { start } from './program.js';
import { listen } from './server.js';
import { pool, tempFolder, until } from './web.js';

/** A real Redis with an append-only file by default, on a free loopback port, for the length of the test. */
export async function startRedis({ appendonly = 'yes' } = {}) {
  const probe = await listen(createServer());
  await probe.close();
  const dir = tempFolder();
  const args = [
    '--port',
    String(probe.port),
    '--bind',
    '127.0.0.1',
    '--dir',
    dir,
    '--appendonly',
    appendonly,
    '--save',
    '',
  ];
  let child = spawn('redis-server', args, { stdio: 'ignore' });
  const url = `redis://${probe.host}`;
  const client = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => 50 }).on('error', () => {});
  const kill = async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };
  onTestFinished(async () => {
    client.disconnect();
    await kill();
  });
  await client.ping();
  const revive = () => {
    child = spawn('redis-server', args, { stdio: 'ignore' });
  };
  return { url, dir, client, kill, revive };
}

/** A worker in this process, on the shared threads. */
export async function startWorkerHere(redisUrl, settings = {}) {
  const usual = { allowPrivate: ['127.0.0.1'], render: 'never', cache: { dir: tempFolder() }, index: false };
  const runtime = new Runtime(resolveSettings({ ...usual, redisUrl, ...settings }), { pool, hasManyUsers: true });
  const processJob = (job, signal) => runtime.processJob(job, signal);
  const drain = await runtime.redis.startWorker({ processJob, concurrency: JOBS_AT_ONCE, onError() {} });
  onTestFinished(() => drain().finally(() => runtime.close()));
}

/** The `worker` command, in a process of its own. */
export async function startWorker(redisUrl, env = {}) {
  const worker = start(['worker'], { env: { WEBTRAWL_REDIS_URL: redisUrl, ...env } });
  await until(() => expect(worker.stderr).toContain('"ready"'));
  return worker;
}
