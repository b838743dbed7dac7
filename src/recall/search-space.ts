import { lastAtOrBefore } from '../core/page-text.js';
import { TOKENIZER_VERSION } from '../read/rank/terms.js';
import type { Database } from './database.js';
import { filterSql } from './pages.js';
import { IDS_PER_PAGE } from './postings.js';
import type { PageFilter } from './types.js';

/** The excerpts that a query may see, numbered without gaps so that their scores fit in one array. */
export class SearchSpace {
  /** For each page, the number of its first excerpt. */
  readonly starts = new Map<number, number>();
  /** The lowest and highest id that an excerpt in the space can have. */
  readonly range: [number, number] = [Number.MAX_SAFE_INTEGER, 0];
  readonly size: number = 0;
  /** Pages that are stored but not yet tokenized. */
  readonly pending: number = 0;
  readonly #pages: [id: number, start: number][];

  constructor(database: Database, filter: PageFilter) {
    const [condition, ...parameters] = filterSql(filter);
    const [ids, counts] = database.json<[number[], number[]]>(
      `SELECT json_array(json_group_array(id), json_group_array(iif(tokenizer = ${TOKENIZER_VERSION}, excerpts, -1)))
       FROM pages WHERE ${condition}`,
      ...parameters,
    );
    for (const [index, id] of ids.entries()) {
      const count = counts[index] ?? 0;
      if (count < 0) {
        this.pending++;
        continue;
      }
      this.starts.set(id, this.size);
      this.size += count;
      this.range[0] = Math.min(this.range[0], id * IDS_PER_PAGE);
      this.range[1] = Math.max(this.range[1], (id + 1) * IDS_PER_PAGE - 1);
    }
    this.#pages = [...this.starts];
  }

  /** The id of the excerpt with this number. */
  idOf(number: number, isLinkList: boolean): number {
    const [page, start] = this.#pages[lastAtOrBefore(this.#pages, number, ([, first]) => first)] as [number, number];
    return page * IDS_PER_PAGE + 2 * (number - start) + Number(isLinkList);
  }
}
