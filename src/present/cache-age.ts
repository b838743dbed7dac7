/** Each unit is used once there are two of it. */
const UNITS = [
  [86_400, 'days'],
  [3600, 'h'],
  [60, 'min'],
] as const;

export function cacheNote(seconds: number | undefined): string | undefined {
  return seconds === undefined ? undefined : `From the cache, ${formatAge(seconds)} old.`;
}

export function formatAge(seconds: number): string {
  const [size, unit] = UNITS.find(([each]) => seconds >= 2 * each) ?? [1, 's'];
  return `${Math.round(seconds / size)} ${unit}`;
}
