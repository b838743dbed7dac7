import { describe, expect, it } from 'vitest';
import { extract } from '../../dist/index.js';

const read = (css, body, head = '') =>
  extract(`<head>${head}<style>${css}</style></head><body><h1>Title</h1><p>Opening words.</p>${body}`, {
    wholePage: true,
  }).markdown;
const P = '<div class="box"><p id="n" class="n m">marker words</p></div>';

describe('style rules', () => {
  it.each([
    '.n{visibility:hidden}',
    '.n{font-size:0}',
    '.n{font:0/0 a}',
    '.n{opacity:0}',
    '.n{color:transparent}',
    '.n{DISPLAY : NONE}',
    '.n{color:red}.n{display:none}',
    '#n{display:none}.n{display:block}',
    'P.n{display:none}',
    '.n{display:none!important}#n{display:block}',
    '.box>.n.m{display:none}',
    'p+div p:first-child{display:none}',
    '[id^="n"]{display:none}',
    '.box{visibility:hidden}',
    '.box{font-size:0}.n{font-size:2em}',
    'a::after{content:"}"}/* } */.x,.n{display:none}',
    '@media screen{.n{display:none}}',
    '.n{display:none}@media print{.n{display:block}}',
    '.box{.n{display:none}}',
    '.n{position:absolute;left:-9999px}',
    '.n{height:0;overflow:hidden}',
    'html body .n{display:none',
  ])('drops what %s hides', (css) => expect(read(css, P)).toBe('# Title\n\nOpening words.'));

  it.each([
    '.n{display:none}.m{display:block}',
    '.n{display:none}div p.n{display:block}',
    '.N{display:none}',
    '.other .n{display:none}',
    '.n::before,.n:hover{display:none}',
    '@media print{.n{display:none}}',
    '@media (max-width:600px){.n{display:none}}',
    '.n{display:none}@media (min-width:600px){.n{display:block}}',
    '@layer base{#n{display:none}}p{display:block}',
    '.box{font-size:0}.box>*{display:inline-block;font-size:14px}',
    '.box{visibility:hidden}p{visibility:visible}',
    '.n{opacity:0}.m{transition:opacity 1s}',
    '.n{opacity:0}.n.seen{opacity:1}',
    '.box>p{display:none}.box>p.active{display:block}',
    '.n{display:none}input:checked~.n,.open .n{display:block}',
    '.n{color:transparent;background-clip:text}',
    '@keyframes p{p{opacity:0}}',
    'body{display:none}',
  ])('keeps the text under %s', (css) => expect(read(css, P)).toContain('marker words'));

  it('lets the style attribute, a link to the box and an unread sheet show text', () => {
    expect(read('#n{display:none}', '<p id="n" style="display:block">marker</p>')).toContain('marker');
    expect(read('#n{display:none}', `<a href="#n">Tab</a>${P}`)).toContain('marker');
    expect(read('.box{font-size:0}', P, '<link rel="stylesheet" href="/a.css">')).toContain('marker');
    const nested = '<div style="visibility:hidden">secret <b style="visibility:visible">marker</b></div>';
    expect(read('', nested)).toMatch(/words\.\n\n\*\*marker\*\*$/);
  });
});

describe('text in JSON-LD', () => {
  const [ONE, TWO] = [
    'The lock keeper opens the upper gates before seven each morning.',
    'Boats that arrive after dusk must moor below the flight and wait there until the paddles are unlocked again.',
  ];
  const withData = (data, body = '') =>
    extract(`<script type="application/ld+json">${JSON.stringify(data)}</script><main><h1>Locks</h1>${body}</main>`);

  it.each([
    { '@type': 'NewsArticle', articleBody: `${ONE} ${TWO}` },
    { '@type': 'JobPosting', description: `&lt;p&gt;${ONE}&lt;/p&gt;&lt;p&gt;${TWO}&lt;/p&gt;` },
    { '@type': 'Recipe', recipeIngredient: [ONE], recipeInstructions: [{ '@type': 'HowToStep', text: TWO }] },
    { '@type': 'MusicEvent', description: `${ONE}\n${TWO}` },
    { '@type': 'Product', description: `${ONE} ${TWO}` },
    { '@type': 'FAQPage', mainEntity: [{ '@type': 'Question', name: ONE, acceptedAnswer: { text: TWO } }] },
  ])('is written once and in order for $@type', (data) => {
    for (const body of ['', `<p>${ONE}</p>`, `<p>${ONE}</p><p>${TWO}</p>`]) {
      const { markdown, notices } = withData(data, body);
      expect(markdown.match(/upper gates|after dusk|<p>/g)).toEqual(['upper gates', 'after dusk']);
      expect(notices.some(({ code }) => code === 'structured_text')).toBe(!body.includes(TWO));
    }
  });
});
