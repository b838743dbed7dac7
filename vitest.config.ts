import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/environment.ts'],
    // Tests of the public surface run the built package as Node would, worker threads included.
    server: { deps: { external: [/\/(dist|build)\//] } },
    // Files share a process, so that dist/ loads and its threads start once. A test restores what it changes.
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
    // Most tests wait for sockets and processes, so more files than cores can run at once.
    maxWorkers: 5,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
