// The system's `tesseract`: where it is, which languages it has, and one run of it.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { abortError, WebError } from '../../core/errors.js';
import { isProgram, onPath, windowsProgramFolders } from '../../core/find-program.js';
import { oneLine } from '../../core/text.js';

export interface Tesseract {
  path: string;
  /** The codes of its installed data, such as `eng` and `script/Latin`. */
  languages: string[];
  /** It has the data that tells which way up a page is. */
  findsOrientation: boolean;
}

export const INSTALL_TESSERACT = 'install tesseract ("apt install tesseract-ocr" or "brew install tesseract")';
const MAX_OUTPUT_BYTES = 20_000_000;

export function findTesseract(): string | undefined {
  if (process.platform === 'win32') {
    const installed = windowsProgramFolders().map((folder) => join(folder, 'Tesseract-OCR/tesseract.exe'));
    return [...onPath('tesseract.exe'), ...installed].find(isProgram);
  }
  // MCP clients often start servers with next to no PATH.
  const folders = ['/usr/bin', '/usr/local/bin', '/opt/homebrew/bin', '/opt/local/bin', '/snap/bin'];
  return [...onPath('tesseract'), ...folders.map((folder) => join(folder, 'tesseract'))].find(isProgram);
}

/** The process gets none of our keys, keeps to one core, and is killed when `signal` fires. */
function run(path: string, args: string[], signal: AbortSignal, input?: Uint8Array): Promise<string> {
  const { TESSDATA_PREFIX, SYSTEMROOT } = process.env;
  const env = { OMP_THREAD_LIMIT: '1', TESSDATA_PREFIX, SYSTEMROOT };
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw abortError(signal);
    const options = { env, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true, killSignal: 'SIGKILL' as const };
    const child = execFile(path, args, options, (cause, stdout, stderr) => {
      signal.removeEventListener('abort', kill);
      if (!cause) return resolve(stdout);
      const message = 'The tesseract program failed. The operator can check it with "webtrawl doctor".';
      const details = { quote: oneLine(stderr, 200) || undefined, cause };
      reject(signal.aborted ? abortError(signal) : new WebError('not_configured', message, details));
    });
    const kill = (): boolean => child.kill('SIGKILL');
    signal.addEventListener('abort', kill);
    // A process that ends early breaks the pipe, and its exit status tells why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export async function inspectTesseract(path: string, signal: AbortSignal): Promise<Tesseract> {
  const listed = (await run(path, ['--list-langs'], signal))
    .split(/\r?\n/)
    .filter((line) => /^\w[\w/\\-]*$/.test(line));
  return { path, languages: listed.filter((code) => code !== 'osd'), findsOrientation: listed.includes('osd') };
}

/** The hOCR of a picture. `languages` must come from the program's own list. */
export function recognise(
  { path, findsOrientation }: Tesseract,
  picture: Uint8Array,
  languages: string[],
  signal: AbortSignal,
): Promise<string> {
  const layout = ['--psm', findsOrientation ? '1' : '3'];
  const args = ['stdin', 'stdout', '-l', languages.join('+'), ...layout, '-c', 'tessedit_create_hocr=1'];
  return run(path, args, signal, picture);
}
