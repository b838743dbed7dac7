// The measure of the ICDAR 2013 table competition: the pairs of neighbouring cells that are recovered.

type Range = [first: number, last: number];

interface Cell {
  text: string;
  span: [rows: Range, columns: Range];
}

function letters(text: string): string {
  return text
    .replace(/<br\s*\/?>|<\/?(?:sup|sub|u|b|i)>|\]\(http[^)]*\)|&#?\w+;/g, '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Each cell that has text, paired with the nearest such cells below and to the right. */
function neighbours(all: Cell[]): string[] {
  const cells = all.filter((cell) => cell.text);
  return cells.flatMap((cell) =>
    (
      [
        [0, 1],
        [1, 0],
      ] as const
    ).flatMap(([along, across]) => {
      const found = new Set<Cell>();
      for (let at = cell.span[across][0]; at <= cell.span[across][1]; at++) {
        const beyond = cells.filter(
          ({ span }) => span[along][0] > cell.span[along][1] && span[across][0] <= at && at <= span[across][1],
        );
        if (beyond.length > 0) found.add(beyond.reduce((a, b) => (b.span[along][0] < a.span[along][0] ? b : a)));
      }
      return [...found].map((other) => `${along} ${cell.text} ${other.text}`);
    }),
  );
}

function pairsInXml(xml: string): string[] {
  const toCell = ([, attributes = '', text = '']: string[]): Cell => {
    const read = (name: string): string | undefined => new RegExp(`${name}=["'](-?\\d+)`).exec(attributes)?.[1];
    const range = (axis: string): Range => [
      Number(read(`start-${axis}`)),
      Number(read(`end-${axis}`) ?? read(`start-${axis}`)),
    ];
    return { text: letters(text), span: [range('row'), range('col')] };
  };
  return [...xml.matchAll(/<region.*?<\/region>/gs)].flatMap(([region]) =>
    neighbours([...region.matchAll(/<cell ([^>]*)>.*?<content>(.*?)<\/content>/gs)].map(toCell)),
  );
}

function pairsInMarkdown(markdown: string): string[] {
  const toCells = (line: string, row: number): Cell[] =>
    line.split(/(?<!\\)\|/).map((text, column) => ({
      text: letters(text),
      span: [
        [row, row],
        [column, column],
      ],
    }));
  return [...markdown.matchAll(/(?:^\|.*\n?)+/gm)].flatMap(([table]) => neighbours(table.split('\n').flatMap(toCells)));
}

export function scoreCellPairs(truthXml: string, markdown: string): { precision: number; recall: number } {
  const [truth, converted] = [pairsInXml(truthXml), pairsInMarkdown(markdown)];
  const unmatched = new Map<string, number>();
  for (const pair of truth) unmatched.set(pair, (unmatched.get(pair) ?? 0) + 1);
  let shared = 0;
  for (const pair of converted) {
    const count = unmatched.get(pair) ?? 0;
    if (count > 0) shared++;
    unmatched.set(pair, count - 1);
  }
  return { precision: shared / (converted.length || 1), recall: shared / truth.length };
}
