import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createWeb, type Web, type WebSettings } from '../../dist/index.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
/** Chromium's flags for a peer's browser, which has no guard to stop its own background requests. */
export const OFFLINE = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const SITE_SERVER = fileURLToPath(new URL('./site-server.ts', import.meta.url));

export interface Site {
  origin: string;
  /** The requests since the last call. */
  asked(): Promise<string[]>;
}

/** The folders, processes and servers of one benchmark. */
export class Stage {
  readonly #root = mkdtempSync(join(tmpdir(), 'webtrawl-bench-'));
  readonly #children: Child[] = [];
  readonly #webs: Web[] = [];

  static async use(work: (stage: Stage) => Promise<void>): Promise<void> {
    const stage = new Stage();
    try {
      await work(stage);
    } finally {
      await Promise.all(stage.#webs.map((web) => web.close()));
      await Promise.all(stage.#children.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
      rmSync(stage.#root, { recursive: true, force: true });
    }
  }

  folder(): string {
    return mkdtempSync(join(this.#root, 'folder-'));
  }

  web(settings: WebSettings = {}): Web {
    const web = createWeb({ allowPrivate: ['127.0.0.1'], cache: { dir: this.folder() }, index: false, ...settings });
    this.#webs.push(web);
    return web;
  }

  /** A program with an empty cache, no index unless `env` gives one, and settings that let it reach loopback. */
  spawn(command: string, args: string[], env: Record<string, string> = {}): Child {
    const config = join(this.folder(), 'config.json');
    writeFileSync(config, '{ "allowPrivate": ["127.0.0.1"], "cache": { "dir": "cache" } }');
    const index = { WEBTRAWL_INDEX: 'false' };
    const child = spawn(command, args, { env: { ...process.env, WEBTRAWL_CONFIG: config, ...index, ...env } });
    this.#children.push(child);
    return child;
  }

  async site(folder = this.#root, hosts = 1, delayMilliseconds = 0): Promise<Site> {
    const args = ['--import', 'tsx', SITE_SERVER, folder, String(hosts), String(delayMilliseconds)];
    const [origin] = await said(this.spawn(process.execPath, args), /http:\S+/);
    return { origin, asked: async () => (await fetch(`${origin}/asked`)).json() as Promise<string[]> };
  }
}

/** Waits for a program to print something. Its later output is dropped. */
export function said(child: Child, pattern: RegExp): Promise<RegExpExecArray> {
  return new Promise((resolve, reject) => {
    let output = '';
    const listen = (chunk: Buffer): void => {
      output += chunk;
      const match = pattern.exec(output);
      if (!match) return;
      for (const stream of [child.stdout, child.stderr]) stream.off('data', listen).resume();
      resolve(match);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', listen);
    child.once('error', reject).once('close', () => reject(new Error(`${child.spawnfile} ended early: ${output}`)));
  });
}
