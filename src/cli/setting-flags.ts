// Which flag stands for a setting, and messages reworded to name that flag. This loads at start-up, so it needs no parser.
import { settingPaths } from '../api/settings/schema.js';
import { kebabCase } from '../core/options/names.js';

/** These two settings share their names with a tool's options, so only the commands that take no such options have them. */
export const SHADOWED = ['maxLength', 'render'];
/** A flag can only turn these settings off. */
export const SWITCHES = new Set(['cache', 'index']);

export const flagOf = (path: string[]): string => `--${path.map(kebabCase).join('-')}`;

/** The flag with which any command sets the setting `name`, if there is one. */
function flagFor(name: string): string | undefined {
  if (SHADOWED.includes(name) || SWITCHES.has(name)) return undefined;
  const path = settingPaths().find((each) => each.join('.') === name);
  return path && flagOf(path);
}

/** The ways in which a message names a setting. Each has the group `name`; the words in `before` are kept. */
const MENTIONS = [
  // Only a value that is safe to paste into a shell loses its quotes.
  /\badd "(?<value>\w[\w.:-]*)" to (?<name>\w+)/,
  /\bset (?<name>\w+) to "(?<value>\w+)"/,
  /\b[Tt]he `?(?<name>\w+)`? setting\b/,
  // A bare name could be a plain word, such as "proxy", unless the name is in camel case or follows "set".
  /(?<before>\b(?:to|from|in|and|same|the) )(?<name>[a-z]+[A-Z]\w+)/,
  /(?<before>\b[Ss]et )(?<name>\w+)(?=[ ,]|\.(?!\w))/,
];

/** Applies `reword` outside double quotes, which hold the words of a user or a page. */
function replaceUnquoted(text: string, pattern: RegExp, reword: (match: string, groups: Mention) => string): string {
  return text.replace(new RegExp(`${pattern.source}|"[^"\\n]*"`, 'g'), (match, ...rest) =>
    match.startsWith('"') ? match : reword(match, rest.at(-1)),
  );
}

type Mention = { name: string; before?: string; value?: string };

/**
 * Rewords a message for a terminal, where the reader is the operator: `ask the operator to add "wiki:80" to allowPrivate`
 * becomes `pass --allow-private wiki:80`. A setting with no flag keeps its name.
 */
export function spellSettings(message: string): string {
  const direct = replaceUnquoted(message, /\b(?:ask the operator to |[Tt]he operator can\b)/, (match) =>
    match.startsWith('ask') ? '' : `${match.startsWith('T') ? 'You' : 'you'} can`,
  );
  return MENTIONS.reduce(
    (text, pattern) =>
      replaceUnquoted(text, pattern, (match, { name, before = '', value }) => {
        const flag = flagFor(name);
        if (!flag) return match;
        return value ? `pass ${flag} ${value}` : `${before}${flag}`;
      }),
    direct,
  );
}
