// Node reads NODE_EXTRA_CA_CERTS as it starts, so each test makes all its requests in one child process.

import { execFile, execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import tls from 'node:tls';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { environment, hasProgram } from '../support/program.js';
import { listen } from '../support/server.js';
import { page, redirect, reply, site, tempFolder } from '../support/web.js';

function certify(
  name,
  { issuer = undefined, aia = '', isAuthority = false, address = '127.0.0.1', isExpired = false } = {},
) {
  const [keyFile, file] = ['key.pem', 'cert.pem'].map((each) => join(tempFolder(), each));
  const extensions = [`basicConstraints=CA:${isAuthority}`, `subjectAltName=IP:${address}`];
  if (aia) extensions.push(`authorityInfoAccess=caIssuers;URI:${aia}`);
  const args = [
    ...'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -config /dev/null'.split(' '),
    ...['-keyout', keyFile, '-out', file, '-subj', `/CN=${name}`, ...extensions.flatMap((each) => ['-addext', each])],
    ...(issuer ? ['-CA', issuer.file, '-CAkey', issuer.keyFile] : []),
  ];
  execFileSync('openssl', args, { stdio: 'ignore' });
  if (isExpired) expire(file, keyFile, issuer);
  return { file, keyFile, key: readFileSync(keyFile), cert: readFileSync(file) };
}

/** Signs the certificate again with past dates, which only `openssl ca` takes in every version. */
function expire(file, keyFile, issuer) {
  const cwd = tempFolder();
  const config =
    'database=index\nnew_certs_dir=.\nrand_serial=yes\ncopy_extensions=copy\npolicy=any\n[any]\ncommonName=supplied';
  writeFileSync(join(cwd, 'config'), `[own]\n${config}`);
  writeFileSync(join(cwd, 'index'), '');
  const openssl = (fixed, ...rest) => execFileSync('openssl', [...fixed.split(' '), ...rest], { cwd, stdio: 'pipe' });
  openssl('x509 -x509toreq -copy_extensions copy -out request', '-in', file, '-key', keyFile);
  const sign =
    'ca -batch -notext -config config -name own -md sha256 -in request -startdate 200101000000Z -enddate 200102000000Z';
  openssl(sign, '-cert', issuer.file, '-keyfile', issuer.keyFile, '-out', file);
}

async function started(server) {
  const listening = await listen(server, 'https');
  onTestFinished(listening.close);
  return listening;
}

const HTML = { 'content-type': 'text/html' };
const secureSite = ({ key, cert }) => started(createServer({ key, cert }, reply(200, HTML, page('Read'))));

/** Each URL's title, or its error's code and message. */
async function fetchAll(urls, env, settings = {}) {
  const all = { allowPrivate: ['127.0.0.1'], cache: false, index: false, render: 'never', ...settings };
  const script = `
    const { createWeb } = await import(${JSON.stringify(new URL('../../dist/index.js', import.meta.url))});
    const web = createWeb(${JSON.stringify(all)});
    for (const url of ${JSON.stringify(urls)})
      console.log(await web.fetch(url).then((page) => page.title, (error) => error.code + ': ' + error.message));`;
  const args = ['-e', `(async () => {${script}})()`];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: environment(env) });
  return stdout.trim().split('\n');
}

describe.skipIf(!hasProgram('openssl'))('as a browser does', () => {
  it('fetches missing intermediates through the guard, and never takes one for a root', async () => {
    const [files, barred] = [await site({}), await site({})];
    const root = certify('Root', { isAuthority: true });
    const upper = certify('Upper', { issuer: root, isAuthority: true });
    const lower = certify('Lower', { issuer: upper, isAuthority: true, aia: `${files.origin}/moved` });
    const rogue = certify('Root', { isAuthority: true });
    const notAuthority = certify('Leaf', { issuer: root });
    const expired = certify('Expired', { issuer: root, isAuthority: true, isExpired: true });
    const bundle = execFileSync('openssl', ['crl2pkcs7', '-nocrl', '-certfile', upper.file, '-outform', 'DER']);
    Object.assign(files.routes, {
      '/der': reply(200, {}, new X509Certificate(upper.cert).raw),
      '/pem': reply(200, {}, lower.cert),
      '/moved': redirect('/bundle'),
      '/bundle': reply(200, {}, bundle),
      '/rogue': reply(200, {}, rogue.cert),
      '/expired': reply(200, {}, expired.cert),
      '/leaf': reply(200, {}, notAuthority.cert),
      '/huge': reply(200, {}, upper.cert + ' '.repeat(200_000)),
      '/loop': redirect('/loop'),
      '/away': redirect(barred.origin),
    });
    const serving = (issuer, path, more = {}) =>
      secureSite(certify('Site', { issuer, aia: new URL(path, files.origin).href, ...more }));
    const good = [await serving(upper, '/der'), await serving(upper, '/der'), await serving(lower, '/pem')];
    const bad = await Promise.all([
      serving(upper, '/der', { address: '127.0.0.2' }),
      serving(upper, '/der', { isExpired: true }),
      serving(expired, '/expired'),
      serving(rogue, '/rogue'),
      serving(notAuthority, '/leaf'),
      ...['/huge', '/loop', '/away', barred.origin].map((path) => serving(upper, path)),
    ]);
    const allowPrivate = [files, ...good, ...bad].map(({ host }) => host);
    const urls = [...good, ...bad].map(({ origin }) => origin);
    expect(await fetchAll(urls, { NODE_EXTRA_CA_CERTS: root.file }, { allowPrivate })).toEqual([
      ...good.map(() => 'Read'),
      expect.stringContaining('is for another name'),
      ...Array(2).fill(expect.stringContaining('has expired')),
      ...bad.slice(3).map(() => expect.stringMatching(/^tls: .*not trusted/)),
    ]);
    expect([bad.flatMap(({ requests }) => requests), barred.connections]).toEqual([[], 0]);
    expect(files.paths().filter((path) => path === '/der')).toHaveLength(1);
  });

  it('speaks HTTP/2 where HTTP/1.1 is refused, with the same proxy and limits', async () => {
    const { key, cert, file } = certify('Site');
    const serving = (refusal) => {
      const server = createSecureServer({ key, cert, allowHTTP1: Boolean(refusal) }, (request, response) => {
        const { url, httpVersionMajor, stream } = request;
        if (httpVersionMajor === 1 || url === '/closed') return response.writeHead(refusal).end();
        response.writeHead(200, HTML);
        if (url === '/reset') response.write('<p>Half', () => stream.destroy());
        else if (url === '/dropped') response.write('<p>Half', () => stream.session.destroy());
        else response.end(page('Read') + ' '.repeat(url === '/huge' ? 3_000_000 : 1_500_000));
      });
      return started(server);
    };
    const [only, ...picky] = await Promise.all([0, 426, 505, 403].map(serving));
    const closed = await serving(403);
    let tunnels = 0;
    const proxy = createServer({ key, cert }).on('connect', ({ url }, client) => {
      tunnels++;
      const upstream = connect(Number(url.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      pipeline(client, upstream, client, () => {});
    });
    const settings = { maxBytes: 2_000_000, proxy: (await started(proxy)).origin };
    const urls = [
      ...[only, ...picky, ...picky].map(({ origin }) => origin),
      ...['/reset', '/dropped', '/huge', '/'].map((path) => only.origin + path),
      ...Array(3).fill(`${closed.origin}/closed`),
    ];
    expect(await fetchAll(urls, { NODE_EXTRA_CA_CERTS: file }, settings)).toEqual([
      ...Array(7).fill('Read'),
      ...[/cut off/, /cut off/, /^too_large/, /^Read$/, /403/, /403/, /403/].map((each) => expect.stringMatching(each)),
    ]);
    expect(picky.map(({ requests, connections }) => [requests.length, connections])).toEqual(Array(3).fill([3, 2]));
    expect(closed.requests).toHaveLength(4);
    expect(tunnels).toBe([only, closed, ...picky].reduce((sum, { connections }) => sum + connections, 0));
  });

  // OpenSSL's variable names the system's store on Linux alone.
  it.runIf(tls.getCACertificates && process.platform === 'linux')("adds the system's roots to the others", async () => {
    const [system, extra, neither] = ['System', 'Extra', 'Neither'].map((name) => certify(name, { isAuthority: true }));
    const sites = await Promise.all([system, extra, neither].map((issuer) => secureSite(certify('Site', { issuer }))));
    const env = { SSL_CERT_FILE: system.file, NODE_EXTRA_CA_CERTS: extra.file };
    const urls = sites.map(({ origin }) => origin);
    expect(await fetchAll(urls, env)).toEqual(['Read', 'Read', expect.stringContaining('NODE_EXTRA_CA_CERTS')]);
  });
});
