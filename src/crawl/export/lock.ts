import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { sleep } from '../../core/abort.js';
import { systemCode, WebError } from '../../core/errors.js';

const LOCK = '.webtrawl-lock';
/** A live run renews its lock every second, so one this old is a killed run's. */
const STALE_MILLISECONDS = 4000;
const WAIT_MILLISECONDS = STALE_MILLISECONDS + 2000;

function ignoreSignal(): void {}

/**
 * Makes this process the folder's only writer, and gives the function that ends that. It waits long enough for a killed
 * run's lock to go stale. `onLost` is called if another run takes over, as it may while this one is suspended.
 */
export async function lockFolder(
  dir: string,
  signal: AbortSignal,
  onLost: (error: WebError) => void,
): Promise<() => Promise<void>> {
  // Loading it hooks the process's signals, and makes SIGXFSZ fatal unless someone listens. Node would report EFBIG.
  const { lock } = await import('proper-lockfile');
  process.off('SIGXFSZ', ignoreSignal).on('SIGXFSZ', ignoreSignal);
  mkdirSync(dir, { recursive: true });
  const busy = (): WebError =>
    new WebError('invalid_input', `Another crawl is writing to ${dir}. Wait for it to end, or choose another folder.`);
  const options = { lockfilePath: join(dir, LOCK), stale: STALE_MILLISECONDS, update: 1000 };
  for (const giveUpAt = performance.now() + WAIT_MILLISECONDS; performance.now() < giveUpAt; await sleep(200, signal)) {
    try {
      const release = await lock(dir, { ...options, onCompromised: () => onLost(busy()) });
      return () => release().catch(() => {});
    } catch (error) {
      if (systemCode(error) !== 'ELOCKED') throw error;
    }
  }
  throw busy();
}
