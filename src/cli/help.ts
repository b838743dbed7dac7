import { type Command, Help } from 'commander';

/** The heading of the flags that only --help-settings lists. */
export const SETTINGS_GROUP = 'Settings:';
const POINTER = '"webtrawl --help-settings" lists the settings, such as --allow-private.';

/**
 * Commander's help, with the commands before the options and a pointer in place of the settings. The settings are not
 * hidden options, since Commander would then never suggest one for a misspelt flag.
 */
export function formatHelp(command: Command, helper: Help): string {
  const sections = Help.prototype.formatHelp.call(helper, command, helper).trimEnd().split('\n\n');
  const options = sections.filter((section) => section.startsWith('Options:'));
  const others = sections.filter((section) => !options.includes(section) && !section.startsWith(SETTINGS_GROUP));
  return `${[...others, ...options, POINTER].join('\n\n')}\n`;
}
