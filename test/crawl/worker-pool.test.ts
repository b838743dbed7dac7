import { availableParallelism } from 'node:os';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { WorkerPool } from '../../dist/internals.js';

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

test("each of a crawl's tasks gets its own result or its own failure", async () => {
  const run = (word) => pool.run(shout, [word], { signal, bulk: true }).catch(({ code }) => code);
  expect(await Promise.all(['a', 'broken', 'b'].map(run))).toEqual(['A', 'internal', 'B']);
});

test('stuck tasks do not hold back the ones behind them', async () => {
  const leaving = new AbortController();
  const stuck = [1, 2, 3].map(() => pool.run(shout, ['stuck'], { signal: leaving.signal }).catch(({ code }) => code));
  expect(await pool.run(shout, ['a'], { signal })).toBe('A');
  leaving.abort();
  expect(await Promise.all(stuck)).toEqual(['cancelled', 'cancelled', 'cancelled']);
});

test('tasks that share a batch get their own results, and a stuck one sends them back to run alone', async () => {
  const batch = (words) =>
    Promise.all(words.map((word) => pool.tryInBatch(shout, [word], signal).catch(({ code }) => code)));
  expect(await batch(['a', 'broken', 'b'])).toEqual(['A', 'internal', 'B']);
  const [stuck, other] = await batch(['stuck', 'c']);
  expect(stuck).toBeUndefined();
  expect([undefined, 'C']).toContain(other);
  expect(await batch(['d', 'e'.repeat(400_000)])).toEqual(['D', undefined]);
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

test('quick tasks that find the threads busy get their own results, even beside one that is stuck', async () => {
  const leaving = new AbortController();
  const run = (word, stop = signal) =>
    pool.run(shout, [word], { signal: stop, isQuick: true }).catch(({ code }) => code);
  const words = [...'abcdefghijkl'];
  const before = words.map((word) => run(word));
  const stuck = run('stuck', leaving.signal);
  const after = ['broken', ...words].map((word) => run(word));
  const shouted = words.map((word) => word.toUpperCase());
  expect(await Promise.all([...before, ...after])).toEqual([...shouted, 'internal', ...shouted]);
  leaving.abort();
  expect(await stuck).toBe('cancelled');
});

test('a list of long pages is too large for a batch', async () => {
  const task = { ...shout, name: 'whichThread' };
  const batch = (length) => pool.tryInBatch(task, [[{ text: 'a'.repeat(length) }]], signal);
  expect(await batch(100)).toBeTypeOf('number');
  expect(await batch(400_000)).toBeUndefined();
});
