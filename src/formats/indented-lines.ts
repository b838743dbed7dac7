const MAX_INDENT_LEVELS = 20;
/** Indentation stops once it outweighs the source this many times, so that no nesting can blow the text up. */
const MAX_GROWTH = 3;

/** Lays a source out by breaking it into indented lines. Only white space at the breaks changes. */
export class IndentedLines {
  readonly #lines: string[] = [];
  #start = 0;
  #indent = '';
  #spacesLeft: number;

  constructor(private readonly source: string) {
    this.#spacesLeft = source.length * MAX_GROWTH;
  }

  widthAt(offset: number): number {
    return offset - this.#start;
  }

  /** Starts a new line at `offset`, `depth` levels in. */
  breakAt(offset: number, depth: number): void {
    const line = this.source.slice(this.#start, offset).trim();
    if (line) this.#lines.push(this.#indent + line);
    this.#start = offset;
    this.#indent = this.#spacesLeft > 0 ? '  '.repeat(Math.min(depth, MAX_INDENT_LEVELS)) : '';
    this.#spacesLeft -= this.#indent.length;
  }

  finish(): string {
    this.breakAt(this.source.length, 0);
    return this.#lines.join('\n');
  }
}
