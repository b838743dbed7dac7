// The user's npm settings: the `npm_config_` variables, and the user's and the global .npmrc.

import { createRequire } from 'node:module';

export type NpmConfig = Record<string, unknown>;

interface ConfigLoader {
  (options: NpmConfig): { config: { snapshot: NpmConfig }; warnings: string[] };
  defaults: { registry: string };
}

const MAX_UNSET_VARIABLES = 100;

/**
 * Undefined if a file cannot be read; the library's reason is dropped, as it may repeat a token.
 *
 * The library gives up on a whole file for one `${VARIABLE}` that is not set, where npm goes on, and MCP clients pass few
 * variables. So each such variable holds a mark while the files are read again.
 */
export function loadNpmConfig(): { config: NpmConfig; defaultRegistry: URL } | undefined {
  // It is required and not imported, as recall asks for the registries synchronously.
  const load: ConfigLoader = createRequire(import.meta.url)('@pnpm/npm-conf');
  const marked: string[] = [];
  try {
    while (marked.length <= MAX_UNSET_VARIABLES) {
      // `global` leaves out the working directory's .npmrc, which any cloned repository can write.
      const { config, warnings } = load({ global: true });
      if (warnings.length === 0) return { config: config.snapshot, defaultRegistry: new URL(load.defaults.registry) };
      const [, name, optional] = /replace env in config: \\*\$\{(\w+)(\??)\}/.exec(warnings.join()) ?? [];
      if (!name) return undefined;
      marked.push(name + optional);
      process.env[name + optional] = optional ? (process.env[name] ?? '') : `<unset ${name}>`;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    for (const name of marked) delete process.env[name];
  }
}

/** The name of a variable that a setting's value uses and that is not set. */
export function unsetVariableIn(value: unknown): string | undefined {
  return /<unset (\w+)>/.exec(String(value))?.[1];
}
