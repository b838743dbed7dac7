import { chmodSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runProcess } from '../support/program.js';
import { tempFolder } from '../support/web.js';

const hasCache = 'enableCompileCache' in Module && process.platform === 'linux';

it.runIf(hasCache)('keeps compiled code, but only in a folder that nobody else can write to', async () => {
  const [own, shared] = [tempFolder(), tempFolder()];
  const folderIn = (home) => join(home, 'webtrawl/compiled');
  mkdirSync(folderIn(shared), { recursive: true });
  chmodSync(folderIn(shared), 0o777);
  for (const home of [own, shared]) {
    const env = { XDG_CACHE_HOME: home, NODE_COMPILE_CACHE: undefined, NODE_DISABLE_COMPILE_CACHE: undefined };
    expect((await runProcess(['--version'], { env })).code).toBe(0);
  }
  expect(statSync(folderIn(own)).mode & 0o777).toBe(0o700);
  expect(readdirSync(folderIn(own), { recursive: true }).length).toBeGreaterThan(2);
  expect(readdirSync(folderIn(shared))).toEqual([]);
});
