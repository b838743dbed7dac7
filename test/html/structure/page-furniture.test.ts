import { expect, it } from 'vitest';
import { extract } from '../../../dist/index.js';

const convert = (html, wholePage = true) => extract(html, { url: 'https://example.test/', wholePage }).markdown;

it('a jump menu is left out, and a choice of sizes is not', () => {
  const select = (...options) =>
    `<p>Go <select onchange="window.location=this.value">${options.map((text) => `<option>${text}`).join('')}</select></p>`;
  expect(convert(select('Bread', 'Cakes'))).toBe('Go');
  expect(convert(select('1 kg', '5 kg'))).toBe('Go [1 kg | 5 kg]');
});

it('an icon with a long name is no diagram', () => {
  const svg = (side) =>
    `<p>Guide <span><svg role="img" width="100%" viewBox="0 0 ${side} ${side}" aria-label="This link takes you to another site"></svg></span></p>`;
  expect(convert(svg(20))).not.toContain('[diagram');
  expect(convert(svg(400))).toContain('[diagram');
});

it('a panel that an accordion has faded shut is read, and other transparent text is not', () => {
  const panel = '<div id="a" style="opacity:0;height:0px"><p>Within a week.</p></div>';
  expect(convert(`<h3><button aria-controls="a">Delivery</button></h3>${panel}`)).toContain('Within a week.');
  expect(convert(`<p>Delivery</p>${panel}`)).toBe('Delivery');
});

it('the goods of a shop that is hidden until a script runs are a listing', () => {
  const cards = ['Kettle', 'Apron', 'Whisk', 'Ladle', 'Sieve', 'Grater', 'Peeler', 'Teapot'].map(
    (name, at) =>
      `<li class="card"><img src="/${name}.jpg" alt=""><h3><a href="/p/${name}">Enamel ${name} for the country kitchen, in white</a></h3><p>$1${at}.00</p></li>`,
  );
  const html = `<body><main><div style="display:none"><h1>Kitchen</h1><ul>${cards.join('')}</ul></div></main></body>`;
  expect(convert(html, false)).toMatch(/^- \[Enamel Apron.*\) · \$11\.00$/m);
});
