import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chromium } from 'playwright-core';
import { findBrowser } from '../build/fetch/browser/find-browser.js';
import { ARTICLE, reactApp } from '../test/support/react-app.js';
import { medians, milliseconds, printTable } from './support/measure.js';
import { OFFLINE, Stage } from './support/stage.js';

const ROUNDS = 21;
const DATA_DELAYS = [0, 300];
const LAST_WORDS = ARTICLE.paragraphs.at(-1) ?? '';

/** A warm render of a React app, beside Playwright in a fresh context, told which text to wait for. */
export function run(): Promise<void> {
  return Stage.use(async (stage) => {
    const web = stage.web({ cache: false });
    const browser = await chromium.launch({ executablePath: findBrowser(undefined), args: OFFLINE });
    const rows: number[][] = [];
    for (const delay of DATA_DELAYS) {
      const routes = new Map(Object.entries(reactApp(delay)));
      const server = createServer(
        (request, response) => routes.get(request.url ?? '')?.(request, response) ?? response.writeHead(404).end(),
      );
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
      const ours = async (): Promise<number> => {
        const took = await milliseconds(async () => {
          if (!(await web.fetch(url)).content.includes(LAST_WORDS)) throw new Error('The render missed the text.');
        });
        // Its context closes in the background, which must not slow the rival.
        await new Promise((resolve) => setTimeout(resolve, 200));
        return took;
      };
      const bare = async (): Promise<number> => {
        const started = performance.now();
        const page = await browser.newPage();
        await page.goto(url);
        await page.waitForFunction(`document.body.innerText.includes(${JSON.stringify(LAST_WORDS)})`);
        await page.content();
        const took = performance.now() - started;
        await page.close();
        return took;
      };
      const [rendered = 0, loaded = 0] = await medians(ROUNDS, ours, bare);
      rows.push([delay, rendered, loaded, rendered / loaded]);
      server.close().closeAllConnections();
    }
    await browser.close();
    printTable(['Data arrives after, ms', 'webtrawl, ms', 'Bare Playwright, ms', 'Ratio'], rows);
  });
}
