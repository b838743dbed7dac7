export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

export function kebabCase(name: string): string {
  return snakeCase(name).replaceAll('_', '-');
}

/** Which of `names` was meant by `typed`, whatever its case and separators. */
export function matchName(typed: string, names: readonly string[]): string | undefined {
  const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  return names.find((name) => fold(name) === fold(typed));
}

/** How a front end writes the names of calls and arguments. */
export interface Spelling {
  call(name: string): string;
  argument(name: string, value: string | undefined): string;
}

/** Messages name things in backticks, as the library does: `web.grep`, `wholePage`, `maxAge: 0`. This respells them. */
export function spellNames(message: string, spelling: Spelling): string {
  return message.replace(/`(web\.)?([a-z][A-Za-z]*)(?:: ([\w-]+))?`/g, (_all, isCall, name: string, value?: string) =>
    isCall ? spelling.call(name) : spelling.argument(name, value),
  );
}

/** Calls and arguments as commands and flags. */
export const CLI_SPELLING: Spelling = {
  call: (name) => `"webtrawl ${name}"`,
  argument: (name, value) => `--${kebabCase(name)}${value && value !== 'true' ? ` ${value}` : ''}`,
};
