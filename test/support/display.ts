import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll } from 'vitest';

/** Runs Xvfb for the current `describe`. The result gets its `DISPLAY` before the first test. */
export function virtualDisplay() {
  const variables = { DISPLAY: '', WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: undefined };
  beforeAll(async () => {
    const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
    variables.DISPLAY = `:${String(await once(server.stdout, 'data')).trim()}`;
    return () => void server.kill();
  });
  return variables;
}
