// The logins that `webtrawl login` keeps: one JSON file an origin, which only the user can read.

import { hash, randomUUID } from 'node:crypto';
import { readFileSync, type Stats, statSync } from 'node:fs';
import { chmod, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { systemCode, WebError } from '../../core/errors.js';
import { byteSize } from '../../core/text.js';
import type { Login } from './login.js';

const LOGIN_FORMAT = 1;
/** Browsers give an origin about 10 MB of local storage, and JSON's escapes make that larger. */
const MAX_FILE_BYTES = 64_000_000;
const FILE_NAME = /^[\w.-]*-[\da-f]{16}\.json$/;

const NAMED_VALUE = { name: z.string(), value: z.string() };
const SAVED_LOGIN = z.object({
  origin: z.string(),
  savedAt: z.string(),
  cookies: z.array(
    z.object({
      ...NAMED_VALUE,
      domain: z.string(),
      path: z.string(),
      expires: z.number(),
      httpOnly: z.boolean(),
      secure: z.boolean(),
      sameSite: z.enum(['Strict', 'Lax', 'None']),
    }),
  ),
  localStorage: z.array(z.object(NAMED_VALUE)),
});

export interface SavedLogin extends Login {
  origin: string;
  /** In ISO 8601. */
  savedAt: string;
}

/** Parsed files by path. `stamp` changes when a file is replaced. */
const parsed = new Map<string, { stamp: string; login: SavedLogin }>();

/**
 * The login saved for `origin`, if any. It costs two `stat` calls at most, and gives the same object until the file changes, so a
 * running server can ask at each request and sees a `login` or `logout` at once. An unusable file is a `login` error.
 */
export function readSavedLogin(dir: string, origin: string): SavedLogin | undefined {
  // Most users have no such folder, and naming the file takes a digest.
  return statIfVisible(dir) && readLoginFile(loginPath(dir, origin), origin);
}

/** Replaces the origin's file in one step, and gives its path. */
export async function writeSavedLogin(dir: string, origin: string, { cookies, localStorage }: Login): Promise<string> {
  const path = loginPath(dir, origin);
  const draft = `${path}.${randomUUID()}.tmp`;
  const file = { version: LOGIN_FORMAT, origin, savedAt: new Date().toISOString(), cookies, localStorage };
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    await chmod(dir, 0o700);
    await writeFile(draft, `${JSON.stringify(file, null, 2)}\n`, { mode: 0o600, flag: 'wx', flush: true });
    await rename(draft, path);
    return path;
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw storageFailure(`The login could not be saved in ${dir}`, error);
  }
}

/** Deletes the origin's file, even a damaged one, and any draft that a killed process left. Gives whether there was one. */
export async function removeSavedLogin(dir: string, origin: string): Promise<boolean> {
  const own = (await namesIn(dir)).filter((name) => name.startsWith(basename(loginPath(dir, origin))));
  for (const name of own) {
    await rm(join(dir, name), { force: true }).catch((error: unknown) => {
      throw storageFailure(`The login could not be removed from ${dir}`, error);
    });
  }
  return own.length > 0;
}

/** Every saved login, and the failure of each file that cannot be used. */
export async function listSavedLogins(dir: string): Promise<{ logins: SavedLogin[]; failures: WebError[] }> {
  const [logins, failures]: [SavedLogin[], WebError[]] = [[], []];
  for (const name of (await namesIn(dir)).filter((each) => FILE_NAME.test(each)).sort()) {
    try {
      const login = readLoginFile(join(dir, name));
      if (login) logins.push(login);
    } catch (error) {
      if (!(error instanceof WebError)) throw error;
      failures.push(error);
    }
  }
  return { logins, failures };
}

/** The name starts with the origin, for a person who lists the folder. The hash keeps similar origins apart. */
function loginPath(dir: string, origin: string): string {
  const readable = origin.replace(/[^a-z\d.]+/g, '-').slice(0, 80);
  return join(dir, `${readable}-${hash('sha256', origin).slice(0, 16)}.json`);
}

function readLoginFile(path: string, origin?: string): SavedLogin | undefined {
  const info = statIfVisible(path);
  if (!info) {
    parsed.delete(path);
    return undefined;
  }
  const stamp = [info.ino, info.size, info.mtimeMs].join();
  const known = parsed.get(path);
  if (known?.stamp === stamp) return known.login;

  const unusable = (cause: string, step = `Run "webtrawl login ${origin ?? 'URL'}" again`): WebError =>
    new WebError('login', `The saved login in ${path} ${cause}. ${step}, or delete that file.`);
  if (info.size > MAX_FILE_BYTES) throw unusable(`is over ${byteSize(MAX_FILE_BYTES)}`);
  let file: unknown;
  try {
    file = JSON.parse(readFileSync(path, 'utf8').trim());
  } catch (error) {
    // The error is not passed on, since JSON.parse quotes the text, which holds cookies.
    throw unusable(systemCode(error) ? `cannot be read (${systemCode(error)})` : 'is damaged');
  }
  const { version } = Object(file);
  if (Number.isInteger(version) && version > LOGIN_FORMAT) {
    throw unusable(`has format ${version}, and this release reads format ${LOGIN_FORMAT}`, 'Upgrade webtrawl');
  }
  const { data: login } = SAVED_LOGIN.safeParse(file);
  if (!login || version !== LOGIN_FORMAT) throw unusable('is damaged');
  if (basename(loginPath('', login.origin)) !== basename(path)) throw unusable('is for another origin');
  parsed.set(path, { stamp, login });
  return login;
}

/** A data folder that cannot be entered holds no login for this user, and must not fail the reading of public pages. */
function statIfVisible(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

async function namesIn(dir: string): Promise<string[]> {
  return readdir(dir).catch((error: unknown) => {
    if (['ENOENT', 'ENOTDIR'].includes(systemCode(error))) return [];
    throw storageFailure(`The logins in ${dir} could not be listed`, error);
  });
}

function storageFailure(what: string, cause: unknown): WebError {
  const message = `${what} (${systemCode(cause)}). Check the folder's permissions and the disk's free space.`;
  return new WebError('storage', message, { cause });
}
