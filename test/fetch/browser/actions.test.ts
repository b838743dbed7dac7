import { describe, expect, it } from 'vitest';
import { hasBrowser, PROSE, shareBrowser, shell } from '../../support/browser.js';
import { run } from '../../support/program.js';
import { toolsOf } from '../../support/tools.js';
import { failureOf, html, openWeb, page, redirect, reply, site, tempFolder, text } from '../../support/web.js';

const rendering = (settings) => openWeb({ render: 'auto', ...settings });
const codes = ({ notices }) => notices.map(({ code }) => code);
const numbers = ({ content }) => [...content.matchAll(/Item (\d+) of the catalogue/g)].map(([, n]) => Number(n));
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** A script-built page. Its `script` has `main`, `$` and `item`, which words a list's row. */
const app = (body, script = '') =>
  shell(`const $ = (selector) => document.querySelector(selector);
const item = (n) => 'Item ' + n + ' of the catalogue, which is described at some length here';
$('#root').innerHTML = ${JSON.stringify(`<main><h1>Catalogue</h1><p>${PROSE}</p>${body}</main>`)};
${script}`);

const ADD = `let count = 0;
const add = (many) => { while (many--) $('ul').insertAdjacentHTML('beforeend', '<li style="height:90px">' + item(++count) + '</li>'); };`;
const endless = (total) =>
  app(
    '<ul></ul>',
    `${ADD} add(10); let busy;
onscroll = async () => {
  if (busy || count >= ${total} || scrollY + innerHeight < document.body.scrollHeight - 50) return;
  busy = true; await fetch('/next'); add(10); busy = false;
};`,
  );
const BUTTON_LIST = app(
  '<ul></ul><p>Showing <span>10</span></p><button>Weitere laden</button>',
  `${ADD} add(10);
$('button').onclick = async () => {
  await (await fetch('/next', { method: 'POST', body: 'page=2' })).text(); add(10);
  $('span').textContent = count; if (count === 30) $('button').remove();
};`,
);
const TABS = app(
  '<div><button>Monthly</button> <button>Yearly,\n in advance</button> <button aria-label="Für immer">∞</button></div><div id="panel"><h2>Prices</h2><table><tr><th>Plan<th>Price<tr><td>Team<td id="price">none</table></div>',
  `document.querySelectorAll('button').forEach((tab, index) => tab.onmousedown = () => setTimeout(() => { $('#price').textContent = ['$11', '$99', '$500'][index]; }, 60));`,
);

it('actions need rendering, and the live page', async () => {
  const { origin } = await site({ '/': page('Plain'), '/notes': text('Plain words.') });
  expect((await failureOf(openWeb().fetch(origin, { loadMore: 2 }))).message).toMatch(/needs a browser.*"never"/);
  expect((await failureOf(rendering().fetch(origin, { click: ['A'], archived: true }))).code).toBe('invalid_input');
  expect((await failureOf(rendering().grep(origin, 'a', { loadMore: 1, maxPages: 2 }))).code).toBe('invalid_input');
  expect(codes(await rendering().fetch(`${origin}/notes`, { click: ['A'] }))).toEqual(['argument_ignored']);
});

describe.skipIf(!hasBrowser())('in a browser', () => {
  shareBrowser();

  it('text that fills in as it comes into view is read unasked', async () => {
    const script = `const watcher = new IntersectionObserver((seen) => seen.forEach(({ isIntersecting, target }) => {
  if (isIntersecting) fetch('/next').then(() => { target.textContent = item(target.id); });
}));
document.querySelectorAll('li').forEach((row) => watcher.observe(row));`;
    const rows = upTo(6).map((n) => `<li id="${n}" style="height:600px">Loading</li>`);
    const { origin } = await site({ '/': app(`<ul>${rows.join('')}</ul>`, script), '/next': text('.') });
    const read = await rendering().fetch(origin);
    expect(numbers(read)).toEqual(upTo(6));
    expect(read.content).not.toContain('Loading');
    expect(read.warnings).toEqual([]);
  });

  it('an endless list says that there is more, and `loadMore` says how far it got', async () => {
    const { origin } = await site({ '/': endless(40), '/next': text('.') });
    const web = rendering();
    expect((await web.fetch(origin)).warnings.join()).toContain('`loadMore');
    const [some, all] = [await web.fetch(origin, { loadMore: 2 }), await web.fetch(origin, { loadMore: 9 })];
    expect([numbers(some), codes(some)]).toEqual([upTo(30), ['more_items']]);
    expect([numbers(all), all.warnings]).toEqual([upTo(40), ['Loaded more 3 times, until no more came.']]);
  });

  it('`loadMore` ends in time with what it has', async () => {
    const slow = (request, response) => setTimeout(() => text('.')(request, response), 300);
    const { origin } = await site({ '/': endless(9999), '/next': slow });
    const read = await rendering({ timeout: 6 }).fetch(origin, { loadMore: 50 });
    expect(codes(read)).toEqual(['actions_unfinished']);
    expect(numbers(read)).toEqual(upTo(Math.max(10, numbers(read).length)));
  });

  it.each([
    ['no-store', {}, { 'cache-control': 'no-store' }],
    ['with the cache off', { cache: false }, {}],
  ])('a list’s button is pressed once for all later looks: %s', async (_, settings, headers) => {
    const shop = await site({ '/': html(BUTTON_LIST, headers), '/next': text('.', headers) });
    const [web, loadMore] = [rendering(settings), 5];
    const first = await web.fetch(shop.origin, { loadMore, maxLength: 1200 });
    const rest = await web.fetch(shop.origin, { loadMore, startIndex: first.nextIndex });
    expect([...numbers(first), ...numbers(rest)]).toEqual(upTo(30));
    expect(codes(first)).toEqual(['loaded_all']);
    expect(numbers(await web.fetch(shop.origin, { loadMore, query: 'Item 27' }))).toContain(27);
    expect((await web.grep(shop.origin, 'Item 29 ', { loadMore })).matches).toHaveLength(1);
    expect(shop.paths().filter((path) => path === '/next')).toHaveLength(2);
  });

  const VIRTUAL = {
    'in the window, with rows made anew': app(
      '<div id="list" style="height:4000px;position:relative"></div>',
      `const draw = () => {
  const first = Math.max(0, Math.floor(-$('#list').getBoundingClientRect().top / 50));
  $('#list').innerHTML = Array.from({ length: Math.min(16, 80 - first) }, (_, i) => '<div style="position:absolute;height:50px;top:' + (first + i) * 50 + 'px">' + item(first + i + 1) + '</div>').join('');
}; draw(); addEventListener('scroll', draw);`,
    ),
    'in a box, with recycled rows': app(
      `<div id="box" style="height:500px;overflow:auto"><div style="height:4000px;position:relative">${'<div class="row" style="position:absolute;height:50px"><span>a</span> <b>b</b></div>'.repeat(12)}</div></div>`,
      `const draw = () => {
  const first = Math.min(68, Math.floor($('#box').scrollTop / 50));
  for (let n = first; n < first + 12; n++) {
    const row = document.querySelectorAll('.row')[n % 12];
    row.style.transform = 'translateY(' + n * 50 + 'px)'; row.firstChild.firstChild.data = item(n + 1); row.lastChild.textContent = n % 2 ? 'odd' : 'even';
  }
}; draw(); $('#box').addEventListener('scroll', draw);`,
    ),
    'in a wrapper that moves': app(
      '<div id="box" style="height:500px;overflow:auto;position:relative"><div style="height:4000px"></div><ul style="position:absolute;top:0;margin:0"></ul></div>',
      `const draw = () => {
  const first = Math.min(68, Math.floor($('#box').scrollTop / 50));
  $('ul').style.top = first * 50 + 'px';
  $('ul').innerHTML = Array.from({ length: 12 }, (_, i) => '<li style="height:50px">' + item(first + i + 1)).join('');
}; draw(); $('#box').onscroll = draw;`,
    ),
  };
  it.each(Object.keys(VIRTUAL))('a virtual list gives each row once, in order: %s', async (name) => {
    const { origin } = await site({ '/': VIRTUAL[name] });
    const read = await rendering().fetch(origin);
    expect([numbers(read), read.warnings]).toEqual([upTo(80), []]);
  });

  it('clicks match labels as they are typed, and keep what each showed', async () => {
    const { origin } = await site({ '/': TABS });
    const { content, warnings } = await rendering().fetch(origin, {
      click: [' MONTHLY', 'yearly, in advance', 'für immer'],
    });
    expect(content).toMatch(/Monthly”.*Team \| \$11.*in advance”.*Team \| \$99.*∞”.*Team \| \$500/s);
    expect([content.match(/Team/g).length, warnings]).toEqual([3, []]);
  });

  it('a panel that a later click hides, and a dialog that one opens, are kept', async () => {
    const tabs = ['One', 'Two'].map((label) => `<button role="tab">${label}</button>`).join('');
    const script = `const panels = [...document.querySelectorAll('[role=tabpanel]')];
document.querySelectorAll('[role=tab]').forEach((tab, index) => tab.onclick = () => {
  for (const panel of panels) panel.hidden = panel !== panels[index];
  panels[index].innerHTML = '<p>' + item(index + 1);
});
$('#guide').onclick = () => document.body.insertAdjacentHTML('beforeend', '<div class="modal" role="dialog"><p>' + item(3) + '</div>');`;
    const body = `<div role="tablist">${tabs}</div>${'<div role="tabpanel" hidden></div>'.repeat(2)}<button id="guide">Size guide</button>`;
    const { origin } = await site({ '/': app(body, script) });
    expect(numbers(await rendering().fetch(origin, { click: ['two', 'one', 'guide'] }))).toEqual([1, 2, 3]);
  });

  it('a list that drops its first rows, or replaces them all, is given whole', async () => {
    const trims = `${ADD} add(10);
onscroll = () => {
  if (count >= 40 || scrollY + innerHeight < document.body.scrollHeight - 20) return;
  add(10); while ($('ul').children.length > 20) $('li').remove();
};`;
    const turns = `${ADD} add(5); $('button').onclick = () => { $('ul').innerHTML = ''; add(5); $('button').disabled = count === 15; };`;
    const { origin } = await site({
      '/': app('<ul></ul>', trims),
      '/turns': app('<ul></ul><button>Next</button>', turns),
    });
    expect(numbers(await rendering().fetch(origin, { loadMore: 9 }))).toEqual(upTo(40));
    expect(numbers(await rendering().fetch(`${origin}/turns`, { loadMore: 9 }))).toEqual(upTo(15));
  });

  it('the command line takes a label with a comma, and a model is told to repeat the actions', async () => {
    const { origin } = await site({ '/': TABS });
    const flags = [
      '--allow-private',
      '127.0.0.1',
      '--render',
      '--no-index',
      '--click',
      'Yearly, in advance',
      '--click',
      'Monthly',
    ];
    expect((await run(['fetch', origin, ...flags], { env: { WEBTRAWL_RENDER: 'auto' } })).stdout).toMatch(
      /\$99.*\$11/s,
    );
    const call = toolsOf({ render: 'auto' });
    const input = { url: origin, click: '["Monthly"]' };
    expect((await call('web_fetch', { ...input, max_length: 200 })).text).toContain('the same click and start_index=');
    expect((await call('web_grep', { ...input, pattern: '$11' })).text).toContain('needs the same click');
  });

  it('a miss lists the labels, and a click leaves the plain page’s records alone', async () => {
    const { origin } = await site({ '/': TABS });
    const web = rendering({ index: { dir: tempFolder() } });
    const miss = await failureOf(web.fetch(origin, { click: ['Weekly'] }));
    expect(miss).toMatchObject({ code: 'invalid_input', quote: '"Monthly", "Yearly, in advance", "∞"' });
    await web.fetch(origin);
    expect((await web.fetch(origin, { click: 'Yearly, in advance' })).content).toContain('$99');
    expect(JSON.stringify(await web.recall('Team plan price'))).toMatch(/Team \| none/);
    expect(codes(await web.fetch(origin, { changes: true }))).toContain('no_changes');
  });

  it('a click only reads', async () => {
    const other = await site({ '*': page('Other') });
    const buttons = {
      Submit: `document.forms[0].submit()`,
      Request: `document.forms[0].requestSubmit()`,
      Window: `window.open('/changed')`,
      Leave: `location = '${other.origin}'`,
      Bounce: `location = '/away'`,
      Delete: `fetch('/changed', { method: 'DELETE' })`,
      Like: `fetch('/changed', { method: 'POST' })`,
      Mutate: `fetch('/changed', { method: 'POST', body: JSON.stringify({ query: 'mutation { like }' }) })`,
    };
    const controls = Object.entries(buttons).map(([label, script]) => `<button onclick="${script}">${label}</button>`);
    const links = '<a href="/changed" download>Save</a> <a href="/changed" target="_blank">Blank</a>';
    const own = await site({
      '/': app(`<form action="/changed"><button>Send</button></form>${controls.join('')}${links}`),
      '/away': redirect(other.origin),
    });
    const web = rendering();
    expect((await failureOf(web.fetch(own.origin, { click: ['Send'] }))).message).toContain('would submit a form');
    const read = await web.fetch(own.origin, { click: [...Object.keys(buttons), 'Save', 'Blank'] });
    expect(codes(read)).toEqual(Array(10).fill('click_stopped'));
    expect(read.content).toContain(PROSE.trim());
    expect([own.paths().filter((path) => path.startsWith('/changed')), other.requests]).toEqual([[], []]);
  });

  it('a click may ask by GraphQL, and follow a link within the origin', async () => {
    const ask = `fetch('/graphql', { method: 'POST', body: JSON.stringify({ query: '{ text }' }) }).then((r) => r.text()).then((t) => this.after(t))`;
    const { origin } = await site({
      '/': app('<a href="/second">Next</a>'),
      '/second': app(`<p><button onclick="${ask}">Reveal</button></p>`),
      '/graphql': text('The answer, in a sentence of its own.'),
    });
    const read = await rendering().fetch(origin, { click: ['Next', 'p > button'] });
    expect(read).toMatchObject({ url: `${origin}/second`, content: expect.stringContaining('The answer') });
  });

  it('with credentials a page is only scrolled, however it is reached, until the operator allows clicks', async () => {
    const wiki = await site({ '/': BUTTON_LIST, '/next': text('.') });
    const open = await site({ '/http': redirect(wiki.origin), '/script': shell(`location = '${wiki.origin}'`) });
    const headers = { [wiki.origin]: { authorization: 'Bearer secret' } };
    const web = rendering({ headers });
    for (const url of [wiki.origin, `${open.origin}/http`, `${open.origin}/script`]) {
      expect((await failureOf(web.fetch(url, { click: ['Weitere laden'] }))).message).toContain('allowClicks');
    }
    expect((await web.fetch(wiki.origin, { loadMore: 3 })).warnings.join()).toContain('Only scrolled');
    expect(wiki.paths()).not.toContain('/next');
    const allowed = rendering({ headers, logins: { [wiki.origin]: { allowClicks: true } } });
    expect(numbers(await allowed.fetch(wiki.origin, { loadMore: 1 }))).toEqual(upTo(20));
    wiki.routes['/account'] = app('<a href="/logout">Leave</a>');
    expect(codes(await allowed.fetch(`${wiki.origin}/account`, { click: ['Leave'] }))).toEqual(['click_stopped']);
    expect(wiki.paths()).not.toContain('/logout');
  });

  it('an app’s deep link that answers 404 is built on request', async () => {
    const notFound = (body) => reply(404, { 'content-type': 'text/html' }, body);
    const { origin } = await site({ '/deep': notFound(shell('show()')), '/gone': notFound(page('Not found')) });
    const web = rendering();
    expect((await failureOf(web.fetch(`${origin}/deep`))).message).toMatch(/404.*`render: true`/);
    const built = await web.fetch(`${origin}/deep`, { render: true });
    expect([built.content.trim(), built.warnings]).toEqual([PROSE.trim(), [expect.stringContaining('HTTP 404')]]);
    expect((await failureOf(web.fetch(`${origin}/gone`, { render: true }))).status).toBe(404);
  });
});
