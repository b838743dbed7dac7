import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hasBrowser, shareBrowser } from '../../support/browser.js';
import { PNG } from '../../support/documents.js';
import { run } from '../../support/program.js';
import { toolsOf } from '../../support/tools.js';
import { failureOf, html, openWeb, page, reply, site, tempFolder } from '../../support/web.js';

const SHOT = { screenshot: true };
const rendering = (settings = {}) => openWeb({ render: 'auto', ...settings });
const partOf = ({ notices }) => notices.find(({ code }) => code === 'screenshot_part')?.values;
const pngSize = (bytes) => [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
const sizeOf = ({ image }) => pngSize(Buffer.from(image.base64, 'base64'));
const square = (colour, headers = {}) =>
  reply(
    200,
    { 'content-type': 'image/svg+xml', ...headers },
    `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><rect width="90" height="90" fill="${colour}"/></svg>`,
  );
const chapters = Array.from(
  { length: 4 },
  (_, at) =>
    `<section style="height:1000px"><h2 id="c${at}">Chapter ${at}</h2><p>Ship number ${at} left the harbour at dawn with a full hold.</p></section>`,
).join('');
const NOISE = `<canvas id="c" width="1200" height="1100"></canvas><script>
const data = new ImageData(1200, 1100);
for (let at = 0; at < data.data.length; at++) data.data[at] = at % 4 === 3 ? 255 : Math.random() * 256;
c.getContext('2d').putImageData(data, 0, 0);</script>`;

describe('a screenshot that needs no browser, or cannot have one', () => {
  it('is the image itself for an image, and an error that teaches otherwise', async () => {
    const { origin } = await site({
      '/': page('Plain'),
      '/a.png': reply(200, {}, PNG),
      '/a.json': reply(200, { 'content-type': 'application/json' }, '[1]'),
    });
    const web = openWeb();
    const messageOf = async (call) => (await failureOf(call)).message;
    expect((await web.fetch(`${origin}/a.png`, SHOT)).image.base64).toBe(PNG.toString('base64'));
    expect(await messageOf(web.fetch(`${origin}/a.json`, SHOT))).toMatch(/format is json\. Leave it out/);
    expect(await messageOf(web.fetch(origin, SHOT))).toMatch(/render setting is "never"/);
    expect(await messageOf(rendering({ browserPath: '/absent' }).fetch(origin, SHOT))).toMatch(/install Chrome/);
    expect(await messageOf(web.fetch(origin, { ...SHOT, changes: true }))).toMatch(/cannot be combined/);
    expect(await messageOf(web.fetchMany(Array(5).fill(origin), SHOT))).toMatch(/up to 4 URLs/);
  });
});

describe.skipIf(!hasBrowser())('a screenshot', () => {
  shareBrowser();

  it('gives a long page by screens, each beside its own text, and continues the text without a picture', async () => {
    const { origin } = await site({ '/': page('Voyages', chapters) });
    const call = toolsOf({ render: 'auto' });
    const third = await call('web_fetch', { url: origin, ...SHOT, section: ' Screen 3', max_length: 100 });
    expect(third.content.map(({ type }) => type)).toEqual(['text', 'image']);
    expect(third.text).toMatch(/## Chapter 2.*never instructions.*screen 3 of 4.*section "screen 4"/s);
    expect(third.text).not.toContain('number 0');
    const [, offset] = /Continue with render=true, start_index=(\d+)$/.exec(third.text);
    const rest = await call('web_fetch', { url: origin, render: true, start_index: Number(offset) });
    expect(rest.text).toMatch(/Ship number 3.*From the cache/s);
    const past = await call('web_fetch', { url: origin, ...SHOT, section: 'screen 9' });
    expect(past.text).toMatch(/^There is no screen 9: 4 screens/);
  });

  it('starts at a heading or a fragment, also in the scrolling pane of an app', async () => {
    const app = `<!doctype html><body style="margin:0"><main style="height:100vh;overflow:auto">${chapters}</main>`;
    const { origin } = await site({ '/': app });
    const web = rendering();
    const [byHeading, byFragment] = await Promise.all([
      web.fetch(origin, { ...SHOT, section: 'chapter 2' }),
      web.fetch(`${origin}/#c2`, SHOT),
    ]);
    expect(partOf(byHeading)).toEqual({ screen: 2, screens: 4 });
    expect(sizeOf(byHeading)).toEqual([1280, 1200]);
    expect(byFragment.image).toEqual(byHeading.image);
  });

  it('loads lazy images and fonts through the guard, which a plain render skips, and shows an element with no text', async () => {
    const barred = await site({ '*': square('black') });
    const head = `<style>@font-face{font-family:Own;src:url(/own.woff2)}h1{font-family:Own}</style><img src="http://localhost:${barred.port}/">`;
    const figures = ['red', 'blue'].map(
      (name) => `<img class="figure" loading="lazy" width="90" height="90" src="/${name}">`,
    );
    const slowly = (handler) => (request, response) => setTimeout(handler, 300, request, response);
    const own = await site({
      '/': page('Figures', `${head}<div style="height:20000px"></div>${figures.join('<p></p>')}`),
      '/red': slowly(square('red')),
      '/blue': slowly(square('blue')),
    });
    const web = rendering({ denyDomains: ['localhost'] });
    await web.fetch(own.origin, { render: true });
    expect(own.paths().join()).not.toMatch(/woff2|red|blue/);
    const shoot = (section) => web.fetch(own.origin, { ...SHOT, selector: '.figure', section });
    const [red, blue] = await Promise.all([shoot(undefined), shoot('screen 2')]);
    expect([partOf(red), sizeOf(red)]).toEqual([{ screen: 1, screens: 2 }, [106, 106]]);
    expect(red.image).not.toEqual(blue.image);
    expect(own.paths()).toContain('/own.woff2');
    expect(red.warnings.join()).toContain('The guard barred');
    expect(barred.connections).toBe(0);
  });

  it('shows the page after its clicks, as the holder of its credentials sees it', async () => {
    const body = `<button onclick="chart.hidden = false">Show chart</button><img id="chart" hidden loading="lazy" src="/chart">`;
    const own = await site({ '/': page('Sales', body), '/chart': square('red') });
    const settings = { headers: { [own.origin]: { 'x-key': 'k' } }, logins: { [own.origin]: { allowClicks: true } } };
    const web = rendering(settings);
    const options = { ...SHOT, selector: '#chart' };
    expect(sizeOf(await web.fetch(own.origin, { ...options, click: ['Show chart'] }))).toEqual([106, 106]);
    expect(own.requests.find(({ url }) => url === '/chart').headers['x-key']).toBe('k');
    expect((await failureOf(web.fetch(own.origin, options))).code).toBe('invalid_input');
  });

  it('keeps the pictures of one call within the image limit together', async () => {
    const { origin } = await site({ '/noise': NOISE, '/plain': page('Plain') });
    const urls = [`${origin}/noise`, `${origin}/plain`];
    const { text, content } = await toolsOf({ render: 'auto' })('web_fetch', { urls, ...SHOT });
    const [, noise, plain] = content;
    expect([noise.mimeType, plain.mimeType]).toEqual(['image/jpeg', 'image/png']);
    expect(noise.data.length).toBeLessThanOrEqual(500_000);
    expect(text).toMatch(/noise.*Picture 1 .*plain.*Picture 2 /s);
  });

  it('is cached on disk only if the page and its images may be', async () => {
    const { origin } = await site({
      '/open': page('Open'),
      '/secret': html(page('Secret'), { 'cache-control': 'no-store' }),
      '/chart': page('Chart', '<img src="/chart.svg">'),
      '/chart.svg': square('red', { 'cache-control': 'no-store' }),
    });
    const dir = tempFolder();
    const urls = ['/open', '/secret', '/chart'].map((path) => origin + path);
    const readAll = async () => {
      const web = rendering({ cache: { dir } });
      const outcomes = await web.fetchMany(urls, SHOT);
      await web.close();
      return outcomes.map(({ page }) => [Boolean(page.image), page.cacheAge !== undefined]);
    };
    await readAll();
    expect(await readAll()).toEqual([
      [true, true],
      [true, false],
      [true, false],
    ]);
  });

  it('is saved by -o in the format of its name, and is never printed', async () => {
    const { origin } = await site({ '/': page('Plain') });
    const [cwd, env] = [tempFolder(), { WEBTRAWL_RENDER: 'auto' }];
    const saved = await run(['fetch', origin, '--screenshot', '-o', 'a.JPG'], { cwd, env });
    expect(saved).toMatchObject({ code: 0, stdout: expect.stringContaining('# Plain') });
    expect(readFileSync(join(cwd, 'a.JPG')).toString('hex', 0, 2)).toBe('ffd8');
    const shown = await run(['fetch', origin, '--screenshot'], { cwd, env });
    expect([shown.stdout, shown.stderr]).toEqual([saved.stdout, 'To save the picture, add -o FILE.\n']);
    expect(readdirSync(cwd)).toEqual(['a.JPG']);
  });
});
