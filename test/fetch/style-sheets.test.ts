import { describe, expect, it } from 'vitest';
import { hasBrowser } from '../support/browser.js';
import { openWeb, page, reply, site } from '../support/web.js';

const LINK = '<link rel="stylesheet" href="/shop.css">';
const OFFER = '<p><span class="a1">$64</span> <span class="a2">$48</span></p><p class="a3">Sold out</p>';
const RULES = '.a1{text-decoration:line-through}.a3{display:none}.gone .a3{display:block}';
const css = (body) => reply(200, { 'content-type': 'text/css' }, body);
const codes = ({ notices }) => notices.map(({ code }) => code);
const STORY = 'The ferry left the quay at dawn, and the town slept on behind it. '.repeat(12);
const HIDDEN = `<h1>Ferry</h1><p>By Ann Lee</p><div id="text" style="visibility:hidden"><p>${STORY}</p></div>
<script>document.getElementById('text').style.visibility = 'visible'</script>`;

describe('linked style sheets', () => {
  it('are read once for an offer, with their imports, and never for an ordinary page', async () => {
    const routes = {
      '/plain': page('Plain', `${LINK}<p class="a1">It costs $64.</p>`),
      '/kettle': page('Kettle', LINK + OFFER),
      '/shop.css': css('@import url("more.css");'),
      '/more.css': css(RULES),
    };
    const { origin, requests } = await site(routes);
    const web = openWeb();
    await web.fetch(`${origin}/plain`);
    expect(requests).toHaveLength(1);
    for (const options of [{}, { selector: 'main' }]) {
      const { content } = await web.fetch(`${origin}/kettle`, options);
      expect(content).toContain('~~$64~~ $48');
      expect(content).not.toContain('Sold out');
    }
    expect(requests.filter((each) => each.url.endsWith('.css'))).toHaveLength(2);
    routes['/more.css'] = css('');
    expect((await web.fetch(`${origin}/kettle`, { maxAge: 0 })).content).toContain('Sold out');
  });

  it('give a notice if one is missing or barred', async () => {
    const barred = await site({ '*': css(RULES) });
    const shop = await site({
      '/missing': page('Kettle', LINK + OFFER),
      '/barred': page('Kettle', LINK.replace('/shop', `${barred.origin}/shop`) + OFFER),
    });
    const web = openWeb({ allowPrivate: [shop.host] });
    for (const path of ['/missing', '/barred'])
      expect(codes(await web.fetch(shop.origin + path))).toContain('styles_unread');
    expect(barred.connections).toBe(0);
  });
});

it('admits that a page hides its text, where there is no browser', async () => {
  const { origin } = await site({ '/': HIDDEN });
  expect(codes(await openWeb().fetch(origin))).toContain('hidden_content');
});

it.skipIf(!hasBrowser())('renders a page that hides its text, with its computed styles and frames', async () => {
  const parts = `<div id="host"></div><iframe srcdoc="<p>Written in a frame</p>"></iframe><iframe src="/map"></iframe>
<script>host.attachShadow({ mode: 'closed' }).innerHTML = '<p>In a closed root</p>'</script>`;
  const { origin } = await site({ '/': LINK + HIDDEN + parts + OFFER, '/shop.css': css(RULES), '/map': 'Map' });
  const result = await openWeb({ render: 'auto' }).fetch(origin, { wholePage: true });
  expect(result.content).toMatch(/left the quay.*closed root.*in a frame.*embedded page.*\/map.*~~\$64~~ \$48$/s);
  expect(result.warnings).toEqual([]);
});
