import { deflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readSearchData } from '../../build/crawl/search-data/read.js';
import { hasProgram } from '../support/program.js';
import { startRedis, startWorkerHere } from '../support/redis.js';
import { openWeb, page, site, text } from '../support/web.js';

const json = JSON.stringify;
const script = (source) => `<script src="${source}"></script>`;
const generator = (name) => `<meta name="generator" content="${name}">`;
const QUERY = 'calibrating the databases';
const ANSWER = 'Calibrating the databases takes nine minutes, and is done with the tuning fork.';
const SPHINX = {
  docnames: ['guide/start', 'guide/other', 'guide/p7', 'outside'],
  titles: ['Start', 'Other', '<code>Seven</code> &amp; more', 'Outside'],
  terms: { calibr: [2, 3], databas: [1, 2, 3], start: 0 },
};
const SPHINX_SIGN = script('../_static/documentation_options.js?v=1');
const inventory = Buffer.concat([
  Buffer.from('# Sphinx inventory version 2\n# Project: x\n# Version: 1\n# zlib\n'),
  deflateSync('guide/p7 std:doc -1 guide/p7.html Seven\ncalibrate_database py:function 1 guide/p7.html#$ -\n'),
]);
const MDBOOK = {
  doc_urls: ['guide/other.html#a', 'guide/p7.html#b'],
  index: { documentStore: { docs: { 0: { title: 'Other', body: "It's else" }, 1: { title: 'Seven', body: ANSWER } } } },
};
const RUSTDOC = {
  n: ['Fork', 'calibrate'],
  q: ['guide', ''],
  d: ['A fork.', 'Tunes databases.'],
  i: [0, 1],
  p: [[3, 'Fork']],
};
const rustdocSign = (version) =>
  `${generator('rustdoc')}<meta data-root-path="../" data-current-crate="guide" data-resource-suffix="-1" data-rustdoc-version="${version}">`;

/** For each: the start page's signs, the data's files below /m/, and the answer's path if it is not the usual one. */
const MANUALS = {
  Sphinx: [SPHINX_SIGN, { 'searchindex.js': `Search.setIndex(${json(SPHINX)})` }],
  'Sphinx with bare keys': [
    SPHINX_SIGN,
    { 'searchindex.js': `Search.setIndex(${json(SPHINX).replace(/"(\w+)":/g, '$1:')})` },
  ],
  'Sphinx with folder URLs': [
    `${SPHINX_SIGN}<link rel="search" href="../search/">`,
    { 'searchindex.js': `Search.setIndex(${json(SPHINX)})` },
    'guide/p7/',
  ],
  'Sphinx with only an inventory': [SPHINX_SIGN, { 'objects.inv': inventory }],
  MkDocs: [
    generator('mkdocs-1.6, mkdocs-material-9') + script('../assets/javascripts/bundle.1a.min.js'),
    {
      'search/search_index.json': `\ufeff${json({ docs: [{ location: 'guide/p7.html#x', title: 'Seven', text: ANSWER }] })}`,
    },
  ],
  mdBook: [
    `<script>var path_to_root = "../";</script>${script('../book.js')}`,
    { 'searchindex.js': `Object.assign(window.search, ${json(MDBOOK)});` },
  ],
  'mdBook with hashed names': [
    `<script>const path_to_root = "../", file = "../searchindex-0123abcd.js";</script>${script('../book-0123abcd.js')}`,
    {
      'searchindex-0123abcd.js': `window.search = Object.assign(window.search, JSON.parse('${json(MDBOOK).replaceAll("'", "\\'")}'));`,
    },
  ],
  Javadoc: [
    `${generator('javadoc/ClassWriter')}<script>var pathtoroot = "../";</script>`,
    {
      'package-search-index.js': 'packageSearchIndex = [{"m":"guide","l":"a.b"}];updateSearchResults();',
      'member-search-index.js': 'memberSearchIndex = [{"p":"a.b","c":"Fork","l":"calibrateDatabase(int)"}];',
    },
    'guide/a/b/Fork.html',
  ],
  rustdoc: [rustdocSign('1.91.0'), { 'guide/all.html': '<li><a href="p7.html">db::calibrate_database</a></li>' }],
  'rustdoc with members': [
    rustdocSign('1.63.0'),
    {
      'guide/all.html': '<li><a href="p7.html">Fork</a></li>',
      'search-index-1.js': `var searchIndex = JSON.parse('{\\\n"guide":${json(RUSTDOC)}\\\n}');\nif (typeof window !== 'undefined') {run()};\nif (a !== 'b') {}`,
    },
  ],
  Doxygen: [
    script('../search/searchdata.js'),
    {
      'search/searchdata.js': 'var indexSectionsWithContent =\n{\n  0: "_abc"\n};',
      'search/all_3.js': "var searchData=\n[\n ['c_0',['calibrate',['../guide/p7.html#a1',1,'Database']]]\n];",
    },
  ],
  'llms-full.txt': [
    '<a href="../llms-full.txt">For models</a>',
    {
      'llms-full.txt': `# Other\r\nSource: /m/guide/other.html\r\n\r\nElse.\r\n# Seven\r\nSource: /m/guide/p7.html\r\n\r\n${ANSWER}`,
    },
  ],
};

/** A manual whose answer no link leads to, started from an inner page. */
async function manual([signs, files, answer = 'guide/p7.html'], more = {}) {
  const routes = {
    '/m/guide/start.html': page('Start', '', ['a.html', 'b.html', 'c.html']).replace('</title>', `</title>${signs}`),
    ...Object.fromEntries(['a', 'b', 'c', 'other'].map((name) => [`/m/guide/${name}.html`, page(name)])),
    '/m/outside.html': page('Outside', ANSWER),
    [`/m/${answer}`]: page('Seven', ANSWER),
    ...Object.fromEntries(Object.entries(files).map(([path, body]) => [`/m/${path}`, text(body)])),
    ...more,
  };
  const server = await site(routes);
  const survey = (web, options) =>
    web.survey(`${server.origin}/m/guide/start.html`, { query: QUERY, maxPages: 2, ...options });
  return { server, survey, answer: `${server.origin}/m/${answer}`, paths: () => server.requests.map(({ url }) => url) };
}

describe("a crawl with a query, by the site's search data", () => {
  it('reads first a page that no link leads to, whatever made the manual', async () => {
    const web = openWeb({ index: false });
    for (const [name, kind] of Object.entries(MANUALS)) {
      const { survey, answer, paths } = await manual(kind);
      const { pages, report } = await survey(web);
      expect([name, pages[0]?.url, report.failed]).toEqual([name, answer, 0]);
      expect(paths().filter((path) => /outside|sitemap/.test(path))).toEqual([]);
    }
  });

  it('asks for none without signs, without a query, or against robots.txt', async () => {
    const web = openWeb({ index: false });
    const robots = { '/robots.txt': text('User-agent: *\nDisallow: /m/searchindex.js\nDisallow: /m/objects.inv') };
    for (const [kind, more, options] of [
      [['', MANUALS.Sphinx[1]]],
      [MANUALS.Sphinx, {}, { query: undefined }],
      [MANUALS.Sphinx, robots],
    ]) {
      const { survey, paths } = await manual(kind, more);
      expect((await survey(web, options)).report.pages).toBe(2);
      expect(paths().filter((path) => /searchindex|objects/.test(path))).toEqual([]);
    }
  });

  it('goes by sitemaps and links if the data is malformed, and is still complete', async () => {
    const { survey, answer } = await manual([SPHINX_SIGN, { 'searchindex.js': 'Search.setIndex({docnames: run()})' }], {
      '/m/guide/sitemap.xml': text('<urlset><url><loc>/m/guide/p7.html</loc></url></urlset>'),
    });
    const { pages, report } = await survey(openWeb({ index: false }), { maxPages: 20 });
    expect([pages[0].url, report.stopped, report.failed]).toEqual([answer, 'complete', 0]);
  });

  it('reads first what the index has, and takes the data from the cache', async () => {
    const web = openWeb({ cache: true, index: true });
    const plain = await manual(['', {}]);
    await web.fetch(plain.answer);
    expect((await plain.survey(web)).pages[0].url).toBe(plain.answer);

    const { survey, paths } = await manual(MANUALS.Sphinx);
    for (const query of [QUERY, 'calibrate']) await survey(web, { query, maxAge: 600 });
    expect(paths().filter((path) => path.includes('searchindex'))).toHaveLength(1);
  });

  it.skipIf(!hasProgram('redis-server'))('works on Redis workers', async () => {
    const redis = await startRedis();
    await startWorkerHere(redis.url);
    const { survey, answer } = await manual(MANUALS.Doxygen);
    expect((await survey(openWeb({ redisUrl: redis.url }))).pages[0].url).toBe(answer);
  });
});

describe('reading search data', () => {
  const read = (data, bodyOf, query) => {
    const files = {};
    for (;;) {
      const { needs, pages } = readSearchData({ root: 'https://example.com/m/', ...data }, files, query);
      if (pages) return pages;
      for (const path of needs) files[path] = Buffer.from(bodyOf(path) ?? '');
    }
  };

  it('lists every page with its title when there is no query', () => {
    const pages = read({ format: 'sphinx' }, (path) => MANUALS.Sphinx[1][path]);
    expect(pages.map(({ title }) => title)).toEqual(['Start', 'Other', 'Seven & more', 'Outside']);
  });

  it('gives only web URLs and never throws, however the data is damaged', () => {
    let seed = 7;
    const below = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    const junk = ['null', '7', '[]', '{}', '"javascript:x"', '"__proto__"', '"//"', "'", '\\', '\0', '-1', '1e99', ''];
    const damage = (body) =>
      String(body).replace(/"[^"]*"|\d+|[[\]{}]/g, (part) => (below(12) ? part : junk[below(junk.length)]));
    const files = Object.assign({}, ...Object.values(MANUALS).map(([, each]) => each), MANUALS.Sphinx[1]);
    const formats = ['sphinx', 'mkdocs', 'mdbook', 'javadoc', 'rustdoc', 'doxygen', 'llms-full'];
    const own = { mdbook: 'searchindex-0123abcd.js', rustdoc: '../search-index-1.js' };
    const pages = Array.from({ length: 700 }, (_, round) => {
      const format = formats[round % formats.length];
      const bodyOf = (path) => damage(files[path.replace('../', '')] ?? files[`guide/${path}`] ?? '');
      return read({ format, file: own[format] }, bodyOf, below(2) ? QUERY : undefined);
    }).flat();
    expect(pages.length).toBeGreaterThan(100);
    const isSound = ({ url, title, score = 1 }) => /^https?:\/\//.test(url) && typeof title === 'string' && score > 0;
    expect(pages.filter((each) => !isSound(each))).toEqual([]);
  });
});
