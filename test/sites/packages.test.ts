import { strToU8, zipSync } from 'fflate';
import { beforeEach, describe, expect, it } from 'vitest';
import { toolsOf } from '../support/tools.js';
import {
  collect,
  failureOf,
  openWeb,
  page,
  redirect,
  reply,
  resolveWith,
  site,
  tempFolder,
  text,
} from '../support/web.js';

const json = (value) => reply(200, { 'content-type': 'application/json' }, JSON.stringify(value));
const codes = ({ notices }) => notices.map(({ code }) => code);
const urlsOf = ({ pages }) => pages.map(({ url }) => new URL(url).pathname).sort();

let lookedUp: string[];
beforeEach(() => {
  lookedUp = [];
  resolveWith((host) => void lookedUp.push(host));
  return () => expect(lookedUp).toEqual([]);
});

async function pypi(settings = {}) {
  const manual = (label) => ({
    [`/en/${label}/`]: page(`Manual ${label}`, '', ['valves.html', '/en/stable/']),
    [`/en/${label}/valves.html`]: page(`Valves ${label}`, `<p>The valve torque in ${label} is stated here.</p>`),
  });
  const docs = await site({
    '/': redirect('/en/stable/'),
    '/en/1.0/': redirect('/en/stable/'),
    ...Object.assign({}, ...['stable', 'v2.3.1', 'v2.3.10', '2.4.x'].map(manual)),
  });
  const versions = ['1.0', '2.3', '2.3.1', '2.3.10', '2.3.11', '2.4.0', '3.0.0', '3.1.0rc1'];
  const release = (version) => ({
    info: {
      name: 'Pump_Kit',
      version,
      description: `Usage\n~~~~~\n\nThe readme of ${version}.\n\nMore\n~~~~\n\nText.`,
      license_expression: 'MIT',
      requires_python: '>=3.8',
      requires_dist: ['idna<4', 'socks; extra == "socks"'],
      project_urls: { Documentation: docs.origin, 'Source Code': 'https://forge.example/pump' },
      yanked: version === '2.3.11',
      yanked_reason: version === '2.3.11' ? 'It leaks' : null,
    },
    urls: [{ upload_time_iso_8601: '2024-05-29T15:37:47Z', yanked: version === '2.3.11' }],
  });
  const releases = Object.fromEntries(versions.map((each) => [each, release(each).urls]));
  const api = await site({
    '/pypi/pump-kit/json': json({ ...release('3.0.0'), releases }),
    ...Object.fromEntries(versions.map((each) => [`/pypi/pump-kit/${each}/json`, json(release(each))])),
  });
  const all = { sites: { pypi: { apiUrl: api.origin } }, ...settings };
  return { api, docs, release, versions, settings: all, web: openWeb(all) };
}

describe('PyPI', () => {
  it('resolves each way of writing a version, and gives that README', async () => {
    const { web } = await pypi({ robots: 'always' });
    for (const [name, version] of Object.entries({
      'pypi:pump-kit': '3.0.0',
      ' PyPI:Pump.Kit@latest ': '3.0.0',
      'pypi:pump_kit@2.3': '2.3.10',
      'pypi:pump-kit==2.3': '2.3',
      'pypi:pump-kit[socks] >=2, <3': '2.4.0',
      'pypi:pump-kit~=2.3.0': '2.3.10',
      'pypi:pump-kit@v2.3.1': '2.3.1',
      'pypi:pump-kit@3.1': '3.1.0rc1',
      'https://pypi.org/project/Pump_Kit/2.3/': '2.3',
    })) {
      const { url, content } = await web.fetch(name);
      expect(url, name).toBe(`https://pypi.org/project/pump-kit/${version}/`);
      expect(content).toContain(`The readme of ${version}.`);
    }
  });

  it('gives the facts, and says that a version is yanked', async () => {
    const { content } = await (await pypi()).web.fetch('pypi:pump-kit@2.3.11');
    for (const fact of ['2024-05-29', 'latest is 3.0.0', 'MIT', '3.8', '`idna<4`', 'forge.example/pump', '### More'])
      expect(content).toContain(fact);
    expect(content).toContain('**This version is yanked:** It leaks');
  });

  it('fails for what does not exist, and for a registry that is down or gives another version', async () => {
    const { web, api, release } = await pypi();
    const { message } = await failureOf(web.fetch('pypi:pump-kit@2.3.5'));
    expect(message).toContain('nearest: 1.0, 2.3, 2.3.1, 2.3.10, 2.3.11, 2.4.0; the latest is 3.0.0');
    expect(message).not.toContain('archived');
    expect((await failureOf(web.fetch('pypi:other'))).message).toContain('has no package pypi:other');
    for (const name of ['pypi:', 'pypi:../x', 'crate:a@..', 'go:net/http'])
      expect((await failureOf(web.fetch(name))).code).toBe('invalid_input');
    api.routes['/pypi/pump-kit/1.0/json'] = json(release('3.0.0'));
    expect((await failureOf(web.fetch('pypi:pump-kit==1.0'))).code).toBe('bad_response');
    api.routes['/pypi/pump-kit/2.4.0/json'] = reply(403);
    expect((await failureOf(web.fetch('pypi:pump-kit@2.4'))).status).toBe(403);
  });

  it('asks the index for the versions if the project does not list them', async () => {
    const { web, api, release, versions } = await pypi();
    api.routes['/pypi/pump-kit/json'] = json(release('3.0.0'));
    api.routes['/simple/pump-kit/'] = json({ versions });
    expect((await web.fetch('pypi:pump-kit@2')).title).toBe('Pump_Kit 2.4.0');
  });

  it("reads the version's docs, and says when they are not its own", async () => {
    const { web, settings } = await pypi();
    const exact = await web.survey('pypi:pump-kit@2.3.1');
    expect(urlsOf(exact)).toEqual(['/en/v2.3.1/', '/en/v2.3.1/valves.html']);
    expect(exact.warnings[0]).toBe('The name resolved to pypi:pump-kit@2.3.1.');
    expect(codes(await web.map('pypi:pump-kit@2.4'))).toContain('docs_of_series');
    expect(codes((await collect(web.crawl('pypi:pump-kit@1'))).pages[0])).toContain('docs_other_version');
    expect(codes(await web.save('pypi:pump-kit', tempFolder()))).toContain('docs_unversioned');
    const grep = await toolsOf(settings)('web_grep', { url: 'pypi:pump-kit@1', pattern: 'torque' });
    expect(grep.text).toMatch(/torque in stable.*No docs were found for this very version/s);
  });

  it('recalls, refreshes and removes by name, among the versions that the index holds', async () => {
    const { web, api } = await pypi({ index: { dir: tempFolder() } });
    await web.index.add('pypi:pump-kit@2.3.1');
    await web.survey('pypi:pump-kit@2.3.10');
    await web.survey('pypi:pump-kit@1');
    await web.fetch('pypi:pump-kit@2.4');
    await api.close();
    const recall = (name, query = 'valve torque') => web.recall(query, { site: name });
    expect(urlsOf(await recall('pypi:Pump_Kit==2.3.1'))).toContain('/en/v2.3.1/valves.html');
    expect((await recall('pypi:pump-kit==2.3.1')).pagesSearched).toBe(2);
    expect(urlsOf(await recall('pypi:pump-kit@2.3'))).toContain('/en/v2.3.10/valves.html');
    expect(urlsOf(await recall('pypi:pump-kit', 'readme'))).toEqual(['/project/pump-kit/2.4.0/']);
    expect(codes(await recall('pypi:pump-kit@1'))).toContain('docs_other_version');
    expect((await failureOf(recall('pypi:pump-kit@3'))).message).toMatch(/only of .*2\.3\.1/);
    expect(await web.index.refresh('pypi:pump-kit@2')).toMatchObject([{ pages: 2 }]);
    expect(await web.index.remove('pypi:pump-kit@2.3.1')).toEqual({ removed: 2 });
    expect((await recall('pypi:pump-kit@2.3')).pagesSearched).toBe(2);
  });
});

describe('crates.io', () => {
  async function crates(hasDocs = true) {
    const docs = await site({
      '/pump-kit/1.2.0/': redirect('/pump-kit/1.2.0/pumps/'),
      '/pump-kit/1.2.0/pumps/': page('pumps', '', ['struct.Valve.html', '/pump-kit/2.0.0/pump_kit/']),
      '/pump-kit/1.2.0/pumps/struct.Valve.html': page('Valve'),
      '/pump-kit/1.3.0/': redirect('/crate/pump-kit/1.3.0'),
      '/crate/pump-kit/1.3.0': page('Failed to build'),
      '/pump-kit/2.0.0/pump_kit/': page('pump_kit'),
    });
    const versions = ['2.1.0-rc.1', '2.0.0', '1.3.0', '1.2.0'].map((num) => ({
      num,
      license: 'MIT',
      yanked: num === '1.3.0',
    }));
    const path = '/api/v1/crates/pump-kit';
    const dependencies = ['normal', 'dev'].map((kind) => ({ crate_id: `${kind}-dep`, req: '^1', kind }));
    const api = await site({
      [path]: json({ crate: { name: 'pump-kit' }, versions }),
      ...Object.fromEntries(versions.map(({ num }) => [`${path}/${num}/dependencies`, json({ dependencies })])),
      [`${path}/1.2.0/readme`]: redirect('/readmes/1.2.0.html'),
      [`${path}/2.0.0/readme`]: json({ url: '/readmes/2.0.0.html' }),
      [`${path}/1.3.0/readme`]: reply(403),
      '/readmes/1.2.0.html': '<p>The first readme.</p>',
      '/readmes/2.0.0.html': '<p>The second readme.</p>',
    });
    return openWeb({ sites: { crates: { apiUrl: api.origin, docsUrl: hasDocs ? docs.origin : undefined } } });
  }

  it('passes over yanked versions and pre-releases, unless they are asked for', async () => {
    const web = await crates();
    const { content } = await web.fetch('crate:pump-kit@>=1, <2');
    expect(content).toMatch(/Version 1\.2\.0.*MIT.*`normal-dep \^1`.*The first readme/s);
    expect(content).not.toContain('dev-dep');
    expect((await web.fetch('https://crates.io/crates/pump-kit')).content).toContain('The second readme');
    const yanked = await web.fetch('crate:pump-kit@1.3.0');
    expect([yanked.content.includes('is yanked'), codes(yanked)]).toEqual([true, ['no_readme']]);
    expect((await failureOf(web.fetch('crate:pump-kit@3'))).message).toContain('1.2.0, 1.3.0, 2.0.0');
  });

  it("reads a version's build, or says that it is another's", async () => {
    const web = await crates();
    expect(urlsOf(await web.survey('crate:pump-kit@1'))).toEqual([
      '/pump-kit/1.2.0/pumps/',
      '/pump-kit/1.2.0/pumps/struct.Valve.html',
    ]);
    expect((await web.survey('crate:pump-kit@1.3.0')).warnings[1]).toContain('those of 2.0.0');
  });

  it('asks no public host for the docs of a mirror', async () => {
    const web = await crates(false);
    const found = await web.grep('crate:pump-kit@1', 'first readme');
    expect([found.totalMatches, codes(found)]).toEqual([1, ['package_version', 'no_docs']]);
    expect(urlsOf(await web.survey('crate:pump-kit@1', { query: 'readme' }))).toEqual(['/crates/pump-kit/1.2.0']);
  });
});

describe('Go', () => {
  const module = 'forge.example/Ada/pump';
  async function go(settings = {}, hasOwnPages = false) {
    const docs = await site({
      [`/${module}@v1.1.0`]: page('pump', '', [`/${module}@v1.1.0/valve`, `/${module}@v1.2.0`, '?tab=versions']),
      [`/${module}@v1.1.0/valve`]: page('valve'),
    });
    const path = '/forge.example/!ada/pump/@v';
    const api = await site({ [`${path}/list`]: text('v1.2.0\nv1.0.0\nv1.1.0\nv2.0.0+incompatible\n') });
    const pseudo = 'v1.2.1-0.20240102030405-abcdefabcdef';
    for (const version of ['v1.0.0', 'v1.1.0', 'v1.2.0', pseudo]) {
      const zip = zipSync({
        [`${module}@${version}/sub/README.md`]: strToU8('Not this one.'),
        [`${module}@${version}/README.md`]: strToU8(`The readme of ${version}.`),
        [`${module}@${version}/LICENSE`]: strToU8('Apache License\n   Version 2.0, January 2004'),
        [`${module}@${version}/data`]: [new Uint8Array(5000), { level: 0 }],
      });
      const isNewest = version === 'v1.2.0';
      const mod = `${isNewest ? '// Deprecated: use siphon.\r\n' : ''}module ${module}\r\n\r\ngo 1.21\nrequire (\n\ta.example/b v1.0.0\n\tc.example/d v0.1.0 // indirect\n)\n${isNewest ? 'retract (\n\t// It leaks.\n\t[v0.9.0, v1.0.5]\n\tv1.2.0 // Only retracts.\n)' : ''}`;
      api.routes[`${path}/${version}.info`] = json({ Version: version, Time: '2024-01-02T03:04:05Z' });
      api.routes[`${path}/${version}.mod`] = text(mod);
      api.routes[`${path}/${version}.zip`] = reply(200, { 'content-type': 'application/zip' }, Buffer.from(zip));
    }
    api.routes[`${path}/main.info`] = json({ Version: pseudo });
    return openWeb({
      sites: { go: { apiUrl: api.origin, docsUrl: docs.origin, url: hasOwnPages ? docs.origin : undefined } },
      ...settings,
    });
  }

  it('takes retractions and deprecation from the newest go.mod, and the README from the zip', async () => {
    const web = await go();
    expect((await web.fetch(`go:${module}`)).content).toMatch(
      /Version v1\.1\.0.*2024-01-02.*Apache-2\.0.*Go 1\.21.*deprecated:\*\* use siphon.*Indirect dependencies: `c\.example.*readme of v1\.1\.0/s,
    );
    expect((await web.fetch(`https://pkg.go.dev/${module}@v1.0.0`)).content).toContain('retracted:** It leaks.');
    expect((await web.fetch(`go:${module}@main`)).title).toContain('abcdefabcdef');
    expect((await failureOf(web.fetch(`go:${module}@v1.1.7`))).message).toContain('v1.0.0, v1.1.0, v1.2.0');
    expect((await failureOf(web.fetch(`go:${module}/v3`))).message).toContain('has no package');
  });

  it('keeps the facts apart from the docs where one host has both', async () => {
    const web = await go({ index: { dir: tempFolder() } }, true);
    expect(await web.index.add(`go:${module}@v1`)).toMatchObject({ pages: 2 });
    const { content, url } = await web.fetch(`go:${module}@v1`);
    expect(content).toContain('The readme of v1.1.0');
    const found = await web.recall('pump subject', { site: `go:${module}@v1.1` });
    expect([found.pagesSearched, codes(found)]).toEqual([3, ['package_version']]);
    expect((await web.fetch(url.replace(/\?.*/, '#Valve'))).title).toBe('pump');
    expect((await web.fetch(url.replace(/\?.*/, ''))).content).toBe(content.replace(' (resolved from v1)', ''));
  });

  it('gives the other facts of a module whose zip is too large', async () => {
    const found = await (await go({ maxBytes: 4000 })).fetch(`go:${module}@v1.1`);
    expect([found.title, codes(found)]).toEqual([`${module} v1.1.0`, ['no_readme']]);
  });

  it("keeps a crawl within the version's docs, and opens a package inside a module", async () => {
    const web = await go();
    expect(urlsOf(await web.survey(`go:${module}@v1.1.0`))).toEqual([`/${module}@v1.1.0`, `/${module}@v1.1.0/valve`]);
    expect((await web.fetch(`go:${module}/valve@v1`)).title).toBe('valve');
    expect(codes(await web.survey(`go:${module}@v1.0.0`))).toContain('docs_other_version');
  });
});
