import { homedir } from 'node:os';
import { join } from 'node:path';
import { WebError } from '../../core/errors.js';
import { isProgram, onPath, windowsProgramFolders } from '../../core/find-program.js';

const COMMANDS = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
];

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['/', homedir()].map((root) => join(root, 'Applications', `${name}.app`, 'Contents/MacOS', name)),
    );
  }
  if (process.platform === 'win32') {
    const roots = windowsProgramFolders();
    return [
      'Google/Chrome/Application/chrome.exe',
      'Chromium/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ].flatMap((path) => roots.map((root) => join(root, path)));
  }
  // MCP clients often start servers with next to no PATH.
  const installed = ['/usr/bin', '/snap/bin'].flatMap((folder) => COMMANDS.map((command) => join(folder, command)));
  return [...installed, '/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
}

/** The user's own browser, or a `not_configured` error that says what to install. */
export function findBrowser(browserPath: string | undefined): string {
  const named = browserPath && (/[/\\]/.test(browserPath) ? [browserPath] : onPath(browserPath));
  const found = (named || [...COMMANDS.flatMap(onPath), ...usualPlaces()]).find(isProgram);
  if (found) return found;
  const cause = browserPath ? 'The browserPath setting names no program' : 'No browser was found';
  throw new WebError('not_configured', `${cause}: install Chrome, Chromium or Edge, or set browserPath to one.`);
}
