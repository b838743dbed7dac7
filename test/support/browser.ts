import { execFileSync } from 'node:child_process';
import { afterAll, beforeEach, vi } from 'vitest';
import { findBrowser } from '../../build/fetch/browser/find-browser.js';
import { SharedBrowser } from '../../dist/internals.js';
import { available } from './server.js';

export function hasBrowser() {
  try {
    return available('Chromium', findBrowser(undefined));
  } catch {
    return available('Chromium', false);
  }
}

/** Makes every `Web` in the current `describe` render in one Chromium. Each page still gets a fresh context and its own proxy. */
export function shareBrowser() {
  const [forText, forPictures] = [new SharedBrowser(undefined), new SharedBrowser(undefined, { loadsImages: true })];
  const { use } = SharedBrowser.prototype;
  beforeEach(() => {
    const shared = vi.spyOn(SharedBrowser.prototype, 'use').mockImplementation(function (work) {
      return use.call(this.options.loadsImages ? forPictures : forText, work);
    });
    return () => shared.mockRestore();
  });
  afterAll(() => Promise.all([forText.close(), forPictures.close()]));
}

export const PROSE = 'These words were put here by a script, and there are enough of them to count as content. '.repeat(
  4,
);

/** An empty page whose `script` may call `show` to give it text. */
export function shell(script, head = '') {
  return `<!doctype html><title>App</title>${head}<div id="root"></div><script>
const show = (extra = '') => { document.getElementById('root').innerHTML = '<main><p>${PROSE}' + extra + '</p></main>'; };
${script}</script>`;
}

/** The living processes, as `{ pid, parent, command }`. */
export function processes() {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return rows.flatMap((row) => {
    const [, pid, parent, state, command] = /^ *(\d+) +(\d+) +(\S+) +(.*)/.exec(row);
    return state.startsWith('Z') ? [] : { pid: Number(pid), parent: Number(parent), command };
  });
}

export function descendantsOf(root, all = processes()) {
  return all.filter(({ parent }) => parent === root).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}
