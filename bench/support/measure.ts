export async function milliseconds(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? Number.NaN;
}

/** The median result of each rival. They take turns, so that a busy moment costs them alike. */
export async function medians(rounds: number, ...rivals: (() => Promise<number>)[]): Promise<number[]> {
  const results = rivals.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, rival] of rivals.entries()) results[index]?.push(await rival());
  }
  return results.map((values) => quantile(values, 0.5));
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  for (const row of [header, header.map(() => '---'), ...rows]) printRow(row);
}

export function printRow(row: (string | number)[]): void {
  const cell = (value: string | number): string =>
    typeof value === 'number' ? String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3))) : value;
  console.log(`| ${row.map(cell).join(' | ')} |`);
}
