// One call for each tool, and for each part that loads a file, a thread, a native module or a program of its own.
import assert from 'node:assert/strict';

/** Each is `[name, tool, arguments, what the result must say]`. A check may depend on those before it. */
function checksOf(origin, quick) {
  const fetch = (name, path, expected, more = {}) => [name, 'web_fetch', { url: origin + path, ...more }, expected];
  const basics = [
    fetch('fetch', '/tides', /spring tide reaches 7 metres/),
    ['recall', 'web_recall', { query: 'lighthouse' }, /spring tide reaches 7 metres/],
  ];
  if (quick) return basics;
  return [
    ...basics,
    ['search', 'web_search', { query: 'tides' }, /When the water is high/],
    ['grep', 'web_grep', { url: `${origin}/tides`, pattern: '\\d+ metres', regex: true }, /reaches .*7 metres/],
    ['crawl', 'web_crawl', { url: `${origin}/manual/`, query: 'draught' }, /draught of 14 metres/],
    ['recall of a crawl', 'web_recall', { query: 'buoy' }, /boards at the yellow buoy/],
    fetch('rendering', '/app', /A gale is due/),
    fetch('PDF', '/dues.pdf', /Harbour dues rise in March/),
    fetch('CJK PDF', '/port.pdf', /日本/),
    fetch('PDF screenshot', '/dues.pdf', /^image\//m, { screenshot: true }),
    fetch('OCR', '/scan.pdf', /counted 418 ships/),
    fetch('odt', '/report.odt', /opens at dawn/),
  ];
}

/** Runs the checks through a connected MCP client, and gives their names. The first failure throws. */
export async function checkTools(client, origin, { quick = false } = {}) {
  const checks = checksOf(origin, quick);
  for (const [name, tool, args, expected] of checks) {
    const { content, isError } = await client.callTool({ name: tool, arguments: args }, { timeout: 180_000 });
    const text = content.map((part) => part.text ?? part.mimeType).join('\n');
    assert(!isError && expected.test(text), `The ${name} check expected ${expected}, and got:\n${text}`);
  }
  return checks.map(([name]) => name);
}
