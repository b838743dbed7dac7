import { type Command, Option } from 'commander';
import { checkSettings } from '../api/settings/check.js';
import { descriptionOf, settingPaths } from '../api/settings/schema.js';
import type { WebSettings } from '../api/settings/types.js';
import { asPhraseList } from '../core/options/coerce.js';
import type { OptionSpecs } from '../core/options/specs.js';
import { SETTINGS_GROUP } from './help.js';
import { flagOf, SWITCHES } from './setting-flags.js';

const LIST_SETTINGS = new Set(['allowPrivate', 'allowDomains', 'denyDomains', 'publicHosts']);
/** Options that only make sense between the calls of one running program. */
const NO_FLAG = new Set(['cursor', 'byteLimit', 'timeLimit']);
const BOOLEAN_SETTINGS = new Set(['trustProxy', 'index.shareReads']);
const SHORT_FLAGS: Record<string, string> = {
  context: '-C',
  caseSensitive: '-s',
  maxMatches: '-m',
  regex: '-E',
  wholeWord: '-w',
};

const gather = (value: string, earlier?: string): string => (earlier ? `${earlier},${value}` : value);
const gatherPhrases = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...(asPhraseList(value) as string[]),
];

/** Gives a command a flag for each of a tool's optional arguments. `defaults` are those that differ here. */
export function addOptionFlags(command: Command, specs: OptionSpecs, defaults: Record<string, string> = {}): Command {
  for (const [name, spec] of Object.entries(specs)) {
    if (spec.required || NO_FLAG.has(name)) continue;
    const list = spec.isPhrases ? ' <text>' : ' <list>';
    const value = { string: ' <text>', integer: ' <n>', number: ' <n>', list, boolean: '' }[spec.type];
    const preset = defaults[name] ?? spec.default;
    const details = [spec.choices?.join(', '), preset !== undefined && `default: ${preset}`].filter(Boolean);
    const option = new Option(
      [SHORT_FLAGS[name], `${flagOf([name])}${value}`].filter(Boolean).join(', '),
      `${spec.description}${details.length > 0 ? ` (${details.join('; ')})` : ''}`,
    );
    if (spec.isPhrases) option.argParser(gatherPhrases);
    else if (spec.type === 'list') option.argParser(gather);
    command.addOption(option);
  }
  return command;
}

/** Gives a command a flag for each of the settings at `paths`, listed under `heading`. */
export function addSettingFlags(command: Command, paths: string[][], heading = SETTINGS_GROUP): Command {
  command.optionsGroup(heading);
  for (const path of paths) {
    const [flag, name] = [flagOf(path), path.join('.')];
    const description = descriptionOf(path).replaceAll('`', '');
    if (SWITCHES.has(name)) command.option(`--no-${name}`, `Neither read nor write the ${name}`);
    else if (BOOLEAN_SETTINGS.has(name)) command.option(flag, description);
    else if (LIST_SETTINGS.has(name)) command.option(`${flag} <list>`, description, gather);
    else if (name !== 'crawl') command.option(`${flag} <value>`, description);
  }
  return command.optionsGroup('Options:');
}

/** One source of settings for each flag that was given, the strongest first. */
export function flagSettings(flags: Record<string, unknown>): WebSettings[] {
  return settingPaths().flatMap((path) => {
    const [name = '', member] = path;
    const value = flags[new Option(flagOf(path)).attributeName()];
    // Commander reports an absent --no-cache as true, which must not override the file.
    if (value === undefined || (SWITCHES.has(name) && value === true)) return [];
    return checkSettings({ [name]: member ? { [member]: value } : value }, () => flagOf(path));
  });
}
