import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { findBrowser } from '../../build/fetch/browser/find-browser.js';
import { MAIN, OFFLINE, type Stage } from '../support/stage.js';

export const PEER = '@playwright/mcp@0.0.86';

/** webtrawl with an empty cache and index. The search key is never used: it makes the server list all five tools. */
export function webtrawlServer(stage: Stage): StdioServerParameters {
  const folder = stage.folder();
  const config = join(folder, 'config.json');
  writeFileSync(config, '{ "allowPrivate": ["127.0.0.1"], "cache": { "dir": "cache" }, "index": { "dir": "index" } }');
  return { command: process.execPath, args: [MAIN], env: { WEBTRAWL_CONFIG: config, BRAVE_API_KEY: 'unused' } };
}

/** Installs Playwright MCP in a temporary folder. As a dev dependency it would bring a second version of Playwright. */
export function installPeer(stage: Stage): StdioServerParameters {
  const cwd = stage.folder();
  execFileSync('npm', ['install', '--prefix', cwd, '--ignore-scripts', '--no-audit', '--no-fund', PEER], { cwd });
  const launchOptions = {
    executablePath: findBrowser(undefined),
    args: OFFLINE,
    // Chromium will not start as root with its sandbox on.
    chromiumSandbox: process.getuid?.() !== 0,
  };
  writeFileSync(join(cwd, 'config.json'), JSON.stringify({ browser: { launchOptions } }));
  const args = ['node_modules/@playwright/mcp/cli.js', '--headless', '--isolated', '--config', 'config.json'];
  // By default each result repeats the call as Playwright code, which no job needs.
  return { command: process.execPath, args: [...args, '--codegen', 'none'], cwd };
}
