/**
 * The wording of results. No I/O.
 *
 * - Each call has a file with one function that gives a model's whole text: `fetch-result.ts`, `grep-result.ts`,
 *   `survey.ts`, `recalled.ts` and `search-results.ts`. The command line prints with their parts.
 * - A front end hands that function to the call, where `fit` in core/budget.ts measures its text and shortens the result
 *   before a cursor or offsets are saved. A line that is added here therefore needs no allowance anywhere.
 * - `untrusted.ts` sets what a site chose apart from our own words.
 */
export {};
