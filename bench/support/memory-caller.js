// node memory-caller.js CALL URL…: asks the library for all the URLs at once, prints the outcomes, and waits to be ended.
import { createWeb } from '../../dist/index.js';

const URLS_PER_CALL = 40;
const [call, ...urls] = process.argv.slice(2);
const web = createWeb({
  allowPrivate: ['127.0.0.1'],
  cache: { dir: `${process.env.WEBTRAWL_INDEX_DIR}/cache` },
  index: { dir: process.env.WEBTRAWL_INDEX_DIR },
});
const options = { maxLength: 20_000 };
const outcome = (error) => error?.message.slice(0, 40) ?? 'read';
const calls = {
  fetch: (url) => web.fetch(url, options).then(() => outcome(), outcome),
  grep: (url) => web.grep(url, 'Entry 70000 ').then(() => outcome(), outcome),
  fetchMany: async (_url, at) =>
    at % URLS_PER_CALL
      ? []
      : (await web.fetchMany(urls.slice(at, at + URLS_PER_CALL), options)).map(({ error }) => outcome(error)),
};
console.log(JSON.stringify((await Promise.all(urls.map(calls[call]))).flat()));
process.stdin.resume();
