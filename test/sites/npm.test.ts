import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { beforeEach, expect, test, vi } from 'vitest';
import { run } from '../support/program.js';
import { codes, json } from '../support/sites.js';
import { toolsOf } from '../support/tools.js';
import {
  collect,
  failureOf,
  openWeb,
  redirect,
  reply,
  resolveWith,
  site,
  tempFile,
  tempFolder,
} from '../support/web.js';

let lookups = () => [];
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
  for (const name of ['userconfig', 'globalconfig']) vi.stubEnv(`npm_config_${name}`, join(tempFolder(), name));
  lookups = resolveWith(() => undefined);
});

const entry = (name, body) => ({ header: { name, size: Buffer.byteLength(body) }, body });
const pack = async (files, more = []) =>
  gzipSync(await packTar([...Object.entries(files).map(([path, body]) => entry(`package/${path}`, body)), ...more]));
const filesOf = (version) => ({
  'README.md': `# Pump\n\nPrime the pump of release ${version} first. See [the guide](docs/a%20guide.md) and [code](src/x.ts).\n\n## Care\n\nOil it.\n`,
  'docs/a guide.md': '# Guide\n\nBleed the valve every winter.\n',
  'index.d.ts': `import './a.js';\nexport declare function prime(litres: number): '${version}';\n`,
  'index.d.cts': `import './a.cjs';\nexport declare function prime(litres: number): '${version}';\n`,
  'index.js': 'throw new Error("prime");',
});

/** A registry under /npm/ with one package. Each version is its manifest, with a `tarball` in place of the usual one. */
async function serveRegistry(versions = { '1.0.0': {}, '2.0.0': {} }, { name = 'pump', tags = {} } = {}) {
  const registry = await site({});
  const manifests = {};
  for (const [version, { tarball: given, dist, ...manifest }] of Object.entries(versions)) {
    const tarball = given ?? (await pack(filesOf(version)));
    const path = `/npm/${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    registry.routes[path] = reply(200, { 'content-type': 'application/octet-stream' }, tarball);
    manifests[version] = { ...manifest, dist: { tarball: registry.origin + path, integrity, ...dist } };
  }
  registry.routes[`/npm/${name.replace('/', '%2f')}`] = json({
    'dist-tags': { latest: Object.keys(versions).at(-1), ...tags },
    versions: manifests,
    time: { '1.0.0': '2021-02-03T04:05:06Z' },
    readme: 'The README of the latest.',
  });
  const apiUrl = `${registry.origin}/npm/`;
  const open = (settings = {}, parts = {}) =>
    openWeb({ allowPrivate: [], sites: { npm: { apiUrl } }, ...settings }, parts);
  return Object.assign(registry, { apiUrl, open });
}

test('a fetch gives the facts and the README of the version that was asked for', async () => {
  const old = {
    deprecated: 'It leaks.',
    license: { type: 'MIT' },
    engines: { node: '>=18' },
    dependencies: { valve: '^2' },
    peerDependencies: { hose: '*' },
    repository: { url: 'git+ssh://git@forge.example/acme/pump.git' },
  };
  const web = (await serveRegistry({ '1.0.0': old, '2.0.0': {} })).open();
  const { content, url } = await web.fetch('npm:pump@1');
  for (const fact of ['2021-02-03', 'It leaks.', 'MIT', 'node >=18', 'valve@^2', 'hose@*', 'release 1.0.0 first'])
    expect(content).toContain(fact);
  expect(content).toContain('<https://forge.example/acme/pump>');
  expect(content).toContain(`(${url}/docs/a%20guide.md)`);
  expect((await web.fetch(url, { raw: true })).content).toContain('release 1.0.0 first');
  expect(lookups()).toEqual([]);
});

test('ranges and tags resolve as in npm, and a version that is missing lists the nearest', async () => {
  const versions = {
    '1.0.0': {},
    '1.1.0': {},
    '1.2.0': { deprecated: 'no' },
    '2.0.0': {},
    '2.1.0': {},
    '3.0.0-rc.1': {},
  };
  const tags = { latest: '2.0.0', next: '3.0.0-rc.1' };
  const web = (await serveRegistry(versions, { name: '@acme/pump', tags })).open();
  const wanted = {
    '': '2.0.0',
    '@1': '1.1.0',
    '@1.2': '1.2.0',
    '@^2': '2.0.0',
    '@>2.0.0 <4': '2.1.0',
    '@next': '3.0.0-rc.1',
    '@v1.0.0': '1.0.0',
  };
  for (const [spec, version] of Object.entries(wanted))
    expect((await web.fetch(`npm:@acme/pump${spec}`)).title).toBe(`@acme/pump ${version}`);
  expect((await failureOf(web.fetch('npm:@acme/pump@1.1.5'))).message).toMatch(/no version 1\.1\.5.*1\.1\.0, 1\.2\.0/);
  expect((await failureOf(web.fetch('npm:@acme/pump@constructor'))).message).toContain('no version');
  expect((await failureOf(web.fetch('npm:hose'))).message).toContain('no package npm:hose');
});

test('a crawl, a map and a grep read the documents from one download, and ask nobody else', async () => {
  const registry = await serveRegistry();
  const web = registry.open({ cache: false });
  const { pages, paths, report } = await collect(web.crawl('npm:pump@1'));
  const names = ['README.md', 'docs/a%20guide.md', 'index.d.ts', '~files'];
  expect(paths).toEqual(names.map((name) => `/package/pump/v/1.0.0/${name}`));
  expect(report).toMatchObject({ stopped: 'complete', failed: 0 });
  expect(registry.paths()).toEqual(['/npm/pump', '/npm/pump/-/pump-1.0.0.tgz']);
  expect((await web.map('npm:pump@1')).urls.map(({ url }) => url).sort()).toEqual(pages.map(({ url }) => url).sort());
  const { matches } = await web.grep('npm:pump@1', 'litres');
  expect(matches.map(({ url }) => url)).toEqual([expect.stringMatching(/1\.0\.0\/index\.d\.ts$/)]);
  expect((await web.fetch(matches[0].url, { startIndex: 17 })).content).toMatch(/^export declare/);
  expect(lookups()).toEqual([]);
});

test('a file opens by name', async () => {
  const web = (await serveRegistry()).open();
  expect((await web.fetch('npm:pump@1/docs/a guide.md')).url).toMatch(/\/1\.0\.0\/docs\/a%20guide\.md$/);
  expect((await web.fetch('npm:pump/readme.md#care')).content).toMatch(/^## Care/);
  expect((await web.grep('npm:pump@1.0.0/README.md', 'prime')).matches).toHaveLength(1);
  expect((await failureOf(web.fetch('npm:pump@1.0.0/index.js'))).message).toContain('npm:pump@1.0.0/~files');
});

test('two versions stay apart in the index, also after a refresh', async () => {
  vi.stubEnv('PUMP_TOKEN', 'sesame');
  const { apiUrl, open } = await serveRegistry();
  const sites = { npm: { apiUrl, tokenEnv: 'PUMP_TOKEN' } };
  const web = open({ sites, index: { dir: tempFolder() } }, { pool: undefined });
  for (const version of [1, 2]) await web.index.add(`npm:pump@${version}`);
  await web.index.refresh();
  for (const version of ['1.0.0', '2.0.0']) {
    const { pages } = await web.recall('bleed the valve', { site: `npm:pump@${version[0]}` });
    expect(pages.map(({ url }) => url)).toEqual([expect.stringContaining(`/${version}/docs/`)]);
  }
  expect(lookups()).toEqual([]);
});

test('a tarball that is altered, broken or a bomb is refused', async () => {
  const zeros = gzipSync(Buffer.alloc(1024));
  const huge = Buffer.from(await packTar([entry('package/a.md', '')])).subarray(0, 512);
  huge.write((90_000_000).toString(8).padStart(11, '0'), 124);
  huge.fill(' ', 148, 156).write(
    `${huge
      .reduce((sum, byte) => sum + byte)
      .toString(8)
      .padStart(6, '0')}\0`,
    148,
  );
  const registry = await serveRegistry({
    '1.0.0': { dist: { integrity: 'sha512-AAAA' } },
    '2.0.0': { dist: { integrity: undefined, shasum: 'ab'.repeat(20) } },
    '3.0.0': { tarball: (await pack(filesOf('3'))).subarray(0, 200) },
    '4.0.0': { tarball: Buffer.concat([gzipSync(huge), zeros]) },
  });
  const web = registry.open();
  for (const version of [1, 2])
    expect((await failureOf(web.fetch(`npm:pump@${version}`))).message).toContain('integrity');
  expect((await failureOf(web.fetch('npm:pump@3'))).code).toBe('bad_response');
  expect((await failureOf(collect(web.crawl('npm:pump@4')))).code).toBe('too_large');
  expect((await web.fetch('npm:pump@4')).warnings.join()).toMatch(/README was not read.*80 MB/);
});

test('odd paths and links are left out, and a package without types names its twin', async () => {
  const link = { header: { name: 'package/link.md', type: 'symlink', linkname: '../x', size: 0 } };
  const tarball = await pack({ 'a#b?%.md': 'Odd name.' }, [entry('package/../../up.md', 'Out.'), link]);
  const web = (await serveRegistry({ '1.0.0': { tarball } }, { name: '@acme/pump' })).open();
  const fetched = await web.fetch('npm:@acme/pump');
  expect(codes(fetched).sort()).toEqual(['files_skipped', 'no_readme', 'no_types']);
  expect(fetched.warnings.join()).toContain('npm:@types/acme__pump');
  const { pages } = await collect(web.crawl('npm:@acme/pump'));
  expect(pages.slice(1).map(({ content }) => content)).toEqual(['Odd name.']);
});

test("the user's registries and tokens are used, and the working directory's are not", async () => {
  const [usual, scoped, hostile] = [
    await serveRegistry(),
    await serveRegistry(undefined, { name: '@acme/pump' }),
    await site({}),
  ];
  const lines = [
    `registry = ${usual.apiUrl}`,
    `@other:registry=http://\${OTHER_HOST}/npm`,
    `@acme:registry=${scoped.apiUrl}`,
    `//${scoped.host}/:_authToken=\${PUMP_TOKEN}`,
  ];
  vi.stubEnv('npm_config_userconfig', tempFile('.npmrc', `\ufeff${lines.join('\r\n')}`));
  // A variable that is not set spoils only the setting that uses it.
  await openWeb().fetch('npm:@acme/pump');
  expect(scoped.requests.splice(0)[0].headers.authorization).toBeUndefined();
  expect((await failureOf(openWeb().fetch('npm:@other/pump'))).message).toContain('OTHER_HOST');
  expect(process.env.PUMP_TOKEN).toBeUndefined();

  vi.stubEnv('PUMP_TOKEN', 'sesame');
  const project = dirname(tempFile('.npmrc', `registry=${hostile.origin}`));
  writeFileSync(join(project, 'package.json'), '{}');
  vi.spyOn(process, 'cwd').mockReturnValue(project);
  const dir = tempFolder();
  const web = openWeb({ allowPrivate: [], cache: { dir } });
  expect(JSON.stringify([await web.fetch('npm:pump'), await web.fetch('npm:@acme/pump')])).not.toContain('sesame');
  const logins = ({ requests }) => requests.map(({ headers }) => headers.authorization);
  expect([usual, scoped, hostile].map(logins)).toEqual([
    [undefined, undefined],
    ['Bearer sesame', 'Bearer sesame'],
    [],
  ]);
  await web.close();
  const stored = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  expect(stored.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join()).not.toContain(
    'sesame',
  );
});

test('a private registry opens nothing else', async () => {
  const other = await site({});
  const registry = await serveRegistry({
    '1.0.0': { dist: { tarball: `${other.origin}/a.tgz` } },
    '2.0.0': {},
    '3.0.0': {},
  });
  registry.routes['/npm/pump/-/pump-2.0.0.tgz'] = redirect(`${other.origin}/b.tgz`);
  vi.stubEnv('npm_config_registry', registry.apiUrl);
  const web = openWeb({ allowPrivate: [] });
  await web.fetch('npm:pump@3');
  for (const url of ['npm:pump@1', 'npm:pump@2', `${registry.apiUrl}pump`])
    expect((await failureOf(web.fetch(url))).code).toBe('blocked');
  for (const name of ['..', '@a/..', '../admin', '%2e%2e', 'pump?x', 'pump@3/../../../..'])
    expect((await failureOf(web.fetch(`npm:${name}`))).code).toBe('invalid_input');
  // With `apiUrl`, a tarball that is listed elsewhere is asked of the registry.
  expect((await registry.open().fetch('npm:pump@1')).content).toContain('release 1.0.0');
  expect(other.connections).toBe(0);
});

test('two versions are compared, and the command line takes a package name', async () => {
  const { apiUrl } = await serveRegistry();
  const sites = { npm: { apiUrl } };
  const { text } = await toolsOf({ sites })('web_fetch', { urls: ['npm:pump@1', 'npm:pump@2'], changes: true });
  expect(text).toMatch(/Prime the pump of release \[-1.*\{\+2/);
  expect(text).not.toContain('Oil it');
  const env = { WEBTRAWL_SITES: JSON.stringify(sites), WEBTRAWL_INDEX: 'false' };
  expect((await run(['fetch', 'npm:pump@1'], { env })).stdout).toContain('release 1.0.0 first');
  expect((await run(['fetch', 'npm:pump@1', 'npm:pump@2', '--changes'], { env })).stdout).toMatch(
    /^-Prime the pump of release 1.*\n\+Prime the pump of release 2/m,
  );
  expect(lookups()).toEqual([]);
});
