import { readSettingsFile, settingsPath } from '../api/settings/file.js';
import { resolveSettings } from '../api/settings/resolve.js';
import type { WebSettings } from '../api/settings/types.js';
import { createLazyWeb } from '../api/web.js';
import type { WorkerPool } from '../core/workers/pool.js';
import type { CommandContext } from './context.js';

export type Loader = () => Promise<{ run(context: CommandContext): Promise<number> }>;

/** What the process lends to a command. Without a `pool`, the command starts its own threads. */
export interface Host {
  signal: AbortSignal;
  pool?: WorkerPool;
}

/** What was typed after the command's name. */
interface Invocation extends Pick<CommandContext, 'input' | 'flags' | 'operands'> {
  config?: string;
  /** The settings that flags gave, the strongest first. */
  overrides: WebSettings[];
}

/** Reads the settings, runs one command under them, and cleans up. */
export async function runCommand(
  load: Loader,
  { config, overrides, ...typed }: Invocation,
  { signal, pool }: Host,
): Promise<void> {
  const settingsFile = settingsPath(config);
  const stored = settingsFile ? [await readSettingsFile(settingsFile)] : [];
  const settings = resolveSettings(...overrides, ...stored);
  const web = createLazyWeb(settings, { hasManyUsers: Boolean(typed.flags.http), pool });
  try {
    process.exitCode = await (await load()).run({ web, settings, settingsFile, ...typed, signal });
  } finally {
    await web.close();
  }
}
