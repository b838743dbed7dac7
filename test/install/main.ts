// npm run test:install -- [WAY…] [--quick] [--node PROGRAM]…
// Installs webtrawl outside the checkout in each WAY (by default all), and uses each copy over MCP on each Node.
// The git ways install the last commit. --quick checks only fetch and recall, which need no other program.
import { execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { checkTools } from './checks.js';
import { startSite } from './site.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const GIT_URL = `git+${pathToFileURL(CHECKOUT)}`;
const MAX_INSTALLED_BYTES = 100_000_000;
const WAYS = {
  package: { source: pack, isGlobal: false },
  git: { source: () => GIT_URL, isGlobal: false },
  'git-global': { source: () => GIT_URL, isGlobal: true },
};

function npm(command, cwd) {
  execSync(`npm ${command} --loglevel=error`, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
}

function pack(folder) {
  npm(`pack --pack-destination "${folder}"`, CHECKOUT);
  return `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`;
}

/** Installs into `folder`, and gives the command that npm made and the folder that holds the packages. */
function install({ source, isGlobal }, folder) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(`install ${isGlobal ? '--global' : ''} --prefix "${folder}" --no-audit --no-fund "${source(folder)}"`, folder);
  const packages = join(folder, 'node_modules');
  if (!isGlobal) return { command: join(packages, '.bin', 'webtrawl'), packages };
  if (process.platform === 'win32') return { command: join(folder, 'webtrawl'), packages };
  return { command: join(folder, 'bin', 'webtrawl'), packages: join(folder, 'lib', 'node_modules') };
}

function bytesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, file) => sum + statSync(join(file.parentPath, file.name)).size, 0);
}

/** Starts `command` as an MCP client would, on the Node at `node`, with empty folders for its data. */
async function connect(command, node, site) {
  const home = mkdtempSync(join(scratch, 'home-'));
  const settings = {
    allowPrivate: [site.host],
    search: { provider: 'searxng', baseUrl: site.origin },
    cache: { dir: 'cache' },
    index: { dir: 'index' },
    timeout: 120,
  };
  writeFileSync(join(home, 'config.json'), JSON.stringify(settings));
  const env = {
    PATH: dirname(node) + delimiter + process.env.PATH,
    WEBTRAWL_CONFIG: join(home, 'config.json'),
    XDG_DATA_HOME: home,
  };
  const client = new Client({ name: 'install-test', version: '1' });
  await client.connect(new StdioClientTransport({ command, env, cwd: home }));
  return client;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: 'boolean' }, node: { type: 'string', multiple: true, default: [] } },
});
const ways = positionals.length > 0 ? positionals : Object.keys(WAYS);
for (const way of ways) {
  if (!Object.hasOwn(WAYS, way)) throw new Error(`"${way}" is no way to install. Use ${Object.keys(WAYS).join(', ')}.`);
}

const site = await startSite();
const scratch = mkdtempSync(join(tmpdir(), 'webtrawl-install-'));
try {
  for (const way of ways) {
    const { command, packages } = install(WAYS[way], join(scratch, way));
    const bytes = bytesIn(packages);
    console.log(`${way}: ${(bytes / 1e6).toFixed(1)} MB installed`);
    if (bytes > MAX_INSTALLED_BYTES) {
      console.error(`${way}: FAILED, the limit is ${MAX_INSTALLED_BYTES / 1e6} MB`);
      process.exitCode = 1;
    }
    for (const node of new Set([process.execPath, ...values.node])) {
      const client = await connect(command, node, site);
      const passed = await checkTools(client, site.origin, values).finally(() => client.close());
      console.log(`${way}: ${passed.join(', ')} work on ${node}`);
    }
  }
} finally {
  site.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
