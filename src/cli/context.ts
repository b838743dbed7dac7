import { once } from 'node:events';
import type { Settings } from '../api/settings/types.js';
import type { Web } from '../api/types.js';
import { CLI_SPELLING, kebabCase, spellNames } from '../core/options/names.js';
import { type ParsedOptions, parseOptions } from '../core/options/parse.js';
import type { OptionSpecs } from '../core/options/specs.js';
import { dropInvisible, showControls } from '../core/text.js';
import { spellSettings } from './setting-flags.js';

export { EXIT } from './exit-status.js';

/** What a command is given. It returns its exit code. */
export interface CommandContext {
  web: Web;
  settings: Settings;
  settingsFile: string | undefined;
  /** The arguments and flags that are a tool's options, by their library names and not yet checked. */
  input: Record<string, unknown>;
  /** All of the command's flags. */
  flags: Record<string, string | boolean | undefined>;
  operands: string[];
  /** Fires on Ctrl-C, on SIGTERM, and when stdout closes. */
  signal: AbortSignal;
}

export function parseFlags<Specs extends OptionSpecs>(specs: Specs, input: object): ParsedOptions<Specs> {
  return parseOptions(specs, input, (name) => (specs[name]?.required ? `The ${name}` : `--${kebabCase(name)}`));
}

/** Writes a result, waiting for a slow reader. A terminal never gets a page's control characters; a file gets them all. */
export async function print(text: string): Promise<void> {
  await printExactly(process.stdout.isTTY ? dropInvisible(showControls(text)) : text);
}

export async function printExactly(text: string): Promise<void> {
  const line = text.endsWith('\n') ? text : `${text}\n`;
  if (!process.stdout.write(line) && process.stdout.writable) await once(process.stdout, 'drain').catch(() => {});
}

export function printJson(value: unknown): Promise<void> {
  return print(JSON.stringify(value));
}

/** Outside text on stderr, such as an error page's words, set apart from ours. */
export function noteQuote(quote: string | undefined): void {
  if (quote) process.stderr.write(`${dropInvisible(showControls(quote)).replace(/^/gm, '> ')}\n`);
}

/** Names calls, arguments and settings as commands and flags. */
export function spellFlags(text: string): string {
  return spellNames(spellSettings(text), CLI_SPELLING);
}

/** Everything that is not the result. */
export function note(...texts: (string | false | undefined)[]): void {
  for (const text of texts) if (text) process.stderr.write(`${dropInvisible(spellFlags(text))}\n`);
}
