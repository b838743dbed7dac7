// Random histories of one site and its users, checked after every step against a model of who can recall what.
// MODEL_RUNS and MODEL_SEED try more histories, or other ones.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collect, html, page, reply, site } from '../support/web.js';
import { filler, marker, textOf, user } from './support.js';

const numRuns = Number(process.env.MODEL_RUNS ?? 18);
const seed = Number(process.env.MODEL_SEED ?? 1);

const FOLDERS = ['a/', 'b/'];
const NAMES = ['', 'one', 'two', 'three', 'frail', 'sub/deep'];
const PATHS = FOLDERS.flatMap((folder) => NAMES.map((name) => folder + name));
const under = (prefix) => PATHS.filter((path) => path.startsWith(prefix));

/** `member` sends configured headers, `guest` sends none, and `barred` has the host in `denyDomains`. */
const sees = (who, copy) => Boolean(copy) && who !== 'barred' && (copy.by === 'guest' || who === 'member');

/** A page has one added copy, which lasts while a site holds it, and one read copy, which shows only in its absence. */
class Model {
  sites = [];
  added = new Map();
  read = new Map();

  recallable(who) {
    return PATHS.flatMap((path) => [this.added.get(path), this.read.get(path)].find((copy) => sees(who, copy)) ?? []);
  }

  release(holder, path) {
    if (!holder.holds.delete(path) || this.sites.some(({ holds }) => holds.has(path))) return;
    if (this.read.get(path)?.by === this.added.get(path)?.by) this.read.delete(path);
    this.added.delete(path);
  }
}

/** The site as it is now. Each version of a page has a word of its own. */
class Site {
  outage = undefined;
  #versions = 0;
  #requests = 0;
  pages = new Map(PATHS.map((path) => [path, this.version('change')]));

  constructor(base) {
    this.base = base;
  }

  version(edit) {
    const number = this.#versions++;
    return { edit, word: marker(number), body: `<p>The specimen is ${marker(number)}.</p>${filler(number, 1)}` };
  }

  /** What a request for `path` meets. A bad deploy leaves the folders' own pages standing. */
  state(path) {
    if (this.outage && !(this.outage === '404' && FOLDERS.includes(path))) return this.outage;
    return this.pages.get(path)?.edit ?? '404';
  }

  answer(path, request) {
    const state = this.state(path);
    // Without `retry-after`, a crawl would back off for seconds.
    if (state === '404' || state === '502') return reply(Number(state), { 'retry-after': '0' });
    if (state === 'maintenance') return html(page('Manual', `<p>Back soon. Request ${++this.#requests}f3a.</p>`));
    if (state === '301' || state === '302') return reply(Number(state), { location: 'one' });
    const { word, body } = this.pages.get(path);
    const headers = { etag: `"${word}"`, ...(state === 'no-store' && { 'cache-control': 'no-store' }) };
    if (request.headers['if-none-match'] === headers.etag) return reply(304, headers);
    const links = FOLDERS.includes(path) ? [...under(path), ...FOLDERS].map((each) => this.base + each) : [];
    return html(page('Manual', body, links), headers);
  }
}

/** Each step acts on the library, and tells the model what must follow. */
class History {
  model = new Model();
  who = 'guest';
  /** The page that each word stood on, to make a failure readable. */
  #paths = new Map();

  constructor(webs, origin, live) {
    Object.assign(this, { webs, live, url: (path) => origin + live.base + path });
  }

  get web() {
    return this.webs[this.who];
  }

  settings(who) {
    this.who = who;
  }

  edit(path, edit) {
    this.live.pages.set(path, this.live.version(edit));
  }

  outage(kind) {
    this.live.outage = kind;
  }

  async fetch(path) {
    await this.#attempt(this.web.fetch(this.url(path), { maxAge: 0 }));
    this.#noteRead(path);
  }

  async grep(folder) {
    await this.#attempt(this.web.grep(this.url(folder), 'specimen', { maxPages: 20, maxAge: 0 }));
    this.#noteCrawl(folder);
  }

  async crawl(folder) {
    await this.#attempt(collect(this.web.crawl(this.url(folder), { maxPages: 20, maxAge: 0 })));
    this.#noteCrawl(folder);
  }

  async add(folder, isWide) {
    const known = this.model.sites.find((each) => each.folder === folder && each.isWide === isWide);
    // With no earlier crawl to compare, an outage cannot be told from the site.
    if (this.live.outage && !(known && this.#isShown(known))) return;
    await this.#attempt(this.web.index.add(this.url(folder), isWide ? { include: [`${this.live.base}**`] } : {}));
    if (this.who === 'barred') return;
    const holder = known ?? { folder, isWide, holds: new Map() };
    if (!known) this.model.sites.push(holder);
    holder.removed = new Set();
    this.#noteKept(holder);
  }

  async refresh() {
    await this.web.index.refresh();
    for (const holder of this.model.sites.filter((each) => this.#isShown(each))) this.#noteKept(holder);
  }

  async remove(target) {
    await this.web.index.remove(this.url(target));
    const { model } = this;
    const paths = target.endsWith('index.html') ? [target.replace('index.html', '')] : under(target);
    const named = model.sites.filter(({ folder }) => folder === target);
    model.sites = model.sites.filter((holder) => !named.includes(holder));
    for (const path of [...paths, ...named.flatMap(({ holds }) => [...holds.keys()])]) model.read.delete(path);
    for (const holder of named) for (const path of holder.holds.keys()) model.release(holder, path);
    for (const holder of named.length > 0 ? [] : model.sites) {
      if (!paths.some((path) => holder.holds.has(path))) continue;
      for (const path of paths) {
        holder.removed.add(path);
        model.release(holder, path);
      }
    }
  }

  /** The one who acted goes first, since a recall also writes out what that `Web` has read. */
  async check() {
    for (const who of new Set([this.who, ...Object.keys(this.webs)])) {
      const found = await this.webs[who].recall('specimen', { maxLength: 40_000 });
      const copies = this.model.recallable(who);
      const wordsOf = (pages) => textOf({ pages }).match(/zq[a-z]{4}x/g) ?? [];
      const named = (words) => words.map((word) => `${this.#paths.get(word)} ${word}`).sort();
      expect(named(wordsOf(found.pages)), `what the ${who} recalls`).toEqual(
        named(copies.flatMap(({ word }) => word ?? [])),
      );
      expect(found.pagesIndexed, `the pages of the ${who}`).toBe(copies.length);
      expect(wordsOf(found.pages.filter(({ changedAt }) => changedAt)), 'pages marked as changed').toEqual(
        expect.arrayContaining(copies.flatMap(({ word, isOutdated }) => (isOutdated ? word : []))),
      );
    }
    for (const [path, { word }] of this.live.pages) this.#paths.set(word, path);
  }

  /** A call may fail only if there is a cause. */
  async #attempt(call) {
    await call.catch((error) => {
      if (this.who !== 'barred' && !this.live.outage && error.status !== 404) throw error;
    });
  }

  #isShown({ holds }) {
    return [...holds.keys()].some((path) => sees(this.who, this.model.added.get(path)));
  }

  #noteCrawl(folder) {
    const hasLinks = !['502', 'maintenance'].includes(this.live.outage);
    // A crawl passes over a temporary redirect to a page that it has already met.
    const paths = hasLinks ? under(folder).filter((path) => this.live.state(path) !== '302') : [folder];
    for (const path of paths) this.#noteRead(path);
  }

  #noteRead(path) {
    const { who, live, model } = this;
    const state = live.state(path);
    if (who === 'barred' || state === '502') return;
    const word = ['change', 'no-store'].includes(state) ? live.pages.get(path).word : undefined;
    const added = model.added.get(path);
    if (sees(who, added)) added.isOutdated = added.word !== word;
    const isNews = !(added?.by === who && added.word === word);
    if (isNews && ['change', 'maintenance'].includes(state)) model.read.set(path, { word, by: who });
    else if (sees(who, model.read.get(path))) model.read.delete(path);
    if (state === '301' || state === '302') this.#noteRead(path.replace('frail', 'one'));
  }

  #noteKept(holder) {
    const { who, live, model } = this;
    if (live.outage || !model.sites.includes(holder)) return;
    for (const path of under(holder.isWide ? '' : holder.folder)) {
      // A temporary redirect leaves the old text, and the refresh names the page.
      if (holder.removed.has(path) || live.state(path) === '302') continue;
      const [{ word }, before] = [live.pages.get(path), model.added.get(path)];
      if (['404', '301'].includes(live.state(path))) {
        if (!sees(who, before)) continue;
        before.isOutdated ||= holder.holds.has(path);
        model.release(holder, path);
        continue;
      }
      const isConfirmed = holder.holds.get(path) === word && sees(who, before);
      model.added.set(path, { word, by: isConfirmed ? before.by : who });
      holder.holds.set(path, word);
    }
    // A crawl replaces an earlier one of its URL, with other options, if it has all of that one's pages.
    const earlier = model.sites.slice(0, model.sites.indexOf(holder)).find(({ folder }) => folder === holder.folder);
    if (earlier && [...earlier.holds.keys()].every((path) => holder.holds.has(path)))
      model.sites.splice(model.sites.indexOf(earlier), 1);
  }
}

const oneOf = (values) => fc.constantFrom(...values);
const inFolders = (...names) => oneOf(FOLDERS.flatMap((folder) => names.map((name) => folder + name)));
const step = (weight, name, ...inputs) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...inputs) });
// Only a few pages ever go, as the loss of most is an outage.
const STEP = fc.oneof(
  step(2, 'add', oneOf(FOLDERS), fc.boolean()),
  step(3, 'refresh'),
  step(3, 'fetch', inFolders('', 'one', 'frail', 'sub/deep')),
  step(2, 'grep', oneOf(FOLDERS)),
  step(1, 'crawl', oneOf(FOLDERS)),
  step(3, 'remove', inFolders('', '', 'sub/', 'frail', 'index.html')),
  step(2, 'edit', inFolders('', 'one', 'frail', 'sub/deep'), oneOf(['change', 'no-store'])),
  step(2, 'edit', inFolders('frail'), oneOf(['404', '301', '302'])),
  step(3, 'outage', oneOf([undefined, undefined, '404', '502', 'maintenance'])),
  step(2, 'settings', oneOf(['guest', 'member', 'member', 'barred'])),
);

test('after any history, each user recalls what the model says', { timeout: 60_000 + numRuns * 20_000 }, async () => {
  let live = new Site('/');
  let runs = 0;
  const { origin } = await site({
    '*': (request, response) =>
      (request.url.startsWith(live.base) && !/\.(txt|xml|md)$/.test(request.url)
        ? live.answer(request.url.slice(live.base.length), request)
        : reply(404))(request, response),
  });
  const { open } = user();
  const headers = { [origin]: { authorization: 'Bearer member' } };
  const webs = { guest: open(), member: open({ headers }), barred: open({ headers, denyDomains: ['127.0.0.1'] }) };

  const steps = fc.array(STEP, { maxLength: 20, size: 'max' });
  // Most rules matter only once sites overlap, so each history starts by adding both folders.
  const opening = fc.tuple(...FOLDERS.map((folder) => fc.tuple(fc.constant('add'), fc.constant(folder), fc.boolean())));
  const property = fc.asyncProperty(opening, steps, async (first, rest) => {
    live = new Site(`/run${++runs}/`);
    await webs.guest.index.clear();
    const history = new History(webs, origin, live);
    for (const [name, ...inputs] of [...first, ...rest]) {
      await history[name](...inputs);
      await history.check();
    }
  });
  await fc.assert(property, { seed, numRuns, includeErrorInReport: true });
});
