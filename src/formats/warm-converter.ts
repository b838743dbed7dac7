import type { WorkerPool } from '../core/workers/pool.js';
import type { Source } from './source.js';
import { convertTask } from './worker-tasks.js';

/** A page with the parts that nearly every page has. */
const SAMPLE_HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><title>A sample – Site</title>
<nav class="menu"><a href="/">Home</a> <a href="/next">Next</a></nav>
<main class="content"><h1 id="top">A sample</h1><p>A short line</p>
<p>A paragraph with <em>emphasis</em>, <code>code</code> &amp; <a href="/other">a link</a>, as most texts have.</p>
<h2>A section</h2><ul><li>One item<li>Another item</ul><pre>some code</pre>
<table><tr><th>Name<th>Value<tr><td>One<td>1</table></main><footer>The foot of the page</footer>`;

const SAMPLE: Source = {
  url: 'https://sample.invalid/',
  contentType: 'text/html',
  bytes: new TextEncoder().encode(SAMPLE_HTML),
};

/**
 * Starts a thread and converts a small page in it. The converter's first run builds its tables, patterns and model, which
 * takes longer than a page does, so that run happens while the first real page is still on its way.
 */
export function warmConverter(pool: WorkerPool): void {
  pool.warm(convertTask, [SAMPLE, { view: 'main' }]);
}
