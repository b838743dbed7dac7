// Reads a cookies.txt file, in Netscape's format as browsers' exporters, curl and wget write it.

import { readFileSync, statSync } from 'node:fs';
import { domainToASCII } from 'node:url';
import { systemCode, WebError } from '../../core/errors.js';
import { byteSize } from '../../core/text.js';
import type { Cookie } from './login.js';

/** A browser keeps about 3,300 cookies of up to 4 KB each. */
const MAX_FILE_BYTES = 20_000_000;
const HTTP_ONLY = /^#HttpOnly_/i;
/** Domain, subdomains, path, secure, expiry and the rest. Python leaves a session cookie's expiry empty. */
const TAB_FIELDS = /^([^\t]+)\t *(true|false) *\t([^\t]*)\t *(true|false) *\t *(-?[\d.]*) *\t([^\t]*)(?:\t(.*))?$/is;
/** The same, after an editor or a terminal has turned the tabs into spaces. */
const SPACE_FIELDS = /^(\S+)\s+(true|false)\s+(\/\S*)\s+(true|false)\s+(?:(-?[\d.]+)\s+)?(\S+)(?:\s+(\S.*))?$/is;
/** As seconds this is the year 5138, so a larger expiry is in milliseconds. */
const MAX_EPOCH_SECONDS = 1e11;
/** Chrome's database counts microseconds from 1601, and some exporters copy that. */
const CHROME_TIME = { least: 1e16, secondsBeforeEpoch: 11_644_473_600 };

/** Text that changes whenever the file does. */
export function cookiesFileStamp(path: string, origin: string): string {
  const { ino, size, mtimeMs, ctimeMs } = reading(origin, () => statSync(path));
  return [ino, size, mtimeMs, ctimeMs].join();
}

/** Every cookie in the file. `origin` names the file in a failure, which quotes nothing from it. */
export function readCookiesFile(path: string, origin: string): Cookie[] {
  const info = reading(origin, () => statSync(path));
  if (!info.isFile()) throw fileFailure(origin, 'is not a regular file', 'correct its path');
  if (info.size > MAX_FILE_BYTES) {
    throw fileFailure(origin, `is larger than ${byteSize(MAX_FILE_BYTES)}`, "export only that site's cookies");
  }
  return parseCookiesFile(
    reading(origin, () => readFileSync(path)),
    origin,
  );
}

export function parseCookiesFile(bytes: Buffer, origin: string): Cookie[] {
  const text = decode(bytes);
  if (/^\s*[[{]\s*["[\]{}]/.test(text)) throw fileFailure(origin, 'is JSON');
  if (text.startsWith('SQLite format')) throw fileFailure(origin, "is a browser's own database");
  const cookies: Cookie[] = [];
  let firstBadLine = 0;
  for (const [index, typed] of text.split(/\r\n?|\n/).entries()) {
    const line = typed.trimStart();
    const httpOnly = HTTP_ONLY.test(line);
    if (!line || (line.startsWith('#') && !httpOnly)) continue;
    const cookie = parseLine(line.replace(HTTP_ONLY, ''), httpOnly);
    if (cookie) cookies.push(cookie);
    // In a whole browser's export, another site's odd cookie is no reason to refuse this site's.
    else if (line.toLowerCase().includes(lastLabels(origin))) throw badLine(origin, index + 1);
    else firstBadLine ||= index + 1;
  }
  if (cookies.length === 0 && firstBadLine) throw badLine(origin, firstBadLine);
  return cookies;
}

function parseLine(line: string, httpOnly: boolean): Cookie | undefined {
  const fields = (TAB_FIELDS.exec(line) ?? SPACE_FIELDS.exec(line.trimEnd()))?.map((field) => field?.trim());
  if (!fields) return undefined;
  const [, typedDomain = '', subdomains = '', path = '', secure = '', expiry = '', name = '', value = ''] = fields;
  const host = hostFrom(typedDomain.replace(/^\./, ''));
  const expires = toEpochSeconds(Number(expiry));
  if (!host || Number.isNaN(expires) || /[\p{Cc};]/u.test(name + value)) return undefined;
  return {
    name,
    value,
    domain: /true/i.test(subdomains) || typedDomain.startsWith('.') ? `.${host}` : host,
    path: path || '/',
    expires,
    httpOnly,
    secure: /true/i.test(secure),
    sameSite: 'Lax',
  };
}

/** wget adds the port to the domain, and curl writes an IPv6 address with no brackets. */
function hostFrom(domain: string): string {
  const isBareAddress = !domain.startsWith('[') && domain.split(':').length > 2;
  return domainToASCII(isBareAddress ? `[${domain}]` : domain.replace(/:\d+$/, ''));
}

function toEpochSeconds(expiry: number): number {
  if (expiry <= 0) return -1;
  if (expiry >= CHROME_TIME.least) return expiry / 1e6 - CHROME_TIME.secondsBeforeEpoch;
  return expiry > MAX_EPOCH_SECONDS ? expiry / 1000 : expiry;
}

/** Windows PowerShell's `>` writes UTF-16. The decoder drops a byte order mark. */
function decode(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** The part of the host that the domain of any of its cookies holds. */
function lastLabels(origin: string): string {
  return new URL(origin).hostname.split('.').slice(-2).join('.');
}

function reading<Value>(origin: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw fileFailure(origin, `cannot be read (${systemCode(error)})`, 'correct its path in the logins setting');
  }
}

function badLine(origin: string, line: number): WebError {
  return fileFailure(origin, `does not have a cookie's seven fields on line ${line}`);
}

function fileFailure(origin: string, cause: string, step = "export it as cookies.txt, in Netscape's format"): WebError {
  return new WebError('login', `The cookies file for ${origin} ${cause}. The operator can ${step}.`);
}
