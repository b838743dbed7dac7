// Not public, and not packed. Tests and benchmarks take these parts from the bundle to put together a Web, a service or a
// command line in their own process, so that they run the code that ships.
export { Runtime } from './api/runtime.js';
export { checkSettings } from './api/settings/check.js';
export { resolveSettings } from './api/settings/resolve.js';
export { createLazyWeb } from './api/web.js';
export { runProgram } from './cli/run-program.js';
export { WorkerPool } from './core/workers/pool.js';
export { JOBS_AT_ONCE } from './crawl/executor.js';
export { SharedBrowser } from './fetch/browser/browser.js';
export { serveOverHttp } from './mcp/http/service.js';
