/** The limits of a result, and the text that they apply to. */
export interface Room<Result> {
  /** In characters. */
  maxLength?: number;
  /** In bytes of UTF-8. Some clients cut by bytes, and a character of Chinese takes three. */
  byteLimit?: number;
  print: Print<Result>;
}

export type Print<Result> = (result: Result) => string;

/** The key under which a front end adds its `Print` to a call's options, so that limits apply to what it will send. */
export const PRINT = Symbol('print');

/** A result this near to its limit, or a size this near to one that is too large, ends the search for a better one. */
const TOLERANCE = 0.02;
/** After this many estimates the search halves its range, which ends soon however unevenly the text grows. */
const ESTIMATES = 3;

/**
 * The largest result whose printed text is within the room. `build` makes one of a given size, in any unit that the
 * text grows with: matches, pages, characters of passages. If none fits, the size is `least`, so a cursor always advances.
 */
export async function fit<Result>(
  { maxLength = Number.POSITIVE_INFINITY, byteLimit = Number.POSITIVE_INFINITY, print }: Room<Result>,
  { least, most }: { least: number; most: number },
  build: (size: number) => Result | Promise<Result>,
): Promise<Result> {
  if (most <= least || Math.min(maxLength, byteLimit) === Number.POSITIVE_INFINITY) return build(most);
  const attempt = async (size: number): Promise<{ size: number; result: Result; fullness: number }> => {
    const result = await build(size);
    const text = print(result);
    return { size, result, fullness: Math.max(text.length / maxLength, Buffer.byteLength(text) / byteLimit) };
  };
  let over = await attempt(most);
  if (over.fullness <= 1) return over.result;
  let within: typeof over | undefined;
  for (let step = 0; ; step++) {
    const { size, fullness } = within ?? { size: least - 1, fullness: 0 };
    const gap = over.size - size;
    if (gap <= Math.max(1, size * TOLERANCE) || fullness >= 1 - TOLERANCE) return (within ?? over).result;
    const share = step < ESTIMATES ? (1 - TOLERANCE / 2 - fullness) / (over.fullness - fullness) : 0.5;
    const next = await attempt(size + Math.max(1, Math.floor(gap * share)));
    if (next.fullness <= 1) within = next;
    else over = next;
  }
}

/** The strings in plain data, a line each. The library prints nothing, so this is the text that its limits apply to. */
export function textIn(data: unknown): string {
  if (typeof data === 'string') return `${data}\n`;
  return data && typeof data === 'object' ? Object.values(data).map(textIn).join('') : '';
}

/** The leading items whose costs add up to at most `budget`, and always the first `atLeast` of them. */
export function takeWithinBudget<Item>(
  items: readonly Item[],
  budget: number,
  cost: (item: Item) => number,
  atLeast = 1,
): Item[] {
  let spent = 0;
  const end = items.findIndex((item, index) => {
    spent += cost(item);
    return spent > budget && index >= atLeast;
  });
  return items.slice(0, end < 0 ? items.length : end);
}

/** Divides `budget` equally, but gives nobody more than they want, and shares what that leaves among the rest. */
export function shareBudget(wanted: readonly number[], budget: number): number[] {
  const shares = wanted.map(() => 0);
  let left = budget;
  const smallestFirst = [...wanted.entries()].sort(([, a], [, b]) => a - b);
  for (const [rank, [index, want]] of smallestFirst.entries()) {
    shares[index] = Math.min(want, Math.floor(left / (wanted.length - rank)));
    left -= shares[index];
  }
  return shares;
}
