// Web search through a provider's API.
// `choice` reads the setting against the `catalog`; start-up imports it directly, so that no provider's code loads.
// `resolve` makes the chosen providers, `failover` asks them in turn, and `call-provider` checks what each returns.
// A built-in provider is a definition under providers/. `api-provider` runs and pages it: `endpoint` finds the URL and
// key, `search-call` paces and sends the requests, and `reply` turns failures into errors.
export { BraveProvider } from './providers/brave.js';
export { SearxngProvider } from './providers/searxng.js';
export { TavilyProvider } from './providers/tavily.js';
export { resolveProvider } from './resolve.js';
export { runSearch, type SearchOutcome } from './searcher.js';
export type * from './types.js';
