// Controls, zero-width marks, bidi overrides, tag characters and selector runs can hide instructions or drive a terminal.
// The joiners and single variation selectors stay: scripts and emoji need them.
const INVISIBLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what we remove
  /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u00ad\u180e\u200b\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff\ufff9-\ufffb]|\udb40[\udc00-\uddef]|(?:\u200c|\u200d|\u200e|\u200f|[\ufe00-\ufe0f]){3,}/g;

export function dropInvisible(text: string): string {
  return text.replace(INVISIBLE, '');
}

/** ECMA-48 escape sequences: CSI (colours, cursor moves), OSC (titles, links) and the short ones such as `ESC ( B`. */
const TERMINAL_ESCAPE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they begin with ESC
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b(?:[(-+][ -~]|[=>78Mc])/g;

export function dropTerminalEscapes(text: string): string {
  return text.replace(TERMINAL_ESCAPE, '');
}

/** Writes control characters as their symbols (␛, ␇), one for one, so that source text cannot drive a terminal. */
export function showControls(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what we replace
  return text.replace(/[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)/g, (control) =>
    control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\ufffd',
  );
}

/** The first `length` code units, never ending on half a character. */
export function truncate(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** Text without this needs no cleaning, and one search is much quicker than two replacements. */
const NOT_PLAIN = /[^ -~]| {2}/;

/** Outside text made safe to quote: one line, nothing invisible, at most `limit` characters. */
export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  const line = (NOT_PLAIN.test(text) ? dropInvisible(text.replace(/\s+/g, ' ')) : text).trim();
  return line.length > limit ? `${truncate(line, limit - 1).trimEnd()}…` : line;
}

export function joinLines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

export function pluralize(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

export function byteSize(bytes: number): string {
  if (bytes >= 1e6) return `${Number((bytes / 1e6).toFixed(1))} MB`;
  return bytes >= 1e3 ? `${Math.round(bytes / 1e3)} KB` : pluralize(bytes, 'byte');
}

/** Each unit is used once there are two of it. */
const AGE_UNITS = [
  [86_400, 'days'],
  [3600, 'h'],
  [60, 'min'],
] as const;

export function formatAge(seconds: number): string {
  const [size, unit] = AGE_UNITS.find(([each]) => seconds >= 2 * each) ?? [1, 's'];
  return `${Math.round(seconds / size)} ${unit}`;
}
