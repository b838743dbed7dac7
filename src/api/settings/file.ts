import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { systemCode, WebError } from '../../core/errors.js';
import { byteSize } from '../../core/text.js';
import { userFolders } from '../../core/user-folders.js';
import { isModulePath } from '../../search/choice.js';
import { checkSettings, isObject } from './check.js';
import { locateLogins, resolvePath } from './resolve.js';
import { SETTINGS_FORMAT } from './schema.js';
import type { WebSettings } from './types.js';

const MAX_FILE_BYTES = 2_000_000;

export function usualSettingsPath(): string {
  return join(userFolders().config, 'config.json');
}

/** The file in use. The working directory is never searched: a cloned repository must not be able to widen the guard. */
export function settingsPath(named: string | undefined): string | undefined {
  const chosen = named ?? process.env.WEBTRAWL_CONFIG?.trim();
  if (chosen) return resolvePath(chosen);
  const usual = usualSettingsPath();
  return isAbsolute(usual) && existsSync(usual) ? usual : undefined;
}

export async function readSettingsFile(path: string): Promise<WebSettings> {
  const content = await parseFile(path);
  if (!isObject(content)) throw fileFailure(path, 'does not hold an object. Write { "timeout": 30 } or the like');
  const { $schema: _schema, version = SETTINGS_FORMAT, ...given } = content;
  if (String(version) !== String(SETTINGS_FORMAT)) {
    throw fileFailure(path, `has a version other than ${SETTINGS_FORMAT}. Upgrade webtrawl, or correct the version`);
  }
  return withPathsFrom(
    dirname(path),
    checkSettings(given, (at) => `${at.join('.')} in ${path}`),
  );
}

async function parseFile(path: string): Promise<unknown> {
  const [{ legacyHookDecode }, { parse, printParseErrorCode, visit }] = await Promise.all([
    import('@exodus/bytes/encoding-lite.js'),
    import('jsonc-parser'),
  ]);
  const text = legacyHookDecode(readBytes(path));
  // Its errors, unlike those of JSON.parse, do not quote the file, which may hold keys.
  const errors: Parameters<typeof parse>[1] = [];
  const content = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) {
    // A failed save leaves such a file, and the defaults would silently take the place of its rules.
    if (content === undefined) {
      throw fileFailure(path, 'is empty, or has only comments. Restore its settings, or write {} for the defaults');
    }
    const seen = new Set<string>();
    visit(text, {
      onObjectProperty(name, offset, _length, _line, _column, parents) {
        const key = JSON.stringify([...parents(), name]);
        if (seen.has(key)) {
          throw fileFailure(
            path,
            `repeats a key on line ${lineAt(text, offset)}, which would drop its first value. Merge the two`,
          );
        }
        seen.add(key);
      },
    });
    return content;
  }
  const fault = printParseErrorCode(error.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  const isCutShort = errors.some(({ offset }) => offset >= text.length);
  const advice = `${isCutShort ? 'It ends too early: restore the rest, or close its brackets. ' : ''}Use straight double quotes, and double each backslash`;
  throw fileFailure(path, `is not valid JSON: ${fault} on line ${lineAt(text, error.offset)}. ${advice}`);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size <= MAX_FILE_BYTES) return readFileSync(path);
  } catch (error) {
    throw fileFailure(path, `cannot be read (${systemCode(error)}). Check the path in --config or WEBTRAWL_CONFIG`);
  }
  throw fileFailure(path, `is larger than ${byteSize(MAX_FILE_BYTES)}. Check that it is the right file`);
}

function fileFailure(path: string, problem: string): WebError {
  return new WebError('invalid_input', `The settings file ${path} ${problem}.`);
}

/** Paths in the file are relative to the file, since an MCP client may start us anywhere. */
function withPathsFrom(folder: string, settings: WebSettings): WebSettings {
  const locate = (choice: unknown): unknown => {
    if (Array.isArray(choice)) return choice.map(locate);
    if (isObject(choice)) return { ...choice, provider: locate(choice.provider) };
    const name = String(choice);
    if (name.includes(',')) return name.split(',').map((part) => locate(part.trim()));
    return isModulePath(name) && !name.startsWith('file:') ? resolvePath(name, folder) : name;
  };
  const { search, browserPath, logins } = settings;
  const located = { ...settings };
  if (search) located.search = locate(search) as WebSettings['search'];
  for (const name of ['cache', 'index'] as const) {
    const store = settings[name];
    if (typeof store === 'object' && store.dir) located[name] = { ...store, dir: resolvePath(store.dir, folder) };
  }
  if (logins) located.logins = locateLogins(logins, folder);
  if (browserPath && /[/\\]/.test(browserPath)) located.browserPath = resolvePath(browserPath, folder);
  return located;
}
