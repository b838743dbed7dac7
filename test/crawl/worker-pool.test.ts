import { availableParallelism } from 'node:os';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { WorkerPool } from '../../dist/core/workers/pool.js';

const SOURCE = `import { threadId } from 'node:worker_threads';
export const whichThread = () => threadId;
export function shout(word) {
  while (word === 'stuck');
  if (word === 'broken') throw new Error('No.');
  return word.toUpperCase();
}`;
const shout = { module: `data:text/javascript,${encodeURIComponent(SOURCE)}`, name: 'shout' };
const { signal } = new AbortController();

let pool = new WorkerPool();
beforeEach(async () => {
  pool = new WorkerPool();
  await pool.run(shout, ['start'], { signal });
});
afterEach(() => pool.close());

const inBatch = (word, stop = signal) => pool.runInBatch(shout, [word], stop).catch(({ code }) => code);

test('each task of a batch gets its own result or its own failure', async () => {
  expect(await Promise.all(['a', 'broken', 'b'].map((word) => inBatch(word)))).toEqual(['A', 'internal', 'B']);
});

test('a stuck task stops its batch, and the others can then run alone', async () => {
  expect(await Promise.all(['a', 'stuck'].map((word) => inBatch(word)))).toEqual([undefined, undefined]);
  expect(await pool.run(shout, ['a'], { signal, bulk: true })).toBe('A');
});

test('a caller who cancels leaves the batch to the others', async () => {
  const leaving = new AbortController();
  const results = Promise.all([inBatch('a', leaving.signal), inBatch('b')]);
  leaving.abort();
  expect(await results).toEqual([undefined, 'B']);
});

test('a large input joins no batch, and many small ones fill several', async () => {
  expect(await inBatch('a'.repeat(300_000))).toBeUndefined();
  const words = [...'abcdefg'].map((letter) => letter.repeat(150_000));
  expect(await Promise.all(words.map((word) => inBatch(word)))).toEqual(words.map((word) => word.toUpperCase()));
});

test('stuck tasks do not hold back the ones behind them', async () => {
  const leaving = new AbortController();
  const stuck = [1, 2, 3].map(() => pool.run(shout, ['stuck'], { signal: leaving.signal }).catch(({ code }) => code));
  expect(await pool.run(shout, ['a'], { signal })).toBe('A');
  leaving.abort();
  expect(await Promise.all(stuck)).toEqual(['cancelled', 'cancelled', 'cancelled']);
});

test('quick tasks keep to as many threads as there are cores', async () => {
  // With timers stopped, no task counts as slow, however busy the machine is.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const task = { ...shout, name: 'whichThread' };
  const run = () => pool.run(task, [], { signal: new AbortController().signal });
  const threads = await Promise.all(Array.from({ length: 40 }, run));
  expect(new Set(threads).size).toBeLessThanOrEqual(Math.max(2, Math.min(availableParallelism(), 5)));
});
