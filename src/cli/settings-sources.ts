import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { usualSettingsPath } from '../api/settings/file.js';
import { SERVICES, type Service } from '../search/catalog.js';

/** The variables that change what webtrawl does, other than a provider's key. */
function settingVariables(): string[] {
  return Object.keys(process.env).filter(
    (name) => /^WEBTRAWL_|^(https?|all|no)_proxy$/i.test(name) && process.env[name],
  );
}

/** One line on where this process's settings came from, by name only. A client's log shows it. */
export function describeSources(settingsFile: string | undefined): string {
  const variables = settingVariables().join(', ') || 'none';
  return `settings file: ${settingsFile ?? `none at ${usualSettingsPath()}`}; variables: ${variables}`;
}

/** What applies in this shell but not under an MCP client, which passes on little more than PATH and HOME. */
export function lostUnderClients(settingsFile: string | undefined): string[] {
  const isMoved = (variable: string, usual: string): boolean =>
    process.platform === 'linux' &&
    Boolean(process.env[variable]) &&
    resolve(process.env[variable] ?? '') !== join(homedir(), usual);
  const keys = Object.values<Service>(SERVICES)
    .map(({ keyEnv, urlEnv }) => keyEnv ?? urlEnv)
    .filter((name) => process.env[name]);
  return [
    ...(settingsFile === usualSettingsPath() && isMoved('XDG_CONFIG_HOME', '.config') ? ['XDG_CONFIG_HOME'] : []),
    ...(isMoved('XDG_DATA_HOME', '.local/share') ? ['XDG_DATA_HOME'] : []),
    ...settingVariables(),
    ...keys,
  ];
}
