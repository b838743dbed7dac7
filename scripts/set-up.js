// Makes a checkout runnable: installs and builds, each only if it is out of date. Its output goes to stderr.
// npm also runs it as `prepare`: on install, link and pack, and on an install from a git URL.
import { spawnSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_INPUTS = ['src', 'model', 'scripts', 'package.json', 'package-lock.json', 'tsconfig.json'];
const BUILD_STAMP = 'dist/converter-version.txt';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function newestIn(path) {
  const inside = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }) : [];
  return Math.max(changedAt(path), ...inside.map((name) => changedAt(join(path, name))));
}

function npm(command) {
  const { status } = spawnSync(`npm ${command}`, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled() {
  if (!changedAt('node_modules/typescript/package.json')) return false;
  // As `prepare` after an install, the packages are the ones that the user has just asked for.
  const isInstalling = ['ci', 'install'].includes(process.env.npm_command);
  return isInstalling || changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');
}

/**
 * For `npm install -g GIT_URL`, npm prepares a temporary clone with its own --global still set. That replaces the
 * package's folder, and the dependencies being unpacked into it, with a link to the clone, which is then deleted.
 * This puts a folder back, and tells whether it had to.
 */
function undoGlobalLink() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global: global, npm_config_location: location } = process.env;
  if (!isGitInstall || (global !== 'true' && location !== 'global')) return false;
  const root = spawnSync('npm root --global', { shell: true, encoding: 'utf8' }).stdout.trim();
  const folder = join(root, process.env.npm_package_name);
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  unlinkSync(folder);
  mkdirSync(folder);
  return true;
}

/** Has npm pack the installed dependencies too. `bundleDependencies: true` would leave out the optional ones. */
function bundleDependencies() {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  manifest.bundleDependencies = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
  writeFileSync('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
}

// These override the flags of the npm command that called us, which reach ours through the environment.
const HERE = '--global=false --location=project --dry-run=false';

const lostDependencies = undoGlobalLink();
if (lostDependencies || !isInstalled()) npm(`ci ${HERE} --include=dev --ignore-scripts --no-audit --no-fund`);
if (lostDependencies) bundleDependencies();
if (changedAt(BUILD_STAMP) < Math.max(...BUILD_INPUTS.map(newestIn))) npm('run --silent build');
